"""Preparing the columns."""

import numpy as np
import pandas as pd
import pytest

from likewise import KMeans
from tests.conftest import frame


def test_cosine_groups_by_direction_and_not_size():
    assert KMeans(2, "cosine").fit([[1, 0.1], [100, 9], [50, 6], [0.1, 1], [9, 100]]).labels_.tolist() == [
        0,
        0,
        0,
        1,
        1,
    ]


def test_preparations_equal_preparing_by_hand():
    X = pd.DataFrame(np.random.default_rng(0).lognormal(size=(200, 3)), columns=list("abc"))

    def inertia(table, **settings):
        return KMeans(3, **{"init": "first", "scale": "none", **settings}).fit(table).inertia_

    assert inertia(X, shares=True) == pytest.approx(inertia(X.div(X.sum(axis=1), axis=0) * 100))
    assert inertia(X, log=["a"]) == pytest.approx(inertia(X.assign(a=np.log1p(X["a"]))))
    by_hand = X / [np.ptp(X["a"]), 1, X["c"].std(ddof=0)]
    assert inertia(X, scale={"a": "range", "b": "none"}) == pytest.approx(inertia(by_hand))


BASKETS = frame(tea=[1, 30, 0, None], jam=[3, 10, 0, None], town=["a", "b", "a", None])


def test_rows_as_shares_are_in_percent_and_take_no_logarithm():
    groups = KMeans(2, shares=True, log=True).fit(BASKETS)
    np.testing.assert_array_equal(groups.as_shares()[["tea", "jam"]], [[25, 75], [75, 25], [np.nan] * 2, [np.nan] * 2])
    assert groups.as_shares({"Jam": "1", "tea": 4, "town": "new", "extra": 0}).values.tolist() == [[80, 20, "new"]]


def test_rows_that_give_nothing_to_group_by():
    assert KMeans(2).fit(BASKETS).blank_rows().tolist() == [False, False, False, True]
    by_shares = KMeans(2, shares=True, weights={"town": 0}).fit(BASKETS)
    assert by_shares.blank_rows(BASKETS[::-1]).tolist() == [True, True, False, False]
