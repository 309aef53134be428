"""Learned chances are calibrated, and learned ranges hold what they claim."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from likewise import InputError, Neighbors
from tests.conftest import frame
from tests.engine.neighbors.cases import customers, sales


def test_plain_chances_are_the_shares_of_the_vote():
    random = np.random.default_rng(0)
    X, y, new = random.random((200, 3)), random.choice(["c", "a", "b"], 200), random.random((50, 3))
    for vote, weights in (("equal", "uniform"), ("inverse", "distance")):
        model = Neighbors(7, scale="none", vote=vote).fit(X, y)
        peer = KNeighborsClassifier(7, weights=weights, p=1).fit(X, y)
        assert model.classes_.tolist() == peer.classes_.tolist()
        assert model.predict_proba(new) == pytest.approx(peer.predict_proba(new))


def test_a_number_has_no_chances():
    model = Neighbors(1).fit(frame(x=[1, 2, 3]), [1.5, 2, 3])
    for ask in (lambda: model.classes_, lambda: model.predict_proba({"x": 1}), lambda: model.rank(2)):
        with pytest.raises(InputError, match="has no classes"):
            ask()


def test_a_case_with_no_match_has_no_chances():
    X, y, _ = customers(100)
    model = Neighbors.tuned(X, y).with_settings(same=["plan"])
    case = X[:1].assign(plan="weekly")
    assert np.isnan(model.predict_proba(case)).all() and model.predict(case)[0] is None
    assert model.predict_proba(X[:0]).shape == (0, 2)


def test_of_the_cases_given_a_chance_about_that_share_happen():
    (X, y, _), (new, _, truth) = customers(3000), customers(10_000, seed=1)
    model = Neighbors.tuned(X, y)
    chances = model.predict_proba(new)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert (model.classes_[chances.argmax(axis=1)] == model.predict(new)).all()
    bands = pd.DataFrame({"given": chances[:, 0], "true": truth}).groupby(chances[:, 0] // 0.1).mean()
    assert bands["given"].tolist() == pytest.approx(bands["true"].tolist(), abs=0.05)
    held_out = model.validate().calibration()
    assert held_out["rows"].sum() == 3000
    assert held_out["chance"].between(held_out["low"], held_out["high"]).mean() > 0.75


def test_learning_does_not_give_up_on_a_rare_class():
    (X, y, _), (new, truth, chance) = customers(3000, level=-4.5), customers(10_000, seed=1, level=-4.5)
    assert (y == "left").mean() < 0.04
    learned, plain = Neighbors.tuned(X, y), Neighbors().fit(X, y)
    left = truth == "left"
    assert roc_auc_score(left, learned.predict_proba(new)[:, 0]) > roc_auc_score(left, chance) - 0.015
    found = [(model.predict(new)[left] == "left").sum() for model in (learned, plain)]
    assert found[0] > 0.8 * found[1] > 0


def test_a_rare_class_that_is_hardly_ever_the_likeliest_is_still_named():
    found, likeliest = [], []
    for seed in range(5):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(random.random((8000, 2)))
        y = pd.Series(random.random(8000) < np.where(X[0] > 0.85, 0.3, 0.01))
        learned, plain = (fit(X[:3000], y[:3000]) for fit in (Neighbors.tuned, Neighbors().fit))
        new, truth = X[3000:], y[3000:]
        found.append([model.predict(new)[truth].sum() for model in (learned, plain)])
        likeliest.append((learned.predict_proba(new)[truth, 1] > 0.5).sum())
        assert learned.with_settings().validate().error == learned.tuning_.error_after <= learned.tuning_.error_before
    by_learned, by_plain = np.transpose(found)
    # Naming any can cost more held-out errors than the plain method made, and then none is named.
    assert np.count_nonzero(by_learned) >= 4 and by_learned.sum() > 0.6 * by_plain.sum() > 3 * sum(likeliest)
    explanation = learned.explain(new[learned.predict(new)][:1])
    assert explanation.tally["class"][0] and "is rare, so it is named from" in explanation.tie_break


def test_a_rare_class_that_nothing_foretells_is_not_named():
    random = np.random.default_rng(0)
    model = Neighbors.tuned(random.random((2000, 4)), random.random(2000) < 0.08)
    assert model.settings.rare_from == 1 and not model.predict(random.random((500, 4))).any()


def test_a_sample_that_keeps_more_of_a_rare_class_gives_the_same_chances(monkeypatch):
    (X, y, _), (new, _, truth) = customers(20_000, level=-4.5), customers(5000, seed=1, level=-4.5)
    monkeypatch.setattr("engine.neighbors.worth.fitting.most_rows", lambda *_: 3000)
    chances = Neighbors(30, adjust="learned").fit(X, y).predict_proba(new)[:, 0]
    assert chances.mean() == pytest.approx(truth.mean(), rel=0.15)


@pytest.mark.parametrize("shift", [0, -200_000])
def test_a_range_is_wider_where_matches_disagree_and_still_holds_four_in_five(shift):
    (X, y), (new, truth) = sales(1500), sales(4000, seed=1)
    answers = Neighbors.tuned(X, y + shift).answers(new)
    holds = (truth + shift).between(answers["low"], answers["high"])
    assert 0.75 < holds.mean() < 0.85
    is_old = new["age"] >= 40
    widths = (answers["high"] - answers["low"]) / truth
    assert widths[is_old].median() > 1.4 * widths[~is_old].median()
    assert holds[is_old].mean() > 0.68 and holds[~is_old].mean() < 0.9


def test_a_range_is_wider_for_a_case_that_is_far_off():
    random = np.random.default_rng(0)
    X = frame(x=random.random(500), z=random.random(500))
    model = Neighbors(30, adjust="learned").fit(X, X["x"] + random.normal(0, 0.1, 500))
    answers = model.answers(frame(x=[0.5, 0.5], z=[0.99, 3]))
    near, far = answers["high"] - answers["low"]
    assert far > 1.2 * near
