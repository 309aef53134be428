"""A name follows its rows."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.files import Limits
from likewise.analysis import SegmentResult, Upload, open_upload
from likewise.analysis.group_names import GroupNames
from tests.awkward import uploaded
from tests.conftest import ROOT


@given(st.integers(0, 1000), st.permutations(range(4)))
def test_names_follow_renumbered_groups_that_lose_a_few_rows(seed, numbers):
    random, choices = np.random.default_rng(seed), {}
    labels = random.integers(4, size=800)
    for group, name in enumerate("abcd"):
        GroupNames(choices, labels).give(group, name)
    changed = np.where(random.random(800) < 0.05, random.integers(4, size=800), np.array(numbers)[labels])
    assert GroupNames(choices, changed).given() == dict(zip(numbers, "abcd", strict=True))
    assert GroupNames(choices, random.integers(4, size=800)).given() == {}


def test_a_name_waits_for_its_group_and_an_empty_one_removes_it():
    choices, two, four = {}, np.arange(40) // 20, np.arange(40) // 10
    GroupNames(choices, four).give(3, "last")
    GroupNames(choices, two).give(0, "first half")
    assert GroupNames(choices, four).given() == {3: "last"}
    GroupNames(choices, four).give(3, " ")
    assert (GroupNames(choices, four).given(), GroupNames(choices, two).given()) == ({}, {0: "first half"})


def test_a_corrected_file_keeps_the_names_though_its_rows_have_moved():
    header, *rows = (ROOT / "data" / "mall.csv").read_text().splitlines()
    first = uploaded("mall", "\n".join([header, *rows]))
    SegmentResult(first).name_settings()[2].set("Third")
    second = open_upload(Upload("mall.csv", "\n".join([header, *rows[::-1]]).encode()), Limits(), first)
    assert SegmentResult(second).names == SegmentResult(first).names


def test_a_group_of_outliers_is_not_called_average():
    values = np.random.default_rng(0).normal(size=(200, 6))
    values[:4] = np.eye(6)[:4] * 40
    text = "a,b,c,d,e,f\n" + "".join(",".join(f"{value:.2f}" for value in row) + "\n" for row in values)
    analysis = uploaded("far", text)
    analysis.choices |= {("columns", "target"): "", ("segments", "k"): 3}
    names = SegmentResult(analysis).names
    assert [name.startswith("near the average") for name in names] == [True, False, False]


def test_a_name_follows_the_group_that_was_last_shown():
    choices = {}
    GroupNames(choices, (np.arange(300) >= 100) * 1).give(0, "first")
    for start in (25, 50):
        labels = 1 - ((np.arange(300) >= start) & (np.arange(300) < start + 100))
        assert GroupNames(choices, labels).follow() == {0: "first"}
