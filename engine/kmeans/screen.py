"""A quick float32 look at the rows whose margins are used up, most of which stay in their groups.

It renews a margin only where the rounding error, bounded in advance, cannot hide a nearer centre. It moves
no row: every other row in doubt is left to the exact measure.
"""

from typing import Self

import numpy as np

from engine.compute import Array, Floats, Ints, aligned, compiled_kernel, in_threads, inlined
from engine.kmeans.points import Points

_LANES = 128  # Rows measured together, so that the loops vectorise across rows.
_GROUP = 4  # Centres and columns go four at a time, so that each value loaded is used four times.
_ROUNDING = float(np.finfo(np.float32).eps)
_UNDERFLOW = 1e-30  # More than a squared distance can lose to numbers too small for a float32.
_SMALLEST = 1e-10
_LARGEST = 1e15
_FEWEST_PRODUCTS = 32  # With fewer for a row, the exact measure is as quick.


class Screen:
    def __init__(self, points: Points, k: int, parts: list[slice]) -> None:
        width = _whole_groups(points.width)
        self._cells = aligned(points.rows, width, dtype=np.float32)
        self._centres = np.zeros((_whole_groups(k), width), np.float32)
        self._lengths = np.full(len(self._centres), np.inf, np.float32)
        self._parts = parts
        self._doubtful = np.empty(points.rows, np.int64)
        self._scratches = [_new_scratch(*self._centres.shape) for _ in parts]

        def pack(part: slice) -> float:
            cells = self._cells[part]
            with np.errstate(over="ignore"):
                cells[:, : points.width] = points.dense[part]
            return float(max(cells.max(), -cells.min()))

        self._largest = max(in_threads(pack, parts))

    @classmethod
    def of(cls, points: Points, k: int, parts: list[slice]) -> Self | None:
        """None where it would save nothing, or a float32 cannot hold the squares."""
        if points.slots.shape[1] or k * points.width < _FEWEST_PRODUCTS:
            return None
        screen = cls(points, k, parts)
        return screen if _SMALLEST < screen._largest < _LARGEST else None

    def aim(self, centres: Floats) -> None:
        """They must be means of rows, so that they are within range too."""
        k, width = centres.shape
        self._centres[:k, :width] = -2 * centres
        self._lengths[:k] = np.einsum("gc,gc->g", centres, centres)

    def doubtful_rows(self, at: int, labels: Array, drift: Floats, margins: Floats) -> Ints:
        """Renew what margins it can in one part, and return the rows that are still in doubt, in order."""
        part = self._parts[at]
        doubtful = self._doubtful[part]
        centres = (self._centres, self._lengths)
        count = _sift(self._cells, part.start, *centres, labels, drift, margins, *self._scratches[at], doubtful)
        return doubtful[:count]


