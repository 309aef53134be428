"""A sheet's cells as the text that a person would type for them, so that sheets and CSV files share one typing."""

import datetime
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import Cells, matches, read_numbers, trimmed
from engine.compute import Array, Bools
from engine.words import exact


class Percentage(float):
    """A share that the sheet shows times a hundred."""


def as_text(column: Sequence[object]) -> Cells:
    """Text and everyday numbers are written all at once, and the other cells one by one."""
    cells = np.fromiter(column, object, len(column))
    types = _types_of(column)
    is_text = _are(types, str)
    numbers = np.where(_are(types, float), cells, np.nan).astype(np.float64)
    # Beyond these, Arrow and Python differ on when to use an exponent.
    is_everyday = (numbers == 0) | ((np.abs(numbers) >= 1e-4) & (np.abs(numbers) < 1e10))
    others = ~is_text & ~is_everyday
    cells[others] = [*map(_typed, cells[others])]
    written = pa.array(numbers, mask=~is_everyday).cast(pa.string())
    return trimmed(pc.coalesce(written, pa.array(cells, pa.string(), mask=is_everyday)))


def with_one_decimal_mark(columns: Sequence[Sequence[object]], decimal: str | None) -> tuple[list[Cells], str | None]:
    """Each column as text, and the decimal mark with which its numbers read back unchanged."""
    texts = [as_text(column) for column in columns]
    fractions = []
    proven = []
    for column, cells in zip(columns, texts, strict=True):
        has_mark = pa.array(matches(cells, r"^[^:]*\d[.,]\d[^:]*$"))
        is_text = pa.array(_are(_types_of(column), str)) if has_mark.true_count else False
        fractions.append(pc.and_not(has_mark, is_text))
        stored_as_text = cells.filter(pc.and_(has_mark, is_text))
        proven.append(read_numbers(stored_as_text).proven if len(stored_as_text) else set())
    if decimal is None and any(each.true_count for each in fractions):
        decimal = "," if set().union(*proven) == {","} else "."
    # Numbers take the mark of those that are stored as text beside them.
    for at, marks in enumerate(proven):
        if marks == {","} or (decimal == "," and marks != {"."}):
            texts[at] = pc.if_else(fractions[at], pc.replace_substring(texts[at], ".", ","), texts[at])
    return texts, decimal


def _types_of(column: Sequence[object]) -> Array:
    return np.fromiter(map(type, column), object, len(column))


def _are(types: Array, wanted: type) -> Bools:
    return np.asarray(types == wanted)


def _typed(cell: object) -> str:
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    if isinstance(cell, Percentage):
        return f"{cell * 100:.15g}%"
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta):
        return _in_hours(cell)
    return str(cell) if isinstance(cell, datetime.date | datetime.time | int) else exact(cell)


def _in_hours(duration: datetime.timedelta) -> str:
    """As in 36:30:00, where Python would write a day and 12:30:00."""
    hours, rest = divmod(abs(duration), datetime.timedelta(hours=1))
    sign = "-" if duration < datetime.timedelta(0) else ""
    return f"{sign}{hours:02}{str(rest).removeprefix('0')}"
