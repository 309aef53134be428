"""A frame as one read-only float64 array, which is where every method starts."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns.categorical import CategoryColumn, OrderedColumn
from engine.columns.column import Column
from engine.columns.conform import as_frame, match_columns
from engine.columns.kinds import Kind, kind_of
from engine.columns.measured import DateColumn, NumberColumn
from engine.columns.storage import plain_cells
from engine.compute import Array, Bools, Floats, Ints, in_threads
from engine.errors import InputError
from engine.words import quoted

_CLASSES: tuple[type[Column], ...] = (NumberColumn, DateColumn, OrderedColumn, CategoryColumn)


def column_class(kind: Kind) -> type[Column]:
    return next(each for each in _CLASSES if each.kind == kind)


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

    def which(self, test: Callable[[Column], bool]) -> Bools:
        """For each column, whether it passes the test."""
        return np.array([test(column) for column in self.columns], bool)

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

    def centres(self, labels: Array, k: int) -> "Encoded":
        """A row for each group of rows: its means, and its commonest categories."""

        def of_column(at: int) -> Floats:
            return self.columns[at].centres(self.values[at], labels, k)

        by_column = in_threads(of_column, range(len(self.columns)), worthwhile=len(self) > 50_000)
        return Encoded(self.columns, np.array(by_column), pd.RangeIndex(k))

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
        column, values[at] = encode_column(cells)
        return column

    columns = in_threads(fill, enumerate(frame.items()), worthwhile=frame.size > 1_000_000)
    return Encoded(tuple(columns), values, frame.index)


def encode_column(cells: "pd.Series[Any]") -> tuple[Column, Floats]:
    """A stored column's encoding, and its values in it."""
    cells = plain_cells(cells)
    return column_class(kind_of(cells)).from_cells(cells)
