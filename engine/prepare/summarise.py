"""A row for each customer or other key, with counts, sums, dates and the like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from engine.columns import Column, group_modes, narrowed
from engine.compute import Bools, Ints
from engine.errors import InputError, one_of
from engine.files import Limits, Sheet
from engine.prepare.decimals import sums, tidied
from engine.prepare.step import Outcome, Reshape, dates_in, numbers_in
from engine.prepare.today import Today
from engine.words import counted, listing, quoted

ROWS = "rows"


class Groups:
    """The rows that are `included`, by their keys. Groups are in the order of those, and none of them is blank."""

    def __init__(self, sheet: Sheet, keys: Sequence[str], included: Bools) -> None:
        self._keys = sheet.select(keys)
        self._rows = np.flatnonzero(included)
        by_keys = self._keys.frame.iloc[self._rows].reset_index(drop=True).groupby(list(keys), observed=True)
        self.codes = np.asarray(by_keys.ngroup(), np.int64)
        self.count = int(self.codes.max(initial=-1)) + 1

    def of(self, column: "pd.Series[Any]") -> "pd.Series[Any]":
        """The column's cells in the rows that are included."""
        return column.iloc[self._rows].reset_index(drop=True)

    def key_sheet(self) -> Sheet:
        """A row for each group. A category is in its usual spelling, and a number or date as it was first typed."""
        firsts = np.full(self.count, len(self._keys.frame))
        np.minimum.at(firsts, self.codes, self._rows)
        sheet = self._keys.take(firsts).numbered()
        categories = list(sheet.frame.select_dtypes("category"))
        frame = sheet.frame.assign(
            **{str(name): sheet.frame[name].cat.remove_unused_categories() for name in categories}
        )
        return replace(sheet, frame=frame, cells=sheet.cells.drop(columns=categories, errors="ignore"))

    def sizes(self) -> Ints:
        return np.bincount(self.codes, minlength=self.count)

    def filled(self, column: "pd.Series[Any]") -> Ints:
        return np.bincount(self.codes[self.of(column).notna().to_numpy()], minlength=self.count)

    def total(self, column: "pd.Series[Any]") -> Any:
        """Blank where a group has only blanks."""
        totals = sums(self.codes, self.of(numbers_in(column)).fillna(0).to_numpy(), self.count)
        is_known = self.filled(column) > 0
        return totals if is_known.all() else np.where(is_known, totals, np.nan)

    def mean(self, column: "pd.Series[Any]") -> Any:
        return tidied(self.total(column) / np.maximum(self.filled(column), 1))

    def reduced(self, values: "pd.Series[Any]", how: str) -> Any:
        return self.of(values).groupby(self.codes).agg(how).to_numpy()

    def distinct(self, column: "pd.Series[Any]") -> Any:
        return self.reduced(column, "nunique")

    def commonest(self, column: "pd.Series[Any]") -> Any:
        """Among equals, the first in the column's order."""
        codes, levels = pd.factorize(self.of(column), sort=True)
        modes, _ = group_modes(np.where(codes < 0, np.nan, codes), self.codes, self.count)
        found = pd.Series(levels).reindex(np.nan_to_num(modes, nan=-1).astype(np.int64))
        is_unordered = isinstance(found.dtype, pd.CategoricalDtype) and not found.cat.ordered
        return (found.cat.remove_unused_categories() if is_unordered else found).array


class Measure(NamedTuple):
    title: str  # Goes before its column's name.
    suits: Callable[[type[Column]], bool]
    take: Callable[[Groups, "pd.Series[Any]"], Any]


def _of_numbers(title: str, take: Callable[[Groups, "pd.Series[Any]"], Any]) -> Measure:
    return Measure(title, lambda traits: traits.is_amount, take)


def _of_dates(title: str, how: str) -> Measure:
    return Measure(title, lambda traits: traits.is_time, lambda groups, column: groups.reduced(dates_in(column), how))


_DAYS_SINCE = "days_since"
MEASURES = {
    "sum": _of_numbers("total", Groups.total),
    "mean": _of_numbers("mean", Groups.mean),
    "min": _of_numbers("lowest", lambda groups, column: narrowed(groups.reduced(numbers_in(column), "min"))),
    "max": _of_numbers("highest", lambda groups, column: narrowed(groups.reduced(numbers_in(column), "max"))),
    "first": _of_dates("first", "min"),
    "last": _of_dates("last", "max"),
    _DAYS_SINCE: _of_dates("days since last", "max"),
    "count": Measure("count of", lambda traits: True, Groups.filled),
    "distinct": Measure("distinct", lambda traits: True, Groups.distinct),
    "commonest": Measure("commonest", lambda traits: True, Groups.commonest),
}


