"""When learned settings count as no worse than the starting ones."""

import numpy as np
import pytest

from engine.neighbors.trials import Start


@pytest.mark.parametrize(
    ("rare_rows", "new_mistakes", "brier_gain", "passes"),
    [(50, 5, -0.1, True), (50, 6, 0.1, True), (50, 6, 0, False), (50, 15, 0.1, False), (19, 6, 0.1, False)],
)
def test_only_a_rare_class_and_better_chances_excuse_a_mistake_or_two(rare_rows, new_mistakes, brier_gain, passes):
    rows = np.arange(1000)
    start = Start((rows < 50) * 1.0, np.full(1000, 0.2), rows < rare_rows)
    errors = ((rows >= 5) & (rows < 50 + new_mistakes)) * 1.0  # Five of the start's mistakes are mended.
    assert start.is_no_better(errors[None], start.losses[None] - brier_gain, rows).tolist() == [passes]
