"""`Worth`: the fitted functions, bound to the table that they were fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.columns import Column
from engine.compute import Array, Bools, Floats, Ints, chunks
from engine.neighbors.worth.design import Cells, Design
from engine.neighbors.worth.fit import Fit
from engine.neighbors.worth.lanes import Assignment
from engine.neighbors.worth.linear import LinearFit
from engine.neighbors.worth.link import Link
from engine.neighbors.worth.loss import log_chances
from engine.validation import Holdout

BACKGROUND_ROWS = 300
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Worth:
    holdout: Holdout
    used: Bools  # The columns that it was allowed to read.
    design: Design
    link: Link
    fits: list[Fit]  # One for each lane.
    lanes: Assignment
    linear: list[LinearFit]  # One for each compound column. Their scores add to those of `fits`.
    fits_holdout: bool = True  # Whether its lanes hold rows out as `holdout` does.
    only_lane: int | None = None  # Answers every new case, since it never saw the row that was taken out.
    # For each stored row, once it has been needed. Two threads can only write the same value.
    _expected: Floats = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_expected", np.full(len(self.holdout.table), np.nan))

    def can_check(self, holdout: Holdout) -> bool:
        """Whether its lanes keep from each row all that this holdout does."""
        return self.holdout is holdout and self.fits_holdout

    def without_row(self, row: int, before: Holdout, after: Holdout) -> "Worth":
        """For the table of `after`, which is that of `before` less this row."""
        lane = int(self.lanes.as_match[row])
        lanes = Assignment(*(np.delete(each, row) for each in self.lanes))
        only_lane = lane if lane >= 0 else None
        return replace(self, holdout=after, lanes=lanes, fits_holdout=self.can_check(before), only_lane=only_lane)

    @property
    def outputs(self) -> int:
        return int(self.fits[0].coefficients.shape[1])

    def scores(self, values: Floats, cases: Ints, lanes: Array, asked: Sequence[Column]) -> Floats:
        """[pair, output] for pairs of a case and a lane, in order of case.

        `values` is [column, case], as the columns in `asked` read it.
        """
        scores = np.full((len(cases), self.outputs), np.nan)
        for part in chunks(len(cases), max(256, _CELLS_AT_ONCE // len(values))):
            first, last = cases[part][[0, -1]]
            cells = self.design.cells(values[:, first : last + 1], asked)
            for lane, fit in enumerate(self.fits):
                if len(pairs := part.start + np.flatnonzero(lanes[part] == lane)):
                    scores[pairs] = fit.scores(cells.take(cases[pairs] - first))
        for linear in self.linear:
            scores += linear.scores(values[linear.at, cases], lanes, asked[linear.at])
        return scores

    def expectations(self, rows: Ints, lanes: Array) -> Floats:
        """What a lane's fit expects of each stored row: its score, or the log of the chance of its own class."""
        is_own = lanes == self.lanes.as_match[rows]
        expected = np.where(is_own, self._expected[rows], np.nan)
        if len(lacking := np.flatnonzero(np.isnan(expected))):
            pairs, repeats = np.unique(rows[lacking] * len(self.fits) + lanes[lacking], return_inverse=True)
            expected[lacking] = self._measured(*np.divmod(pairs, len(self.fits)))[repeats]
            kept = lacking[is_own[lacking]]
            self._expected[rows[kept]] = expected[kept]
        return expected

    def walk(self, case: Floats, unknown: Bools, rows: Ints, lanes: Array, asked: Sequence[Column]) -> Floats:
        """[row, stage, output]: each stored row's scores as it is, and then as it takes each of the case's values."""
        columns = self.design.columns
        stored = self.holdout.table.values[:, rows]
        starts = self.design.cells(stored, asked)
        goal = self.design.cells(case[:, None], asked)
        agrees = (case == stored.T) | (np.isnan(stored.T) & np.isnan(case))
        differs = ~agrees & ~unknown & np.isin(np.arange(len(case)), columns)
        scores = np.empty((len(rows), len(case) + 1, self.outputs))
        for at, lane in enumerate(lanes):
            stages = np.cumsum(differs[at])
            has_changed = differs[at, columns, None] & (stages[columns, None] <= np.arange(stages[-1] + 1))
            mixed = (np.where(has_changed, new, old[:, at, None]) for new, old in zip(goal, starts, strict=True))
            scores[at] = self.fits[lane].scores(Cells(*map(np.ascontiguousarray, mixed)))[np.append(0, stages)]
        for linear in self.linear:
            own = stored[linear.at]
            taken = own if unknown[linear.at] else np.full(len(rows), case[linear.at])
            scores[:, : linear.at + 1] += linear.scores(own, lanes)[:, None]
            scores[:, linear.at + 1 :] += linear.scores(taken, lanes, asked[linear.at])[:, None]
        return scores

    def unknown(self, cases: Floats, counted: Bools) -> Bools:
        """[case, column]: the cells that the fits would read but must not, so that a match's own stand in."""
        unknown = np.zeros(cases.shape, bool)
        for at, knows_blanks in zip(self.design.columns.tolist(), self.design.knows_blanks, strict=True):
            unseen = self.holdout.table.columns[at].is_unseen(cases[:, at])
            unknown[:, at] = unseen | (np.isnan(cases[:, at]) & ~knows_blanks) | ~counted[at]
        for linear in self.linear:
            unknown[:, linear.at] = np.isnan(cases[:, linear.at]) | ~counted[linear.at]
        return unknown

    @cached_property
    def importance(self) -> Floats:
        """For each of the table's columns, the typical size of its effect."""
        importance = np.zeros(len(self.used))
        if len(self.design.columns):
            by_axis = np.mean([fit.importance(self._background) for fit in self.fits], axis=0)
            np.add.at(importance, self.design.columns, by_axis)
        rows = self._background_rows
        for linear in self.linear:
            scores = linear.scores(self.holdout.table.values[linear.at, rows], self.lanes.as_match[rows])
            importance[linear.at] += np.sqrt(scores.var(axis=0).sum())
        return importance

    def effects(self, cases: Floats, lanes: Array, outcome: int, asked: Sequence[Column]) -> Floats:
        """[case, column]: what each cell adds to the log-odds of a class, beyond an average cell of its column.

        Each case is read by its lane; with a lane of -1, by all that answer new cases.
        """
        cells = self.design.cells(cases.T, asked)
        effects = np.zeros(cases.shape[::-1])
        serving = range(self.lanes.as_match.max() + 1) if self.only_lane is None else [self.only_lane]
        for lane, fit in enumerate(self.fits):
            shares = np.where(lanes < 0, (lane in serving) / len(serving), lanes == lane)
            if len(rows := np.flatnonzero(shares)):
                own = fit.effects(cells.take(rows), self._background, self._contrast(outcome))
                np.add.at(effects, np.ix_(self.design.columns, rows), own * shares[rows])
                for linear in self.linear:
                    gains = self._beyond_average(linear, cases[rows, linear.at], lane, asked[linear.at])
                    effects[linear.at, rows] += np.einsum("ro,o->r", gains, self._contrast(outcome)) * shares[rows]
        return effects.T

    def _beyond_average(self, linear: LinearFit, values: Floats, lane: int, asked: Column) -> Floats:
        usual = self.holdout.table.values[linear.at, self._background_rows]
        average = linear.scores(usual, np.full(len(usual), lane)).mean(axis=0)
        return np.asarray(linear.scores(values, np.full(len(values), lane), asked) - average)

    def _contrast(self, outcome: int) -> Floats:
        """The mix of outputs that sets one class against the others, each by how common it is."""
        if self.outputs == 1:
            return np.array([1.0 if outcome else -1.0])
        others = self.holdout.target.class_counts * (np.arange(self.outputs) != outcome)
        return np.asarray((np.arange(self.outputs) == outcome) - others / max(others.sum(), 1))

    @property
    def _background_rows(self) -> Ints:
        return self.holdout.shuffled[:BACKGROUND_ROWS]

    @cached_property
    def _background(self) -> Cells:
        table = self.holdout.table
        return self.design.cells(table.values[:, self._background_rows], table.columns)

    def _measured(self, rows: Ints, lanes: Ints) -> Floats:
        target = self.holdout.target
        table = self.holdout.table
        scores = self.scores(table.values.take(rows, axis=1), np.arange(len(rows)), lanes, table.columns)
        if target.classifies:
            return np.asarray(log_chances(scores)[np.arange(len(rows)), target.values[rows].astype(np.int64)])
        return scores[:, 0]
