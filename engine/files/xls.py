"""The extents and the marks of the sheets in an xls file."""

import io
import re
import struct
from collections.abc import Iterator

from engine.errors import InputError
from engine.files.sheet_marks import Place, shows_percent

_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(.{12})\x00\x00", re.DOTALL)


def xls_extents(raw: bytes) -> Iterator[tuple[int, int]]:
    """By the record in which each sheet declares its used range."""
    for found in _DIMENSIONS.finditer(raw):
        first_row, end_row, first_column, end_column = struct.unpack("<IIHH", found[1])
        if first_row < end_row <= 65_536 and first_column < end_column <= 256:
            yield end_row - first_row, end_column - first_column


def xls_percentages(raw: bytes, sheet: str) -> list[Place]:
    """xlrd knows a cell's format but is slow, so it reads the sheet only if some cell's style is a percentage."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=raw,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
        formats = {key for key, each in book.format_map.items() if shows_percent(each.format_str or "")}
        styles = {style.xf_index for style in book.xf_list if not style.is_style and style.format_key in formats}
        rows = book.sheet_by_name(sheet).get_rows() if styles else []
        return [
            (at, column) for at, row in enumerate(rows) for column, cell in enumerate(row) if cell.xf_index in styles
        ]
    except Exception as error:  # xlrd has no one error for a damaged file.
        raise InputError("The workbook's formats cannot be read; save it again as xlsx or CSV.") from error
