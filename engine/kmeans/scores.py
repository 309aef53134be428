"""How distinct groups are, and how far two groupings agree."""

import numpy as np

from engine.compute import Floats, Ints, chunks
from engine.kmeans.lloyd import squared_distances
from engine.kmeans.points import Points, group_centres


def distances_from_squares(points: Points, squares: Floats) -> Floats:
    """Euclidean distance, or 1 - cosine on the sphere."""
    return squares / 2 if points.on_sphere else np.sqrt(squares)


def silhouettes(points: Points, labels: Ints) -> Floats:
    """Each row's silhouette, measured a few rows at a time against the rest."""
    order = np.argsort(labels, kind="stable")
    _, firsts, own, sizes = np.unique(labels[order], return_index=True, return_inverse=True, return_counts=True)
    ordered = points.take(order)
    result = np.zeros(len(labels))
    for part in chunks(len(labels) if len(sizes) > 1 else 0, 64):
        rows = np.arange(part.start, part.stop)
        distances = distances_from_squares(points, squared_distances(ordered, ordered.coordinates(rows)))
        sums = np.add.reduceat(distances, firsts, axis=1)  # [row, group]
        each = np.arange(len(rows))
        inside = sums[each, own[rows]] / np.maximum(sizes[own[rows]] - 1, 1)
        sums[each, own[rows]] = np.inf
        outside = (sums / sizes).min(axis=1)
        spread = np.maximum(np.maximum(inside, outside), 1e-300)
        result[order[rows]] = np.where(sizes[own[rows]] > 1, (outside - inside) / spread, 0)
    return result


def davies_bouldin(points: Points, labels: Ints) -> float:
    present, labels = np.unique(labels, return_inverse=True)
    if len(present) < 2:
        return np.nan
    rows = np.arange(points.rows)
    centres = group_centres(points, rows, labels, len(present))
    to_centre = np.sqrt(squared_distances(points, centres)[labels, rows])
    scatter = np.bincount(labels, to_centre) / np.bincount(labels)
    gaps = np.array([np.linalg.norm(centres - centre, axis=1) for centre in centres])
    overlaps = (scatter + scatter[:, None]) / np.where(gaps > 0, gaps, np.inf)
    return float(overlaps.max(axis=1).mean())


def adjusted_rand(first: Ints, second: Ints) -> float:
    """1 for the same grouping under any numbering, about 0 for unrelated ones."""

    def pairs(labels: Ints) -> float:
        sizes = np.unique(labels, return_counts=True)[1]
        return float((sizes * (sizes - 1) / 2).sum())

    together = pairs(first * (second.max() + 1) + second)
    in_first, in_second = pairs(first), pairs(second)
    expected = in_first * in_second / max(pairs(np.zeros_like(first)), 1)
    room = (in_first + in_second) / 2 - expected
    return (together - expected) / room if room else 1.0
