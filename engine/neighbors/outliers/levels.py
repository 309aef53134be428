"""Judging categories, codes and ratings."""

import numpy as np

from engine.columns import Encoded, group_modes, level_counts
from engine.compute import Floats, Ints
from engine.neighbors.outliers.peers import Neighbourhoods
from engine.neighbors.outliers.surprise import CLOSEST, STRAY_WEIGHT, Expectations, Judge, Verdicts

_CATEGORY_WEIGHT = 0.8


class LevelJudge(Judge):
    """A category, or one of a few numbers, misses where its peers have it less often than rows in general do.

    So a rare value, which no peer was likely to have, is no miss.
    """

    def __init__(self, table: Encoded, at: int, reference_rows: Ints, strays: Floats) -> None:
        super().__init__(table, at, reference_rows)
        self._strays = strays
        self._distinct, codes = np.unique(self._values[~np.isnan(self._values)], return_inverse=True)
        self._shares = level_counts(codes) / len(codes)
        self._typical_miss = 1.0
        self._rarity_counts = 1.0

    def misses(self, around: Neighbourhoods, trend: Floats) -> Floats:
        own = self._values[around.rows]
        theirs = self._reference_values[around.peers(self.at)]
        share = self._shares[np.searchsorted(self._distinct, own).clip(max=len(self._distinct) - 1)]
        expected = share * np.count_nonzero(~np.isnan(theirs), axis=1)
        found = np.count_nonzero(theirs == own[:, None], axis=1)
        # Of the peers that chance alone would give this value, the share that are lacking.
        shortfall = (1 - found / np.maximum(expected, 1e-12)).clip(min=0)
        # That none has it is no surprise unless chance would surely have given some.
        sureness = (1 - np.exp(-expected)) ** 3
        closest = self._reference_values[around.candidates[:, :CLOSEST]]
        rarity = (closest != own[:, None]).mean(axis=1) * np.exp(-share * around.size)
        return np.where(np.isnan(own), np.nan, [shortfall * sureness, rarity])

    def calibrate(self, misses: Floats) -> None:
        shortfalls, rarities = np.nan_to_num(misses)
        present = max(np.count_nonzero(~np.isnan(misses[0])), 1)
        self._typical_miss = np.sqrt((shortfalls**2).sum() / present + 0.01) / _CATEGORY_WEIGHT
        # Among names or codes every value is rare, and that says nothing.
        self._rarity_counts = (1 - rarities.sum() / present) ** 4

    def verdicts(self, around: Neighbourhoods, trend: Floats) -> Verdicts:
        shortfalls, rarities = np.nan_to_num(self.misses(around, trend))
        surprise = np.hypot(shortfalls / self._typical_miss, STRAY_WEIGHT * self._strays[around.rows])
        return Verdicts(surprise, rarities * self._rarity_counts)

    def expectations(self, around: Neighbourhoods, trend: Floats) -> Expectations:
        theirs = self._reference_values[around.peers(self.at)]
        codes = np.where(np.isnan(theirs), np.nan, np.searchsorted(self._distinct, theirs))
        owners = np.repeat(np.arange(len(theirs)), around.size)
        modes, _ = group_modes(codes.ravel(), owners, len(theirs))
        usual = np.append(self._distinct, np.nan)[np.nan_to_num(modes, nan=-1).astype(np.int64)]
        return Expectations(usual, np.full(len(usual), np.nan))
