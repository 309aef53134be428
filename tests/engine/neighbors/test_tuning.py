"""Learning the settings, and reporting truly how they did."""

import numpy as np
import pandas as pd
import pytest

from engine.neighbors import FEWEST_TO_LEARN
from likewise import InputError, Neighbors
from tests.conftest import frame
from tests.engine.neighbors.cases import houses


def test_tuning_finds_the_columns_that_matter():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((1400, 12)))
    y = (X[0] > 0.5) != (X[1] > 0.5)
    model = Neighbors.tuned(X[:700], y[:700])
    assert min(model.weights[0], model.weights[1]) > 5 * max(model.weights[at] for at in range(2, 12))
    assert model.tuning_.error_after < 0.5 * model.tuning_.error_before
    assert (model.predict(X[700:]) != y[700:]).mean() < 0.1


def test_tuning_claims_nothing_on_noise():
    random = np.random.default_rng(0)
    tuning = Neighbors.tuned(random.random((400, 60)), random.integers(2, size=400)).tuning_
    assert (tuning.rows_tested, tuning.error_after > 0.38) == (100, True)


def test_tuning_keeps_a_zero_weight_and_ignores_row_order():
    X, price = houses(120)
    model = Neighbors.tuned(X, price, weights={"noise": 0})
    assert (model.weights["noise"], model.settings.adjust) == (0, "amount")
    assert Neighbors.tuned(X[::-1], price[::-1], weights={"noise": 0}).settings == model.settings


def test_tuning_needs_some_rows():
    with pytest.raises(InputError, match="at least"):
        Neighbors.tuned(frame(x=[1, 2, 3]), [1, 2, 3])


def test_learning_works_from_the_fewest_rows_that_it_asks_for():
    X, price = houses(FEWEST_TO_LEARN)
    assert Neighbors(FEWEST_TO_LEARN).fit(X, price).learn().tuning_.rows_tested == 2
    with pytest.raises(InputError, match=f"at least {FEWEST_TO_LEARN} rows"):
        Neighbors.tuned(X[1:], price[1:])


def test_the_error_after_is_that_of_the_settings_returned_and_never_worse():
    outcomes = set()
    for seed in range(10):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(random.random((40, 3)))
        y = X[0] + random.normal(size=40) > 0.5
        start = Neighbors(3, {1: 2}).fit(X, y)
        model = start.learn()
        tuning = model.tuning_
        for settings, error in ((start.settings, tuning.error_before), (model.settings, tuning.error_after)):
            refits = {row: Neighbors(**vars(settings)).fit(X.drop(row), y.drop(row)) for row in tuning.tested}
            assert error == np.mean([refit.predict(X.loc[[row]])[0] != y[row] for row, refit in refits.items()])
        assert tuning.error_after <= tuning.error_before
        assert tuning.improved == (model.settings != start.settings)
        outcomes.add(tuning.improved)
    assert outcomes == {True, False}
