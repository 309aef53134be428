"""Judging numbers and dates."""

import numpy as np

from engine.columns import Encoded
from engine.compute import Floats, Ints
from engine.neighbors.outliers.peers import Neighbourhoods
from engine.neighbors.outliers.surprise import STRAY_WEIGHT, Expectations, Judge, Verdicts, ordinary_misses
from engine.neighbors.outliers.taming import Taming

_LEAST_MISS = 0.01  # Of a column's span: smaller differences never count for much.
_LEAST_LUMPED_MISS = 2  # Where nearly all values are the same, merely being another is like a rare category.


class QuantityJudge(Judge):
    """A number or date misses by its offset from its peers' median, plain or adjusted for their other cells."""

    def __init__(
        self, table: Encoded, at: int, reference_rows: Ints, taming: Taming, strays: Floats, reference_trend: Floats
    ) -> None:
        super().__init__(table, at, reference_rows)
        self._taming = taming
        self._strays = strays
        self._tamed = taming.apply(self._reference_values)
        self._reference_trend = reference_trend
        self._way = 0
        self._usual_misses = np.empty(0)
        self._typical_miss = 1.0

    def misses(self, around: Neighbourhoods, trend: Floats) -> Floats:
        return np.abs(self._offsets(around.rows, around.peers(self.at), trend))

    def calibrate(self, misses: Floats) -> None:
        known = misses[:, ~np.isnan(misses[0])]
        large_misses = np.quantile(known, 0.95, axis=1) if known.size else np.zeros(len(misses))
        self._way = int(large_misses.argmin())
        self._usual_misses = np.nan_to_num(misses[self._way], nan=large_misses[self._way] / 2)
        self._typical_miss = large_misses[self._way] / 2 + (
            _LEAST_LUMPED_MISS if self._taming.is_lumped else _LEAST_MISS
        )

    def verdicts(self, around: Neighbourhoods, trend: Floats) -> Verdicts:
        peers = around.peers(self.at)
        misses = np.nan_to_num(np.abs(self._offsets(around.rows, peers, trend)[self._way]))
        ordinary = ordinary_misses(self._usual_misses[peers], self._typical_miss)
        surprise = np.hypot(misses / ordinary, STRAY_WEIGHT * self._strays[around.rows])
        return Verdicts(surprise, np.zeros(len(surprise)))

    def expectations(self, around: Neighbourhoods, trend: Floats) -> Expectations:
        peers = around.peers(self.at)
        offsets = self._offsets(around.rows, peers, trend)
        miss = offsets[self._way]
        peers_show_it = offsets[0] * np.sign(miss) >= np.abs(miss) / 2
        suggested = self._taming.undo(self._taming.apply(self._values[around.rows]) - miss)
        middle, _ = _middles(self._reference_values[peers])
        return Expectations(middle, np.where(peers_show_it, np.nan, suggested))

    def _offsets(self, rows: Ints, peers: Ints, trend: Floats) -> Floats:
        own = self._taming.apply(self._values[rows])
        plain = own - _medians(self._tamed[peers])
        adjusted = own - trend - _medians(self._tamed[peers] - self._reference_trend[peers])
        return np.array([plain, adjusted])


def _middles(values: Floats) -> tuple[Floats, Floats]:
    """Each row's two middle values, blanks aside. They are the same one where its count is odd."""
    ascending = np.sort(values, axis=1)
    counts = np.count_nonzero(~np.isnan(values), axis=1)
    rows = np.arange(len(values))
    return ascending[rows, (counts - 1) // 2], ascending[rows, counts // 2]


def _medians(values: Floats) -> Floats:
    lower, upper = _middles(values)
    return (lower + upper) / 2
