"""xlsx, xls and ods, from bytes to a grid of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.errors import InputError
from engine.files.formats import ZIP_ERRORS, ZIP_SIGNATURE, Format, format_of
from engine.files.grid import Grid, grid_of
from engine.files.limits import Limits
from engine.files.ods import ODS_CONTENT, ods_extent, ods_marks
from engine.files.sheet_choice import choose_sheet
from engine.files.sheet_marks import Marks, Place
from engine.files.sheet_text import Percentage, with_one_decimal_mark
from engine.files.xls import xls_extents, xls_percentages
from engine.files.xlsx import xlsx_extents, xlsx_marks
from engine.words import listing, quoted

_DAMAGE = (CalamineError, ParseError, LookupError, *ZIP_ERRORS)


@dataclass(frozen=True)
class Worksheet:
    grid: Grid
    name: str
    all_names: list[str]
    decimal: str | None  # The mark with which its numbers are written.
    uncalculated: list[int]  # The lines with a formula that was saved without a result.


def read_workbook(raw: bytes, sheet: str | int | None, decimal: str | None, limits: Limits) -> Worksheet:
    """The chosen sheet, or else the first that holds a table."""
    with _damage_reported():
        book = _open(raw, limits)
        names = [entry.name for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        chosen = _load(book, names, sheet, with_merges=not raw.startswith(ZIP_SIGNATURE))
        limits.check_shape(chosen.height, chosen.width)
        rows: list[list[Any]] = chosen.to_python()
        marks = _marks(raw, chosen, book.sheet_names.index(chosen.name))
    top, left = chosen.start or (0, 0)
    merges = _apply(marks, rows, (top, left))
    columns, decimal = with_one_decimal_mark(np.array(rows, object).T.tolist(), decimal)
    grid = grid_of(columns, np.arange(len(rows)) + top + 1, np.full(len(rows), len(columns)))
    uncalculated = sorted({row + 1 for row, _ in marks.uncalculated})
    return Worksheet(replace(grid, merges=merges), chosen.name, names, decimal, uncalculated)


def sheet_names(raw: bytes, limits: Limits) -> list[str]:
    """None, for anything but a workbook that opens."""
    with suppress(InputError), _damage_reported():
        if format_of(raw) is Format.WORKBOOK:
            return _open(raw, limits).sheet_names
    return []


def _open(raw: bytes, limits: Limits) -> CalamineWorkbook:
    """calamine lays a sheet out in full, so one far cell in a tiny file could take all the memory."""
    for rows, columns in _extents(raw, limits) if raw.startswith(ZIP_SIGNATURE) else xls_extents(raw):
        limits.check_shape(rows, columns)
    return CalamineWorkbook.from_filelike(io.BytesIO(raw))


def _extents(raw: bytes, limits: Limits) -> Iterator[tuple[int, int]]:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        limits.check_unpacked(sum(entry.file_size for entry in archive.infolist()))
        for member in archive.namelist():
            if member == ODS_CONTENT:
                yield ods_extent(archive)
            elif re.search(r"(?i)worksheets/[^/]+\.xml$", member):
                yield from xlsx_extents(archive, member)


def _load(book: CalamineWorkbook, names: list[str], sheet: str | int | None, with_merges: bool) -> CalamineSheet:
    def load(name: str) -> CalamineSheet:
        return book.get_sheet_by_name(name, load_merged_cells=with_merges)

    if not names:
        raise InputError("The workbook has no sheet of cells; choose another file.")
    if sheet is None:
        hidden = {entry.name for entry in book.sheets_metadata if entry.visible != SheetVisibleEnum.Visible}
        shown = [name for name in names if name not in hidden] or names
        return choose_sheet(map(load, shown)) if len(shown) > 1 else load(shown[0])
    if sheet not in names and sheet not in range(len(names)):
        raise InputError(f"There is no sheet {quoted(sheet)}; choose {listing(map(quoted, names), 'or')}.")
    return load(sheet if isinstance(sheet, str) else names[sheet])


def _marks(raw: bytes, sheet: CalamineSheet, position: int) -> Marks:
    if not raw.startswith(ZIP_SIGNATURE):
        return Marks(xls_percentages(raw, sheet.name), merges=sheet.merged_cell_ranges or [])
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if ODS_CONTENT in archive.namelist():
            return ods_marks(archive, position)
        return xlsx_marks(archive, sheet.name) if "xl/workbook.xml" in archive.namelist() else Marks()


def _apply(marks: Marks, rows: list[list[Any]], start: Place) -> dict[int, list[range]]:
    """Change the cells to what the sheet shows, and give the cells that are merged across, by line."""
    top, left = start
    height = len(rows)
    width = len(rows[0]) if rows else 0

    def inside(places: list[Place]) -> Iterator[Place]:
        shifted = ((row - top, column - left) for row, column in places)
        return ((row, column) for row, column in shifted if 0 <= row < height and 0 <= column < width)

    for row, column in inside(marks.percentages):
        if type(rows[row][column]) in (int, float):
            rows[row][column] = Percentage(rows[row][column])
    for row, column in inside(marks.durations):
        if isinstance(rows[row][column], str):
            rows[row][column] = re.sub(r"PT(\d+)H(\d+)M([\d.]+)S", r"\1:\2:\3", rows[row][column])
    for row, column in inside(marks.uncalculated):
        rows[row][column] = ""
    across: dict[int, list[range]] = {}
    covered: set[Place] = set()
    for first, last in marks.merges:
        for row, column in inside([first]):
            for below in range(row, min(last[0] - top + 1, height)):
                if (below, column) in covered:  # Merges overlap only in a damaged file.
                    break
                covered.add((below, column))
                if last[1] > first[1]:
                    across.setdefault(below + top + 1, []).append(range(column, last[1] - left + 1))
                # A row that has nothing of its own is only the lower half of a tall one.
                if any(cell != "" for cell in rows[below]):
                    rows[below][column] = rows[row][column]
    return across


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A Rust panic arrives as a BaseException whose class cannot be imported.
        if isinstance(error, _DAMAGE) or type(error).__name__ == "PanicException":
            raise InputError(
                "The workbook is damaged or has a password; save it again as xlsx or CSV without one."
            ) from error
        raise
