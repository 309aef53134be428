"""The tables that an analysis holds: the file as it arrived, each version of its table, and the new cases."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

import pandas as pd

from engine.columns import Declared, Kind, Suggestion, column_class, kind_of
from engine.files import Sheet
from engine.prepare import Compute, Reshape, Step
from engine.words import unused_name
from likewise.analysis.lineage import Lineage
from likewise.analysis.stages import Plan, Stage

PASTED = "pasted cells"

_serial_numbers = count(1)


def next_serial() -> int:
    return next(_serial_numbers)


@dataclass(frozen=True, eq=False)
class Upload:
    """A file as it arrived, kept so that it can be read again another way."""

    name: str
    raw: bytes
    options: Mapping[str, Any] = field(default_factory=dict)
    # For a newer file: its name for each column that the earlier one named otherwise, or None if it has no such.
    columns: Mapping[str, str | None] = field(default_factory=dict)
    serial: int = field(default_factory=next_serial, init=False)


@dataclass(frozen=True, eq=False)
class Version:
    """The table at one point in its editing, after its steps if it has any. Rows are numbered from 1."""

    sheet: Sheet
    suggestions: Mapping[str, Suggestion]
    is_as_read: bool = False
    notes: tuple[str, ...] = ()  # On how it was read or made.
    retained: Mapping[str, int] = field(default_factory=dict)  # The row that each retained case became.
    edits: int = 0  # The cells changed and rows added by hand, before any step.
    source: "Version | None" = None  # The table that the steps start from.
    stages: tuple[Stage, ...] = ()
    declared: Declared = field(default_factory=Declared)  # Text, tags and places; read it through `declared_for`.
    serial: int = field(default_factory=next_serial, init=False)

    @property
    def frame(self) -> pd.DataFrame:
        return self.sheet.frame

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """The two columns of a place are numbers."""
        written = self.declared_for(self.frame.columns).kinds
        return {name: written.get(name, kind) for name, kind in self._held_as.items()}

    def declared_for(self, names: Collection[str]) -> Declared:
        """The text, tags and places among these columns. A step may have dropped one, or made it anew."""
        held_as = self._held_as
        present = self.declared.among([name for name in names if name in held_as])
        kinds = {
            name: kind for name, kind in present.kinds.items() if not column_class(held_as[str(name)]).has_direction
        }
        places: dict[Hashable, tuple[Hashable, Hashable]] = {
            unused_name(str(name), held_as): pair
            for name, pair in present.places.items()
            if all(column_class(held_as[str(half)]).is_amount for half in pair)
        }
        return Declared(kinds, places)

    @cached_property
    def _held_as(self) -> dict[str, Kind]:
        return {str(name): kind_of(column) for name, column in self.frame.items()}

    @property
    def names(self) -> list[str]:
        return list(self.kinds)

    @property
    def orders(self) -> dict[str, list[str]]:
        """Of the ordered categories, from lowest to highest."""
        ordered = (name for name, kind in self.kinds.items() if kind == Kind.ORDERED)
        return {name: list(self.frame[name].cat.categories) for name in ordered}

    @property
    def unshaped(self) -> "Version":
        return self.source or self

    @property
    def plans(self) -> list[Plan]:
        return [stage.plan for stage in self.stages]

    @property
    def last_reshape(self) -> int | None:
        """The position of the last step that makes new rows."""
        return max((at for at, stage in enumerate(self.stages) if stage.reshapes), default=None)

    def step_making(self, name: str) -> Step | None:
        at = self.lineage.maker(name) if name in self.kinds else None
        return None if at is None else self.stages[at].step

    @property
    def calculated(self) -> list[str]:
        """The columns of fractions that a formula or a summary made, which can run to more digits than anyone reads."""
        fractions = map(str, self.frame.select_dtypes("float"))
        return [name for name in fractions if isinstance(self.step_making(name), Compute | Reshape)]

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.unshaped.names, self.stages)

    @cached_property
    def row_ids(self) -> "pd.Index[Any]":
        """What each row is known by whatever the steps do: its number in the source, or its key in a summary."""
        return self.stages[-1].ids.of(self.stages[-1].sheet.frame.index) if self.stages else self.frame.index


@dataclass(frozen=True, eq=False)
class CasesFile:
    """New cases with their cells as typed. Each method reads just the columns that it uses."""

    sheet: Sheet
    name: str = ""  # Empty for the cases that come with an example.
    notes: tuple[str, ...] = ()
    serial: int = field(default_factory=next_serial, init=False)


@dataclass(frozen=True, eq=False)
class SecondTable:
    """A typed table that is kept beside the analysis's own, such as a list to match it with. Rows count from 1."""

    name: str
    sheet: Sheet
    notes: tuple[str, ...] = ()  # On how it was read.
    is_bundled: bool = False  # Whether it came with an example.
    serial: int = field(default_factory=next_serial, init=False)


@dataclass(frozen=True, eq=False)
class LearnedState:
    """What learning left, in a form that can be saved."""

    learned_from: Mapping[str, object]  # The columns, and how rows were held out.
    values: Mapping[str, Any]  # JSON values and numpy arrays.
