"""What a column's differences are divided by."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.compute import Floats, in_threads

SCALES = ("range", "max", "standard", "none")


@dataclass(frozen=True)
class Extent:
    """Each column's lowest and highest value and its scale: infinite for a constant, which then adds 0."""

    low: Floats
    high: Floats
    scale: Floats


class Spread:
    """The statistics of stored columns, one to a row of `values`, with blanks set aside."""

    low: Floats
    high: Floats
    counts: Floats
    mean: Floats

    def __init__(self, values: Floats) -> None:
        self._values = values
        summaries = in_threads(_summary, values, worthwhile=values.size > 1_000_000)
        self.low, self.high, self.counts, self.mean = np.array(summaries, np.float64).T.copy()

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
        low = np.where(rows == self.low, next_low, self.low)
        high = np.where(rows == self.high, next_high, self.high)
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
            lows[at] = np.delete(present, present.argmin()).min()
            highs[at] = np.delete(present, present.argmax()).max()
        return lows, highs


def _summary(column: Floats) -> tuple[float, float, int, float]:
    """The lowest value, the highest, how many there are, and their mean."""
    total = column.sum()
    if np.isnan(total):
        column = column[~np.isnan(column)]
        total = column.sum()
    if not len(column):
        return np.nan, np.nan, 0, 0
    return column.min(), column.max(), len(column), total / len(column)


def _extent(scale: str, low: Floats, high: Floats, deviation: Floats | None) -> Extent:
    if deviation is not None:
        size = deviation
    elif scale == "max":
        size = np.maximum(np.abs(low), np.abs(high))
    else:
        size = high - low if scale == "range" else np.ones_like(low)
    return Extent(low, high, np.where((high > low) & (size > 1e-200), size, np.inf))
