"""Typed cells and added rows."""

import numpy as np
import pandas as pd
import pytest

from engine.columns import Kind
from engine.files import Sheet, to_csv
from engine.prepare import add_rows, change_kind, edit_cells
from likewise import InputError
from tests.conftest import frame
from tests.engine.sheets import GERMAN, listed, sheet_of


@pytest.mark.parametrize(
    ("text", "with_comma", "with_point"),
    [("1.500", 1500, 1.5), ("1,250", 1.25, 1250), ("2,5", 2.5, 2.5), ("2.5", 2.5, 2.5)],
)
def test_typed_numbers_follow_the_files_decimal_mark(text, with_comma, with_point):
    for source, expected in ((GERMAN, with_comma), ('Ort,Kunden\na,"1,067"\nb,950\n', with_point)):
        edited = edit_cells(sheet_of(source), {2: {"Kunden": text}})
        assert edited.frame["Kunden"].tolist()[:2] == [1067, expected]
        assert sheet_of(to_csv(edited)).frame["Kunden"].tolist()[:2] == [1067, expected]


def test_an_edit_keeps_its_text_and_leaves_the_old_sheet_alone():
    sheet = sheet_of(GERMAN)
    edited = edit_cells(sheet, {1: {"Ort": "BONN", "Marge": None}, 2: {"Ort": "Ulm", "Tag": "5.6.2026"}})
    assert listed(edited.frame["Ort"]) == ["Bonn", "Ulm", "Köln"]
    assert listed(edited.text("Ort")) == ["BONN", "Ulm", "köln"]
    assert listed(edited.text("Marge")) == [None, "1,5", "n/a"]
    assert edited.frame.at[2, "Tag"] == pd.Timestamp("2026-06-05")
    assert sheet.texts().equals(sheet_of(GERMAN).texts()) and sheet.frame.equals(sheet_of(GERMAN).frame)
    assert np.shares_memory(edited.frame["Kunden"].to_numpy(), sheet.frame["Kunden"].to_numpy())


def test_added_rows_take_text_or_values():
    rows = [{"Kunden": "1.500", "Marge": 1.125, "Tag": pd.Timestamp("2026-01-02")}, {"Kunden": 7, "Ort": "Ulm"}]
    grown = add_rows(sheet_of(GERMAN), rows)
    assert listed(grown.frame.loc[4]) == [None, 1500, 1.125, pd.Timestamp("2026-01-02")]
    assert listed(grown.texts().loc[5]) == ["Ulm", "7", None, None]
    assert grown.frame["Kunden"].dtype == np.int64


def test_a_percentage_typed_among_fractions_is_a_fraction():
    edited = edit_cells(Sheet(frame(rate=[0.1, 0.2])).numbered(), {1: {"rate": "7%"}})
    assert edited.frame["rate"].tolist() == [0.07, 0.2]


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({2: {"Kunden": "viele"}}, "In row 2 of “Kunden”, “viele” is not a number"),
        ({3: {"Tag": "01/02/2026"}}, "row 3 .* could be 2026-02-01 or 2026-01-02; type it as"),
        ({1: {"Ort": "Ulm"}}, "In row 1, “Ort” has no place for “Ulm”"),
        ({9: {"Ort": "Bonn"}}, "no row 9"),
    ],
)
def test_a_bad_edit_names_its_row(edits, message):
    with pytest.raises(InputError, match=message):
        edit_cells(change_kind(sheet_of(GERMAN), "Ort", Kind.ORDERED), edits)


def test_minutes_stay_minutes_after_an_edit_in_hours():
    sheet = edit_cells(sheet_of("id,t\na,45 min\nb,30 min\nc,20 min\n"), {1: {"t": "1h 30m"}})
    assert add_rows(sheet, [{"t": "15 min"}, {"t": 10}]).frame["t"].tolist() == pytest.approx([90, 30, 20, 15, 10])


def test_added_rows_keep_each_columns_kind():
    table = frame(x=[1], size=pd.Categorical(["S"], ["S", "L"], ordered=True), day=pd.to_datetime(["2024-01-01"]))
    grown = add_rows(Sheet(table), [{"x": 1.234, "size": "l", "day": "15.03.2024"}, {}]).frame
    assert grown.iloc[1].tolist() == [1.234, "L", pd.Timestamp("2024-03-15")]
    assert grown.iloc[2].isna().all() and grown["size"].cat.ordered
