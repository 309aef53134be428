"""The extent and the marks of the sheets in an ods file."""

import re
import zipfile
from collections.abc import Iterator
from itertools import product

from engine.files.sheet_marks import Marks, whole_rows

ODS_CONTENT = "content.xml"

_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?/?>")
_REPEAT = re.compile(rb"""-repeated=["'](\d{1,18})""")
_SPAN = re.compile(rb"""(rows|columns)-spanned=["'](\d{1,9})""")
_MARKED = re.compile(rb"""value-type=["'](?:percentage|time)|-spanned=|table:formula=""")


def ods_extent(archive: zipfile.ZipFile) -> tuple[int, int]:
    """The most rows, and the most columns, that any sheet has."""
    height = width = 0
    for _, rows, columns, attributes in _cells(archive):
        if b"office:" in attributes:
            height = max(height, rows.stop)
            width = max(width, columns.stop)
    return height, width


def ods_marks(archive: zipfile.ZipFile, sheet: int) -> Marks:
    marks = Marks()
    if not any(map(_MARKED.search, whole_rows(archive, ODS_CONTENT))):
        return marks
    for number, rows, columns, attributes in _cells(archive):
        if number != sheet or not _MARKED.search(attributes):
            continue
        first = (rows.start, columns.start)
        if b"percentage" in attributes and b"office:" in attributes:
            marks.percentages += product(rows, columns)
        if b"office:time-value" in attributes:
            marks.durations += product(rows, columns)
        if b"table:formula=" in attributes and b"office:" not in attributes and attributes.endswith(b"/"):
            marks.uncalculated.append(first)
        if spans := dict(_SPAN.findall(attributes)):
            last = (rows.start + int(spans.get(b"rows", 1)) - 1, columns.start + int(spans.get(b"columns", 1)) - 1)
            marks.merges.append((first, last))
    return marks


def _cells(archive: zipfile.ZipFile) -> Iterator[tuple[int, range, range, bytes]]:
    """Each cell that has attributes: its sheet, the rows and columns that it is repeated over, and those."""
    sheet = -1
    rows = range(0)
    column = 0
    for piece in whole_rows(archive, ODS_CONTENT):
        for part, attributes in _PART.findall(piece):
            repeat = int(found[1]) if (found := _REPEAT.search(attributes)) else 1
            if part == b"table":
                sheet += 1
                rows = range(0)
            elif part == b"table-row":
                rows = range(rows.stop, rows.stop + repeat)
                column = 0
            else:
                if attributes:
                    yield sheet, rows, range(column, column + repeat), attributes
                column += repeat