@dataclass(frozen=True)
class Summarise(Reshape):
    """Each of `measures` is "rows", or a pair such as ("sum", "amount")."""

    tag = "summarise"
    by: tuple[str, ...]
    measures: tuple[Any, ...] = (ROWS,)
    as_of: Any = None

    def __post_init__(self) -> None:
        self._hold_as_tuple("by")
        self._hold_as_tuple("measures")
        if not self.by or not all(map(pd.api.types.is_scalar, self.by)) or len(set(self.by)) < len(self.by):
            raise InputError("Choose the columns to summarise by, each of them once.")
        if not self.measures:
            raise InputError("Choose at least one thing to work out for each row.")
        object.__setattr__(self, "measures", tuple(dict.fromkeys(map(_checked_measure, self.measures))))

    @property
    def keys(self) -> tuple[str, ...]:
        return self.by

    @cached_property
    def needs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.by, *(measure[1] for measure in self.measures if measure != ROWS)]))

    def describe(self) -> str:
        titles = listing(map(measure_title, self.measures), most=8)
        return f"Summarise to a row for each {listing(map(quoted, self.by))}, with {titles}"

    def with_column_renamed(self, old: str, new: str) -> Self:
        measures = [(each[0], new) if each != ROWS and each[1] == old else each for each in self.measures]
        return replace(self, by=tuple(new if key == old else key for key in self.by), measures=tuple(measures))

    def for_new_cases(self, stored: pd.DataFrame) -> Self:
        return replace(self, as_of=self._today(stored).day) if self._counted_from() else self

    def _run(self, sheet: Sheet, limits: Limits) -> Outcome:
        frame = sheet.frame
        has_key = frame[list(self.by)].notna().all(axis="columns").to_numpy()
        if not has_key.any():
            raise InputError(f"No row has a {listing(map(quoted, self.by))}; choose another column.")
        groups = Groups(sheet, self.by, has_key)
        limits.check_shape(groups.count, len(self.by) + len(self.measures))
        today = self._today(frame) if self._counted_from() else None
        columns = [pd.Series(_measured(measure, groups, frame, today)) for measure in self.measures]
        titles = [measure_title(measure) for measure in self.measures]
        summary = groups.key_sheet().beside(pd.concat(columns, axis="columns").set_axis(titles, axis="columns"))

        notes = [today.note] if today else []
        if left_out := int((~has_key).sum()):
            notes.append(f"Left out {counted(left_out, 'row')} with a blank {listing(map(quoted, self.by), 'or')}.")
        if with_blanks := [name for name in self.needs if groups.of(frame[name]).hasnans]:
            notes.append(f"Blanks in {listing(map(quoted, with_blanks))} are passed over.")
        sources = [*((key,) for key in self.by), *(() if each == ROWS else each[1:] for each in self.measures)]
        return Outcome(summary, tuple(notes), dict(zip(summary.frame.columns, sources, strict=True)))

    def _counted_from(self) -> list[str]:
        return [measure[1] for measure in self.measures if measure[0] == _DAYS_SINCE]

    def _today(self, frame: pd.DataFrame) -> Today:
        """One day for every column: the latest that any of them has."""
        todays = [Today.of(frame[name], self.as_of) for name in self._counted_from()]
        return max(todays, key=lambda today: pd.Timestamp.min if pd.isna(today.day) else today.day)


def measure_title(measure: Any) -> str:
    """The name of the column that it makes."""
    return ROWS if measure == ROWS else f"{MEASURES[measure[0]].title} {measure[1]}"


def _checked_measure(measure: Any) -> Any:
    if isinstance(measure, str) and measure == ROWS:
        return measure
    if not isinstance(measure, list | tuple) or len(measure) != 2 or not pd.api.types.is_scalar(measure[1]):
        raise InputError(f'A measure is {measure!r}; give a list of them, as in ["rows", ("sum", "amount")].')
    one_of("A measure", measure[0], MEASURES)
    return tuple(measure)


def _measured(measure: Any, groups: Groups, frame: pd.DataFrame, today: Today | None) -> Any:
    if measure == ROWS:
        return groups.sizes()
    how, name = measure
    values = MEASURES[how].take(groups, frame[name])
    return today.days_since(values) if today and how == _DAYS_SINCE else values
