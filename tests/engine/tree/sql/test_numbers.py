import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise import DecisionTree
from tests.conftest import frame
from tests.engine.tree.sql.files import file_of, fitted_on

COMMON = {
    "plain": [
        "9",
        "10",
        "-2.5",
        "+3",
        ".5",
        "7.",
        "1e2",
        " 8 ",
        "11\u00a0",
        "0",
        "",
        "NA",
        "-",
        "#DIV/0!",
        "nan",
        "inf",
    ],
    "thousands": ["$1,200.50", "$950", "$12,000", "$0.99", "n/a"],
    "decimal comma": ["2,5", "3,75", "10", "0,125", ""],
    "percent": ["15%", "7.5%", "100%", ""],
    "continental": ["1.200,50", "800,25", "2128,1", "2777", "2.000,00 €"],
    "limits": ["<0.5", "0.7", "12", "35.5", "80", ">100"],
    "times": ["08:15", "9:00", "13:40", "13:40:30", "00:00", "", "n/a"],
}
LOCAL = {
    "grouping points": ["1.200,50", "950", "1.200", "12.000", "1,25", "1.200.000", "k.A."],
    "currency": ["1 200,50 EUR", "950 EUR", "-12,5 EUR", "−13 EUR", ""],
    "accounts": ["(300)", "$1,000", "-$5", "$ -", "250-", "12", "１３"],
    "local money": ["%15", "%7,5", "%100", "-%3"],
    "twelve hours": ["12:30 AM", "1:30 AM", "11:00 AM", "12:10 PM", "2:30 PM", "10:05 PM"],
    "durations": ["1h 30m", "45m", "2h", "1d 2h", "-1h 5m", "0.5h", "36:30:00"],
    "laps": ["3:45", "59:30", "1:02:10", "4:05.5"],
    "a slip": [*map(str, range(12)), "12abc", "3-4"],
}


@pytest.mark.parametrize("name", COMMON)
def test_common_ways_of_writing_need_no_table(database, name):
    content = file_of(COMMON[name])
    _, model, expected = fitted_on(content, kinds={"x": "number"})
    database.import_text(content)
    assert database.answers(model) == expected


@pytest.mark.parametrize("cells", [*COMMON.values(), *LOCAL.values()], ids=[*COMMON, *LOCAL])
def test_the_table_gives_one_expression_for_the_text_and_for_the_numbers(database, cells):
    content = file_of(cells)
    table, model, expected = fitted_on(content)
    assert table.frame["x"].dtype.kind in "if"
    database.import_text(content)
    assert database.answers(model, table=table) == expected
    database.load_typed(table.frame)
    assert database.answers(model, table=table) == expected


def test_the_files_way_of_writing_carries_over_to_new_rows(database):
    table, model, _ = fitted_on(file_of(["1.200,50 €", "950 €", "3.000 €"]))
    database.import_text(file_of(["1.250 €", "12,75 €", "1.000.000 €"]))
    assert database.answers(model, table=table) == ["row 0", "row 1", "row 2"]


def test_the_files_way_of_writing_times_carries_over_to_new_rows_and_to_a_time_column(database):
    table, model, _ = fitted_on(file_of(["8:00 AM", "11:00 AM", "4:00 PM"]))
    database.import_text(file_of(["9:29 AM", "10:15 AM", "1:31 PM"]))
    assert database.answers(model, table=table) == ["row 0", "row 1", "row 2"]
    database.load({"x": "TIME"}, [["09:29:00"], ["10:15:00"], ["13:31:00"]])
    assert database.answers(model, table=table) == ["row 0", "row 1", "row 2"]


def test_without_the_table_a_comment_says_how_text_is_read():
    _, model, _ = fitted_on(file_of(LOCAL["grouping points"]))
    comment = model.to_sql().splitlines()[1]
    assert comment.startswith("  -- “x”: Text has to be") and "the point in 1.234 is a decimal point" in comment


@pytest.mark.parametrize(
    ("kind", "stored"), [("BOOLEAN", [True, False]), ("DECIMAL(5, 2)", [1, 0]), ("SMALLINT", [1, 0])]
)
def test_ones_and_zeros_of_any_type(database, kind, stored):
    model = DecisionTree().fit(frame(x=[1, 0, None]), ["one", "zero", "blank"])
    database.load({"x": kind}, [[cell] for cell in [*stored, None]])
    assert database.answers(model) == ["one", "zero", "blank"]


@settings(max_examples=10)
@given(st.lists(st.floats(-1e30, 1e30).filter(lambda value: abs(value) > 1e-30), min_size=1, max_size=4))
def test_neighbouring_floats_are_parted(database, values):
    table = frame(x=np.unique([*values, *np.nextafter(values, np.inf)]))
    classes = [f"row {at}" for at in table.index]
    database.load_typed(table)
    assert database.answers(DecisionTree().fit(table, classes)) == classes
