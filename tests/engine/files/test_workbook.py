"""A sheet gives what it shows."""

import datetime
import io

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from engine.errors import InputError
from engine.files import read_cells, read_table
from tests.engine.files.layouts import as_text, seen
from tests.engine.files.test_files import workbook

KINDS = ["xlsx", "xls", "ods"]


def formatted(kind, rows, merges=()):
    """A cell is a value, or a value and its number format. A merge is a top, bottom, left and right."""
    cells = {
        (row, column): cell if isinstance(cell, tuple) else (cell, "General")
        for row, line in enumerate(rows)
        for column, cell in enumerate(line)
        if cell is not None
    }
    file = io.BytesIO()
    {"xlsx": _xlsx, "xls": _xls, "ods": _ods}[kind](cells, merges).save(file)
    return file.getvalue()


def _xlsx(cells, merges):
    book = openpyxl.Workbook()
    for (row, column), (value, shown) in cells.items():
        book.active.cell(row + 1, column + 1, value).number_format = shown
    for top, bottom, left, right in merges:
        book.active.merge_cells(start_row=top + 1, end_row=bottom + 1, start_column=left + 1, end_column=right + 1)
    return book


def _xls(cells, merges):
    book = xlwt.Workbook()
    sheet = book.add_sheet("s")
    for (row, column), (value, shown) in cells.items():
        sheet.write(row, column, value, xlwt.easyxf(num_format_str=shown))
    for merge in merges:
        sheet.merge(*merge)
    return book


