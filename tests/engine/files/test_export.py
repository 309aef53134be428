"""Downloads give a person's cells back as typed, and mean the same when opened again."""

import csv
import datetime
import io

import openpyxl
import pandas as pd
import pytest

from engine.columns import Conventions
from engine.files import Sheet, read_table, to_csv, to_xlsx
from likewise import InputError
from tests.conftest import frame
from tests.engine.sheets import GERMAN, cases_of, sheet_of


def csv_rows(table, separator=","):
    return list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig")), delimiter=separator))


def xlsx_column(table):
    return [row[0] for row in openpyxl.load_workbook(io.BytesIO(to_xlsx(table))).active.iter_rows(min_row=2)]


def typed(text, decimal="."):
    return Sheet(frame(x=[text]), frame(x=[text]), Conventions(decimal))


def test_a_decimal_comma_file_comes_back_as_one():
    sheet = sheet_of(GERMAN).beside(frame(estimate=[1.25, -0.5, None]))
    originals = [line.split(";") for line in GERMAN.splitlines()]
    added = ["estimate", "1,25", "-0,5", ""]
    assert csv_rows(sheet, ";") == [[*row, cell] for row, cell in zip(originals, added, strict=True)]
    pd.testing.assert_frame_equal(sheet_of(to_csv(sheet)).frame, sheet.frame)


def test_three_decimals_are_not_taken_for_thousands_when_opened_again():
    sheet = Sheet(frame(name=["a", "b"], x=[1.234, 5.0]), conventions=Conventions(","))
    assert read_table(to_csv(sheet)).frame["x"].tolist() == [1.234, 5]


@pytest.mark.parametrize("text", ["+14155550101", "-15%", "-1,5", "-1.200,50 €", "-$5", "-1e-5", "-", "-1 200"])
def test_a_signed_number_needs_no_guard(text):
    assert csv_rows(typed(text))[1] == [text]


@pytest.mark.parametrize("text", ["=1+1", "-2+3", "+1-415-555-0101", "+1 415 555 0101", "-A1", "@x", "-1%2", "-5\n=1"])
def test_what_a_spreadsheet_would_calculate_is_guarded(text):
    assert csv_rows(typed(text))[1] == ["'" + text]


def test_new_cases_keep_every_cell(shared):
    path = shared / "files/reported/salaries_new_cases.csv"
    assert csv_rows(cases_of(path)) == list(csv.reader(path.read_text().splitlines()))


@pytest.mark.parametrize(
    ("text", "decimal", "value", "number_format"),
    [
        ("4.10", ".", 4.1, "0.00"),
        ("1.067", ",", 1067, "#,##0"),
        ("5.700,30", ",", 5700.3, "#,##0.00"),
        ("7%", ".", 0.07, "0%"),
        ("-$5.00", ".", -5, r"\$0.00"),
        ("25/04/2026", ".", datetime.datetime(2026, 4, 25), r"dd\/mm\/yyyy"),
        ("4/25/26 9:05", ".", datetime.datetime(2026, 4, 25, 9, 5), r"m\/dd\/yy\ h:mm"),
    ],
)
def test_xlsx_holds_a_value_where_a_format_shows_it_as_typed(text, decimal, value, number_format):
    [cell] = xlsx_column(typed(text, decimal))
    assert (cell.value, cell.number_format) == (value, number_format)


@pytest.mark.parametrize(
    "text", ["+14155550101", "007", "1234567890123456", "<0.5", "TBD", "01/02/2026", "1900-01-01", "-0", "=1+1"]
)
def test_xlsx_holds_any_other_cell_as_text(text):
    [cell] = xlsx_column(typed(text))
    assert (cell.value, cell.data_type) == (text, "s")


@pytest.mark.parametrize("text", ["<r>a & b</r>", "<r><t>x</t></r>", "_x0041_", "two\nlines"])
def test_xlsx_takes_no_text_for_markup(text):
    table = read_table(to_xlsx(frame(**{"<r>name</r>": [text, "b"], "n": [1, 2]})))
    assert table.frame["<r>name</r>"].tolist() == [text, "b"]


def test_xlsx_keeps_long_numbers_and_early_dates():
    assert [cell.value for cell in xlsx_column(frame(x=[2**53 + 1, 10**15 - 1]))] == [str(2**53 + 1), 10**15 - 1]
    days = pd.to_datetime(["1815-06-18", "1900-01-01", "1900-02-28", "1900-03-01"])
    expected = ["1815-06-18", "1900-01-01", "1900-02-28", datetime.datetime(1900, 3, 1)]
    assert [cell.value for cell in xlsx_column(frame(x=days))] == expected
    assert read_table(to_xlsx(frame(x=days))).frame["x"].tolist() == list(days)


def test_xlsx_refuses_text_that_it_would_cut():
    assert len(xlsx_column(frame(x=["a" * 32_767]))[0].value) == 32_767
    for text in ("a" * 32_768, "😀" * 20_000):
        with pytest.raises(InputError, match=r"“x” has text longer.*download CSV"):
            to_xlsx(frame(x=[text]))
