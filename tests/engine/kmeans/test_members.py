"""A group's rule, and its most and least typical members."""

from engine.kmeans import group_rules, typical_and_odd
from likewise import KMeans
from tests.conftest import frame


def test_rules_and_members():
    table = frame(age=[20, 21, 22, 30, 60, 61, 62])
    groups = KMeans(2).fit(table)
    assert group_rules(table, groups.labels_, 2).values.tolist() == [["age ≤ 45", 1, 1], ["age > 45", 1, 1]]
    assert [rows.tolist() for rows in typical_and_odd(groups.groups.misses, groups.labels_, 0, 1)] == [[2], [3]]
