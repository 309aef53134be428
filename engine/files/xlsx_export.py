"""A table as an xlsx workbook. What a spreadsheet would change as a number or a date is stored as text."""

import datetime
import io
import math
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xlsxwriter
from pandas.api import types

from engine.cells import (
    FIRST_SPREADSHEET_DAY,
    SPREADSHEET_DIGITS,
    Conventions,
    date_format,
    distinct,
    glimpse,
    read_dates,
    read_numbers,
    shown_number,
    write_cells,
)
from engine.compute import Ints
from engine.errors import InputError
from engine.files.limits import MEGABYTE, Limits
from engine.files.sheet import Sheet
from engine.words import exact, quoted

_SHEET_ROWS = 1_048_575
_SHEET_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767
_BYTES_A_CELL = 200  # Of memory, while the workbook is built.


class _Entry(NamedTuple):
    value: str | float | datetime.datetime
    number_format: str | None = None


def fits_xlsx(rows: int, columns: int, limits: Limits) -> bool:
    return rows <= _SHEET_ROWS and rows * columns * _BYTES_A_CELL <= limits.unpacked_mb * MEGABYTE


def xlsx_refusal(table: Sheet | pd.DataFrame) -> str | None:
    """Why a workbook cannot hold the table, if it cannot."""
    sheet = table if isinstance(table, Sheet) else Sheet(table)
    rows, columns = sheet.frame.shape
    if rows > _SHEET_ROWS or columns > _SHEET_COLUMNS:
        return f"A sheet holds at most {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns; download CSV instead."
    for name, values in sheet.frame.items():
        if any(map(_is_too_long, [str(name), *_long_texts(sheet.cells.get(name, values))])):
            return (
                f"{quoted(name)} has text longer than the {_CELL_CHARACTERS:,} characters that a spreadsheet's "
                "cell holds; download CSV instead."
            )
    return None


def to_xlsx(table: Sheet | pd.DataFrame) -> bytes:
    sheet = table if isinstance(table, Sheet) else Sheet(table)
    if refusal := xlsx_refusal(sheet):
        raise InputError(refusal)
    file = io.BytesIO()
    # In memory, because the default spools every sheet through a temporary file.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        page = book.add_worksheet()
        page.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        style_of = cache(lambda pattern: pattern and book.add_format({"num_format": pattern}))
        writers = {str: partial(_write_text, page), float: page.write_number, datetime.datetime: page.write_datetime}
        for at, (name, column) in enumerate(sheet.frame.items()):
            _write_text(page, 0, at, str(name), bold)
            if name in sheet.cells:
                codes, entries = _typed_entries(sheet.cells[name], column, sheet.conventions)
            else:
                codes, entries = _value_entries(column)
            page.set_column(at, at, _width(str(name), entries))
            for row, code in enumerate(codes.tolist(), 1):
                if code >= 0:
                    value, pattern = entries[code]
                    writers[type(value)](row, at, value, style_of(pattern))
    return file.getvalue()


def _write_text(page: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup. In pieces, it is escaped.
        page.write_rich_string(row, column, text[0], text[1], text[2:], *([style] if style else []))
    else:
        page.write_string(row, column, text, style)


def _long_texts(column: "pd.Series[Any]") -> list[str]:
    """Those that could be too long for a cell, were each character to count twice."""
    if column.dtype.kind in "biufmM":
        return []
    texts = (column.drop_duplicates() if isinstance(column.dtype, pd.CategoricalDtype) else column).astype("str")
    return list(texts[texts.str.len() > _CELL_CHARACTERS // 2])


def _is_too_long(text: str) -> bool:
    """Excel counts a character beyond the basic plane, such as an emoji, as two."""
    return 2 * len(text) > _CELL_CHARACTERS and len(text.encode("utf-16-le", "replace")) > 2 * _CELL_CHARACTERS


def _width(name: str, entries: list[_Entry]) -> int:
    """Room for the name and for the formats, since a number that does not fit is shown as ####."""
    formats = {entry.number_format or "" for entry in entries}
    return min(40, max(12, len(name) + 2, *(len(pattern) + 6 for pattern in formats)))


def _typed_entries(
    texts: "pd.Series[str]", values: "pd.Series[Any]", conventions: Conventions
) -> tuple[Ints, list[_Entry]]:
    """Each row's place among the column's distinct cells, and what is written for each of those."""
    spellings, codes = distinct(write_cells(texts))
    entries = [_Entry(text) for text in spellings.to_pylist()]
    if isinstance(values.dtype, pd.CategoricalDtype):  # As numbers, the categories 1.1 and 1.10 would be one.
        return codes, entries
    sample = glimpse(spellings)
    if read_numbers(sample).readable.any():
        numbers = read_numbers(spellings)
        decimal = conventions.column_choice(numbers) or "."
        for at in np.flatnonzero(numbers.readable):
            if shown := shown_number(str(entries[at].value), decimal):
                entries[at] = _Entry(*shown)
    if read_dates(sample).readable.any():
        dates = read_dates(spellings)
        order = conventions.column_choice(dates)
        moments = dates.values(order).tolist()
        for at in np.flatnonzero(dates.readable if order else dates.readable & ~dates.ambiguous):
            text = entries[at].value
            if isinstance(text, str) and (pattern := date_format(text, moments[at])):
                entries[at] = _Entry(moments[at], pattern)
    return codes, entries


def _value_entries(column: "pd.Series[Any]") -> tuple[Ints, list[_Entry]]:
    codes, values = pd.factorize(column)
    if types.is_integer_dtype(column.dtype) or types.is_float_dtype(column.dtype):
        return codes, [_number_entry(number) for number in values.tolist()]
    if types.is_datetime64_any_dtype(column.dtype):
        moments = pd.DatetimeIndex(values).tz_localize(None)
        pattern = "yyyy-mm-dd" if moments.is_normalized else "yyyy-mm-dd hh:mm:ss"
        return codes, [_date_entry(moment, pattern) for moment in moments]
    return codes, [_Entry(exact(value)) for value in values]


def _number_entry(number: float) -> _Entry:
    if not math.isfinite(number) or 10**SPREADSHEET_DIGITS <= abs(number) < 1e21:
        return _Entry(exact(number))
    # Under the general format, twelve digits or more are shown with an exponent.
    return _Entry(float(number), "0" if 1e11 <= abs(number) < 1e21 and number % 1 == 0 else None)


def _date_entry(moment: pd.Timestamp, pattern: str) -> _Entry:
    finer_than_milliseconds = moment.microsecond % 1000 or moment.nanosecond
    if moment < FIRST_SPREADSHEET_DAY or moment.year > datetime.MAXYEAR or finer_than_milliseconds:
        return _Entry(exact(moment))
    return _Entry(moment.to_pydatetime(), pattern)
