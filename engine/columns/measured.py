"""Columns that are measured on an axis: numbers and dates."""

from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.cells import matches, read_durations
from engine.columns.column import BARS, NO_LEVELS, Column
from engine.columns.conform import as_cells, as_kind
from engine.columns.grouping import group_means
from engine.columns.kinds import Kind, kind_of
from engine.compute import Array, Bools, Floats
from engine.errors import InputError
from engine.words import brief, exact, quoted

_GRID_POINTS = 60
_HOURS_A_DAY = 24
_SECONDS_A_DAY = 86_400
_MICROSECONDS_A_DAY = 86_400e6
_ZONE_AFTER_TIME = r"(?i):\d\d(?:[.,]\d+)? ?(?:[ap]\.?m\.? ?)?(?:z\b|[a-z]{3}|[-+]\d|[cemp]t\b)"
_LARGEST = 1e100  # Its square, summed over any table, still fits in a float64.


class MeasuredColumn(Column):
    is_measured = True
    has_direction = True

    def is_outside(self, values: Floats, low: float, high: float) -> Bools:
        return (values < low) | (values > high)

    @classmethod
    def typical(cls, present: "pd.Series[Any]") -> Any:
        return present.sort_values().iloc[len(present) // 2]

    def centres(self, values: Floats, labels: Array, k: int) -> Floats:
        return group_means(values, labels, k)

    def grid(self, values: Floats, extra: float) -> Floats:
        low = np.fmin.reduce(values, initial=extra)
        high = np.fmax.reduce(values, initial=extra)
        return np.linspace(float(low), float(high), _GRID_POINTS)

    def histogram(self, present: Floats) -> Array:
        low, high = present.min(), present.max()
        along = (present - low) / (high - low or 1)
        return np.bincount((along * (BARS - 1e-9)).astype(np.int64), minlength=BARS)

    def span(self, present: Floats) -> str:
        return f"{brief(self.value(present.min()))} to {brief(self.value(present.max()))}"


@dataclass(frozen=True, eq=False)
class NumberColumn(MeasuredColumn):
    """Encoded as it is; a column of durations, in days."""

    kind = Kind.NUMBER
    typed_dtype = "float64"
    is_amount = True

    holds_durations: bool = False

    @classmethod
    def from_cells(cls, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        return cls(cells.name, NO_LEVELS, cells.dtype.kind == "m"), _as_floats(cells)

    def encode(self, cells: "pd.Series[Any]") -> Floats:
        if self.holds_durations and kind_of(cells) != self.kind:
            return _written_days(cells)
        values = _as_floats(as_kind(cells, self.kind))
        # Plain numbers that stand for durations came from a file, where they are read in hours.
        return values * _HOURS_A_DAY if cells.dtype.kind == "m" and not self.holds_durations else values

    def decode(self, values: Floats) -> "pd.Index[Any]":
        return pd.Index(values)

    @classmethod
    def arithmetic(cls, stored: Any, new: Any, scale: float, difference: float) -> str:
        # A constant column, or a direction, makes the difference 0 whatever the subtraction gives.
        if not np.isfinite(scale) or (difference == 0 and stored != new):
            return super().arithmetic(stored, new, scale, difference)
        divided = f" / {brief(scale)}" if scale != 1 else ""
        return f"|{exact(stored)} − {exact(new)}|{divided} = {difference:.4f}"


@dataclass(frozen=True, eq=False)
class DateColumn(MeasuredColumn):
    """Encoded in days since 1970, in UTC where the column has a time zone."""

    kind = Kind.DATE
    typed_dtype = "datetime64[us]"
    is_time = True

    zone: tzinfo | None = None

    @classmethod
    def from_cells(cls, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        return cls(cells.name, NO_LEVELS, _zone_of(cells)), _as_days(cells)

    def encode(self, cells: "pd.Series[Any]") -> Floats:
        """A time that names no zone is what the clocks showed in the column's own."""
        dates = as_kind(cells, self.kind)
        days = _as_days(dates)
        if self.zone is not None:
            local = ~np.isnan(days) & ~_name_a_zone(cells)
            clocks = pd.DatetimeIndex(_in_utc(dates)[local])
            # When clocks go back, the first of the two is taken; a time that they skip is the moment that they do.
            zoned = clocks.tz_localize(self.zone, ambiguous=np.ones(len(clocks), bool), nonexistent="shift_forward")
            days[local] = _as_days(pd.Series(zoned))
        return days

    def decode(self, values: Floats) -> "pd.Index[Any]":
        moments = pd.DatetimeIndex(np.round(values * _MICROSECONDS_A_DAY / 1e3).astype("datetime64[ms]"))
        return moments if self.zone is None else moments.tz_localize("UTC").tz_convert(self.zone)


def _as_floats(cells: "pd.Series[Any]") -> Floats:
    if cells.dtype.kind == "m":
        cells = pd.to_timedelta(cells).dt.total_seconds() / _SECONDS_A_DAY
    values: Floats = cells.to_numpy() if cells.dtype == np.float64 else cells.to_numpy(np.float64, na_value=np.nan)
    values = np.ascontiguousarray(values)
    if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) > _LARGEST:
        row = cells.index[int((np.abs(values) > _LARGEST).argmax())]
        raise InputError(f"{quoted(cells.name)} is infinite or too large in row {row}; correct or clear it.")
    return values


def _written_days(cells: "pd.Series[Any]") -> Floats:
    """Text such as `9:00` or `45 min` in days. A bare number is days already."""
    # Beside a time of day, `45 min` is a duration, and not the number 45 with a unit.
    texts = as_cells(pd.Series([*cells, "0:00"], dtype=object))
    days = read_durations(texts)[:-1] / _HOURS_A_DAY
    numbers = _as_floats(as_kind(cells.astype(object).where(np.isnan(days)), Kind.NUMBER))
    return np.where(np.isnan(days), numbers, days)


def _in_utc(cells: "pd.Series[Any]") -> Array:
    """A time with no zone stays as it is."""
    return pd.to_datetime(cells, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")


def _as_days(cells: "pd.Series[Any]") -> Floats:
    moments = _in_utc(cells)
    return np.where(np.isnat(moments), np.nan, moments.view(np.int64) / _MICROSECONDS_A_DAY)


def _zone_of(cells: "pd.Series[Any]") -> tzinfo | None:
    """For a column of objects, that of the first."""
    first = cells.iloc[int(cells.notna().argmax())] if len(cells) else None
    return getattr(first, "tzinfo", None)


def _name_a_zone(cells: "pd.Series[Any]") -> Bools:
    if cells.dtype.kind == "M":
        return np.full(len(cells), isinstance(cells.dtype, pd.DatetimeTZDtype))
    return matches(as_cells(cells), _ZONE_AFTER_TIME)
