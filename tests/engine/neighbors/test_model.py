"""`Neighbors` as a program calls it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from likewise import InputError, Neighbors
from tests.conftest import frame
from tests.random_tables import random_table, random_target, seeds


def test_new_cases_match_by_name_and_spelling():
    table = frame(
        **{"Job Area": ["MIS", "007", "true"], "age": [30.0, 40, 50], "day": pd.to_datetime(["2024-03-15"] * 3)}
    )
    new = frame(
        extra=[0, 0, 0], DAY=["15.03.2024"] * 3, AGE=["３０", "40", "50.0"], job_area=[" mis", "007", True]
    ).set_axis(list("abc"))
    found = Neighbors(1).fit(table.set_axis(list("xyz"))).search(new)
    assert found[["query", "case", "distance"]].values.tolist() == [["a", "x", 0], ["b", "y", 0], ["c", "z", 0]]


def test_the_target_decides_the_task():
    table = frame(x=[0, 1, 2, 9])
    assert Neighbors(3).fit(table, [0, 1, 1, 0]).predict({"x": 1}) == [1]
    assert Neighbors(3).fit(table, [1, 1, 4, 9]).predict({"x": 1}) == [2]
    assert Neighbors(3, task="classification").fit(table, [1, 1, 4, 9]).predict({"x": 1}) == [1]


@pytest.mark.parametrize("metric", ["manhattan", "euclidean"])
def test_predictions_agree_with_scikit_learn(metric):
    random = np.random.default_rng(0)
    X, new = random.normal(size=(9000, 4)), random.normal(size=(300, 4))
    for peer, y in (
        (KNeighborsClassifier, X[:, 0] + random.normal(size=9000) > 0),
        (KNeighborsRegressor, X[:, 1] ** 2),
    ):
        for vote, weights in (("equal", "uniform"), ("inverse", "distance")):
            ours = Neighbors(7, metric=metric, scale="none", vote=vote).fit(X, y).predict(new)
            np.testing.assert_allclose(ours, peer(7, metric=metric, weights=weights).fit(X, y).predict(new))


@given(seeds)
def test_predictions_ignore_row_order(seed):
    random = np.random.default_rng(seed)
    table, y = random_table(random, 150), random_target(random, 150, numeric=False)
    order = random.permutation(150)
    shuffled = Neighbors(4).fit(table.iloc[order], y.iloc[order])
    assert list(Neighbors(4).fit(table, y).predict(table)) == list(shuffled.predict(table))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda X: Neighbors(4).fit(X), "k is 4 but the table has 3 rows"),
        (lambda X: Neighbors(0), "k is 0"),
        (lambda X: Neighbors(1, [2]), "weights takes a dict"),
        (lambda X: Neighbors(same="x"), "same takes a list"),
        (lambda X: Neighbors(1, {"x": 0}).fit(X), "Every weight is zero"),
        (lambda X: Neighbors(1, {"x": -1}), "weight of “x”"),
        (lambda X: Neighbors(1, {"x": float("nan")}), "weight of “x”"),
        (lambda X: Neighbors(1, {"z": 1}).fit(X), "“z”, which is not a column"),
        (lambda X: Neighbors(metric="cosine"), "choose manhattan or euclidean"),
        (lambda X: Neighbors(1).fit(X).search(frame(z=[1])), "lack “x”"),
        (lambda X: Neighbors(1).fit(X).search(frame(x=["tall"])), "“tall”"),
        (lambda X: Neighbors(1).fit(X).search(frame(x=[np.inf])), "infinite"),
        (lambda X: Neighbors(1).fit(X).search([[1, 2]]), "have 2 columns"),
        (lambda X: Neighbors(1).fit(X).predict(X), "no target"),
        (lambda X: Neighbors(1).fit(X, [1, 2]), "each of the 3 rows"),
        (lambda X: Neighbors(1).fit(X, [None] * 3), "blank in every row"),
        (lambda X: Neighbors(1).fit(X[[]]), "no columns"),
        (lambda X: Neighbors(1).fit(X[:0]), "no rows"),
        (lambda X: Neighbors(1).fit([1, 2, 3]), "2-D"),
        (lambda X: Neighbors(1).fit(X[["x", "x"]]), "two columns named"),
        (lambda X: Neighbors(1).search(X), "call fit first"),
        (lambda X: Neighbors(1, adjust="amount").fit(X, list("abc")), "only a number"),
        (lambda X: Neighbors(1, adjust="percent").fit(X, [0, 1, 2]), "not above zero"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(frame(x=[1, 2, 3]))


def test_no_new_cases_give_no_rows():
    model = Neighbors(1).fit(frame(x=[1, 2, 3]), [1, 2, 3])
    assert len(model.search(frame(x=[]))) == len(model.predict(frame(x=[]))) == len(model.answers(frame(x=[]))) == 0


def test_rows_that_are_blank_in_every_column_that_counts():
    model = Neighbors(1, {"unused": 0}).fit(frame(x=[1, None, None], job=["a", "b", None], unused=[1, 2, 3]))
    assert model.blank_rows().tolist() == [False, False, True]
    assert model.blank_rows(frame(x=[None, None], job=[" ", "unseen"], unused=[1, 1])).tolist() == [True, False]
