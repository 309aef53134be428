"""The one splitter: which rows are scored, and which rows may not be used to answer each of them."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Encoded, Target, content_order, group_means
from engine.compute import Floats, Ints
from engine.errors import InputError
from engine.validation.copies import find_copies
from engine.validation.keys import group_codes, order_times
from engine.validation.scores import naive_answer

# The shares of the rows, in time, at which each period that is answered from the ones before it begins.
_PERIOD_STARTS = (0.4, 0.55, 0.7, 0.85)
_UNDATED = len(_PERIOD_STARTS) + 1  # The period of a row with no time, which neither answers nor is answered.
_GROUP_FOLDS_A_PERIOD = 3
_LARGE_TABLE = 30_000  # Rows.
_PLENTY_OF_UNITS = 1000


class Check(StrEnum):
    """What a held-out row was answered without."""

    ROWS = "rows"  # Itself.
    COPIES = "copies"  # Itself and its copies.
    GROUPS = "groups"  # Every row of its group.
    LATER = "later"  # Its own period of time and all later ones.
    LATER_GROUPS = "later groups"  # Those periods, and every row of its group.


@dataclass(frozen=True, eq=False)
class Fold:
    """Positions of rows with an answer, in table order."""

    tested: Ints
    training: Ints


class Holdout:
    """How a table's rows are held out. Nothing in it depends on the order of the rows.

    A unit is a set of rows that are held out together: a group, a row with its copies, or one row.
    """

    def __init__(self, table: Encoded, target: Target, groups: Any = None, order: Any = None) -> None:
        self.table = table
        self.target = target
        self._groups = None if groups is None else group_codes(groups, len(table))
        self.times = None if order is None else order_times(order, len(table))
        self._parent: tuple[Holdout, Ints | slice] | None = None
        if self._groups is not None and not _varies(self._groups[target.known], blanks_differ=True):
            raise InputError("groups puts every row with an answer in one group, so none can be held out.")
        if self.times is not None and not _varies(self.times[target.known], blanks_differ=False):
            raise InputError("order needs at least two different times among the rows with an answer.")

    def take(self, rows: Ints) -> "Holdout":
        """The same rules for a table of these rows alone."""
        return self._part(self.table.take(rows), self.target.take(rows), rows)

    def within(self, rows: Ints) -> "Holdout":
        """The same, without copying the table: all other rows lose their answers."""
        answers = np.full(len(self.table), np.nan)
        answers[rows] = self.target.values[rows]
        return self._part(self.table, Target(self.target.column, answers), slice(None))

    def over(self, table: Encoded) -> "Holdout":
        """The same rows held out in the same way, of a table that reads their columns as other kinds."""
        other = self._part(table, self.target, slice(None))
        other.shuffled = self.shuffled
        other.scored = self.scored
        return other

    @property
    def plain(self) -> "Holdout":
        """The same table with no groups or order."""
        return self if self._groups is None and self.times is None else Holdout(self.table, self.target)

    @cached_property
    def shuffled(self) -> Ints:
        """The rows that have an answer, in an order that depends only on what they hold."""
        keys = [key for key in (self._groups, self.times) if key is not None]
        order = content_order(self.table.values, self.target.values, *keys)
        return order[self.target.known[order]]

    @property
    def check(self) -> Check:
        if self.times is not None:
            return Check.LATER if self._groups is None else Check.LATER_GROUPS
        if self._groups is not None:
            return Check.GROUPS
        return Check.ROWS if self.units is None else Check.COPIES

    @cached_property
    def units(self) -> Ints | None:
        """Each row's unit, numbered in shuffled order; None if every row is its own, or time alone parts them."""
        return None if self.times is not None and self._groups is None else self.clusters

    @cached_property
    def clusters(self) -> Ints | None:
        """The groups and copies, whose errors are not independent, even where only time parts the rows."""
        if self._parent:
            parent, rows = self._parent
            codes = None if parent.clusters is None else parent.clusters[rows]
        else:
            codes = find_copies(self.table, self.target, self.shuffled)
            if self._groups is not None:
                codes = _joined(self._groups, codes, self.shuffled)
        if codes is None:
            return None
        numbered = np.full(len(codes), -1)
        numbered[self.shuffled], _ = pd.factorize(codes[self.shuffled])
        return numbered if numbered.max() > 0 else None

    @cached_property
    def periods(self) -> Ints | None:
        """Each row's period, from 0. A row is answered from earlier periods, and equal times share one."""
        if self.times is None:
            return None
        dated = np.sort(self.times[self.target.known & ~np.isnan(self.times)])
        later = dated[dated > dated[:1]] if len(dated) else dated
        if not len(later):  # Only in a part of a table.
            return None
        starts = np.maximum(dated[(np.array(_PERIOD_STARTS) * len(dated)).astype(np.int64)], later[0])
        return np.where(np.isnan(self.times), _UNDATED, np.searchsorted(np.unique(starts), self.times, side="right"))

    @cached_property
    def answerable(self) -> Ints:
        """The shuffled rows that can be held out: under an order, not the earliest."""
        if self.periods is None:
            return self.shuffled
        periods = self.periods[self.shuffled]
        return self.shuffled[(periods > 0) & (periods < _UNDATED)]

    @cached_property
    def scored(self) -> Ints:
        """The rows that every method is scored on: all that can be, or as many as a search answers in a moment."""
        affordable = min(3e9 / self.table.search_cost, 2e5 / len(self.table.columns))
        rows = self.answerable
        if self.units is not None and len(rows) > _LARGE_TABLE and self.units.max() >= _PLENTY_OF_UNITS:
            rows = rows[self.units[rows] % 10 == 0]  # So that a method that must be fitted again is fitted once.
        return rows[: int(np.clip(affordable, 400, 3000))]

    @cached_property
    def naive(self) -> Floats:
        """The baseline's answer for each scored row, from the rows that may answer it.

        Only time changes the commonest class: leaving a row out would tip a level count against its own.
        """
        target = self.target
        if self.periods is not None:
            answers = np.full(len(self.table), np.nan)
            for fold in self.folds(_GROUP_FOLDS_A_PERIOD, self.scored):
                answers[fold.tested] = naive_answer(target.take(fold.training) if len(fold.training) else target)
            return answers[self.scored]
        overall = naive_answer(target)
        if target.classifies:
            return np.full(len(self.scored), overall)
        units = np.arange(len(self.shuffled)) if self.units is None else self.units[self.shuffled]
        own = units[: len(self.scored)] if self.units is None else self.units[self.scored]
        excess = np.bincount(units, target.values[self.shuffled] - overall)[own]
        return np.asarray(overall - excess / (len(units) - np.bincount(units)[own]))

    def require_rows(self) -> None:
        if len(self.shuffled) < 2:
            raise InputError("Checking needs at least two rows with an answer; add more rows.")

    def deal(self, most: int, rows: Ints | None = None, *, stratified: bool = True) -> list[Ints]:
        """Some of the answerable rows, in shuffled order, parted into at most so many folds; or else by period.

        If `stratified`, units are dealt round in order of their answers, so that each fold is like the whole.
        """
        rows = self.answerable if rows is None else rows
        hands = np.zeros(len(rows), np.int64)
        if self.periods is None or self.units is not None:
            units = np.arange(len(rows)) if self.units is None else pd.factorize(self.units[rows])[0]
            places = np.arange(units.max(initial=-1) + 1)
            if stratified:
                answers = group_means(self.target.values[rows], units, len(places))
                places[np.argsort(answers, kind="stable")] = np.arange(len(places))
            hands = places[units] % (most if self.periods is None else min(most, _GROUP_FOLDS_A_PERIOD))
        if self.periods is not None:
            hands += self.periods[rows] * _GROUP_FOLDS_A_PERIOD
        return [np.sort(rows[hands == hand]) for hand in np.flatnonzero(np.bincount(hands))]

    def folds(self, most: int, rows: Ints | None = None) -> list[Fold]:
        return [self.fold(tested) for tested in self.deal(most, rows)]

    def fold(self, tested: Ints) -> Fold:
        """These rows, with every row that may be used to answer all of them."""
        usable = self.target.known.copy()
        usable[tested] = False
        if self.units is not None:
            usable &= ~np.isin(self.units, self.units[tested])
        if self.periods is not None:
            usable &= self.periods < self.periods[tested].min()
        return Fold(tested, np.flatnonzero(usable))

    def scoring_folds(self, most: int) -> list[Fold]:
        """The scored rows in as few folds as leave each with all but one part in `most` of the table to fit.

        They are not stratified: a class that leads by chance would then lead in every fold, and be scored as skill.
        """
        self.require_rows()
        hidden = len(self.scored)
        if self.units is not None:
            hidden = int(np.isin(self.units, self.units[self.scored]).sum())
        if len(self.shuffled) > _LARGE_TABLE:
            most = min(most, 5)
        count = int(np.ceil(most * hidden / len(self.shuffled)))
        return [self.fold(tested) for tested in self.deal(count, self.scored, stratified=False)]

    def _part(self, table: Encoded, target: Target, rows: Ints | slice) -> "Holdout":
        """Whether rows are copies is decided once, for the whole table."""
        part = Holdout(table, target)
        part._groups = None if self._groups is None else self._groups[rows]
        part.times = None if self.times is None else self.times[rows]
        part._parent = (self, rows)
        if table is self.table:
            part.shuffled = self.shuffled[target.known[self.shuffled]]
        return part


def _varies(keys: Floats, blanks_differ: bool) -> bool:
    return bool(np.fmax.reduce(keys) > np.fmin.reduce(keys) or (blanks_differ and np.isnan(keys).any()))


def _joined(groups: Floats, copies: Ints | None, shuffled: Ints) -> Ints:
    """The groups, with each blank on its own, joined where copies link them unless that leaves too few."""
    own = len(groups) + np.arange(len(groups))
    codes = np.where(np.isnan(groups), own, groups).astype(np.int64)
    if copies is None:
        return codes
    joined = codes
    while True:
        before = joined
        for links in (copies, codes):
            joined = pd.Series(joined).groupby(links).transform("min").to_numpy()
        if np.bincount(joined[shuffled]).max() > len(shuffled) / 5:
            return codes
        if np.array_equal(joined, before):
            return joined
