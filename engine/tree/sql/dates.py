"""Reading a column of dates in SQL, whether it holds dates, time stamps or the text of a file."""

import math
from datetime import UTC
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Column
from engine.compute import Floats
from engine.tree.sql.dialects import Dialect
from engine.tree.sql.layouts import DOTTED_DAY, Layout, learn_layouts, misread
from engine.tree.sql.quantities import SPACES, QuantityReading, exception_lines

_MICROSECONDS_A_DAY = 86_400_000_000
_NEARLY_ISO = [("/", "-"), (" UTC", "Z")]


class DateReading(QuantityReading):
    def __init__(self, column: Column, values: Floats, dialect: Dialect, spellings: "pd.Series[Any] | None") -> None:
        self._dialect = dialect
        text = dialect.trimmed(dialect.moment_text(dialect.name(str(column.name))), SPACES)
        if spellings is None:
            iso = f"CASE {_layout_line(DOTTED_DAY, text, dialect)} ELSE {dialect.replaced(text, _NEARLY_ISO)} END"
            examples = "15.03.2024, 2024-03-15 or 2024-03-15 14:30:00+01:00"
        else:
            iso = _by_example(column, text, spellings, dialect)
            examples = "the file's dates"
        caveats = [f"Text has to be written like {examples}; other text counts as blank"]
        if column.value(0).tzinfo not in (None, UTC):
            caveats.append("A time with no offset is taken to be in UTC, and not in the column's own zone")
        steps = np.diff(np.unique(values)) * _MICROSECONDS_A_DAY
        if (steps < 2 * dialect.microseconds_a_tick - 2).any():
            caveats.append(f"{dialect.label} cannot tell moments apart that lie within a millisecond")
        super().__init__(dialect.moment(iso), caveats)

    def _limit(self, threshold: float) -> str:
        """The last microsecond that is at most so many days."""
        halfway_to_next = (Fraction(threshold) + Fraction(math.nextafter(threshold, math.inf))) / 2
        microseconds = math.floor(halfway_to_next * _MICROSECONDS_A_DAY)
        return self._dialect.moment_literal(_iso(np.datetime64(microseconds, "us")))


def _by_example(column: Column, text: str, spellings: "pd.Series[Any]", dialect: Dialect) -> str:
    """SQL that turns each of these texts into ISO 8601, and leaves one that is so already."""
    days = spellings.dropna()
    moments = pd.Series(np.round(days.to_numpy() * _MICROSECONDS_A_DAY).astype("datetime64[us]"), days.index)
    layouts, left_over = learn_layouts(moments[misread(moments.index, moments)])
    iso = text
    if layouts:
        iso = f"CASE {' '.join(_layout_line(layout, text, dialect) for layout in layouts)} ELSE {text} END"
    exceptions = {str(spelling): dialect.literal(_iso(moment)) for spelling, moment in left_over.items()}
    # A slip such as 2024-02-30, or a bare number, is an error in one database and a date in another.
    blanks = spellings.index[spellings.isna()]
    exceptions |= dict.fromkeys(blanks[blanks.str.contains("[0-9]|^(?i:now)$")], "NULL")
    return f"CASE {text} {exception_lines(column.name, dialect, exceptions)} ELSE {iso} END" if exceptions else iso


def _layout_line(layout: Layout, text: str, dialect: Dialect) -> str:
    parts = [
        dialect.substring(text, piece) if isinstance(piece, slice) else dialect.literal(piece)
        for piece in layout.pieces
    ]
    return f"WHEN {dialect.fits(text, layout.shape)} THEN {dialect.joined(parts)}"


def _iso(moment: Any) -> str:
    return str(np.datetime64(moment, "us")).replace("T", " ")