def _whole_groups(count: int) -> int:
    return -(-count // _GROUP) * _GROUP


def _new_scratch(k: int, width: int) -> tuple[Array, Array, Array, Array]:
    """The `rows`, `lanes`, `block` and `scores` of `_sift`. A named tuple would slow each call."""
    lanes, block, scores = (aligned(lines * _LANES, dtype=np.float32) for lines in (_GROUP, width, k))
    return np.zeros(_LANES, np.uint64), lanes, block, scores


@compiled_kernel
def _sift(
    cells: Array,
    start: int,
    centres: Array,
    lengths: Array,
    labels: Array,
    drift: Floats,
    margins: Floats,
    rows: Array,
    lanes: Array,
    block: Array,
    scores: Array,
    doubtful: Ints,
) -> int:
    """Fill in the first of `doubtful`, which has room for each row of the part, and return how many.

    `cells` is [row, column], `centres` holds -2 times each centre and `lengths` its squared length.
    The scratch arrays `lanes`, `block` and `scores` are flat, with lines of one entry for each of `rows`.
    """
    left = 0
    at = np.uint64(start)
    stop = np.uint64(start + len(doubtful))
    while at < stop:
        count = 0
        while at < stop and count < _LANES:
            rows[np.uint64(count)] = at
            count += margins[at] <= drift[np.uint32(labels[at])]
            at += np.uint64(1)
        _load(cells, rows, lanes, block)
        _score(block, centres, lengths, scores)
        for lane in range(count):
            own = np.uint64(labels[rows[lane]] * _LANES + lane)
            lanes[lane] = scores[own]
            scores[own] = np.inf
        _sure_margins(block, scores, lanes)
        for lane in range(count):
            row = rows[lane]
            margins[row] = lanes[lane] + drift[np.uint32(labels[row])]
            doubtful[np.uint64(left)] = row
            left += lanes[lane] <= 0
    return left


@inlined
def _load(cells: Array, rows: Array, lanes: Array, block: Array) -> None:
    """Copy the rows into the block, a column to a line. Cells are fetched in pairs, which halves the reads."""
    pairs = cells.reshape(-1).view(np.int64)
    fetched = lanes.view(np.int64)
    pairs_a_row = np.uint64(cells.shape[1] // 2)
    for column in range(0, cells.shape[1], _GROUP):
        source = pairs[column // 2 :]
        for lane in range(_LANES):
            first = rows[lane] * pairs_a_row
            fetched[lane] = source[first]
            fetched[_LANES + lane] = source[first + np.uint64(1)]
        four = block[column * _LANES :]
        for lane in range(_LANES):
            four[lane] = lanes[2 * lane]
            four[_LANES + lane] = lanes[2 * lane + 1]
            four[2 * _LANES + lane] = lanes[2 * _LANES + 2 * lane]
            four[3 * _LANES + lane] = lanes[2 * _LANES + 2 * lane + 1]


@inlined
def _score(block: Array, centres: Array, lengths: Array, scores: Array) -> None:
    """A line for each centre: |centre|² - 2 row · centre, which is the squared distance less |row|²."""
    for group in range(len(centres)):
        line = scores[group * _LANES :]
        length = lengths[group]
        for lane in range(_LANES):
            line[lane] = length
    for group in range(0, len(centres), _GROUP):
        sums = scores[group * _LANES :]
        for column in range(0, centres.shape[1], _GROUP):
            four = block[column * _LANES :]
            a, b = _four(centres[group], column), _four(centres[group + 1], column)
            c, d = _four(centres[group + 2], column), _four(centres[group + 3], column)
            for lane in range(_LANES):
                x = _across(four, lane)
                sums[lane] = _add_products(sums[lane], a, x)
                sums[_LANES + lane] = _add_products(sums[_LANES + lane], b, x)
                sums[2 * _LANES + lane] = _add_products(sums[2 * _LANES + lane], c, x)
                sums[3 * _LANES + lane] = _add_products(sums[3 * _LANES + lane], d, x)


@inlined
def _sure_margins(block: Array, scores: Array, lanes: Array) -> None:
    """Turn each row's own score, in the first line of `lanes`, into the least that its margin can be.

    A squared distance is out by at most rate × (|row| + |centre|)². As |centre| is at most |row| + distance,
    that is within rate × (8 |row|² + 2 distance²), so a far centre does not blur the near ones.
    """
    width = len(block) // _LANES
    rate = (width + 4) * _ROUNDING
    for lane in range(_LANES):
        lanes[_LANES + lane] = np.inf
        lanes[2 * _LANES + lane] = 0
    for first in range(0, len(scores), _GROUP * _LANES):
        four = scores[first:]
        for lane in range(_LANES):
            a, b, c, d = _across(four, lane)
            lanes[_LANES + lane] = min(lanes[_LANES + lane], a, b, c, d)
    for first in range(0, len(block), _GROUP * _LANES):
        four = block[first:]
        for lane in range(_LANES):
            x = _across(four, lane)
            lanes[2 * _LANES + lane] = _add_products(lanes[2 * _LANES + lane], x, x)
    for lane in range(_LANES):
        length = np.float64(lanes[2 * _LANES + lane])
        error = 8 * rate * length + _UNDERFLOW
        own_at_most = (lanes[lane] + length + error) * (1 + 4 * rate)
        others_at_least = (lanes[_LANES + lane] + length - error) * (1 - 4 * rate)
        lanes[lane] = np.sqrt(max(others_at_least, 0.0)) - np.sqrt(own_at_most)


Four = tuple[float, float, float, float]


@inlined
def _four(point: Array, at: int) -> Four:
    return point[at], point[at + 1], point[at + 2], point[at + 3]


@inlined
def _across(lines: Array, lane: int) -> Four:
    return lines[lane], lines[_LANES + lane], lines[2 * _LANES + lane], lines[3 * _LANES + lane]


@inlined
def _add_products(total: float, a: Four, b: Four) -> float:
    return total + a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
