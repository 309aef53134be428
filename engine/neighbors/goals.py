"""What it would take: the smallest realistic change to a case that gives it a wanted answer.

Changes are borrowed from stored rows that reached the goal, and then pared down for as long as they still do. A change
is realistic if each new value occurs in the table, the changed case is no stranger than stored rows are, and one of
the rows most like it really reached the goal.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Target
from engine.compute import TIE, Array, Bools, Floats, Ints, Progress, quiet, sample_rows
from engine.errors import InputError
from engine.neighbors.closeness import usual_distances
from engine.neighbors.leave_one_out import PRECEDENT_SHARE
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import Matches
from engine.ranking import top
from engine.validation import FEWEST_ROWS
from engine.words import quoted

_DONORS = 100
_VALUES_TRIED = 40
_ROWS_FOR_VALUES = 20_000
_STARTS = 6
_MOST_ROUNDS = 40
_SHARES_GIVEN_BACK = np.array([0.75, 0.5, 0.3, 0.15, 0.07, 0.03, 0.01, 0])
_COST_OF_A_COLUMN = 0.02  # So that of two changes of about the same size, the one in fewer columns wins.
_USUALLY_ASKED = 10
_FEWEST_ASKED = 3
_MOST_WITNESSES = 3
_STRANGER_BY = 1.25  # How much further from the stored rows a case may move that was far from them already.


@dataclass(frozen=True)
class Goal:
    """The encoded answers that are wanted."""

    low: float
    high: float

    @classmethod
    def of(cls, target: Target, at_least: Any, at_most: Any, outcome: Any) -> "Goal":
        if target.classifies:
            if outcome is None or at_least is not None or at_most is not None:
                raise InputError(f"{quoted(target.name)} holds classes; give the wanted one as outcome.")
            code = target.class_code(outcome)
            return cls(code, code)
        bounds = [bound for bound in (at_least, at_most) if bound is not None]
        if outcome is not None or not bounds or not all(isinstance(each, Real) and each == each for each in bounds):
            raise InputError(f"{quoted(target.name)} is a number; give the wanted one as at_least or at_most.")
        return cls(-np.inf if at_least is None else float(at_least), np.inf if at_most is None else float(at_most))

    def shortfall(self, answers: Floats) -> Floats:
        """0 for those that reach it, and NaN for no answer."""
        gaps = np.maximum(np.maximum(self.low - answers, answers - self.high), 0)
        return np.asarray(np.where(gaps <= TIE * np.abs(answers), 0, gaps))


@dataclass(frozen=True, eq=False)
class Route:
    is_reached: bool
    changes: dict[Hashable, Any]  # The new values; none if the case is there already, or if nothing helps.
    answer: Any  # Of the changed case. Where a number is out of reach, the change is the one that came nearest.
    witnesses: "pd.Index[Any]"  # Stored rows near the changed case that really reached the goal.
    reached: int  # How many did, of the nearest rows that were
    asked: int
    less_would_do_on_paper: bool  # The model gives a smaller change the wanted answer, but it is not realistic.


def reach(retrieval: Retrieval, case: Floats, movable: list[int], goal: Goal, progress: Progress = quiet) -> Route:
    """`case` is one row, and `movable` the positions of the columns that may change."""
    search = _Search(retrieval, case[0], movable, goal)
    if search.shortfalls(case)[0] == 0:
        return search.route(case[0])
    tried = search.first_tries()
    shortfalls = search.realistic_shortfalls(tried)
    cheapest = top(np.where(shortfalls == 0, -search.costs(tried), np.nan), _STARTS)
    if not len(cheapest):
        is_nearer = (shortfalls < search.shortfalls(case)) & (not retrieval.target.classifies)
        nearest = top(np.where(is_nearer, -shortfalls, np.nan), 1)
        return search.route(tried[nearest[0]] if len(nearest) else case[0])
    pared = []
    for done, start in enumerate(tried[cheapest]):
        progress(done / len(cheapest))
        pared.append(search.pared_down(start))
    return search.route(pared[int(search.costs(np.array(pared)).argmin())])


class _Search:
    def __init__(self, retrieval: Retrieval, case: Floats, movable: list[int], goal: Goal) -> None:
        table = retrieval.table
        for column in (table.columns[at] for at in movable):
            if not (column.is_measured or column.has_levels):
                raise InputError(f"{quoted(column.name)} has no values to choose among; leave it out of the columns.")
        self._retrieval = retrieval
        self._case = case
        self._movable = movable
        self._goal = goal
        self._has_reached = goal.shortfall(retrieval.target.values) == 0
        self._asked = int(np.clip(len(table) // 4, _FEWEST_ASKED, max(_USUALLY_ASKED, retrieval.settings.k)))
        self._ranges = retrieval.spread.extent("range").scale
        self._has_direction = table.which(lambda column: column.has_direction)
        sampled = table.values[:, sample_rows(len(table), _ROWS_FOR_VALUES)][movable]
        self._values = {at: np.unique(own[~np.isnan(own)]) for at, own in zip(movable, sampled, strict=True)}
        self._farthest = self._farthest_precedent()

    def first_tries(self) -> Floats:
        """[try, column]: the values of near rows that reached the goal, each column moved alone, and all at best."""
        retrieval = self._retrieval
        achievers = retrieval.base.index.only(self._has_reached)
        [donors] = achievers.search(retrieval.distance, self._case[None], _DONORS, lambda found: found.rows[:_DONORS])
        borrowed = np.tile(self._case, (len(donors), 1))
        lent = retrieval.table.values[:, donors][self._movable].T
        borrowed[:, self._movable] = np.where(np.isnan(lent), self._case[self._movable], lent)
        alone = {at: _with_values(self._case, at, self._spread_of_values(at)) for at in self._movable}
        all_at_best = self._case.copy()
        for at, tries in alone.items():
            options = np.vstack([self._case, tries])
            all_at_best[at] = options[np.nan_to_num(self.shortfalls(options), nan=np.inf).argmin(), at]
        return np.vstack([borrowed, *alone.values(), all_at_best])

    def pared_down(self, changed: Floats) -> Floats:
        for _ in range(_MOST_ROUNDS):
            smaller = self._smaller_than(changed)
            costs = np.where(self.realistic_shortfalls(smaller) == 0, self.costs(smaller), np.inf)
            if np.isinf(costs).all():
                break
            changed = smaller[costs.argmin()]
        return changed

    def costs(self, cases: Floats) -> Floats:
        """A number's change over its range, or 1 for another category or for filling in a blank."""
        sizes = np.nan_to_num(np.abs(cases - self._case) / self._ranges, nan=1)
        each = np.where(self._has_direction, sizes, 1) + _COST_OF_A_COLUMN
        return np.asarray((each * self._is_changed(cases)).sum(axis=1))

    def shortfalls(self, cases: Floats) -> Floats:
        return self._goal.shortfall(self._retrieval.answers(cases).values[:, 0])

    def realistic_shortfalls(self, cases: Floats) -> Floats:
        """NaN for a case that is not realistic."""

        def precedents(found: Matches) -> tuple[Array, Array]:
            return np.bincount(found.owners, self._has_reached[found.rows], len(found.sizes)), found.best()[1]

        parts = self._retrieval.base.voter_index.search(self._retrieval.distance, cases, self._asked, precedents)
        reached, distances = map(np.concatenate, zip(*parts, strict=True))
        shortfalls = self.shortfalls(cases)
        is_realistic = (distances <= self._farthest) & ((reached > 0) | (shortfalls > 0))
        return np.where(is_realistic, shortfalls, np.nan)

    def route(self, changed: Floats) -> Route:
        retrieval = self._retrieval
        table = retrieval.table
        moved = np.flatnonzero(self._is_changed(changed))
        answer = retrieval.answers(changed[None]).values[:, 0]
        nearest = retrieval.voters(changed[None], self._asked).rows
        reached = nearest[self._has_reached[nearest]]
        return Route(
            is_reached=bool(self._goal.shortfall(answer)[0] == 0),
            changes={table.names[at]: table.columns[at].value(changed[at]) for at in moved},
            answer=retrieval.target.decode(answer)[0],
            witnesses=table.index[self._most_like_the_change(reached, changed, moved)],
            reached=len(reached),
            asked=len(nearest),
            less_would_do_on_paper=bool(len(moved) and (self.shortfalls(self._smaller_than(changed)) == 0).any()),
        )

    def _smaller_than(self, changed: Floats) -> Floats:
        """[try, column]: each changed column in turn, moved part or all of the way back."""
        moved = np.flatnonzero(self._is_changed(changed)).tolist()
        return np.vstack([_with_values(changed, at, self._ways_back(at, changed[at])) for at in moved])

    def _most_like_the_change(self, rows: Ints, changed: Floats, moved: Ints) -> Ints:
        gaps = np.abs(self._retrieval.table.values[np.ix_(moved, rows)].T - changed[moved])
        sizes = np.where(self._has_direction[moved], gaps / self._ranges[moved], gaps != 0)
        return rows[top(-np.nan_to_num(sizes, nan=1).sum(axis=1), _MOST_WITNESSES)]

    def _farthest_precedent(self) -> float:
        usual = usual_distances(self._retrieval, self._case[None])
        if len(usual) < FEWEST_ROWS:
            return np.inf
        own = self._retrieval.voters(self._case[None], 1).best()[1][0]
        return float(max(np.quantile(usual, PRECEDENT_SHARE), _STRANGER_BY * own))

    def _is_changed(self, cases: Floats) -> Bools:
        return np.asarray((cases != self._case) & ~np.isnan(cases))

    def _spread_of_values(self, at: int) -> Floats:
        values = self._values[at]
        return values[np.unique(np.linspace(0, len(values) - 1, min(len(values), _VALUES_TRIED)).astype(np.int64))]

    def _ways_back(self, at: int, now: float) -> Floats:
        """The case's own value, and stored ones that lie between it and `now`."""
        own = self._case[at]
        values = self._values[at]
        between = values[(values - own) * (now - values) > 0] if self._has_direction[at] else values[:0]
        if not len(between):
            return np.array([own])
        from_now = between[::-1] if now > own else between
        return np.append(from_now[np.unique((_SHARES_GIVEN_BACK * len(between)).astype(np.int64))], own)


def _with_values(case: Floats, at: int, values: Floats) -> Floats:
    cases = np.tile(case, (len(values), 1))
    cases[:, at] = values
    return cases
