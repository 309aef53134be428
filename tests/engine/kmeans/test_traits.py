"""What is said to set each group apart."""

import numpy as np
import pandas as pd
import pytest

from engine.kmeans import Leaning, profile
from tests.conftest import frame

BULK = 500
ODD = 20


def traits_of(table, sizes, by_lift=False):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    found = profile(table, labels, len(sizes)).traits(list(table), by_lift)
    return [[(trait.column, trait.leaning, trait.value) for trait in own] for own in found]


def noise(count):
    return np.random.default_rng(0).normal(size=count)


@pytest.mark.parametrize(
    ("cells", "leaning", "value"),
    [
        ([*noise(BULK), *[9] * ODD], Leaning.HIGH, None),
        ([*noise(BULK), *[-50, 50] * (ODD // 2)], Leaning.EXTREME, None),
        ([*noise(BULK), *[np.nan] * ODD], Leaning.BLANK, None),
        ([*np.exp(10 + 2.5 * noise(BULK)), *[1] * ODD], Leaning.LOW, None),
        (pd.to_datetime([*(1000 + noise(BULK)), *[10] * ODD], unit="D"), Leaning.LOW, None),
        (pd.Categorical.from_codes([0, 1] * (BULK // 2) + [2, 3, 4, 5] * 5, list("abcdef"), True), Leaning.HIGH, None),
        (["a", "b"] * (BULK // 2) + ["c"] * ODD, Leaning.IS, "c"),
        (["a", "b"] * (BULK // 2) + ["a", "b", "c", "c"] * 5, Leaning.OFTEN, "c"),
        (["a"] * BULK + [f"rare {at}" for at in range(ODD)], Leaning.SELDOM, "a"),
        (["a"] * BULK + [None] * ODD, Leaning.BLANK, None),
    ],
)
def test_a_small_group_is_named_by_what_is_odd_about_it(cells, leaning, value):
    table = frame(same=["x"] * (BULK + ODD), constant=0.1, empty=np.nan, telling=cells)
    assert traits_of(table, [BULK, ODD]) == [[], [("telling", leaning, value)]]


def test_a_group_whose_mean_is_ordinary_is_not_called_high_for_its_logarithms():
    spent = [*[220] * 270, *[10, 510] * 85, *[0] * 150, *[3000] * 3]
    assert traits_of(frame(spent=spent), [270, 170, 153])[0] == []


def test_groups_with_the_same_traits_in_any_order_are_told_apart():
    table = frame(hp=[60] * 20 + [175, 255, 175], wt=[2] * 20 + [3.6, 3.4, 3.6], age=[*range(20), 10, 10, 13])
    named = [{(column, leaning) for column, leaning, _ in own} for own in traits_of(table, [20, 1, 1, 1])]
    assert named[1:] == [
        {("hp", Leaning.HIGH), ("wt", Leaning.HIGH)},
        {("hp", Leaning.VERY_HIGH), ("wt", Leaning.HIGH)},
        {("hp", Leaning.HIGH), ("wt", Leaning.HIGH), ("age", Leaning.HIGHER)},
    ]


def test_a_little_apart_in_many_columns_is_not_near_the_average():
    table = pd.DataFrame(noise((2000, 40)))
    assert traits_of(table, [1000, 1000]) == [[], []]
    table[1000:] += 0.5
    low, high = traits_of(table, [1000, 1000])
    assert [leaning for _, leaning, _ in low + high] == [Leaning.LOW] * 2 + [Leaning.HIGH] * 2


def test_baskets_are_named_by_taste_and_otherwise_by_size():
    sizes = [400, 10, 10, 10, 10]
    baskets = np.repeat([[10, 10, 10], [1, 1, 1], [90, 90, 90], [3, 1, 1], [0, 0, 0]], sizes, axis=0)
    small = (None, Leaning.SMALL_BASKETS, None)
    assert traits_of(pd.DataFrame(baskets, columns=["tea", "jam", "ham"]), sizes, by_lift=True) == [
        [],
        [small],
        [(None, Leaning.LARGE_BASKETS, None)],
        [("tea", Leaning.FAVOURS, None), small],
        [small],
    ]
