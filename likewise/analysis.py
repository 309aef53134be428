"""One visitor's work on one table: the table, every setting, and results kept for reuse."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeVar

import pandas as pd

from engine.columns import (
    Conventions,
    Encoded,
    Kind,
    Role,
    Suggestion,
    encode,
    is_estimated,
    kind_of,
    suggest_order,
    suggest_roles,
)
from engine.errors import InputError
from engine.files import Table
from engine.prepare import with_kind
from engine.words import listing, quoted

T = TypeVar("T")

PASTED = "pasted cells"
_UNDO_STEPS = 10
_serial_numbers = count(1)


@dataclass(frozen=True, eq=False)
class Upload:
    """A file as it arrived, kept so that it can be read again another way."""

    name: str
    raw: bytes
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Version:
    """The table at one point in its editing. Rows are numbered from 1."""

    frame: pd.DataFrame
    suggestions: Mapping[str, Suggestion]
    change: str = ""  # What made this version; empty for a table as it was read.
    as_read: frozenset[str] = frozenset()  # The columns that no edit has touched.
    serial: int = field(default_factory=lambda: next(_serial_numbers))


@dataclass(eq=False)
class Analysis:
    name: str
    version: Version
    reading: Table  # How the file was read, without its frame.
    settings: dict[str, Any] = field(default_factory=dict)  # JSON values, checked when they are used.
    new_cases: Version | None = None
    upload: Upload | None = None
    example: str | None = None
    history: list[Version] = field(default_factory=list)
    pins: dict[str, dict[str, str]] = field(default_factory=dict)
    serial: int = field(default_factory=lambda: next(_serial_numbers))
    _results: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, table: Table) -> "Analysis":
        frame, notes = numbered(table.frame), list(table.notes)
        for column_name, column in frame.select_dtypes("category").items():
            if column.cat.categories.dtype != "str":
                column = column.cat.rename_categories(str)
            if not column.cat.ordered and (order := suggest_order(column)):
                column = with_kind(column, Kind.ORDERED, order)
                notes.append(f"{quoted(column_name)} is taken as ordered: {listing(order, 'then', most=20)}.")
            frame[column_name] = column
        reading = replace(table, frame=pd.DataFrame(), notes=notes)
        return cls(name, Version(frame, suggest_roles(frame), as_read=frozenset(frame.columns)), reading)

    @property
    def frame(self) -> pd.DataFrame:
        return self.version.frame

    @property
    def is_edited(self) -> bool:
        return bool(self.version.change)

    @property
    def has_uploaded_cases(self) -> bool:
        return self.new_cases is not None and bool(self.new_cases.change)

    @property
    def typing(self) -> Conventions:
        """How typed cells are read: numbers are shown with a decimal point, so they are typed with one."""
        return Conventions(".", self.reading.date_order)

    @property
    def target(self) -> str | None:
        suggested = (name for name, each in self.version.suggestions.items() if each.role == Role.TARGET)
        chosen = self.settings.get("target")
        if chosen == "" or (isinstance(chosen, str) and chosen in self.frame):
            return chosen or None
        return next(suggested, None)

    def role(self, name: str) -> Role:
        if name == self.target:
            return Role.TARGET
        chosen = self.settings.get(f"role.{name}")
        role = Role(chosen) if chosen in list(Role) else self.version.suggestions[name].role
        return Role.FEATURE if role == Role.TARGET else role

    def set_role(self, name: str, role: Role) -> None:
        if role == Role.TARGET or name == self.target:
            self.settings["target"] = name if role == Role.TARGET else ""
        if role != Role.TARGET:
            self.settings[f"role.{name}"] = role.value

    def with_role(self, role: Role) -> list[str]:
        target = self.target
        key = (target, tuple(str(self.settings.get(f"role.{name}")) for name in self.frame))
        return self.remember(
            f"role {role}", key, lambda: [str(name) for name in self.frame if self.role(str(name)) == role]
        )

    def features(self) -> list[str]:
        if not (names := self.with_role(Role.FEATURE)):
            raise InputError("No column can be compared; on the Data page, make at least one a feature.")
        return names

    def answers(self) -> "pd.Series[Any]":
        if self.target is None:
            raise InputError("There is nothing to predict; choose a column to predict.")
        return self.frame[self.target]

    @property
    def estimates(self) -> bool:
        """Whether the target is a number to estimate."""
        return self.target is not None and self.remember("estimates", self.target, lambda: is_estimated(self.answers()))

    def kind(self, name: str) -> Kind:
        kinds = self.remember("kinds", None, lambda: {each: kind_of(column) for each, column in self.frame.items()})
        return kinds[name]

    def encoded(self) -> Encoded:
        """The features, encoded once for every method that predicts."""
        names = self.features()
        return self.remember("encoded", tuple(names), lambda: encode(self.frame[names]))

    def edit(self, frame: pd.DataFrame, change: str, touched: Iterable[str] | None = None) -> None:
        """`touched` names the columns that changed, where the rows are the same ones."""
        before = self.version
        if set(before.frame) <= set(frame):
            suggestions = dict.fromkeys(map(str, frame), Suggestion(Role.FEATURE)) | dict(before.suggestions)
        else:
            suggestions = suggest_roles(frame)
        self.history = [*self.history, before][-_UNDO_STEPS:]
        self._switch(
            Version(frame, suggestions, change, frozenset() if touched is None else before.as_read - set(touched))
        )

    def undo(self) -> None:
        if self.history:
            self._switch(self.history.pop())

    def remember(self, slot: str, key: Hashable, work: Callable[[], T]) -> T:
        """The latest result for each slot, so memory is bounded; no other visitor can reach it."""
        key = (self.version.serial, key)
        kept = self._results.get(slot)
        if kept is None or kept[0] != key:
            del kept
            self._results.pop(slot, None)
            self._results[slot] = kept = (key, work())
        result: T = kept[1]
        return result

    def _switch(self, version: Version) -> None:
        self.version, self._results = version, {}


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
