"""80% ranges for estimates, from held-out errors, and when those errors cannot give one."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.compute import Floats, Ints

COVERAGE = 0.8
FEWEST_ROWS = 20  # With fewer held-out errors, their tenth and ninetieth percentiles mean little.
FEWEST_GROUPS = 10
_FLOORS = (2.0, 1.0, 0.4, 0.1)
_POWERS = (0.15, 0.35, 0.7)
_MOST_DOUBT = 30.0
_TIME_SLICES = 12
_MOST_EXPLAINED_BY_TIME = 0.15
_LEAST_LATER_COVERAGE = 0.72


class NoRange(StrEnum):
    """Why there is no honest range."""

    CLASSES = "classes"
    FEW_ROWS = "few rows"
    FEW_GROUPS = "few groups"
    DRIFT = "drift"  # The errors change with time, so earlier ones do not bound later ones.


def bounds(residuals: Floats) -> Floats:
    """Weibull's positions count the new case among the errors, which makes the coverage right."""
    return np.asarray(np.quantile(residuals, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], method="weibull"))


class Widths(NamedTuple):
    """How a case's range grows with its doubts: how far its matches disagree, and how far off they are."""

    typical: Floats
    floor: float  # Disagreement is itself uncertain, so some of the typical is always added to a case's own.
    power: float  # Of the distance.

    @classmethod
    def fitted(cls, residuals: Floats, doubts: Floats) -> "Widths":
        """Those under which the held-out errors are likeliest, if they follow Laplace's distribution."""
        typical = np.array([_typical(each) for each in doubts.T])
        # One wild error would otherwise decide.
        sizes = np.minimum(np.abs(residuals), np.quantile(np.abs(residuals), 0.97))

        def cost(widths: Widths) -> float:
            own = widths.of(doubts)
            return float(np.log((sizes / own).mean() + 1e-300) + np.log(own).mean())

        return min((cls(typical, floor, power) for floor in _FLOORS for power in _POWERS), key=cost)

    def of(self, doubts: Floats) -> Floats:
        disagreement, distance = np.minimum(np.nan_to_num(doubts / self.typical, nan=1), _MOST_DOUBT).T
        return np.asarray((disagreement + self.floor) * (distance + 0.5) ** self.power)


def _typical(doubts: Floats) -> float:
    finite = doubts[np.isfinite(doubts)]
    return float(finite.mean() if len(finite) else 0) or 1.0


def drifts(residuals: Floats, times: Floats, periods: Ints) -> bool:
    return _wander(residuals, times) or _outgrow(residuals, periods)


def _wander(residuals: Floats, times: Floats) -> bool:
    """Whether the time of a row explains much of its error, beyond what slices of noise would."""
    ranks = pd.Series(residuals).rank()
    slices = np.searchsorted(np.sort(times), times) * _TIME_SLICES // len(times)
    count = len(np.unique(slices))
    if count < 2 or not ranks.var():
        return False
    explained = ranks.groupby(slices).transform("mean").var() / ranks.var()
    by_chance = (count - 1 + 2 * np.sqrt(2 * (count - 1))) / (len(ranks) - 1)
    return bool(explained > _MOST_EXPLAINED_BY_TIME + by_chance)


def _outgrow(residuals: Floats, periods: Ints) -> bool:
    """Whether ranges made from the periods before each one held clearly too few of its rows."""
    held = []
    for period in np.unique(periods)[1:]:
        earlier = residuals[periods < period]
        if len(earlier) >= FEWEST_ROWS:
            low, high = bounds(earlier)
            later = residuals[periods == period]
            held.append((low <= later) & (later <= high))
    if not held:
        return False
    inside = np.concatenate(held)
    noise = np.sqrt(2 * COVERAGE * (1 - COVERAGE) / len(inside))  # The bounds are as uncertain as the count.
    return bool(inside.mean() < min(_LEAST_LATER_COVERAGE, COVERAGE - 2 * noise))
