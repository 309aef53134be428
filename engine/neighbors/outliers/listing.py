"""`Outliers`: the stored rows from the oddest down, each with its reason."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.compute import Bools, Floats, Ints, Progress, quiet, stage
from engine.errors import InputError
from engine.neighbors.outliers.peers import Neighbourhoods
from engine.neighbors.outliers.scoring import Scorer, oddness
from engine.neighbors.outliers.surprise import Expectations
from engine.neighbors.retrieval import Retrieval
from engine.ranking import top
from engine.words import quoted

_STANDS_OUT = 6  # A cell's surprise, which normally distributed values very seldom reach.
_WORTH_NAMING = 2
_SHARE_OF_WORST = 0.5  # A lesser cell is not named beside its row's worst.
_MOST_NAMED = 3
_MOST_EXPLAINED = 10_000  # Beyond the rows that stand out.
_FEWEST_ROWS = 3
_NO_REASON = "No cell is odd enough to name."


class _Evidence(NamedTuple):
    """Arrays by [column, row]."""

    surprises: Floats
    usual: Floats
    suggested: Floats

    @property
    def named(self) -> Bools:
        """The cells that make each row odd."""
        ranks = np.argsort(np.argsort(-self.surprises, axis=0, kind="stable"), axis=0)
        least = np.maximum(_SHARE_OF_WORST * self.surprises.max(axis=0), _WORTH_NAMING)
        return np.asarray((self.surprises >= least) & (ranks < _MOST_NAMED))


class Outliers:
    def __init__(self, retrieval: Retrieval, progress: Progress = quiet) -> None:
        table = retrieval.table
        if len(table) < _FEWEST_ROWS:
            raise InputError(f"A row can be odd only among at least {_FEWEST_ROWS}; add more rows.")
        self._stored = table
        self._scorer = Scorer(table, retrieval.distance.weights, stage(progress, 0, 0.2))
        runs = self._scorer.search.each(np.arange(len(table)), self._score, stage(progress, 0.2, 1))
        self._oddness, self._nearest = map(np.concatenate, zip(*runs, strict=True))
        # The oddness from which a row stands out: that of such a cell, on top of twice what ordinary cells add up to.
        self.threshold = float(oddness(np.array([_STANDS_OUT, *[np.median(self._oddness)] * 2])))
        self.order = top(self._oddness)  # Positions, oddest first.

    @property
    def reference_size(self) -> int:
        """How many rows the neighbours were chosen from: all, unless the table is large."""
        return len(self._scorer.search.reference_rows)

    @cached_property
    def table(self) -> pd.DataFrame:
        labels = self._stored.index
        stands_out = self._oddness[self.order] >= self.threshold
        explained = np.flatnonzero(stands_out | (np.arange(len(labels)) < _MOST_EXPLAINED))
        columns = np.empty(len(labels), object)
        columns.fill(())
        reasons = np.full(len(labels), _NO_REASON, object)
        for place, clauses in zip(explained, self._clauses(self.order[explained]), strict=True):
            if clauses:
                columns[place] = tuple(self._stored.names[at] for at in clauses)
                reasons[place] = "; ".join(clauses.values()) + "."
        found = {
            "case": labels[self.order],
            "oddness": self._oddness[self.order],
            "stands_out": stands_out,
            "columns": columns,
            "reason": reasons,
            "nearest": labels[self._nearest[self.order]],
        }
        return pd.DataFrame(found, labels[self.order].set_names([None] * labels.nlevels))

    def cells(self, position: int) -> pd.DataFrame:
        """One row's cells, the most surprising first, beside what its neighbours have."""
        evidence = self._evidence(np.array([position]))
        columns = self._stored.columns

        def decoded(values: Floats) -> "pd.Series[Any]":
            return pd.Series([column.value(value) for column, value in zip(columns, values, strict=True)], dtype=object)

        found = {
            "column": pd.Series(self._stored.names, dtype=object),
            "value": decoded(self._stored.values[:, position]),
            "neighbours": decoded(evidence.usual[:, 0]),
            "suggested": decoded(evidence.suggested[:, 0]),
            "surprise": evidence.surprises[:, 0],
            "is_odd": evidence.named[:, 0],
        }
        return pd.DataFrame(found).iloc[top(evidence.surprises[:, 0])].reset_index(drop=True)

    def neighbours(self, position: int) -> Ints:
        """The positions of the rows that its most surprising cell was held against, nearest first."""

        def of_worst_cell(around: Neighbourhoods) -> Ints:
            return np.asarray(around.peers(int(self._scorer.surprises(around).argmax()))[0])

        [peers] = self._scorer.search.each(np.array([position]), of_worst_cell)
        return self._scorer.search.reference_rows[peers]

    def _score(self, around: Neighbourhoods) -> tuple[Floats, Ints]:
        """Each row's oddness, and its nearest neighbour."""
        return oddness(self._scorer.surprises(around)), self._scorer.search.reference_rows[around.candidates[:, 0]]

    def _evidence(self, rows: Ints) -> _Evidence:
        scorer = self._scorer
        runs = scorer.search.each(rows, lambda around: (scorer.surprises(around), *scorer.expectations(around)))
        return _Evidence(*map(np.hstack, zip(*runs, strict=True)))

    def _clauses(self, rows: Ints) -> list[dict[int, str]]:
        """For each row, what is odd about each cell that is named, by column and worst first."""
        evidence = self._evidence(rows)
        clauses: list[dict[int, str]] = [{} for _ in rows]
        named = evidence.named
        for judge in self._scorer.judges:
            places = np.flatnonzero(named[judge.at])
            expected = Expectations(evidence.usual[judge.at, places], evidence.suggested[judge.at, places])
            name = quoted(self._stored.names[judge.at])
            for place, clause in zip(places, judge.clauses(rows[places], expected), strict=True):
                clauses[place][judge.at] = f"{name} {clause}"
        return [
            {at: own[at] for at in sorted(own, key=lambda at: -surprises[at])}
            for own, surprises in zip(clauses, evidence.surprises.T, strict=True)
        ]
