"""What the top of a list holds, with ties taken as ties."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.validation import Gains
from likewise import InputError

lists = st.lists(st.tuples(st.sampled_from([0.1, 0.5, 0.9]), st.booleans()), min_size=1, max_size=6)


@settings(deadline=None, derandomize=True)
@given(lists, st.integers(0, 4), st.integers(0, 9))
def test_hits_are_the_mean_over_every_order_of_the_file_and_no_depth_pays_more(cases, cost, worth):
    gains = Gains(*map(np.array, zip(*cases, strict=True)))
    orders = [sorted(order, key=lambda case: -case[0]) for order in permutations(cases)]
    hits = np.mean([np.cumsum([0] + [happened for _, happened in order]) for order in orders], axis=0)
    assert [gains.top(n).hits for n in range(len(hits))] == pytest.approx(hits.tolist())
    assert gains.curve()["hits"].tolist() == pytest.approx(hits[1:].tolist())
    profits = (worth * hits - cost * np.arange(len(hits))).round(9)
    best = gains.best_cutoff(cost, worth)
    assert (best.rows, best.profit) == (profits.argmax(), pytest.approx(profits.max()))


def test_without_outcomes_a_case_is_worth_taking_when_its_chance_covers_the_cost():
    gains = Gains(np.array([0.05, 0.6, 0.3, 0.1]))
    assert gains.best_cutoff(cost=10, worth=50) == pytest.approx((2, 0.9, 0.525, 0.3, 25))
    assert gains.top(99).rows == 4


@pytest.mark.parametrize("cost", [-1, np.nan, np.inf, "5", True])
def test_a_cost_must_be_a_number(cost):
    with pytest.raises(InputError, match="cost is"):
        Gains(np.array([0.5])).best_cutoff(cost, 1)
