"""Learning, from hours and the texts that they were read from, how to work out a time or a duration.

As with dates, texts are grouped by shape. AM, PM and the words for units are part of the shape.
"""

import re
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Bools
from engine.tree.sql.dialects import Dialect
from engine.tree.sql.layouts import ANY_DIGIT, Shape, by_shape

_HOUR = 3600
_UNITS = (86_400, _HOUR, 60, 1)  # In seconds.
_SHIFTS = (0, 12 * _HOUR, -12 * _HOUR)  # For 2 PM, and for 12 AM.
_FIELD = re.compile(r"[0-9]+(?:\.[0-9]+)?")


@dataclass(frozen=True)
class Duration:
    """A way to write a number of hours."""

    shape: Shape
    fields: tuple[slice, ...]
    units: tuple[int, ...]  # The seconds that one of each field is worth; negative after a minus sign.
    shift: int

    @property
    def is_just_a_number(self) -> bool:
        return len(self.units) == 1 and abs(self.units[0]) == _HOUR and not self.shift

    def misread(self, hours: "pd.Series[Any]") -> Bools:
        """Which of these, indexed by their texts, it does not come to."""
        seconds = np.full(len(hours), float(self.shift))
        for field, unit in zip(self.fields, self.units, strict=True):
            seconds += hours.index.str[field].astype(np.float64) * unit
        return ~np.isclose(seconds / _HOUR, hours, rtol=1e-14, atol=0)

    def when(self, text: str, dialect: Dialect) -> str:
        """Its line of a CASE."""
        terms = [
            f"CAST({dialect.substring(text, field)} AS DECIMAL(18, 6)) * {unit}"
            for field, unit in zip(self.fields, self.units, strict=True)
        ]
        seconds = " + ".join([*terms, str(self.shift)] if self.shift else terms)
        return f"WHEN {dialect.fits(text, self.shape)} THEN ({seconds}) / {dialect.double(_HOUR)}"


def learn_durations(hours: "pd.Series[Any]") -> tuple[list[Duration], "pd.Series[Any]"]:
    """Ways that give these hours, which are indexed by their texts, and the hours that none of them gives."""
    durations = []
    left_over = [hours.iloc[:0]]
    for shape, group in by_shape(hours, _shape).items():
        fitting = (each for each in _readings(shape, group.index[0]) if not each.misread(group).any())
        if duration := next(fitting, None):
            durations.append(duration)
        else:
            left_over.append(group)
    return durations, pd.concat(left_over)


def _shape(text: str) -> Shape:
    shape = [ANY_DIGIT if "0" <= each <= "9" else each for each in text]
    first = _FIELD.search(text)
    if first and first[0] == "12" and any(map(str.isalpha, text)):  # 12:30 AM comes before 1:30 AM.
        shape[first.start() : first.end()] = "12"
    return tuple(shape)


def _readings(shape: Shape, text: str) -> list[Duration]:
    """All that a text of this shape might mean, beginning with hours."""
    fields = tuple(slice(*field.span()) for field in _FIELD.finditer(text))
    if not fields:
        return []
    sign = -1 if text.startswith(("-", "−")) else 1
    choices = sorted(combinations(_UNITS, len(fields)), key=lambda units: units[0] != _HOUR)
    return [
        Duration(shape, fields, tuple(sign * unit for unit in units), shift)
        for shift, units in product(_SHIFTS, choices)
    ]


# As a column of the type TIME gives its text, and as people most often write one.
CLOCKS = [_readings(_shape(example), example)[0] for example in ("08:15:00", "08:15", "8:15")]
