"""Which column wins a node under C4.5."""

import numpy as np
import pandas as pd
import pytest

from likewise import DecisionTree
from tests.conftest import example
from tests.engine.tree.trees import grown


def test_a_better_ratio_with_less_than_the_mean_gain_is_passed_over():
    workings = grown(example("vegetation"), "c45").workings()
    assert (workings.chosen, workings.passed_over, workings.tied) == ("ELEVATION", ["SLOPE"], ["ELEVATION"])
    assert workings.mean_gain == pytest.approx(0.5869, abs=5e-5)


def test_the_other_algorithms_ask_for_no_mean_gain():
    for algorithm in ("id3", "cart"):
        workings = grown(example("vegetation"), algorithm).workings()
        assert (workings.mean_gain, workings.passed_over) == (None, [])


def test_noise_is_not_peeled_off_a_few_rows_at_a_time():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(20_000, 10)))
    y = X[0] + X[1] + 1.5 * random.normal(size=20_000) > 0
    model = DecisionTree("c45", max_depth=4).fit(X[:10_000], y[:10_000])
    # Nothing can do better than 26% wrong.
    assert model.score(X[10_000:], y[10_000:]).error < 0.28
