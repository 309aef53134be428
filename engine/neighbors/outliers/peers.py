"""The rows that a cell is held against: its row's nearest neighbours, by every column but the cell's own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from engine.columns import CompoundColumn, Encoded, level_counts
from engine.compute import Floats, Ints, Progress, quiet
from engine.neighbors.search import Distance, Matches, SearchIndex, differences

R = TypeVar("R")

_CANDIDATES = 40
_PEERS = 12


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """Some rows, each with its nearest reference rows in order."""

    rows: Ints
    candidates: Ints  # [row, candidate]: positions among the reference rows.
    shares: Floats  # [row, column, candidate]: each column's share of the distance.
    distances: Floats  # [row, candidate]
    size: int  # How many peers a cell has.

    def peers(self, at: int) -> Ints:
        """[row, peer]: the candidates that are nearest once this column is set aside, nearest first."""
        # Rounded, so that what is left of a subtraction does not decide between equals.
        others = (self.distances - self.shares[:, at]).round(9)
        return np.take_along_axis(self.candidates, others.argsort(axis=1, kind="stable")[:, : self.size], axis=1)


class PeerSearch:
    """Finds any stored row's neighbours among the reference rows, which are all the rows or a sample of them."""

    def __init__(self, table: Encoded, reference_rows: Ints, weights: Floats) -> None:
        self.reference_rows = reference_rows
        self._table = _listing_only(table, reference_rows)
        self.reference = self._table.take(reference_rows)
        self._place_of_row = np.full(len(table), -1)
        self._place_of_row[reference_rows] = np.arange(len(reference_rows))
        self._index = SearchIndex(self.reference)
        self._distance = Distance(
            self.reference,
            self._index.spread,
            weights=dict(zip(table.names, weights.tolist(), strict=True)),
            metric="manhattan",
            scale="none",
            missing="worst",
            same=(),
            directions={},
            similarities={},
            within={},
        )
        # A small table has few rows of any one sort, so its neighbourhoods are smaller.
        self.size = int(np.clip(len(reference_rows) // 5, min(2, len(reference_rows) - 1), _PEERS))
        self._candidates = min(self.size * _CANDIDATES // _PEERS, len(reference_rows) - 1)

    def each(self, rows: Ints, use: Callable[[Neighbourhoods], R], progress: Progress = quiet) -> list[R]:
        """`use` on the neighbourhoods of these stored rows, a run at a time."""
        cases = self._table.values[:, rows].T

        def gather(matches: Matches) -> R:
            nearest = matches.rows[matches.starts[:-1, None] + np.arange(self._candidates + 1)]
            is_itself = nearest == self._place_of_row[rows[matches.queries], None]
            candidates = np.take_along_axis(nearest, is_itself.argsort(axis=1, kind="stable")[:, :-1], axis=1)
            shares = differences(self.reference.values, self._distance.query(cases[matches.queries]), candidates)
            return use(Neighbourhoods(rows[matches.queries], candidates, shares, shares.sum(axis=1), self.size))

        return self._index.search(self._distance, cases, self._candidates + 1, gather, progress=progress)


def _listing_only(table: Encoded, rows: Ints) -> Encoded:
    """The table with all texts, tags and places but those of these rows as new ones, which no search has to measure."""
    columns = list(table.columns)
    values = table.values.copy()
    for at, column in enumerate(columns):
        if isinstance(column, CompoundColumn):
            uses = level_counts(values[at, rows], len(column.stored))
            is_kept = uses > 0
            stored = column.listing(column.stored.cells[is_kept])
            new = column.listing(column.stored.cells[~is_kept])
            columns[at] = replace(column, stored=stored, uses=uses[is_kept], new=new)
            codes = np.append(np.argsort(np.argsort(~is_kept, kind="stable")), np.nan)
            values[at] = codes[np.nan_to_num(values[at], nan=-1).astype(np.int64)]
    return Encoded(tuple(columns), values, table.index)
