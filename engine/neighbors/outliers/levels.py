"""Judging categories, codes and ratings."""

import numpy as np

from engine.columns import Encoded, group_modes, level_counts
from engine.compute import Floats, Ints
from engine.neighbors.outliers.misspellings import intended_levels
from engine.neighbors.outliers.peers import Neighbourhoods
from engine.neighbors.outliers.surprise import CLOSEST, STRAY_WEIGHT, Expectations, Judge, Verdicts
from engine.words import quoted

_CATEGORY_WEIGHT = 0.8
_MISSPELT = 7  # Enough to stand out, and less than most wrong numbers.
_LEAST_MISS = 0.1
_DOUBT = 1  # As many holders' worth of belief that a value is scattered.


class LevelJudge(Judge):
    """A category, or one of a few numbers, misses where its peers have it less often than its holders' peers do.

    So a rare value whose holders are scattered, which no peer was likely to have, is no miss.
    """

    def __init__(self, table: Encoded, at: int, reference_rows: Ints, strays: Floats) -> None:
        super().__init__(table, at, reference_rows)
        self._strays = strays
        self._distinct, codes = np.unique(self._values[~np.isnan(self._values)], return_inverse=True)
        self._shares = level_counts(codes) / len(codes)
        self._usual_agreement = self._shares  # By value: the share of a holder's peers that hold it too.
        self._intended = intended_levels(self._column, self._values) if self._column.has_levels else None
        self._typical_miss = 1.0
        self._rarity_counts = 1.0

    def misses(self, around: Neighbourhoods, trend: Floats) -> Floats:
        """How many peers have the cell's value, how many have any, and its rarity."""
        own = self._values[around.rows]
        theirs = self._reference_values[around.peers(self.at)]
        agreeing = np.count_nonzero(theirs == own[:, None], axis=1)
        known = np.count_nonzero(~np.isnan(theirs), axis=1)
        closest = self._reference_values[around.candidates[:, :CLOSEST]]
        rarity = (closest != own[:, None]).mean(axis=1) * np.exp(-self._shares[self._codes(own)] * around.size)
        return np.where(np.isnan(own), 0, [agreeing, known, rarity])

    def calibrate(self, misses: Floats) -> None:
        agreeing, known, rarities = misses
        codes = self._codes(self._reference_values)
        count = len(self._distinct)
        doubt = _DOUBT * known.max(initial=1)
        agreement = np.bincount(codes, agreeing, count) / (np.bincount(codes, known, count) + doubt)
        self._usual_agreement = np.maximum(agreement, self._shares)
        present = max(np.count_nonzero(~np.isnan(self._reference_values)), 1)
        shortfalls = self._shortfalls(self._reference_values, agreeing, known)
        self._typical_miss = np.sqrt((shortfalls**2).sum() / present + _LEAST_MISS**2) / _CATEGORY_WEIGHT
        # Among names or codes every value is rare, and that says nothing.
        self._rarity_counts = (1 - rarities.sum() / present) ** 4

    def verdicts(self, around: Neighbourhoods, trend: Floats) -> Verdicts:
        agreeing, known, rarities = self.misses(around, trend)
        shortfalls = self._shortfalls(self._values[around.rows], agreeing, known)
        surprise = np.hypot(shortfalls / self._typical_miss, STRAY_WEIGHT * self._strays[around.rows])
        surprise = np.maximum(surprise, _MISSPELT * (self._meant(around.rows) >= 0))
        return Verdicts(surprise, rarities * self._rarity_counts)

    def expectations(self, around: Neighbourhoods, trend: Floats) -> Expectations:
        theirs = self._reference_values[around.peers(self.at)]
        codes = np.where(np.isnan(theirs), np.nan, np.searchsorted(self._distinct, theirs))
        owners = np.repeat(np.arange(len(theirs)), around.size)
        modes, _ = group_modes(codes.ravel(), owners, len(theirs))
        usual = np.append(self._distinct, np.nan)[np.nan_to_num(modes, nan=-1).astype(np.int64)]
        return Expectations(usual, np.full(len(usual), np.nan))

    def clauses(self, rows: Ints, expected: Expectations) -> list[str]:
        clauses = super().clauses(rows, expected)
        meant = self._meant(rows)
        for place in np.flatnonzero(meant >= 0):
            written, intended = self._column.levels[[int(self._values[rows[place]]), meant[place]]]
            clauses[place] = f"is {quoted(written)}, which looks like a misspelling of {quoted(intended)}"
        return clauses

    def _meant(self, rows: Ints) -> Ints:
        """For each row, the level that its cell seems to be a misspelling of, or -1."""
        if self._intended is None:
            return np.full(len(rows), -1)
        return np.append(self._intended, -1)[np.nan_to_num(self._values[rows], nan=-1).astype(np.int64)]

    def _shortfalls(self, own: Floats, agreeing: Floats, known: Floats) -> Floats:
        """From 0 to 1: how far the peers fall short of the number that should have the value."""
        expected = self._usual_agreement[self._codes(own)] * known
        lacking = (1 - agreeing / np.maximum(expected, 1e-12)).clip(min=0)
        # That none has it is no surprise unless some surely should.
        sureness = (1 - np.exp(-expected)) ** 3
        return np.asarray(lacking**2 * sureness)

    def _codes(self, values: Floats) -> Ints:
        """Positions among the column's distinct values; any for a blank."""
        return np.searchsorted(self._distinct, values).clip(max=len(self._distinct) - 1)
