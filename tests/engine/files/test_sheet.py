"""A table with its cells as typed."""

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from engine.columns import Conventions
from engine.files import Sheet
from engine.prepare import conform_cases
from tests.conftest import frame
from tests.engine.sheets import GERMAN, listed, sheet_of


def test_cells_follow_their_rows_and_columns():
    part = sheet_of(GERMAN).take([2, 0]).select(["Marge", "Ort"])
    assert part.texts().to_dict("index") == {3: {"Marge": "n/a", "Ort": "köln"}, 1: {"Marge": "4,10", "Ort": "Köln"}}
    assert listed(part.frame["Marge"]) == [None, 4.1]
    assert listed(Sheet(frame(x=[1, 2, 3])).take(slice(1, None)).numbered().text("x").items()) == [(1, "2"), (2, "3")]


def test_a_semicolon_file_that_proves_no_mark_has_a_decimal_comma():
    assert [sheet_of(f"a{mark}b\n1{mark}2\n").conventions.decimal for mark in ";,\t"] == [",", ".", "."]


def test_added_columns_replace_none_and_are_written_in_the_sheets_conventions():
    sheet = sheet_of(GERMAN).select(["Ort"])
    added = frame(ort=[0.5, None, 14155550101.0])
    assert list(sheet.beside(added).frame) == ["Ort", "ort (2)"]
    assert list(sheet.beside(added, before=True).frame) == ["ort (2)", "Ort"]
    assert listed(sheet.beside(added).text("ort (2)")) == ["0,5", None, "14155550101"]


def read_back(sheet):
    typed = Sheet(sheet.texts(), sheet.texts(), sheet.conventions)
    return conform_cases(typed, sheet, ["x"]).frame["x"].tolist()


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,"))
def test_written_numbers_read_back_the_same(numbers, mark):
    sheet = Sheet(frame(x=numbers), conventions=Conventions(mark))
    assert read_back(sheet) == numbers


@given(st.lists(st.datetimes(), min_size=1))
def test_written_dates_read_back_the_same(moments):
    sheet = Sheet(frame(x=pd.Series(moments, dtype="datetime64[us]")))
    assert read_back(sheet) == moments
