"""Learning the settings, and reporting truly how they did."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from engine.neighbors import FEWEST_TO_LEARN
from engine.neighbors.retrieval import Retrieval
from likewise import InputError, Neighbors, compare
from tests.conftest import frame
from tests.engine.neighbors.cases import customers, houses, sales


def test_tuning_finds_the_columns_that_matter():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((1400, 12)))
    y = (X[0] > 0.5) != (X[1] > 0.5)
    model = Neighbors.tuned(X[:700], y[:700])
    assert min(model.weights[0], model.weights[1]) > 5 * max(model.weights[at] for at in range(2, 12))
    assert model.tuning_.error_after < 0.5 * model.tuning_.error_before
    assert (model.predict(X[700:]) != y[700:]).mean() < 0.1


def test_a_number_is_estimated_better_than_by_boosting():
    (X, y), (new, truth) = sales(500), sales(2000, seed=1)
    peer = HistGradientBoostingRegressor(random_state=0).fit(X, y)
    errors = [np.abs(model.predict(new) - truth).mean() for model in (Neighbors.tuned(X, y), peer)]
    assert errors[0] < 0.9 * errors[1]  # The noise alone is about 0.8 of it.


def test_chances_are_nearer_the_true_ones_than_those_of_boosting():
    (X, y, _), (new, _, truth) = customers(1000), customers(2000, seed=1)
    peer = HistGradientBoostingClassifier(random_state=0, early_stopping=True).fit(X, y)
    errors = [np.abs(model.predict_proba(new)[:, 0] - truth).mean() for model in (Neighbors.tuned(X, y), peer)]
    assert errors[0] < 0.85 * errors[1]


def test_tuning_claims_nothing_on_noise():
    random = np.random.default_rng(0)
    model = Neighbors.tuned(random.random((400, 60)), random.integers(2, size=400))
    assert (model.tuning_.rows_tested, model.validate().error) == (400, pytest.approx(0.5, abs=0.07))


def test_the_figure_holds_for_fresh_rows():
    (X, y), (new, truth) = sales(1500), sales(3000, seed=1)
    model = Neighbors.tuned(X, y)
    assert model.validate().error == pytest.approx(np.abs(model.predict(new) - truth).mean(), rel=0.1)


def test_tuning_keeps_a_zero_weight_and_ignores_row_order():
    X, price = houses(120)
    model = Neighbors.tuned(X, price, weights={"noise": 0})
    assert (model.weights["noise"], model.settings.adjust) == (0, "learned")
    backwards = Neighbors.tuned(X[::-1], price[::-1], weights={"noise": 0})
    assert backwards.settings == model.settings
    assert backwards.predict(X) == pytest.approx(model.predict(X.assign(noise=7)), rel=1e-12)


def test_learning_works_from_the_fewest_rows_that_it_asks_for():
    X, price = houses(FEWEST_TO_LEARN)
    assert Neighbors(FEWEST_TO_LEARN).fit(X, price).learn().tuning_.rows_tested == FEWEST_TO_LEARN
    with pytest.raises(InputError, match=f"at least {FEWEST_TO_LEARN} rows"):
        Neighbors.tuned(X[1:], price[1:])


def test_the_error_after_is_that_of_the_settings_returned_and_never_worse():
    for seed in range(8):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(random.random((40, 3)))
        y = X[0] + 3 * random.normal(size=40) > 0.5
        start = Neighbors(3, {1: 2}).fit(X, y)
        model = start.learn()
        tuning = model.tuning_
        refits = [Neighbors(3, {1: 2}).fit(X.drop(row), y.drop(row)).predict(X.loc[[row]])[0] for row in X.index]
        assert tuning.error_before == np.mean(refits != y)
        assert tuning.error_after == Neighbors(**vars(model.settings)).fit(X, y).validate().error
        assert tuning.error_after <= tuning.error_before
        assert tuning.improved == (model.settings != start.settings)


def test_learning_that_does_worse_is_not_applied():
    x = np.repeat(np.arange(30) * 10.0, 2) + np.tile([0, 1], 30)
    y = np.repeat(np.random.default_rng(0).normal(size=30), 2)  # Only a row's twin says anything about it.
    model = Neighbors.tuned(frame(x=x), y, k=1)
    assert model.tuning_.error_learned > model.tuning_.error_after == model.tuning_.error_before
    assert (model.tuning_.improved, model.settings) == (False, Neighbors(1).settings)


def test_a_slider_learns_nothing_again(monkeypatch):
    X, y = sales(400)
    model = Neighbors.tuned(X, y)
    learned_error = model.validate().error
    monkeypatch.delattr("engine.neighbors.case_base.fit_worth")
    moved = model.with_settings(k=7, weights={"area": 0}, adjust="none").with_settings(adjust="learned")
    assert moved.validate().error > 1.5 * learned_error
    assert moved.predict(X[:5]).tolist() == moved.predict(X[:5].assign(area=1.0)).tolist()


def test_compare_gives_the_figure_of_a_model_whose_sliders_were_moved():
    X, y = sales(320)
    learned = Neighbors.tuned(X, y)
    models = {"learned": learned, "moved": learned.with_settings(k=7, weights={"age": 0})}
    errors = compare(models, X, y).scores.set_index("method")["error"]
    assert errors[list(models)].tolist() == [model.validate().error for model in models.values()]


def test_a_row_that_is_taken_out_is_answered_by_a_fit_that_never_saw_it():
    random = np.random.default_rng(0)
    X, y = pd.DataFrame(random.random((60, 3))), pd.Series(random.normal(size=60))
    model = Neighbors(10, adjust="learned").fit(X, y)
    worth = model.without_row(4).retrieval.worth
    assert worth.only_lane == model.retrieval.worth.lanes.as_case[4]
    explanation = model.without_row(4).explain(X[4:5])
    assert 4 not in explanation.matches.index
    assert explanation.answer == pytest.approx(explanation.matches["adjusted"].mean())
    assert Neighbors(1).fit(X, y).without_row(4).predict(X[4:5]) == Neighbors(1).fit(X.drop(4), y.drop(4)).predict(
        X[4:5]
    )
    with pytest.raises(InputError, match="no row at position 60"):
        model.without_row(60)


def test_a_few_yes_or_no_columns_are_learned_from_a_sample_of_each_crowd(monkeypatch):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((20_000, 3)) < 0.5)
    y = (X[0] ^ X[1]) ^ (random.random(len(X)) < 0.2)
    entries = []
    poll = Retrieval.poll
    monkeypatch.setattr(Retrieval, "poll", lambda *given: entries.append(len(given[2].rows)) or poll(*given))
    assert Neighbors.tuned(X, y).validate().error == pytest.approx(0.2, abs=0.02)
    assert sum(entries) < 100_000  # Every scored row against its whole crowd would be 7 million, each time.


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (frame(x=[1.0] * 30), range(30)),
        (frame(x=range(30)), [4.5] * 29 + [None]),
        (frame(x=range(30)), ["only"] * 30),
        (frame(x=range(30), blank=[np.nan] * 30), ["a"] * 28 + ["b", "c"]),
        (frame(x=np.arange(30) * 1e98), np.arange(30) * -1e98),
        (frame(x=np.arange(30) * 1e-200), 10.0 ** np.arange(-45, 45, 3)),
        (frame(code=[f"c{at}" for at in range(30)]), [0, 0, 5] * 9 + [1, 2, 900]),
        (frame(x=np.arange(600) // 4, noise=np.arange(600) * 37 % 101), [f"c{at // 4}" for at in range(600)]),
    ],
)
def test_an_awkward_table_is_learned_no_worse_than_it_was(X, y):
    model = Neighbors.tuned(X, list(y))
    assert model.tuning_.error_after <= model.tuning_.error_before
    assert model.answers(X[:3])["answer"].notna().all() and np.isfinite(model.validate().error)
