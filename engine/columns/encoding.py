"""A frame as one read-only float64 array, which is where every method starts."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns.categorical import CategoryColumn, OrderedColumn
from engine.columns.column import Column
from engine.columns.conform import as_frame, as_kind, match_columns
from engine.columns.declared import Declared
from engine.columns.kinds import Kind, kind_of
from engine.columns.measured import DateColumn, NumberColumn
from engine.columns.place import PlaceColumn
from engine.columns.storage import plain_cells
from engine.columns.tags import TagsColumn
from engine.columns.text import TextColumn
from engine.compute import Array, Bools, Floats, Ints, in_threads
from engine.errors import InputError
from engine.words import quoted

_CLASSES: tuple[type[Column], ...] = (
    NumberColumn,
    DateColumn,
    OrderedColumn,
    CategoryColumn,
    TextColumn,
    TagsColumn,
    PlaceColumn,
)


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

    @cached_property
    def sources(self) -> list[Hashable]:
        """The columns that a frame of new cases needs: as `names`, but with two for a place."""
        return [source for column in self.columns for source in column.sources]

    @property
    def search_cost(self) -> int:
        """About how many cells of numbers take as long to search as this table does."""
        return len(self) * sum(column.search_cost for column in self.columns)

    def position(self, name: Hashable, setting: str) -> int:
        """Where the column that a setting names stands."""
        if name not in self.names:
            raise InputError(f"{setting} names {quoted(name)}, which is not a column; check the spelling.")
        return self.names.index(name)

    def which(self, test: Callable[[Column], bool]) -> Bools:
        """For each column, whether it passes the test."""
        return np.array([test(column) for column in self.columns], bool)

    def take(self, rows: Ints) -> "Encoded":
        values = self.values.take(rows, axis=1)
        columns = tuple(column.among(own) for column, own in zip(self.columns, values, strict=True))
        return Encoded(columns, values, self.index[rows])

    def conform(self, new: Any) -> "Encoded":
        """New cases in this table's encoding. Their texts, tags and places are read through the result's columns."""
        if isinstance(new, Encoded) and self._reads(new):
            return new
        frame = match_columns(new, self.sources)
        values = np.empty((len(self.columns), len(frame)))
        columns = list(self.columns)
        for at, column in enumerate(self.columns):
            columns[at], values[at] = column.admit(column.cells_in(frame))
        return Encoded(tuple(columns), values, frame.index)

    def conform_one(self, case: Any) -> "Encoded":
        cases = self.conform(case)
        if len(cases) != 1:
            raise InputError(f"This takes one new case, not {len(cases):,}; pick a single row.")
        return cases

    def one_case(self, case: Any) -> Floats:
        """[1, column]"""
        return self.conform_one(case).values.T

    def centres(self, labels: Array, k: int) -> "Encoded":
        """A row for each group of rows: its means, and its commonest categories."""

        def of_column(at: int) -> Floats:
            return self.columns[at].centres(self.values[at], labels, k)

        by_column = in_threads(of_column, range(len(self.columns)), worthwhile=len(self) > 50_000)
        return Encoded(self.columns, np.array(by_column), pd.RangeIndex(k))

    def decoded(self) -> pd.DataFrame:
        cells = {each.name: each.decode(values) for each, values in zip(self.columns, self.values, strict=True)}
        return pd.DataFrame(cells).set_axis(self.index)

    def _reads(self, other: "Encoded") -> bool:
        pairs = zip(self.columns, other.columns, strict=True)
        return len(other.columns) == len(self.columns) and all(own.reads(theirs) for own, theirs in pairs)


def encode(table: Any, declared: Declared | None = None) -> Encoded:
    if isinstance(table, Encoded):
        return table
    frame = as_frame(table, "The table")
    if frame.empty:
        lacking = "rows" if frame.shape[1] else "columns to compare"
        raise InputError(f"The table has no {lacking}; give it at least one.")
    declared = declared or Declared()
    names = declared.names_in(list(frame.columns))
    cells = dict(frame.items())
    values = np.empty((len(names), len(frame)))

    def fill(at: int) -> Column:
        name = names[at]
        column: Column
        if name in declared.places:
            column, values[at] = PlaceColumn.from_pair(name, frame, declared.places[name])
        else:
            column, values[at] = encode_column(cells[name], declared.kinds.get(name))
        return column

    columns = in_threads(fill, range(len(names)), worthwhile=frame.size > 1_000_000)
    return Encoded(tuple(columns), values, frame.index)


def encode_column(cells: "pd.Series[Any]", kind: Kind | None = None) -> tuple[Column, Floats]:
    """A stored column's encoding, and its values in it."""
    cells = plain_cells(cells)
    wanted = column_class(kind or kind_of(cells))
    return wanted.from_cells(as_kind(cells, kind) if kind and wanted.is_measured else cells)
