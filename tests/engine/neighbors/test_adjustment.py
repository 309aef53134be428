"""Matches adjusted for how they differ from the new case."""

import numpy as np
import pandas as pd
import pytest

from likewise import Neighbors
from tests.engine.neighbors.cases import houses


def test_adjustments_recover_what_each_difference_is_worth():
    X, price = houses(200)
    model = Neighbors(30, {"garage": 0.01}, adjust="amount").fit(X, price)
    found = model.explain({"area": 120, "garage": "yes", "noise": 0.5})
    matched = X.loc[found.matches.index]
    np.testing.assert_allclose(found.adjustments["area"], 1000 * (120 - matched["area"]), atol=100)
    np.testing.assert_allclose(found.adjustments["garage"], 20_000 * (matched["garage"] == "no"), atol=100)
    np.testing.assert_allclose(found.matches["answer"] + found.adjustments.sum(axis=1), found.matches["adjusted"])
    assert found.answer == pytest.approx(140_000, abs=100)


def test_adjusting_by_percent_follows_a_multiplying_effect():
    X, _ = houses(200)
    price = np.exp(X["area"] / 100) * np.where(X["garage"] == "yes", 1.5, 1)
    predicted = Neighbors(30, adjust="percent").fit(X, price).predict({"area": 100, "garage": "yes", "noise": 0})
    assert predicted == pytest.approx([1.5 * np.e], rel=0.005)


def test_the_adjustment_does_not_see_the_row_that_is_left_out():
    random = np.random.default_rng(0)
    X, y = pd.DataFrame(random.random((40, 30))), random.normal(size=40)
    checked = Neighbors(10, adjust="amount").fit(X, y).validate()
    assert checked.error > 0.9 * checked.baseline_error
