"""The day up to which a table's days are counted."""

from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from engine.columns import narrowed
from engine.prepare.step import as_moment, dates_in
from engine.words import counted, exact, quoted

_FEWEST_DATES = 10
_STRAY_SHARE = 0.01
_SHORTEST_GAP = pd.Timedelta(days=90)


class Today(NamedTuple):
    day: pd.Timestamp
    note: str  # Says which day it is.

    @classmethod
    def of(cls, column: "pd.Series[Any]", as_of: Any = None) -> Self:
        """The latest date, or `as_of` if that is later. One mistyped year would otherwise age every other row."""
        days = dates_in(column).dt.normalize().dropna()
        day = _latest_but_for_strays(days)
        chosen = None if as_of is None else as_moment(as_of).normalize()
        if chosen is not None and not chosen < day:
            day = chosen
            note = f"Days are counted up to {exact(day)}."
        else:
            why = "" if chosen is None else f", since the table goes on past {exact(chosen)}"
            note = f"Days are counted up to {exact(day)}, the latest {quoted(column.name)}{why}."
        if len(strays := days[days > day]):
            note += (
                f" A date far beyond the others is taken for a slip, and counts as that day: {exact(strays.iloc[0])}"
                f" in row {strays.index[0]} ({counted(len(strays), 'row')} in all)."
            )
        return cls(day, note)

    def days_since(self, moments: Any) -> Any:
        today = pd.Series(self.day, range(len(moments)), "datetime64[us]")
        days = (today - pd.Series(np.asarray(moments)).dt.normalize()).dt.days
        return narrowed(days.clip(lower=0).to_numpy(np.float64))


def _latest_but_for_strays(days: "pd.Series[Any]") -> Any:
    """Strays are a few rows after a silence of more than half the time that the rows before it span."""
    if len(days) < _FEWEST_DATES:
        return days.max()
    counts = days.value_counts().sort_index()
    distinct = counts.index.to_series()
    rows_after = len(days) - counts.cumsum()
    silence = distinct.shift(-1) - distinct
    span = distinct - days.quantile(_STRAY_SHARE, interpolation="higher")
    are_few = rows_after <= max(1, _STRAY_SHARE * len(days))
    last_sound = distinct[are_few & (silence > _SHORTEST_GAP) & (silence > span / 2)]
    return last_sound.iloc[0] if len(last_sound) else days.max()
