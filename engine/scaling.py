"""What a column's differences are divided by."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.compute import Floats

SCALES = ("range", "max", "standard", "none")


@dataclass(frozen=True)
class Extent:
    """Each column's lowest and highest value and its scale: infinite for a constant, which then adds 0."""

    low: Floats
    high: Floats
    scale: Floats


class Spread:
    """The statistics of stored columns, one to a row of `values`, with blanks set aside."""

    def __init__(self, values: Floats) -> None:
        self._values = values
        self.low: Floats = np.fmin.reduce(values, axis=1)
        self.high: Floats = np.fmax.reduce(values, axis=1)

    @cached_property
    def counts(self) -> Floats:
        return np.array([len(column) - np.count_nonzero(np.isnan(column)) for column in self._values], float)

    @cached_property
    def mean(self) -> Floats:
        return np.array([self._present(at).sum() / max(count, 1) for at, count in enumerate(self.counts)])

    @cached_property
    def _squares(self) -> Floats:
        centred = (self._present(at) - mean for at, mean in enumerate(self.mean))
        return np.array([np.einsum("i,i", column, column) for column in centred])

    def extent(self, scale: str) -> Extent:
        deviation = np.sqrt(self._squares / np.maximum(self.counts, 1)) if scale == "standard" else None
        return _extent(scale, self.low, self.high, deviation)

    def extent_without(self, scale: str, rows: Floats) -> Extent:
        """The extent that the table would have without each of `rows` in turn, for leave-one-out."""
        next_low, next_high = self._next_extremes
        low, high = (np.where(rows == self.low, next_low, self.low), np.where(rows == self.high, next_high, self.high))
        deviation = None
        if scale == "standard":
            left = np.maximum(self.counts - ~np.isnan(rows), 1)
            removed = np.nan_to_num(rows - self.mean) ** 2 * self.counts / left
            # The subtraction loses everything when the row held all the variance; the range bounds it.
            deviation = np.sqrt(np.maximum(self._squares - removed, (high - low) ** 2 / 2) / left)
        return _extent(scale, low, high, deviation)

    def _present(self, at: int) -> Floats:
        column: Floats = self._values[at]
        return column if self.counts[at] == len(column) else column[~np.isnan(column)]

    @cached_property
    def _next_extremes(self) -> tuple[Floats, Floats]:
        """The lowest and highest value that remain when one row holding each is gone."""
        lows, highs = np.full((2, len(self._values)), np.nan)
        for at in np.flatnonzero(self.counts > 1).tolist():
            present = self._present(at)
            lows[at], highs[at] = np.partition(present, 1)[1], np.partition(present, -2)[-2]
        return lows, highs


def _extent(scale: str, low: Floats, high: Floats, deviation: Floats | None) -> Extent:
    if deviation is not None:
        size = deviation
    elif scale == "max":
        size = np.maximum(np.abs(low), np.abs(high))
    else:
        size = high - low if scale == "range" else np.ones_like(low)
    return Extent(low, high, np.where((high > low) & (size > 1e-200), size, np.inf))
