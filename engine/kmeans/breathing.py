"""Leaving local minima: add centres where the error is largest, then drop the least useful.

The idea is Fritzke's breathing k-means.
"""

import numpy as np

from engine.compute import Floats, Progress, quiet
from engine.kmeans.lloyd import Lloyd, Points, nearest_two
from engine.kmeans.starts import draw
from engine.ranking import top

_WORTH_ANOTHER_TRY = 1e-4


def breathe(
    points: Points, centres: Floats, depths: list[int], random: np.random.Generator, progress: Progress = quiet
) -> tuple[Floats, float]:
    """The best centres found and their inertia. Each depth is a number of centres to move, tried until it fails."""
    best = _settle(points, centres)
    lowest = best.misses().sum()
    for done, depth in enumerate(depths):
        while lowest > 0:
            progress(done / len(depths))
            grown = _settle(points, _with_more(best, depth, random))
            trial = _settle(points, _with_fewer(grown, len(centres)))
            inertia, before = trial.misses().sum(), lowest
            if inertia < lowest:
                best, lowest = trial, inertia
            if inertia >= before * (1 - _WORTH_ANOTHER_TRY):
                break
    return best.centres, float(lowest)


def _settle(points: Points, centres: Floats) -> Lloyd:
    """Near enough to convergence to compare one layout with another."""
    return Lloyd(points, centres).run(60 if points.rows <= 50_000 else 8, settled=points.rows // 1500)


def _with_more(run: Lloyd, count: int, random: np.random.Generator) -> Floats:
    misses = run.misses()
    errors = np.bincount(run.labels, misses, len(run.centres))
    # Some chance in the choice, so that a second try splits other groups.
    worst = top(errors * random.uniform(0.6, 1, len(errors)), min(count, run.points.rows - len(errors)))
    rows = []
    for group in worst[errors[worst] > 0]:
        members = np.flatnonzero(run.labels == group)
        rows.append(members[draw(misses[members], 1, random)[0]])
    return np.vstack([run.centres, run.points.coordinates(np.array(rows, np.int64))])


def _with_fewer(run: Lloyd, k: int) -> Floats:
    """Drop the centres whose rows lose least by moving on, but never two that stand in for each other."""
    labels, first, second = nearest_two(run.points, run.centres)
    usefulness = np.bincount(labels, second - first, len(run.centres))
    kept = np.ones(len(run.centres), bool)
    for _ in range(len(kept) - k):
        candidates = np.flatnonzero(kept)
        kept[dropped := candidates[usefulness[candidates].argmin()]] = False
        gaps = np.where(kept, ((run.centres - run.centres[dropped]) ** 2).sum(axis=1), np.inf)
        usefulness[gaps.argmin()] = np.inf
    return run.centres[kept]
