"""Workbooks and Parquet in, and CSV and xlsx out."""

import csv
import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt

from engine.files import Sheet, to_csv, to_parquet, to_xlsx
from engine.files.limits import Limits
from likewise import InputError, read_table
from tests.conftest import MARKUP, frame
from tests.engine.files.test_reading import cells

ROWS = [
    ["Stock list", None, None, None],
    ["품목", "code", "weight", "day"],
    ["pen", "007", 1.234, datetime.datetime(2024, 3, 15)],
    ["ink", "010", 2.345, datetime.datetime(2024, 1, 2, 14, 30)],
    ["Total", None, 3.579, None],
]
EXPECTED = {"품목": ["pen", "ink"], "code": ["007", "010"], "weight": [1.234, 2.345], "day": [ROWS[2][3], ROWS[3][3]]}


def workbook(kind, sheets):
    file = io.BytesIO()
    if kind == "xls":
        book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for at, row in enumerate(rows):
                for place, cell in enumerate(row):
                    sheet.write(
                        at, place, cell, dated if isinstance(cell, datetime.datetime) else xlwt.Style.default_style
                    )
        book.save(file)
    else:
        with pd.ExcelWriter(file, engine={"xlsx": "openpyxl", "ods": "odf"}[kind]) as book:
            for name, rows in sheets.items():
                pd.DataFrame(rows).to_excel(book, sheet_name=name, header=False, index=False)
    return file.getvalue()


def rewritten(raw, member, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_workbooks(kind):
    raw = workbook(kind, {"Cover": [["Read me"]], "Stock": ROWS, "Other": [["x"], [1]]})
    table = read_table(raw, decimal=",")
    assert (cells(table), table.sheet, table.sheets) == (EXPECTED, "Stock", ["Cover", "Stock", "Other"])
    assert cells(read_table(raw, sheet="Other")) == cells(read_table(raw, sheet=2)) == {"x": [1]}
    with pytest.raises(InputError, match="no sheet “Sales”"):
        read_table(raw, sheet="Sales")


@pytest.mark.parametrize(
    ("row", "column", "message"), [(1_048_575, 16_383, "16,384 columns"), (1_048_575, 999, "cells")]
)
def test_one_far_cell_is_refused_before_the_sheet_is_laid_out(row, column, message):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "x")
        sheet.write(row, column, 1)
    with pytest.raises(InputError, match=message):
        read_table(file.getvalue())


def test_a_far_cell_in_an_xls_is_refused_unopened(monkeypatch):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("s")
    sheet.write(0, 0, "x")
    sheet.write(65_535, 255, 1)
    book.save(file)
    monkeypatch.delattr("engine.files.workbook.CalamineWorkbook")
    with pytest.raises(InputError, match="cells"):
        read_table(file.getvalue(), limits=Limits.for_uploads_of(15))


def test_repeated_ods_rows_are_refused_before_they_are_spelled_out():
    repeated = b'<table:table-row table:number-rows-repeated="9000000">'
    raw = rewritten(
        workbook("ods", {"s": ROWS}), "content.xml", lambda xml: xml.replace(b"<table:table-row>", repeated)
    )
    with pytest.raises(InputError, match="limit of 5,000,000 rows"):
        read_table(raw)


def test_files_that_unpack_past_the_limit_are_refused():
    padded = rewritten(workbook("xlsx", {"s": ROWS}), "xl/styles.xml", lambda xml: xml + b" " * 3_000_000)
    for raw in (padded, to_parquet(frame(text=["x" * 3000] * 1000))):
        assert len(raw) < 50_000
        with pytest.raises(InputError, match="limit of 2 MB"):
            read_table(raw, limits=Limits(unpacked_mb=2))
    with pytest.raises(InputError, match="limit of 150,000 rows"):
        read_table(to_parquet(frame(x=[0] * 300_000)), limits=Limits.for_uploads_of(15))


def test_parquet_keeps_its_types():
    sizes = pd.Categorical(["S", "L"], ["S", "M", "L"], ordered=True)
    table = frame(**EXPECTED, size=sizes, grade=pd.Categorical(["1", "2"]), flag=[True, False], long=[2**62 + 1, 2**62])
    found = read_table(table.set_axis([5, 9]).to_parquet())
    assert cells(found) == EXPECTED | {
        "size": ["S", "L"],
        "grade": ["1", "2"],
        "flag": ["true", "false"],
        "long": [str(2**62 + 1), str(2**62)],
    }
    assert list(found.frame["size"].cat.categories) == ["S", "M", "L"]
    with pytest.raises(InputError, match="lists or records"):
        read_table(to_parquet(frame(x=[[1], [2]])))


TEXTS = [*MARKUP, "-2+3", "@SUM(A1)", "+cmd", "'=quoted", "007", "서울 東京", "http://example.com"]
EXPORTED = frame(
    **{"=name": TEXTS, "n": [-1.5, None, 0.1 + 0.2, *range(12)], "day": pd.date_range("2024-03-15", periods=15)}
)


def test_csv_opens_in_excel_and_runs_no_formula():
    raw = to_csv(EXPORTED)
    rows = list(csv.reader(io.StringIO(raw.decode("utf-8-sig"))))
    assert raw.startswith(b"\xef\xbb\xbf")
    assert rows[:3] == [["'=name", "n", "day"], ["R&D", "-1.5", "2024-03-15"], ["<none>", "", "2024-03-16"]]
    assert not any(row[0].startswith(("=", "+", "-", "@")) for row in rows)
    assert cells(read_table(raw)) == {
        name: [None if pd.isna(cell) else cell for cell in column] for name, column in EXPORTED.items()
    }


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers():
    rows = list(openpyxl.load_workbook(io.BytesIO(to_xlsx(EXPORTED))).active.iter_rows())
    assert [(row[0].value, row[0].data_type, row[0].hyperlink) for row in rows] == [
        (text, "s", None) for text in ["=name", *TEXTS]
    ]
    assert [cell.value for cell in rows[1][1:]] == [-1.5, datetime.datetime(2024, 3, 15)]
    assert rows[2][1].value is None


def test_an_added_column_never_replaces_the_users():
    joined = Sheet(frame(Group=["mine"]).set_axis([7])).beside(frame(group=[1])).frame
    assert joined.to_dict("list") == {"Group": ["mine"], "group (2)": [1]}
