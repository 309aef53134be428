"""What a search finds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.compute import Bools, Floats, Ints


@dataclass(frozen=True)
class Matches:
    """For a run of queries, the k nearest rows in order, followed by any more tied with the k-th.

    Tied rows have exactly equal distances. Query i owns the entries from starts[i] to starts[i + 1].
    """

    queries: slice
    starts: Ints
    rows: Ints
    distances: Floats
    tiles_measured: int

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def owners(self) -> Ints:
        """The query that each entry belongs to."""
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes)

    @cached_property
    def places(self) -> Ints:
        """Each entry's place among its query's, from 0."""
        return np.arange(len(self.rows)) - self.starts[self.owners]

    @property
    def leads(self) -> Bools:
        """Which entries are not tied with the one before."""
        return np.asarray((self.distances != np.roll(self.distances, 1)) | (self.places == 0))

    def first(self, k: int) -> "Matches":
        """Without the rows that only tie with the k-th."""
        if (self.sizes <= k).all():
            return self
        kept = self.places < k
        starts = np.append(0, np.minimum(self.sizes, k).cumsum())
        return replace(self, starts=starts, rows=self.rows[kept], distances=self.distances[kept])

    def ranks(self) -> Ints:
        leaders = np.maximum.accumulate(np.where(self.leads, np.arange(len(self.rows)), 0))
        return np.asarray(leaders - self.starts[self.owners] + 1)

    def ends(self, ks: Ints) -> Ints:
        """[query, k]: where the k nearest end, which is after the k-th row and every row tied with it."""
        tie_ends = np.append(np.flatnonzero(self.leads), len(self.rows))
        first, last = self.starts[:-1, None], self.starts[1:, None]
        return np.asarray(tie_ends[np.searchsorted(tie_ends, np.minimum(first + ks, last))])

    def best(self) -> tuple[Ints, Floats]:
        """Each query's nearest row and its distance: -1 and NaN where a filter left none."""
        first = np.where(self.sizes > 0, self.starts[:-1], -1)
        return np.append(self.rows, -1)[first], np.append(self.distances, np.nan)[first]


def similarity(distances: Floats) -> Floats:
    return 1 / (1 + distances)
