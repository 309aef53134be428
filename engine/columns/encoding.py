"""A frame as one read-only float64 array, which is where every method starts."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns.conform import UNSEEN, as_frame, as_kind, level_codes, match_columns
from engine.columns.kinds import Kind, kind_of
from engine.compute import Floats, Ints, in_threads
from engine.errors import InputError
from engine.words import quoted

_MICROSECONDS_A_DAY = 86_400e6
_NO_LEVELS = pd.Index([], dtype=object)
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # An odd number with well-spread bits.
_LARGEST = 1e100  # Its square, summed over any table, still fits in a float64.


@dataclass(frozen=True, eq=False)
class Column:
    """How one column's cells map to floats: numbers as they are, dates in days, categories by code."""

    name: Hashable
    kind: Kind
    levels: "pd.Index[Any]"

    @property
    def has_levels(self) -> bool:
        return self.kind in (Kind.CATEGORY, Kind.ORDERED)

    def encode(self, cells: "pd.Series[Any]") -> Floats:
        """NaN for a blank, and UNSEEN for a category that the stored table lacks."""
        if not self.has_levels:
            return _measured(as_kind(cells, self.kind), self.kind)
        codes, distinct = pd.factorize(cells)
        known = level_codes(pd.Index(distinct), self.levels).astype(np.float64)
        empty = [isinstance(value, str) and not value.strip() for value in distinct[known == UNSEEN]]
        known[np.flatnonzero(known == UNSEEN)[np.array(empty, bool)]] = np.nan
        return np.append(known, np.nan)[codes]

    def decode(self, values: Floats) -> "pd.Index[Any]":
        if self.kind == Kind.NUMBER:
            return pd.Index(values)
        if self.kind == Kind.DATE:
            return pd.DatetimeIndex(np.round(values * _MICROSECONDS_A_DAY / 1e3).astype("datetime64[ms]"))
        codes = np.nan_to_num(np.round(values), nan=-1).astype(np.int64)
        return pd.CategoricalIndex(pd.Categorical.from_codes(codes, self.levels, ordered=self.kind == Kind.ORDERED))

    def value(self, encoded: float) -> Any:
        return self.decode(np.array([encoded], np.float64))[0]


@dataclass(frozen=True, eq=False)
class Encoded:
    columns: tuple[Column, ...]
    values: Floats  # One row for each column, so that a column is contiguous.
    index: "pd.Index[Any]"

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def names(self) -> list[Hashable]:
        return [column.name for column in self.columns]

    def position(self, name: Hashable, setting: str) -> int:
        """Where the column that a setting names stands."""
        if name not in self.names:
            raise InputError(f"{setting} names {quoted(name)}, which is not a column; check the spelling.")
        return self.names.index(name)

    def take(self, rows: Ints) -> "Encoded":
        return Encoded(self.columns, self.values.take(rows, axis=1), self.index[rows])

    def conform(self, new: Any) -> "Encoded":
        """New cases in this table's encoding."""
        if isinstance(new, Encoded) and new.columns == self.columns:
            return new
        frame = match_columns(new, self.names)
        values = np.empty((len(self.columns), len(frame)))
        for at, (column, (_, cells)) in enumerate(zip(self.columns, frame.items(), strict=True)):
            values[at] = column.encode(cells)
        return Encoded(self.columns, values, frame.index)

    def one_case(self, case: Any) -> Floats:
        """[1, column]"""
        cases = self.conform(case)
        if len(cases) != 1:
            raise InputError(f"This takes one new case, not {len(cases):,}; pick a single row.")
        return cases.values.T

    def decoded(self) -> pd.DataFrame:
        cells = {each.name: each.decode(values) for each, values in zip(self.columns, self.values, strict=True)}
        return pd.DataFrame(cells).set_axis(self.index)


def encode(table: Any) -> Encoded:
    if isinstance(table, Encoded):
        return table
    frame = as_frame(table, "The table")
    if frame.empty:
        lacking = "rows" if frame.shape[1] else "columns to compare"
        raise InputError(f"The table has no {lacking}; give it at least one.")
    values = np.empty(frame.shape[::-1])

    def fill(item: tuple[int, tuple[Hashable, "pd.Series[Any]"]]) -> Column:
        at, (_, cells) = item
        column, values[at] = describe(cells)
        return column

    columns = in_threads(fill, enumerate(frame.items()), worthwhile=frame.size > 1_000_000)
    return Encoded(tuple(columns), values, frame.index)


def describe(cells: "pd.Series[Any]", kind: Kind | None = None) -> tuple[Column, Floats]:
    """A stored column's encoding, and its values in it. Unordered categories are coded by name."""
    kind = kind or kind_of(cells)
    if kind in (Kind.NUMBER, Kind.DATE):
        return Column(cells.name, kind, _NO_LEVELS), _measured(cells, kind)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes, levels = cells.cat.codes.to_numpy(), cells.cat.categories
    else:
        try:
            codes, levels = pd.factorize(cells)
        except TypeError as error:
            raise InputError(f"{quoted(cells.name)} holds lists or records; give one value a cell.") from error
    recode = np.arange(len(levels) + 1, dtype=np.float64)
    if kind == Kind.CATEGORY:
        used = np.flatnonzero(np.bincount(codes.astype(np.int64) + 1, minlength=len(levels) + 1)[1:])
        used = used[(levels.astype(str) if levels.dtype == object else levels)[used].argsort()]
        recode[used], levels = np.arange(len(used)), levels[used]
    recode[-1] = np.nan
    return Column(cells.name, kind, levels), recode[codes]


def content_order(*tables: Floats) -> Ints:
    """The rows shuffled by their content alone, so that folds and samples ignore the order of a file."""
    digest = np.zeros(tables[0].shape[-1], np.uint64)
    for table in tables:
        for values in np.atleast_2d(table):
            digest ^= np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
            digest ^= digest >> np.uint64(31)
            digest *= _MIXER
            digest ^= digest >> np.uint64(29)
    # Copies of a row get keys of their own, or a sample would take all of them or none.
    order = np.argsort(digest)
    ranked, places = digest[order], np.arange(len(order))
    copy_number = places - np.maximum.accumulate(np.where(ranked != np.roll(ranked, 1), places, 0))
    if copy_number.any():
        order = order[np.argsort(ranked + copy_number.astype(np.uint64) * _MIXER)]
    return order


def _measured(cells: "pd.Series[Any]", kind: Kind) -> Floats:
    if kind == Kind.DATE:
        moments = pd.to_datetime(cells, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
        return np.where(np.isnat(moments), np.nan, moments.view(np.int64) / _MICROSECONDS_A_DAY)
    if cells.dtype.kind == "m":
        cells = pd.to_timedelta(cells).dt.total_seconds() / 86_400
    values: Floats = cells.to_numpy() if cells.dtype == np.float64 else cells.to_numpy(np.float64, na_value=np.nan)
    values = np.ascontiguousarray(values)
    if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) > _LARGEST:
        row = cells.index[int((np.abs(values) > _LARGEST).argmax())]
        raise InputError(f"{quoted(cells.name)} is infinite or too large in row {row}; correct or clear it.")
    return values
