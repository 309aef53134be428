"""Cases in order of their chance, with honest gains and their reasons."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from likewise import InputError, Neighbors
from tests.conftest import frame
from tests.engine.neighbors.cases import customers

fits = pytest.mark.parametrize("fit", [Neighbors.tuned, Neighbors().fit], ids=["learned", "plain"])


@cache
def learned():
    return Neighbors.tuned(*customers(1500)[:2])


def test_new_cases_are_listed_by_their_chances():
    new = customers(200, seed=1)[0].rename(lambda row: f"customer {row}")
    ranked = learned().rank("left", new)
    chances = pd.Series(learned().predict_proba(new)[:, 0], new.index).sort_values(ascending=False)
    assert ranked.table["chance"].to_dict() == pytest.approx(chances.to_dict())
    assert ranked.table.index.tolist() == chances.index.tolist() == new.index[ranked.table["position"]].tolist()
    assert ranked.gains.is_expected and ranked.gains.top(20).hits == pytest.approx(chances[:20].sum())
    assert learned().rank("left", new[:0]).reasons().empty


def test_the_top_of_the_stored_rows_holds_nearly_what_the_true_chances_would():
    _, y, truth = customers(1500)
    ranked = learned().rank("left")
    first = ranked.gains.top(200)
    assert first.hits == (y[ranked.table.index[:200]] == "left").sum()
    assert first.hits == pytest.approx((y[truth.nlargest(200).index] == "left").sum(), rel=0.08)
    assert first.at_random == pytest.approx(200 * (y == "left").mean())
    assert (ranked.table["actual"] == y[ranked.table.index]).all() and ranked.matched_among is None


@fits
def test_stored_rows_get_no_credit_for_their_own_outcome_or_their_copies(fit):
    random = np.random.default_rng(0)
    X, y = np.tile(random.random((1500, 4)), (3, 1)), np.tile(random.random(1500) < 0.5, 3)
    first = fit(X, y).rank(True).gains.top(1500)
    assert first.hits / first.at_random == pytest.approx(1, abs=0.1)


@fits
def test_tied_scores_have_a_lift_of_one_at_every_depth(fit):
    model = fit(frame(x=[1.0] * 103), ["left"] * 22 + ["stayed"] * 81)
    for ranked in (model.rank("left"), model.rank("left", frame(x=[1.0] * 7))):
        assert ranked.gains.curve()["lift"].to_numpy() == pytest.approx(1)
        assert (ranked.table["rank"] == 1).all()


def test_the_reasons_are_the_columns_that_move_the_chance():
    X = customers(1500)[0]
    ranked = learned().rank("left")
    first, last = ranked.reasons(slice(50), most=2), ranked.reasons(slice(-50, None), most=2)
    assert first["place"].tolist() == np.repeat(range(50), 2).tolist()
    assert "noise" not in {*first["column"], *last["column"]}
    assert (first["effect"] > 0).mean() > 0.9 and (last["effect"] < 0).mean() > 0.9
    for reason in first.itertuples():
        assert reason.value == X.loc[ranked.table.index[reason.place], reason.column]
    stays = learned().rank("stayed", X[:1]).reasons()
    assert stays["effect"].tolist() == pytest.approx((-learned().rank("left", X[:1]).reasons()["effect"]).tolist())


def test_a_column_that_is_not_used_is_no_reason():
    ranked = learned().with_settings(weights={"calls": 0}).rank("left", customers(50, seed=1)[0])
    assert set(ranked.reasons()["column"]) == {"years", "plan", "noise"}


def test_a_plain_model_has_only_its_matches_to_show():
    X, y, _ = customers(200)
    ranked = Neighbors().fit(X, y).rank("left")
    assert ranked.reasons().empty
    assert ranked.table["chance"].tolist() == (ranked.table["matches_with_outcome"] / ranked.table["matches"]).tolist()
    assert (ranked.table["best_match"] != ranked.table.index).all()


@fits
def test_rows_with_no_answer_are_listed_but_not_counted(fit):
    X, y, _ = customers(200)
    model = fit(X, y.mask(X.index < 20))
    ranked = model.rank("left")
    assert (len(ranked.table), ranked.gains.rows) == (200, 180)
    assert ranked.table["chance"][range(20)].tolist() == pytest.approx(model.predict_proba(X[:20])[:, 0].tolist())
    assert set(ranked.reasons()["place"]) == (set(range(200)) if model.tuning_ else set())


@fits
@pytest.mark.parametrize("names", [[], ["groups"], ["order"], ["groups", "order"]])
def test_the_list_does_not_depend_on_the_order_of_the_rows(fit, names):
    X, y, _ = customers(200)
    keys = {name: {"groups": X["noise"] * 40 // 1, "order": X["noise"]}[name] for name in names}
    forwards = fit(X, y, **keys).rank("left").table["chance"]
    backwards = fit(X[::-1], y[::-1], **{name: key[::-1] for name, key in keys.items()}).rank("left").table["chance"]
    assert len(forwards) == (120 if "order" in names else 200)
    assert backwards.to_dict() == pytest.approx(forwards.to_dict())


def test_a_large_table_is_matched_among_a_sample_and_reports_progress(monkeypatch):
    monkeypatch.setattr("engine.neighbors.ranked_list._MOST_COMPARISONS", 1)
    reports = []
    ranked = Neighbors(20).fit(*customers(6000)[:2]).rank("left", progress=reports.append)
    assert (len(ranked.table), ranked.matched_among) == (6000, 2000)
    assert len(reports) >= 5 and reports == sorted(reports) and reports[-1] == pytest.approx(1)


def test_an_outcome_must_be_a_class():
    with pytest.raises(InputError, match="has no class"):
        learned().rank("gone")
