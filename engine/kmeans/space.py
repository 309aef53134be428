"""Preparing columns for k-means: shares, logarithms, scales, weights, categories, texts and places."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.columns import (
    SCALES,
    Column,
    CompoundColumn,
    Encoded,
    Spread,
    all_blank,
    check_weights,
    column_weights,
    level_counts,
)
from engine.compute import Bools, Floats, Ints, chunks, in_threads, kernel
from engine.errors import InputError, column_list, one_of
from engine.kmeans.axes import axes_of
from engine.kmeans.points import Points
from engine.ranking import top_in_order
from engine.words import exact, quoted, unused_name

METRICS = ("euclidean", "cosine")
_MOST_LEVELS = 2000  # Rarer categories than these count as blank.
_MOST_LEVELS_NAMED = 50
_DECIMALS = 12  # Beyond these, centring and scaling have left only rounding.


@dataclass(frozen=True)
class Preparation:
    """`shares` and `log` are True for every number column, or a list of some."""

    metric: str = "euclidean"
    scale: str | Mapping[Hashable, str] = "standard"
    shares: bool | Sequence[Hashable] = False
    log: bool | Sequence[Hashable] = False
    weights: Mapping[Hashable, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        one_of("metric", self.metric, METRICS)
        for scale in self.scale.values() if isinstance(self.scale, Mapping) else [self.scale]:
            one_of("scale", scale, SCALES)
        check_weights(self.weights)


@dataclass(frozen=True)
class Axis:
    """One coordinate, as a person would name it. A value in the table's units lies at (value - origin) × factor.

    A category has an axis of its own, with 1 for a row that has it and 0 for the others.
    """

    column: Column
    at: int
    origin: float
    factor: float

    def values(self, coordinates: Floats) -> Floats:
        """Of [point, coordinate]. A column that never varies has a factor of 0, and lies at its origin."""
        own = coordinates[:, self.at]
        from_origin = own / self.factor if self.factor else np.zeros_like(own)
        return np.asarray((self.origin + from_origin).round(_DECIMALS) + 0.0)


class Space:
    """The coordinates that a stored table defines, into which any rows can be placed."""

    def __init__(self, table: Encoded, preparation: Preparation) -> None:
        self._on_sphere = preparation.metric == "cosine"
        self.shared = _chosen(table, preparation.shares, "shares")
        self.logged = _chosen(table, preparation.log, "log")
        if self.shared.sum() == 1:
            raise InputError("Shares of each row need at least two number columns; add one or turn shares off.")
        weights = column_weights(table, preparation.weights)
        unordered = table.which(lambda column: not column.has_direction)
        self.counted = weights > 0
        self._measured = np.flatnonzero(self.counted & ~unordered)
        self._categories = np.flatnonzero(self.counted & unordered & table.which(lambda column: column.has_levels))
        self._axes = {
            at: axes_of(column, table.values[at], _scale_of(column, preparation.scale), weights[at])
            for at, column in enumerate(table.columns)
            if isinstance(column, CompoundColumn) and self.counted[at]
        }
        self.blocks: dict[int, slice] = {}  # The dense coordinates of each text, tags or place.
        self._dense_width = len(self._measured)
        for at, axes in self._axes.items():
            self.blocks[at] = slice(self._dense_width, self._dense_width + axes.width)
            self._dense_width += axes.width
        values = self._reshaped(table.values)
        spread = Spread(values)
        self._means = spread.mean[self._measured]
        self._factors = (np.sqrt(weights) / _scales(table, spread, preparation.scale))[self._measured]
        # Centring keeps sums precise, but would change the angles that the cosine measures.
        self._origin = np.zeros_like(self._means) if self._on_sphere else self._means
        # At this height, two different categories are as far apart as a difference of 1 in a number.
        self._heights = np.sqrt(weights[self._categories] / 2)
        self._slots: list[Ints] = []
        self._width = self._dense_width
        for at in self._categories.tolist():
            counts = level_counts(table.values[at], len(table.columns[at].levels))
            common = top_in_order(counts, _MOST_LEVELS)
            slots = np.full(len(counts) + 1, -1)
            slots[common] = self._width + np.arange(len(common))
            self._slots.append(slots)
            self._width += len(common)
        self._width += bool(self._slots)  # One more coordinate, which blanks set to 0.
        self.points = self._place(values, table.columns)

    def place(self, rows: Encoded) -> Points:
        return self._place(self._reshaped(rows.values), rows.columns)

    def axes(self, columns: Sequence[Column]) -> dict[str, Axis]:
        """By title. `columns` are the stored table's."""
        axes: dict[str, Axis] = {}
        for place, at in enumerate(self._measured.tolist()):
            title = f"{columns[at].name} (% of row)" if self.shared[at] else str(columns[at].name)
            axis = Axis(columns[at], place, self._origin[place], self._factors[place])
            axes[unused_name(f"log(1 + {title})" if self.logged[at] else title, axes)] = axis
        for at, slots, height in zip(self._categories.tolist(), self._slots, self._heights, strict=True):
            for code in np.flatnonzero(slots >= 0)[:_MOST_LEVELS_NAMED]:
                level = columns[at].levels[code]
                title = unused_name(f"{columns[at].name}: {exact(level)}", axes)
                axes[title] = Axis(columns[at], slots[code], 0, height)
        return axes

    def in_shares(self, values: Floats) -> Floats:
        """A copy of encoded rows, with the `shared` columns in percent of their total; blank where that is 0."""
        values = values.copy()
        totals = sum(np.abs(np.nan_to_num(values[at])) for at in np.flatnonzero(self.shared))
        for at in np.flatnonzero(self.shared):
            # Percentages, so that a logarithm of 1 + x still tells small shares apart.
            values[at] *= 100 / np.where(totals > 0, totals, np.nan)
        return values

    def blank_rows(self, rows: Encoded) -> Bools:
        values = self.in_shares(rows.values) if self.shared.any() else rows.values
        return all_blank(values, self.counted)

    def _reshaped(self, values: Floats) -> Floats:
        if not (self.shared.any() or self.logged.any()):
            return values
        values = self.in_shares(values)
        for at in np.flatnonzero(self.logged):
            values[at] = signed_log(values[at])
        values.flags.writeable = False
        return values

    def _place(self, values: Floats, columns: Sequence[Column]) -> Points:
        count = values.shape[1]
        dense = np.empty((count, self._dense_width))
        # A category that the stored table lacks counts as a blank.
        floors = np.array([0 if columns[at].has_levels else -np.inf for at in self._measured.tolist()], np.float64)
        in_threads(
            lambda part: _fill(
                values, self._measured, floors, self._means, self._origin, self._factors, part.start, part.stop, dense
            ),
            chunks(count, 50_000),
        )
        for at, axes in self._axes.items():
            dense[:, self.blocks[at]] = axes.place(columns[at], values[at])
        slots = np.empty((count, len(self._slots)), np.int32)
        heights = np.empty(slots.shape)
        for place, (at, by_code) in enumerate(zip(self._categories.tolist(), self._slots, strict=True)):
            found = by_code[np.nan_to_num(values[at], nan=-1).astype(np.int64)]
            slots[:, place] = np.where(found >= 0, found, self._width - 1)
            heights[:, place] = self._heights[place] * (found >= 0)
        if self._on_sphere:
            lengths = np.sqrt(np.einsum("rc,rc->r", dense, dense) + np.einsum("rc,rc->r", heights, heights))
            lengths[lengths == 0] = 1
            dense /= lengths[:, None]
            heights /= lengths[:, None]
        return Points(dense, slots, heights, self._width, self._on_sphere)


