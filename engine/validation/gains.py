"""What the top of a ranked list holds, beside as many cases taken at random."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.compute import TIE, Bools, Floats
from engine.errors import InputError, between, whole_number

_DEAREST = 1e100


class Cutoff(NamedTuple):
    rows: int
    hits: float  # Not whole where the cut falls among tied cases, or the hits are only expected.
    at_random: float
    lowest_chance: float  # NaN if no row is taken.
    profit: float | None = None


class Gains:
    """Cases with equal chances are taken in no order: a cut among them gets its share of their hits."""

    def __init__(self, chances: Floats, happened: Bools | None = None) -> None:
        """Without `happened`, the hits are those that the chances lead one to expect."""
        self.is_expected = happened is None
        falling, tier_of, sizes = np.unique(-chances, return_inverse=True, return_counts=True)
        self._chances = -falling
        self._depths = np.append(0, np.cumsum(sizes))
        self._hits = np.append(0.0, np.cumsum(np.bincount(tier_of, chances if happened is None else happened * 1.0)))

    @property
    def rows(self) -> int:
        return int(self._depths[-1])

    @property
    def hits(self) -> float:
        return float(self._hits[-1])

    def curve(self, most: int = 200) -> pd.DataFrame:
        """At no more than `most` depths, from one row to all: rows, hits, at_random and lift."""
        whole_number("most", most, least=2)
        depths = np.unique(np.linspace(1, self.rows, min(most, self.rows)).round().astype(np.int64))
        hits = np.interp(depths, self._depths, self._hits)
        at_random = depths * self._rate
        lift = hits / at_random if self.hits else np.ones(len(depths))
        return pd.DataFrame({"rows": depths, "hits": hits, "at_random": at_random, "lift": lift})

    def top(self, n: int) -> Cutoff:
        """The first n, or all if there are fewer."""
        whole_number("n", n, least=0)
        rows = min(int(n), self.rows)
        lowest = self._chances[np.searchsorted(self._depths, rows) - 1] if rows else np.nan
        return Cutoff(rows, float(np.interp(rows, self._depths, self._hits)), rows * self._rate, float(lowest))

    def tied_beyond(self, n: int) -> int:
        """How many cases after the first n have the same chance as the last of those."""
        whole_number("n", n, least=0)
        rows = min(int(n), self.rows)
        return int(self._depths[np.searchsorted(self._depths, rows)]) - rows

    def best_cutoff(self, cost: float, worth: float) -> Cutoff:
        """The least depth with the most profit, at `cost` for each case taken and `worth` for each hit."""
        for name, value in (("cost", cost), ("worth", worth)):
            if isinstance(value, bool) or not between(value, 0, _DEAREST):
                raise InputError(f"{name} is {value!r}; give a finite number, 0 or more.")
        profits = float(worth) * self._hits - float(cost) * self._depths
        best = int(np.argmax(profits >= profits.max() - TIE * max(cost, worth)))
        return self.top(int(self._depths[best]))._replace(profit=float(profits[best]))

    @property
    def _rate(self) -> float:
        return self.hits / max(self.rows, 1)
