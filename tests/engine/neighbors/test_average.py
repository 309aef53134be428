"""Estimates from the voters' numbers."""

from likewise import Neighbors
from tests.conftest import frame


def test_the_median_ignores_one_odd_match():
    table = frame(x=[1, 2, 3, 4])
    assert Neighbors(3, average="median").fit(table, [10, 12, 900, 14]).predict({"x": 0}) == [12]
    assert Neighbors(4, average="median").fit(table, [10, 12, 900, 14]).predict({"x": 0}) == [13]
