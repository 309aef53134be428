"""The working of a learned answer adds up, for numbers and for classes."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise import InputError, Neighbors
from tests.engine.neighbors.cases import houses, sales

NEW = sales(40, seed=1)[0]
TARGETS = {
    "percent": lambda price: price,
    "amount": lambda price: np.log(price) - 12,
    "root": lambda price: np.maximum(np.log(price) - 11.7, 0) ** 2,
    "two classes": lambda price: price > 180_000,
    "four classes": lambda price: pd.qcut(price, 4, labels=list("wxyz")).astype(str),
}


@cache
def learned(kind):
    X, price = sales(300)
    return Neighbors.tuned(X, TARGETS[kind](price))


@pytest.mark.parametrize("kind", TARGETS)
@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    row=st.integers(0, len(NEW) - 1),
    k=st.integers(1, 50),
    vote=st.sampled_from(["equal", "similarity", "inverse"]),
    credibility=st.sampled_from([0, 0.3, 1]),
    changes=st.sampled_from([{}, {"age": np.nan}, {"district": "unheard of"}, {"area": 1e9}, {"noise": np.nan}]),
    unused=st.sampled_from([{}, {"area": 0}]),
)
def test_the_grid_adds_up_to_the_answer(kind, row, k, vote, credibility, changes, unused):
    model = learned(kind).with_settings(k=k, vote=vote, credibility=credibility, average="mean", weights=unused)
    case = NEW.iloc[row].to_dict() | changes
    explanation = model.explain(case, listed=8)
    matches = explanation.matches
    if "classes" in kind:
        starts = matches["value"] + matches["luck"]
        shown = model.predict_proba(case).max()
        assert (explanation.chance, explanation.outcome) == (pytest.approx(shown), model.predict(case)[0])
        assert matches["adjusted"].between(0, 1 + 1e-12).all()
        assert (matches["value"] == (matches["answer"] == explanation.outcome)).all()
    else:
        starts = matches["answer"]
        [shown] = model.predict(case)
    assert (starts + explanation.adjustments.sum(axis=1)).tolist() == pytest.approx(matches["adjusted"].tolist())
    assert (matches["adjusted"] * matches["weight"]).sum() == pytest.approx(shown)
    assert matches["weight"].sum() == pytest.approx(1)
    agrees = sales(300)[0].astype(object).loc[matches.index] == pd.Series(case)
    assert not explanation.adjustments[agrees].any(axis=None)
    left_alone = [*unused, *(changes.keys() & {"age", "district"})]
    assert not explanation.adjustments[left_alone].any(axis=None)


def test_each_scale_is_found_where_it_fits():
    assert [learned(kind).retrieval.worth.link.kind for kind in ("percent", "amount")] == ["percent", "amount"]
    assert learned("root").answers(NEW)[["answer", "low"]].min(axis=None) >= 0


def test_an_adjustment_is_what_the_difference_is_worth():
    X, price = houses(400)
    explanation = Neighbors(20, adjust="learned").fit(X, price).explain({"area": 120, "garage": "yes", "noise": 0.5})
    worth = 1000 * (120 - X["area"][explanation.matches.index])
    assert explanation.adjustments["area"].tolist() == pytest.approx(worth.tolist(), abs=500)
    assert explanation.answer == pytest.approx(140_000, rel=0.003)


def test_the_grid_follows_any_class():
    model = learned("four classes")
    chances = [model.explain(NEW[:1], outcome=label).chance for label in model.classes_]
    assert chances == pytest.approx(model.predict_proba(NEW[:1])[0].tolist())
    assert model.explain(NEW[:1]).tally["share"].tolist() == pytest.approx(sorted(chances, reverse=True))
    with pytest.raises(InputError, match="has no class"):
        model.explain(NEW[:1], outcome="v")
    with pytest.raises(InputError, match="has no classes"):
        learned("amount").explain(NEW[:1], outcome="w")


def test_full_credibility_is_the_plain_vote():
    model = learned("four classes").with_settings(credibility=1)
    assert model.predict_proba(NEW) == pytest.approx(model.with_settings(adjust="none").predict_proba(NEW))


def test_it_says_when_the_adjustments_carry_the_answer():
    X, price = houses(400)
    case = {"area": 195, "garage": "yes", "noise": 0.5}
    near = Neighbors(20, adjust="learned").fit(X, price)
    poorly_matched = near.with_settings(weights={"noise": 1000})
    for model, is_carried in ((near, False), (poorly_matched, True)):
        explanation = model.explain(case)
        assert explanation.unadjusted == pytest.approx(price[explanation.matches.index].mean())
        assert explanation.rests_on_adjustments == (explanation.adjusted_share > 0.5) == is_carried
        assert ("carry this answer" in model.answers(case)["flags"][0]) == is_carried
