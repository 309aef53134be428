"""Where the centres begin."""

import numpy as np

from engine.compute import Floats, Ints, chunks
from engine.kmeans.lloyd import squared_distances
from engine.kmeans.points import Points, group_centres

_ROWS_AT_ONCE = 256


def random_partition(points: Points, k: int, random: np.random.Generator) -> Floats:
    labels = random.permutation(points.rows) % k
    return group_centres(points, np.arange(points.rows), labels, k)


def random_rows(points: Points, k: int, random: np.random.Generator) -> Floats:
    return points.coordinates(distinct_rows(points, random.permutation(points.rows), k))


def first_rows(points: Points, k: int) -> Floats:
    return points.coordinates(distinct_rows(points, np.arange(points.rows), k))


def evenly_spread(points: Points, k: int) -> Floats:
    """At equal steps along the diagonal of the box that holds the rows."""
    mean = group_centres(points, np.arange(points.rows), np.zeros(points.rows, np.int64), 1)
    centres = np.repeat(mean, k, axis=0)
    low, high = points.dense.min(axis=0), points.dense.max(axis=0)
    centres[:, : len(low)] = low + (high - low) * ((np.arange(k) + 0.5) / k)[:, None]
    lengths = np.linalg.norm(centres, axis=1, keepdims=True)
    return centres / np.where(lengths > 0, lengths, 1) if points.on_sphere else centres


def plus_plus(points: Points, k: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few rows drawn by squared distance, take the one that helps most."""
    chosen = [int(random.integers(points.rows))]
    nearest = squared_distances(points, points.coordinates(np.array(chosen)))[0]
    while len(chosen) < k:
        drawn = draw(nearest, 2 + int(np.log(k)), random)
        trials = np.minimum(squared_distances(points, points.coordinates(drawn)), nearest)
        best = trials.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = trials[best]
    return points.coordinates(np.array(chosen))


def draw(odds: Floats, count: int, random: np.random.Generator) -> Ints:
    """`count` positions, each with a chance in proportion to its odds."""
    running = odds.cumsum()
    return np.asarray(np.searchsorted(running[:-1], random.random(count) * running[-1], side="right"))


def count_distinct(points: Points, most: int) -> int:
    return len(distinct_rows(points, np.arange(points.rows), most))


def distinct_rows(points: Points, order: Ints, wanted: int) -> Ints:
    """The first rows in `order` that differ from each other: `wanted` of them, if there are so many."""
    first_with: dict[bytes, int] = {}
    for part in chunks(len(order), _ROWS_AT_ONCE):
        rows = order[part]
        cells = np.hstack([points.dense[rows], points.slots[rows], points.heights[rows]])
        if points.on_sphere:
            cells = cells.round(12)  # Rows in the same direction differ by rounding alone.
        for row, own in zip(rows.tolist(), cells + 0.0, strict=True):  # The sum turns -0 into 0.
            first_with.setdefault(own.tobytes(), row)
            if len(first_with) == wanted:
                return np.array(list(first_with.values()))
    return np.array(list(first_with.values()), np.int64)
