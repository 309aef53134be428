"""xlsx, xls and ods, from bytes to a grid of cells."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.errors import InputError
from engine.files.grid import Grid
from engine.files.limits import Limits
from engine.files.sheet_text import as_typed
from engine.words import listing, quoted

ZIP_SIGNATURE = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)

_FILLED_CELL = re.compile(rb"""c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(.{12})\x00\x00", re.DOTALL)
_ODS_PART = re.compile(rb"<(/?)table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?/?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,18})""")


def read_workbook(
    raw: bytes, sheet: str | int | None, decimal: str | None, limits: Limits
) -> tuple[Grid, str, list[str], str | None]:
    """The cells of the chosen sheet, or else of the first that holds a table; its name; all the names."""
    with _damage_reported():
        book = _open(raw, limits)
        sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = [entry.name for entry in sheets]
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        if sheet is None:
            shown = [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible] or names
            loaded = map(load, shown)
            chosen = next((each for each in loaded if each.height > 1 and each.width > 1), None)
            chosen = chosen or max(map(load, shown), key=lambda each: each.height)
        elif sheet in names or sheet in range(len(names)):
            chosen = load(sheet if isinstance(sheet, str) else names[sheet])
        else:
            raise InputError(f"There is no sheet {quoted(sheet)}; choose {listing(map(quoted, names), 'or')}.")
        limits.check_shape(chosen.height, chosen.width)
        rows = chosen.to_python()
    columns, decimal = as_typed(list(zip(*rows, strict=True)), decimal)
    first_line = (chosen.start or (0, 0))[0] + 1
    grid = Grid(columns, np.arange(len(rows)) + first_line, np.full(len(rows), len(columns)))
    return grid, chosen.name, names, decimal


def sheet_names(raw: bytes, limits: Limits) -> list[str]:
    """None, for anything but a workbook that opens."""
    with suppress(InputError), _damage_reported():
        if raw.startswith(WORKBOOK_SIGNATURES):
            return _open(raw, limits).sheet_names
    return []


def _open(raw: bytes, limits: Limits) -> CalamineWorkbook:
    if raw.startswith(ZIP_SIGNATURE):
        _check_archive(raw, limits)
    else:
        _check_xls(raw, limits)
    return CalamineWorkbook.from_filelike(io.BytesIO(raw))


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A Rust panic arrives as a BaseException whose class cannot be imported.
        if isinstance(error, (CalamineError, *ZIP_ERRORS)) or type(error).__name__ == "PanicException":
            raise InputError(
                "The workbook is damaged or has a password; save it again as xlsx or CSV without one."
            ) from error
        raise


def _check_archive(raw: bytes, limits: Limits) -> None:
    """calamine lays a sheet out in full, so one far cell in a tiny file could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        limits.check_unpacked(sum(entry.file_size for entry in archive.infolist()))
        for name in archive.namelist():
            if name == "content.xml" or re.search(r"(?i)worksheets/[^/]+\.xml$", name):
                extent = _ods_extent if name == "content.xml" else _xlsx_extent
                for rows, columns in extent(_whole_tags(archive, name)):
                    limits.check_shape(rows, columns)


def _check_xls(raw: bytes, limits: Limits) -> None:
    """By the record in which each sheet declares its used range."""
    for found in _XLS_DIMENSIONS.finditer(raw):
        first_row, end_row, first_column, end_column = struct.unpack("<IIHH", found[1])
        if first_row < end_row <= 65_536 and first_column < end_column <= 256:
            limits.check_shape(end_row - first_row, end_column - first_column)


def _whole_tags(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A member in pieces that end between tags."""
    with archive.open(name) as member:
        rest = b""
        while piece := member.read(1 << 20):
            whole, mark, rest = (rest + piece).rpartition(b">")
            yield whole + mark


def _xlsx_extent(pieces: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    rows = columns = 0
    for piece in pieces:
        if found := _FILLED_CELL.findall(piece):
            letters, numbers = map(set, zip(*found, strict=True))
            last = max(letters, key=lambda name: (len(name), name.upper())).upper()[:8]
            columns = max(columns, sum((letter - 64) * 26**place for place, letter in enumerate(last[::-1])))
            rows = max(rows, *map(int, numbers))
            yield rows, columns


def _ods_extent(pieces: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    row = column = rows = columns = 0
    for piece in pieces:
        for closing, part, attributes in _ODS_PART.findall(piece):
            if closing:
                continue
            repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if part == b"table":
                row = 0
            elif part == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                if b"office:" in attributes:
                    rows, columns = max(rows, row), max(columns, column)
        yield rows, columns
