"""Judging texts, tags and places, which are odd where even the closest among their neighbours' is far off."""

import numpy as np

from engine.columns import CompoundColumn, Encoded
from engine.compute import Floats, Ints
from engine.neighbors.outliers.peers import Neighbourhoods
from engine.neighbors.outliers.surprise import CLOSEST, Expectations, Judge, Verdicts, ordinary_misses
from engine.words import brief, quoted

_LEAST_TRIP = 0.05  # Of the usual span: the edge of any town is lonelier than its middle.
_LEAST_LIKENESS = 0.05
_TERMS_WEIGHT = 1.3
_LEAST_SPREAD = 0.75  # So that among lists of tags that nearly all repeat, a rare one alone does not stand out.


class CompoundJudge(Judge):
    def __init__(self, table: Encoded, at: int, reference_rows: Ints, search_weight: float, span: float) -> None:
        super().__init__(table, at, reference_rows)
        self._search_weight = search_weight
        self._span = span

    def misses(self, around: Neighbourhoods, trend: Floats) -> Floats:
        closest = np.sort(self._gaps(around), axis=1)[:, : min(CLOSEST, around.size // 2 or 1)]
        is_known = np.isfinite(closest)
        means = closest.sum(axis=1, where=is_known) / np.where(is_known.any(axis=1), is_known.sum(axis=1), np.nan)
        return np.asarray(means[None])

    def expectations(self, around: Neighbourhoods, trend: Floats) -> Expectations:
        closest = np.take_along_axis(around.candidates, self._gaps(around).argmin(axis=1)[:, None], axis=1)[:, 0]
        return Expectations(self._reference_values[closest], np.full(len(closest), np.nan))

    def _gaps(self, around: Neighbourhoods) -> Floats:
        """[row, candidate]: plain differences, which are infinite from a blank."""
        is_blank = np.isnan(self._values[around.rows, None] + self._reference_values[around.candidates])
        return np.where(is_blank, np.inf, around.shares[:, self.at] / self._search_weight)


class TermsJudge(CompoundJudge):
    """Differences of text and tags crowd towards 1, so they are spread out by the logarithm of the likeness."""

    def calibrate(self, misses: Floats) -> None:
        known = misses[~np.isnan(misses)]
        usual, large = np.quantile(known, [0.5, 0.9]) if len(known) else (1.0, 1.0)
        self._usual = _unlikeness(usual)
        least = _LEAST_SPREAD * max(1 - usual, 0.5) ** 2
        self._spread = max(float(_unlikeness(large) - self._usual), float(least))

    def verdicts(self, around: Neighbourhoods, trend: Floats) -> Verdicts:
        [misses] = self.misses(around, trend)
        surprise = _TERMS_WEIGHT * np.fmax(_unlikeness(misses) - self._usual, 0) / self._spread
        return Verdicts(surprise, np.zeros(len(surprise)))

    def clauses(self, rows: Ints, expected: Expectations) -> list[str]:
        pairs = zip(self._column.decode(self._values[rows]), self._column.decode(expected.usual), strict=True)
        return [f"is {quoted(own)}, where the closest among its neighbours is {quoted(usual)}" for own, usual in pairs]


class PlaceJudge(CompoundJudge):
    def calibrate(self, misses: Floats) -> None:
        known = misses[~np.isnan(misses)]
        half_of_large = np.quantile(known, 0.95) / 2 if len(known) else 0.0
        self._usual_misses = np.nan_to_num(misses[0], nan=half_of_large)
        self._typical_miss = half_of_large + _LEAST_TRIP * self._span

    def verdicts(self, around: Neighbourhoods, trend: Floats) -> Verdicts:
        [misses] = np.nan_to_num(self.misses(around, trend))
        ordinary = ordinary_misses(self._usual_misses[around.candidates[:, : around.size]], self._typical_miss)
        return Verdicts(misses / ordinary, np.zeros(len(misses)))

    def clauses(self, rows: Ints, expected: Expectations) -> list[str]:
        column = self._column
        assert isinstance(column, CompoundColumn)
        own = self._values[rows]
        gaps = column.paired(column, own, expected.usual, "none")
        triples = zip(column.decode(own), gaps, column.decode(expected.usual), strict=True)
        return [
            f"is {brief(km)} km from the closest of its neighbours: ({place}) against ({near})"
            for place, km, near in triples
        ]


def usual_span(column: CompoundColumn, shuffled: Floats) -> float:
    """The plain difference that nine in ten pairs of these values stay within, of those that differ at all."""
    present = shuffled[~np.isnan(shuffled)]
    gaps = column.paired(column, present, np.roll(present, 1), "none")
    return float(np.quantile(gaps[gaps > 0], 0.9, method="lower")) if (gaps > 0).any() else 1.0


def _unlikeness(differences: Floats | float) -> Floats:
    return np.asarray(-np.log1p(-(1 - _LEAST_LIKENESS) * differences))
