"""A sheet's cells as the text that a person would type for them, so that sheets and CSV files share one typing."""

import datetime
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import Cells, matches, read_numbers, trimmed
from engine.words import exact


def as_typed(columns: Sequence[Sequence[object]], decimal: str | None) -> tuple[list[Cells], str | None]:
    """Each column as text, and the decimal mark with which its numbers read back unchanged."""
    texts = [trimmed(pa.array(map(_as_text, column), pa.string())) for column in columns]
    fractions, proven = [], []
    for column, cells in zip(columns, texts, strict=True):
        is_text = pa.array([type(cell) is str for cell in column], pa.bool_())
        has_mark = pa.array(matches(cells, r"^[^.,:]*\d[.,]\d[^:]*$"))
        fractions.append(pc.and_not(has_mark, is_text))
        proven.append(read_numbers(cells.filter(pc.and_(has_mark, is_text))).proven)
    if decimal is None and any(each.true_count for each in fractions):
        decimal = "," if set().union(*proven) == {","} else "."
    # Numbers take the mark of those that are stored as text beside them.
    for at, marks in enumerate(proven):
        if marks == {","} or (decimal == "," and marks != {"."}):
            texts[at] = pc.if_else(fractions[at], pc.replace_substring(texts[at], ".", ","), texts[at])
    return texts, decimal


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta):
        return _as_hours(cell)
    return cell.isoformat(sep=" ") if isinstance(cell, datetime.datetime) else exact(cell)


def _as_hours(duration: datetime.timedelta) -> str:
    """As in 36:30:00, where Python would write a day and 12:30:00."""
    hours, rest = divmod(abs(duration), datetime.timedelta(hours=1))
    sign = "-" if duration < datetime.timedelta(0) else ""
    return f"{sign}{hours:02}{str(rest).removeprefix('0')}"
