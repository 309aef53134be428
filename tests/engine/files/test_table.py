"""A table keeps its cells as they were written."""

import pandas as pd
import pytest

from engine.files import read_cells, read_table, to_parquet
from tests.engine.files.test_files import workbook

WRITTEN = {
    "phone": ["+14155550101", "+14155550102"],
    "cost": ["4.10", "n/a"],
    "day": ["25/04/2026", None],
    "rate": ["15%", "7%"],
    "note": ["ok", "OK"],
}


@pytest.mark.parametrize("read", [read_table, read_cells])
def test_cells_are_as_written(read):
    expected = pd.DataFrame(WRITTEN, dtype="str")
    table = read(b"Title\n\n" + expected.to_csv(index=False).encode())
    pd.testing.assert_frame_equal(table.cells, expected)
    assert table.lines.tolist() == [4, 5]


def test_no_value_is_an_error_without_typing():
    assert read_cells(b"day;price\n01/02/2024;1.200\n").frame.to_dict("list") == {
        "day": ["01/02/2024"],
        "price": ["1.200"],
    }


def test_typed_parquet_columns_have_no_cells():
    table = read_cells(to_parquet(pd.DataFrame({"n": [1.5], "code": ["4.10"]})))
    assert table.frame.to_dict("list") == {"n": [1.5], "code": ["4.10"]}
    assert list(table.cells) == ["code"]


@pytest.mark.parametrize(("text", "decimal", "written"), [("2.5", ".", "1.234"), ("2,5", ",", "1,234")])
def test_a_sheets_numbers_are_written_with_the_tables_decimal_mark(text, decimal, written):
    table = read_table(workbook("xlsx", {"s": [["number", "text"], [1.234, text]]}))
    assert (table.decimal, table.cells["number"][0]) == (decimal, written)
    assert table.frame.iloc[0].tolist() == [1.234, 2.5]