def _ods(cells, merges):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="s")
    spans = {
        (top, left): {"numberrowsspanned": bottom - top + 1, "numbercolumnsspanned": right - left + 1}
        for top, bottom, left, right in merges
    }
    for row in range(max(row for row, _ in cells) + 1):
        sheet.addElement(line := TableRow())
        for column in range(max(column for _, column in cells) + 1):
            value, shown = cells.get((row, column), (None, ""))
            if value is None:
                is_covered = any(
                    top <= row <= bottom and left <= column <= right for top, bottom, left, right in merges
                )
                line.addElement(CoveredTableCell() if is_covered else TableCell())
            elif str(value).startswith("="):
                line.addElement(TableCell(formula=f"of:{value}"))
            else:
                line.addElement(cell := TableCell(**_ods_value(value, shown), **spans.get((row, column), {})))
                cell.addElement(P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    return book


def _ods_value(value, shown):
    if isinstance(value, str):
        return {"valuetype": "string"}
    if "h" in shown:
        hours, minutes = divmod(round(value * 24 * 60), 60)
        return {"valuetype": "time", "timevalue": f"PT{hours:02}H{minutes:02}M00S"}
    return {"valuetype": "percentage" if shown.endswith("%") else "float", "value": value}


@pytest.mark.parametrize("kind", KINDS)
def test_percentages_have_the_scale_of_a_csv(kind):
    rows = [
        [None, "Rates"],
        [None, "rate", "share", "points"],
        [None, (0.15, "0%"), 0.15, (15, '0"%"')],
        [None, (0.07, "0.0%"), 0.07, (7, '0"%"')],
        [None, (1, "0.00%"), 1, (100, '0"%"')],
        [None, (0.01234, "0%"), 0.5, (3, '0"%"')],
    ]
    table = read_table(formatted(kind, [[], *rows]))
    assert table.cells["rate"].tolist() == ["15%", "7%", "100%", "1.234%"]
    assert table.frame.to_dict("list") == {
        "rate": [15, 7, 100, 1.234],
        "share": [0.15, 0.07, 1, 0.5],
        "points": [15, 7, 100, 3],
    }


@pytest.mark.parametrize("kind", KINDS)
def test_times_and_durations_are_text(kind):
    rows = [["at", "took"], [(8.25 / 24, "hh:mm"), (36.5 / 24, "[h]:mm")], [(0, "hh:mm"), (0.75 / 24, "[h]:mm")]]
    assert seen(formatted(kind, rows))[1:] == [["08:15:00", "36:30:00"], ["00:00:00", "00:45:00"]]


@pytest.mark.parametrize("kind", KINDS)
def test_merged_cells(kind):
    rows = [
        ["Sales by region"],
        ["Region", "Shop", "Revenue", None, None],
        [None, None, 2023, 2024, "Staff"],
        ["North", "Elm", 15, 11, 3],
        [None, "Oak", 27, 21, 4],
        [None, "Ash", 31, 38, None],
        ["South", "Fir", 12, 40, 9],
        [None, "Yew", 44, 17, 2],
    ]
    merges = [(0, 0, 0, 4), (1, 2, 0, 0), (1, 2, 1, 1), (1, 1, 2, 3), (3, 5, 0, 0), (4, 5, 4, 4)]
    names, *found = seen(formatted(kind, rows, merges))
    assert names == ["Region", "Shop", "Revenue 2023", "Revenue 2024", "Staff"]
    assert [(row[0], row[4]) for row in found] == [
        ("North", "3"),
        ("North", "4"),
        ("North", "4"),
        ("South", "9"),
        ("", "2"),
    ]


def test_rows_that_are_two_lines_tall_are_not_doubled():
    rows = [["name", "age"], ["Ada", 56], [], ["Bo", 27], [], ["Cy", 50]]
    merges = [(top, top + 1, column, column) for top in (1, 3, 5) for column in (0, 1)]
    assert seen(formatted("xlsx", rows, merges)) == as_text(filter(None, rows))


STAFF = [["name", "age", "pay"], *([f"P{row}", 20 + row * 7 % 40, 1000 + row * row] for row in range(30))]
TOWNS = [["town", "land", "size"], *([f"T{row}", f"L{row % 4}", "small"] for row in range(30))]
COVERS = [
    [["Report", "Staff list"], ["Author", "Ann"], ["Date", datetime.datetime(2024, 3, 1)]],
    [["Отчёт", "Персонал"], ["Год", 2024], ["Версия", 2], ["Строк", 30]],
    [["No.", "Contents"], [1, "Staff"], [2, "Notes"], [3, "Sources"]],
    [
        ["column", "meaning", "type"],
        ["name", "who", "text"],
        ["age", "in years", "number"],
        ["pay", "a month", "number"],
    ],
    [["Staff list"], [], ["Read the next sheet."]],
    [],
]


@pytest.mark.parametrize("cover", COVERS, ids=range(len(COVERS)))
def test_a_cover_sheet_is_not_the_table(cover):
    assert read_cells(workbook("xlsx", {"A": cover, "B": COVERS[0], "Data": STAFF, "Z": STAFF * 3})).sheet == "Data"


def test_a_table_of_text_follows_a_cover():
    assert read_cells(workbook("xlsx", {"A": COVERS[0], "Data": TOWNS})).sheet == "Data"


@pytest.mark.parametrize(("first", "second"), [(STAFF[:4], STAFF), (TOWNS, STAFF[:4]), (STAFF[:2], COVERS[3])])
def test_a_first_sheet_that_is_a_table_is_read(first, second):
    assert read_cells(workbook("xlsx", {"First": first, "Second": second})).sheet == "First"


def with_results(rows, result):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
            if str(row[-1]).startswith("="):
                sheet.write_formula(at, len(row) - 1, row[-1], value=result(row))
    return file.getvalue()


DOUBLED = [["item", "price", "twice"], ["pen", 2, "=B2*2"], ["ink", 0, "=B3*2"], ["pad", 7, "=B4*2"]]


@pytest.mark.parametrize("rows", [DOUBLED, [["a", "b"], ["=1", "=2"]], [["=1", "=2"], ["=1", "=2"]]], ids=len)
def test_formulas_that_were_never_calculated_are_refused(rows):
    for raw in (formatted("xlsx", rows), formatted("ods", rows), with_results(rows, lambda row: 0)):
        with pytest.raises(InputError, match=r"from line \d, were never calculated"):
            read_table(raw)


def test_calculated_formulas_are_read():
    assert read_table(with_results(DOUBLED, lambda row: 2 * row[1])).frame["twice"].tolist() == [4, 0, 14]


def test_an_uncalculated_total_is_only_noted():
    table = read_table(formatted("xlsx", [*STAFF, ["Total", "=SUM(B2:B31)", "=SUM(C2:C31)"]]))
    assert len(table.frame) == 30 and "never calculated" in table.notes[0]
