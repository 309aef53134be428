"""What every step is: frozen data that makes one table of another, and can say in words what it does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import pandas as pd

from engine.columns import Column, Kind, as_frame, as_kind, column_class, kind_of
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.words import quoted


@dataclass(frozen=True, eq=False)
class Outcome:
    sheet: Sheet
    notes: tuple[str, ...] = ()  # On what was left out or assumed.
    made: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Each new column, and those it comes from.


@dataclass(frozen=True)
class Step(ABC):
    tag: ClassVar[str]  # Its identifier in a saved file.
    column_fields: ClassVar[tuple[str, ...]] = ()  # Those of its fields that each name a column.

    @property
    @abstractmethod
    def needs(self) -> tuple[str, ...]:
        """The columns that it reads."""

    @abstractmethod
    def describe(self) -> str:
        """What it does, as a sentence without its full stop."""

    def with_column_renamed(self, old: str, new: str) -> Self:
        """The same step, for a table in which a column that it may read has another name."""
        changes: dict[str, Any] = {name: new for name in self.column_fields if getattr(self, name) == old}
        return replace(self, **changes)

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return self.run(Sheet(as_frame(frame, "The table")), Limits()).sheet.frame

    def run(self, sheet: Sheet, limits: Limits) -> Outcome:
        """As `apply`, keeping the cells as typed, and with notes."""
        require_columns(sheet.frame, self.needs)
        return self._run(sheet, limits)

    @abstractmethod
    def _run(self, sheet: Sheet, limits: Limits) -> Outcome: ...

    def _hold_as_tuple(self, name: str) -> None:
        """A list would leave the step open to change, and one value stands for a list of one."""
        given = getattr(self, name)
        is_several = isinstance(given, Iterable) and not isinstance(given, str)
        object.__setattr__(self, name, tuple(given) if is_several else (given,))


@dataclass(frozen=True)
class Reshape(Step):
    """A step that makes a new table, with a row for each value of its keys. Its rows are labelled from 1."""

    absent_value: ClassVar[float] = float("nan")  # What stands in a column that some rows alone do not give rise to.

    @property
    @abstractmethod
    def keys(self) -> tuple[str, ...]: ...

    def for_new_cases(self, stored: pd.DataFrame) -> Self:
        """The step that puts other rows on the same footing as the `stored` ones that this was given."""
        return self


@dataclass(frozen=True)
class ColumnStep(Step):
    """A step that adds columns. Each row's new cells follow from that row alone, so new cases can take it too."""

    @abstractmethod
    def columns_for(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Only the new columns."""


def apply_steps(frame: pd.DataFrame, steps: Iterable[Step]) -> pd.DataFrame:
    """The table after each of the steps in turn. `frame` stays as it is."""
    if not isinstance(steps, Iterable):
        raise InputError("steps takes a list of steps, as in [KeepRange('age', low=18)].")
    for number, step in enumerate(steps, 1):
        if not isinstance(step, Step):
            raise InputError(f"Step {number} is {step!r}; give a step, such as KeepRange('age', low=18).")
        try:
            frame = step.apply(frame)
        except InputError as error:
            raise InputError(f"Step {number}: {error}") from error
    return frame


def require_columns(frame: pd.DataFrame, names: Iterable[str], table: str = "The table") -> None:
    for name in names:
        if name not in list(frame.columns):
            raise InputError(f"{table} has no column {quoted(str(name))}.")


def traits_of(column: "pd.Series[Any]") -> type[Column]:
    return column_class(kind_of(column))


def numbers_in(column: "pd.Series[Any]") -> "pd.Series[float]":
    if column.dtype.kind == "m":
        return pd.to_timedelta(column).dt.total_seconds() / 3600  # In hours, as a file's durations are.
    if column.dtype.kind != "b" and not traits_of(column).is_amount and column.notna().any():
        raise InputError(f"{quoted(column.name)} does not hold numbers.")
    return pd.Series(column.to_numpy("float64", na_value=float("nan")), column.index, name=column.name)


def dates_in(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """By the clock of their own zone. Plain strings, which is how pandas reads dates from a CSV, are read as dates."""
    if isinstance(column.dtype, pd.StringDtype):
        column = as_kind(column, Kind.DATE)
    if column.isna().all():
        return pd.Series(pd.NaT, column.index, "datetime64[us]", column.name)
    if not traits_of(column).is_time:
        raise InputError(f"{quoted(column.name)} does not hold dates.")
    return pd.to_datetime(column).dt.tz_localize(None).dt.as_unit("us")


def as_moment(value: Any) -> pd.Timestamp:
    """A date given as such, or as text with the year first."""
    try:
        moment = pd.Timestamp(value if hasattr(value, "year") else pd.to_datetime(str(value), format="ISO8601"))
    except (ValueError, TypeError):
        moment = None
    if moment is None or pd.isna(moment):
        raise InputError(f"{quoted(str(value))} is not a date; write it as in 2024-03-15.")
    return moment.tz_localize(None)
