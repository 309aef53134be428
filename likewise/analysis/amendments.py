"""What a person changed by hand in the columns or rows that a step makes. Each is done again after the step is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property, reduce
from typing import Any, ClassVar, Self

import pandas as pd

from engine import prepare
from engine.columns import Kind
from engine.errors import InputError
from engine.files import Sheet

RowId = int | str


@dataclass(frozen=True, eq=False)
class RowIds:
    """What tells rows apart whatever the steps do: a file's row has its number there, and a summary's its key."""

    keys: pd.DataFrame | None = None  # Of a summary's rows, which are labelled from 1.
    added: tuple[str, ...] = ()  # The rows added after those.

    def of(self, labels: "pd.Index[Any]") -> "pd.Index[Any]":
        return labels if self.keys is None else self._written[labels - 1]

    def find(self, row: RowId, labels: "pd.Index[Any]") -> int:
        """Its label, which is one of `labels`."""
        found = labels[self.of(labels) == row]
        if found.empty:
            raise InputError("The table has no such row.")
        return int(found[0])

    @cached_property
    def _written(self) -> "pd.Index[str]":
        assert self.keys is not None
        return pd.Index(written_keys(self.keys)).append(pd.Index(self.added, dtype="str"))


def written_keys(keys: pd.DataFrame) -> "pd.Series[str]":
    """Each row's keys as one text, which is the same whatever their kinds. Blank if any of them is."""
    sheet = Sheet(keys, keys.select_dtypes("category").astype("str"))
    parts = [f"{name}: " + sheet.text(name) for name in keys.columns]
    return reduce(lambda first, second: first + "\n" + second, parts)


@dataclass(frozen=True)
class Amendment(ABC):
    tag: ClassVar[str]  # Its identifier in a saved file.
    is_of_a_row: ClassVar[bool] = False  # Such a one says nothing about another file's rows.

    @abstractmethod
    def apply(self, sheet: Sheet, ids: RowIds) -> tuple[Sheet, RowIds]:
        """It raises InputError where its row or column is not there."""

    def with_column_renamed(self, old: str, new: str) -> Self:
        changes: dict[str, Any] = {"column": new} if getattr(self, "column", None) == old else {}
        return replace(self, **changes)

    def as_data(self) -> dict[str, Any]:
        return {"change": self.tag, **asdict(self)}


@dataclass(frozen=True)
class Edit(Amendment):
    tag = "edit"
    is_of_a_row = True
    row: RowId
    column: str
    text: str | None

    def apply(self, sheet: Sheet, ids: RowIds) -> tuple[Sheet, RowIds]:
        return prepare.edit_cells(sheet, {ids.find(self.row, sheet.frame.index): {self.column: self.text}}), ids


@dataclass(frozen=True)
class AddedRow(Amendment):
    tag = "row"
    is_of_a_row = True
    row: str
    cells: Mapping[str, str | None]
    retained_case: str | None = None

    def apply(self, sheet: Sheet, ids: RowIds) -> tuple[Sheet, RowIds]:
        cells = {name: text for name, text in self.cells.items() if name in sheet.frame}
        return prepare.add_rows(sheet, [cells]), replace(ids, added=(*ids.added, self.row))


@dataclass(frozen=True)
class NewKind(Amendment):
    tag = "kind"
    column: str
    kind: str
    order: list[str] | None = None

    def apply(self, sheet: Sheet, ids: RowIds) -> tuple[Sheet, RowIds]:
        prepare.require_columns(sheet.frame, [self.column])
        return prepare.change_kind(sheet, self.column, Kind(self.kind), self.order), ids


@dataclass(frozen=True)
class Merge(Amendment):
    tag = "merge"
    column: str
    spellings: Mapping[str, str]

    def apply(self, sheet: Sheet, ids: RowIds) -> tuple[Sheet, RowIds]:
        prepare.require_columns(sheet.frame, [self.column])
        return prepare.merge_spellings(sheet, self.column, self.spellings), ids


def amendment_from_data(data: Mapping[str, Any]) -> Amendment:
    kinds: dict[str, type[Amendment]] = {kind.tag: kind for kind in (Edit, AddedRow, NewKind, Merge)}
    fields = dict(data)
    return kinds[fields.pop("change")](**fields)
