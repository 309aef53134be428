import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.files import Limits, Sheet, read_table
from engine.prepare import KeepBlank, KeepNear, KeepRange, KeepRecent, KeepText, KeepValues, apply_steps
from tests.conftest import MARKUP, frame

SALES = read_table(
    b"town,price,sold,note\n"
    b"Leeds,$100,2024-01-31 18:30,Big garden\n"
    b"York,$250.50,2024-02-01 00:00,no GARDEN\n"
    b",$300,2024-03-01 09:00,\n"
    b"Hull,,,a.b\n"
)


@pytest.mark.parametrize(
    ("step", "rows", "words"),
    [
        (KeepValues("town", ["leeds", "York"]), [0, 1], "“town” is “leeds” or “York”"),
        (KeepValues("town", "York", exclude=True), [0, 2, 3], "“town” is not “York”"),
        (KeepValues("price", [250.5, "100"]), [0, 1], "“price” is “250.5” or “100”"),
        (KeepValues("sold", ["2024-01-31"]), [0], "“sold” is “2024-01-31”"),
        (KeepRange("price", 100, 250.5), [0, 1], "“price” is from 100 to 250.5"),
        (KeepRange("price", low=251), [2], "“price” is 251 or more"),
        (KeepRange("sold", high="2024-01-31"), [0], "“sold” is 2024-01-31 or earlier"),
        (KeepRange("sold", datetime.date(2024, 2, 1)), [1, 2], "“sold” is 2024-02-01 or later"),
        (KeepRecent("sold", 30), [1, 2], "“sold” is in the table's last 30 days"),
        (KeepRecent("sold", 29), [2], "“sold” is in the table's last 29 days"),
        (KeepText("note", "Garden"), [0, 1], "“note” contains “Garden”"),
        (KeepText("note", ".", exclude=True), [0, 1, 2], "“note” does not contain “.”"),
        (KeepBlank("price"), [3], "“price” is blank"),
        (KeepBlank("town", exclude=True), [0, 1, 3], "“town” is filled in"),
    ],
)
def test_a_filter_keeps_the_rows_that_it_says(step, rows, words):
    assert list(step.apply(SALES.frame).index) == rows
    assert step.describe() == f"Keep rows where {words}"


def test_cells_stay_as_typed_blanks_are_counted_and_absent_classes_go():
    outcome = KeepRange("price", high=260).run(Sheet.of(SALES), Limits())
    assert outcome.sheet.text("price").tolist() == ["$100", "$250.50"]
    assert outcome.notes == ("Of those left out, 1 row had a blank “price”.",)
    assert list(outcome.sheet.frame["town"].cat.categories) == ["Leeds", "York"]


def test_a_range_follows_a_categorys_own_order():
    sizes = frame(size=pd.Categorical(["large", "small", None, "medium"], ["small", "medium", "large"], ordered=True))
    assert KeepRange("size", low="medium").mask(sizes).tolist() == [True, False, False, True]


def test_dates_may_be_strings_or_have_a_zone():
    days = ["2024-01-31 23:30", "2024-02-01 00:30"]
    for column in (days, pd.to_datetime(days).tz_localize("Asia/Seoul")):
        assert KeepRange("day", high="2024-01-31").mask(frame(day=column)).tolist() == [True, False]


@pytest.mark.parametrize(("km", "kept"), [(111.1, []), (111.3, [0]), (277.9, [0]), (278.1, [0, 1])])
def test_distance_goes_across_the_date_line(km, kept):
    places = frame(lat=[0, 0, None], lon=[-179.5, 177, 179.5])
    assert list(KeepNear("lat", "lon", (0, 179.5), km).apply(places).index) == kept


@pytest.mark.parametrize("text", MARKUP)
def test_text_is_never_a_pattern(text):
    assert KeepText("a", text).apply(frame(a=MARKUP))["a"].tolist() == [text]


@settings(max_examples=30)
@given(st.lists(st.none() | st.integers(-5, 5), min_size=1, max_size=8), st.integers(-5, 5), st.integers(0, 5))
def test_a_range_agrees_with_a_plain_loop(values, low, width):
    kept = KeepRange("a", low, low + width).mask(frame(a=values))
    assert kept.tolist() == [value is not None and low <= value <= low + width for value in values]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: KeepRange("price"), "lowest value"),
        (lambda: KeepRange("price", 5, 1), "backwards"),
        (lambda: KeepRange("price", "cheap"), "not a number"),
        (lambda: KeepRange("town", 1), "does not hold numbers"),
        (lambda: KeepRange("sold", "01/02/2024"), "as in 2024-03-15"),
        (lambda: KeepRecent("price", 3), "does not hold dates"),
        (lambda: KeepRecent("sold", 0), "whole number"),
        (lambda: KeepValues("town", []), "at least one"),
        (lambda: KeepText("note", " "), "some text"),
        (lambda: KeepNear("a", "b", (120, 37), 5), "latitude from -90 to 90"),
        (lambda: KeepBlank("city"), "Step 1: The table has no column “city”"),
        (lambda: "price > 3", "give a step"),
    ],
)
def test_a_bad_filter_says_what_is_wrong(make, message):
    with pytest.raises(InputError, match=message):
        apply_steps(SALES.frame, [make()])