def signed_log(values: Floats) -> Floats:
    """log(1 + x), mirrored for negative numbers."""
    return np.asarray(np.copysign(np.log1p(np.abs(values)), values))


def signed_exp(values: Floats) -> Floats:
    """The inverse of `signed_log`."""
    return np.asarray(np.copysign(np.expm1(np.abs(values)), values))


def _chosen(table: Encoded, choice: bool | Sequence[Hashable], setting: str) -> Bools:
    numbers = table.which(lambda column: column.is_amount)
    if isinstance(choice, bool):
        return numbers & choice
    chosen = np.zeros(len(numbers), bool)
    column_list(setting, choice)
    for name in choice:
        at = table.position(name, setting)
        chosen[at] = True
        if not numbers[at]:
            raise InputError(f"{setting} names {quoted(name)}, which does not hold numbers; remove it.")
    return chosen


def _scale_of(column: Column, scale: str | Mapping[Hashable, str]) -> str:
    return scale if isinstance(scale, str) else scale.get(column.name, "standard")


def _scales(table: Encoded, spread: Spread, scale: str | Mapping[Hashable, str]) -> Floats:
    if isinstance(scale, str):
        return spread.extent(scale).scale
    scales = spread.extent("standard").scale
    for name, own in scale.items():
        at = table.position(name, "scale")
        scales[at] = spread.extent(own).scale[at]
    return scales


@kernel
def _fill(
    values: Floats,
    columns: Ints,
    floors: Floats,
    means: Floats,
    origin: Floats,
    factors: Floats,
    start: int,
    stop: int,
    dense: Floats,
) -> None:
    """`values` is [column, row] and `dense` is [row, coordinate]. A value below its floor, or blank, takes the mean."""
    for first in range(start, stop, 256):
        for at in range(len(columns)):
            source = values[columns[at], first : min(first + 256, stop)]
            into = dense[first:, at]
            floor = floors[at]
            mean = means[at]
            shift = origin[at]
            factor = factors[at]
            for row in range(len(source)):
                into[row] = ((source[row] if source[row] >= floor else mean) - shift) * factor
