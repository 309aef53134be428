"""Quantities on a scale that neither a wild value nor a long tail can stretch, and the values that stray from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.compute import Floats

_SKEWED = 1.2  # The upper half of a column reaches this many times as far as the lower.
_SPAN_TAIL = 0.05
_BULK_TAIL = 0.03
_FEWEST_IN_CROWD = 12
_SHARE_IN_CROWD = 0.01


@dataclass(frozen=True)
class Taming:
    """Puts a column's median at 0, and its 5th and 95th percentiles 1 apart."""

    knee: float  # Values above it are compared by ratio, as logarithms are. 0 for none.
    middle: float
    span: float
    is_lumped: bool  # Nine values in ten are the same, so `span` is how far the others usually lie.

    @classmethod
    def of(cls, present: Floats, is_amount: bool) -> Self:
        knee = _knee(present) if is_amount else 0.0
        bent = _bent(present, knee)
        low, middle, high = _landmarks(bent, _SPAN_TAIL)
        if high > low:
            return cls(knee, middle, high - low, is_lumped=False)
        return cls(knee, middle, _usual_departure(bent, middle), is_lumped=True)

    def apply(self, values: Floats) -> Floats:
        return (_bent(values, self.knee) - self.middle) / self.span

    def undo(self, tamed: Floats) -> Floats:
        bent = tamed * self.span + self.middle
        return np.sinh(bent) * self.knee if self.knee else bent


def straying(values: Floats) -> Floats:
    """How far each value lies outside its column's bulk, in units of the bulk's reach on that side; 0 for a blank.

    A value in a crowd of others does not stray, however far out the crowd is.
    """
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    ascending = values[order]
    low, middle, high = _landmarks(ascending, _BULK_TAIL)
    if high > low:
        reach = np.where(ascending > middle, high - middle, middle - low) + (high - low) / 10
    else:
        # The rare 1 among zeros is a category in all but name.
        reach = np.full(len(order), 3 * (abs(middle) or _usual_departure(ascending, middle)))
    outside = np.maximum(ascending - high, low - ascending).clip(min=0)
    strays = np.zeros(len(values))
    gaps = np.minimum(_gaps_to_crowd(ascending), outside)
    # The smaller the gap is beside the way that the crowd has come, the less even the gap counts.
    strays[order] = gaps * np.minimum(2 * gaps / np.where(outside > 0, outside, 1), 1) / reach
    return strays


def _gaps_to_crowd(ascending: Floats) -> Floats:
    """About how far each value has to reach to take in a crowd: above it, below it, or half on each side."""
    count = len(ascending)
    crowd = max(min(_FEWEST_IN_CROWD, count // 2), int(_SHARE_IN_CROWD * count))
    padded = np.pad(ascending, crowd, constant_values=(-np.inf, np.inf))
    reaches = [
        np.maximum(ascending - padded[crowd - below :][:count], padded[2 * crowd - below :][:count] - ascending)
        for below in (0, crowd // 2, crowd)
    ]
    return np.asarray(np.min(reaches, axis=0))


def _landmarks(present: Floats, tail: float) -> tuple[float, float, float]:
    """The median, between the values that cut off a tail at each end. However few they are, a tail holds one."""
    low = np.quantile(present, tail, method="higher")
    high = np.quantile(present, 1 - tail, method="lower")
    return float(low), float(np.median(present)), float(high)


def _knee(present: Floats) -> float:
    low, middle, high = _landmarks(present, _SPAN_TAIL)
    if 0 < low < middle and high - middle > _SKEWED * (middle - low):
        return float(low)
    if low == 0 and high > 3 * middle:
        return float(np.median(present[present > 0]))
    return 0.0


def _bent(values: Floats, knee: float) -> Floats:
    return np.arcsinh(values / knee) if knee else values


def _usual_departure(present: Floats, middle: float) -> float:
    departures = np.abs(present[present != middle] - middle)
    return float(np.median(departures)) if len(departures) else 1.0
