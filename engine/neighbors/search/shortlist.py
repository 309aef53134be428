"""A quick screen for many Euclidean queries over many number columns, where boxes rule out little.

It ranks rows by float32 dot products, and hands on a shortlist only where the rounding error, bounded
in advance, cannot have cost a place. The distances that are reported all come from the exact search.
"""

import numpy as np

from engine.compute import Array, Floats, Ints, aligned, chunks, in_threads, inlined, kernel
from engine.neighbors.search.tiles import LANES

SPARE = 6  # Rows kept beyond k, to show that the next ones are clearly farther.
_BLOCK = 256
_PART = 32
_GROUP = 4  # Queries and columns go four at a time, so that each value loaded is used four times.
_ROUNDING = float(np.finfo(np.float32).eps)


class Screen:
    def __init__(self, values: Floats, centre: Floats, factors: Floats) -> None:
        columns, count = values.shape
        self._centre = centre
        self._factors = factors / np.abs(factors).max()
        block_count = -(-count // _BLOCK)
        self._blocks = aligned(block_count, _whole_groups(columns), _BLOCK, dtype=np.float32)
        self._halves = np.full((len(self._blocks), _BLOCK), np.inf, np.float32)
        reaches = in_threads(
            lambda part: _pack(values, centre, self._factors, part.start, part.stop, self._blocks, self._halves),
            chunks(len(self._blocks), 64),
        )
        self._reach = np.sqrt(2 * max(reaches))

    def shortlists(self, queries: Floats, k: int) -> Ints:
        """For each query, rows that hold its k nearest and their ties, or -1 first where that is unsure."""
        count, columns = queries.shape
        scaled = (queries - self._centre) * self._factors
        size = (self._reach + np.linalg.norm(scaled, axis=1)) ** 2
        in_range = (size > 1e-20) & (size < 1e30)
        points = np.zeros((_whole_groups(count), self._blocks.shape[1]), np.float32)
        points[:count, :columns] = np.where(in_range[:, None], -scaled, 0)
        scores = np.full((len(points), k + SPARE), np.inf, np.float32)
        rows = np.full((len(points), LANES), -1)
        _rank(self._blocks, self._halves, points, aligned(_GROUP, _BLOCK, dtype=np.float32), scores, rows)
        error = (columns + 4) * _ROUNDING * size / 2
        is_sure = in_range & (scores[:count, -1] > scores[:count, k - 1] + 2 * error)
        rows[:count][~is_sure, 0] = -1
        return rows[:count]


def _whole_groups(count: int) -> int:
    return -(-count // _GROUP) * _GROUP


@kernel
def _pack(
    values: Floats, centre: Floats, factors: Floats, first: int, last: int, blocks: Array, halves: Array
) -> float:
    """Fill some blocks and half the squared length of each row in them. Returns the largest."""
    largest = 0.0
    for block in range(first, last):
        count = min(_BLOCK, values.shape[1] - block * _BLOCK)
        half = halves[block]
        for lane in range(count):
            half[lane] = 0
        for column in range(len(values)):
            source = values[column, block * _BLOCK :]
            packed = blocks[block, column]
            middle, factor = centre[column], factors[column]
            for lane in range(count):
                packed[lane] = (source[lane] - middle) * factor
                half[lane] += np.float32(0.5) * packed[lane] * packed[lane]
        for lane in range(count):
            largest = max(largest, half[lane])
    return largest


@kernel
def _rank(blocks: Array, halves: Array, points: Array, sums: Array, scores: Array, rows: Ints) -> None:
    """Keep each query's lowest scores in order, where a score is |row|² / 2 - row · query."""
    kept = scores.shape[1]
    flat = sums.reshape(-1)
    for block in range(len(blocks)):
        cells = blocks[block].reshape(-1)
        half = halves[block]
        for first in range(0, len(points), _GROUP):
            for lane in range(_BLOCK):
                flat[lane] = flat[_BLOCK + lane] = flat[2 * _BLOCK + lane] = flat[3 * _BLOCK + lane] = half[lane]
            for column in range(0, points.shape[1], _GROUP):
                four = cells[column * _BLOCK :]
                a, b = _four(points[first], column), _four(points[first + 1], column)
                c, d = _four(points[first + 2], column), _four(points[first + 3], column)
                for lane in range(_BLOCK):
                    x = four[lane], four[_BLOCK + lane], four[2 * _BLOCK + lane], four[3 * _BLOCK + lane]
                    flat[lane] = _add_products(flat[lane], a, x)
                    flat[_BLOCK + lane] = _add_products(flat[_BLOCK + lane], b, x)
                    flat[2 * _BLOCK + lane] = _add_products(flat[2 * _BLOCK + lane], c, x)
                    flat[3 * _BLOCK + lane] = _add_products(flat[3 * _BLOCK + lane], d, x)
            for member in range(_GROUP):
                best, found = scores[first + member], rows[first + member]
                if not _any_below(sums[member], _BLOCK, best[kept - 1]):
                    continue
                for start in range(0, _BLOCK, _PART):
                    part = sums[member, start:]
                    for lane in range(_PART if _any_below(part, _PART, best[kept - 1]) else 0):
                        if part[lane] < best[kept - 1]:
                            at = kept - 1
                            while at and best[at - 1] > part[lane]:
                                best[at], found[at] = best[at - 1], found[at - 1]
                                at -= 1
                            best[at], found[at] = part[lane], block * _BLOCK + start + lane


Four = tuple[float, float, float, float]


@inlined
def _four(point: Array, at: int) -> Four:
    return point[at], point[at + 1], point[at + 2], point[at + 3]


@inlined
def _add_products(total: float, a: Four, b: Four) -> float:
    return total + a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@inlined
def _any_below(scores: Array, count: int, limit: float) -> bool:
    below = False
    for lane in range(count):
        below |= scores[lane] < limit
    return below
