"""A typed table together with its cells as the person typed them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from engine.cells import Conventions, text_series, write_cells
from engine.compute import Ints
from engine.files.table import Table
from engine.words import unused_name


@dataclass(frozen=True, eq=False)
class Sheet:
    """Methods work on `frame`; what goes back to the person comes from `cells`."""

    frame: pd.DataFrame
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)  # Text, for the columns that came as text.
    conventions: Conventions = field(default_factory=lambda: Conventions("."))

    def __post_init__(self) -> None:
        if self.cells.columns.empty:
            object.__setattr__(self, "cells", pd.DataFrame(index=self.frame.index))

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        decimal = table.decimal or ("," if table.separator == ";" else ".")
        return cls(table.frame, table.cells, Conventions(decimal, table.date_order, table.separator))

    def numbered(self, first: int = 1) -> "Sheet":
        """With rows labelled from 1, as a person counts them."""
        labels = pd.RangeIndex(first, first + len(self.frame))
        return replace(self, frame=self.frame.set_axis(labels), cells=self.cells.set_axis(labels))

    def text(self, name: str) -> "pd.Series[str]":
        """A column as typed, or else written so that the sheet's conventions read it back the same."""
        if name in self.cells:
            return self.cells[name]
        return text_series(write_cells(self.frame[name], self.conventions.decimal), self.frame.index, name)

    def texts(self) -> pd.DataFrame:
        return pd.DataFrame({name: self.text(name) for name in self.frame.columns}, self.frame.index, copy=False)

    def own_spellings(self) -> "dict[str, pd.Series[str]]":
        """By column, the cells that were typed otherwise than their values are written; the rest are missing."""
        plain = Sheet(self.frame, conventions=self.conventions)
        spellings = {}
        for name, typed in self.cells.items():
            differs = typed.notna() & (typed != plain.text(str(name)))
            if differs.any():
                spellings[str(name)] = typed.where(differs)
        return spellings

    def compact(self) -> "Sheet":
        """Without the cells of those columns whose values would be written the same."""
        return replace(self, cells=self.cells[list(self.own_spellings())])

    def take(self, positions: Sequence[int] | Ints | slice) -> "Sheet":
        rows: Any = positions
        return replace(self, frame=self.frame.iloc[rows], cells=self.cells.iloc[rows])

    def select(self, names: Sequence[str]) -> "Sheet":
        typed = [name for name in names if name in self.cells]
        return replace(self, frame=self.frame[list(names)], cells=self.cells[typed])

    def beside(self, added: pd.DataFrame, before: bool = False) -> "Sheet":
        """With more columns, matched by position, under names that replace none of the sheet's own."""
        names: list[str] = []
        for name in added.columns:
            names.append(unused_name(str(name), [*self.frame.columns, *names]))
        added = added.set_axis(self.frame.index).set_axis(names, axis="columns")
        return replace(self, frame=pd.concat([added, self.frame] if before else [self.frame, added], axis="columns"))

    def with_column(self, name: str, values: "pd.Series[Any]", texts: "pd.Series[str] | None" = None) -> "Sheet":
        """With new values in one column, and new cells too if they are given. The others are shared."""
        frame = self.frame.copy(deep=False)
        frame[name] = values
        cells = self.cells.copy(deep=False)
        if texts is not None:
            cells[name] = texts
        return replace(self, frame=frame, cells=cells)
