"""Near-duplicate spellings."""

import pandas as pd
import pytest

from engine.prepare import merge_spellings, near_duplicates
from tests.engine.sheets import listed, sheet_of


def beside_many(rare, common):
    return near_duplicates(pd.Series([common] * 20 + [rare] + ["other"] * 5))


@pytest.mark.parametrize(
    ("rare", "common"),
    [
        ("accounting.", "accounting"),
        ("acounting", "accounting"),
        ("Marketnig", "Marketing"),
        ("femle", "female"),
        ("New-York", "New York"),
        ("NewYork", "New York"),
        ("Sao Paulo", "São Paulo"),
        ("U.S.A.", "USA"),
        ("Бухгалерия", "Бухгалтерия"),
        ("서울 특별시", "서울특별시"),
    ],
)
def test_a_rare_slip_is_found(rare, common):
    assert beside_many(rare, common) == {rare: common}


@pytest.mark.parametrize(
    "pair",
    [
        ("G1", "G2"),
        ("Grade A", "Grade B"),
        ("male", "female"),
        ("A+", "A-"),
        ("A", "A-"),
        ("C", "C#"),
        ("Austria", "Australia"),
        ("Iceland", "Ireland"),
        ("Gambia", "Zambia"),
        ("Niger", "Nigeria"),
        ("typical", "atypical"),
        ("Type II", "Type III"),
        ("Model 2020", "Model 2021"),
        ("v1.5", "v15"),
        ("1 2 x", "12 x"),
        ("서울특별시 강동구", "서울특별시 강서구"),
        ("Iran", "Iraq"),
    ],
)
def test_different_things_are_left_apart(pair):
    assert beside_many(*pair) == beside_many(*pair[::-1]) == {}


def test_equally_common_spellings_are_left_apart():
    assert near_duplicates(pd.Series(["accounting", "acounting"] * 10)) == {}


def test_a_merge_changes_the_values_and_not_the_cells():
    sheet = merge_spellings(sheet_of("id,job\n1,it\n2,it.\n3,\n4,hr\n"), "job", {"it.": "it"})
    assert listed(sheet.frame["job"]) == ["it", "it", None, "hr"]
    assert list(sheet.frame["job"].cat.categories) == ["hr", "it"]
    assert listed(sheet.text("job")) == ["it", "it.", None, "hr"]


def test_a_slip_is_found_among_a_hundred_thousand_categories():
    column = pd.Series([f"client {number}" for number in range(100_000)] + ["accounting"] * 50 + ["acounting"])
    assert near_duplicates(column) == {"acounting": "accounting"}
