"""Leaving local minima: add centres where the error is largest, then drop the least useful.

The idea is Fritzke's breathing k-means.
"""

from dataclasses import dataclass

import numpy as np

from engine.compute import Bools, Floats, Progress, quiet
from engine.kmeans.history import Leg, Start
from engine.kmeans.lloyd import Lloyd, nearest_two
from engine.kmeans.points import Points
from engine.kmeans.starts import draw
from engine.ranking import top

_WORTH_ANOTHER_TRY = 1e-4


@dataclass(frozen=True, eq=False)
class Minimum:
    """The best centres that a search found, and the start from which a last run reaches them."""

    centres: Floats
    inertia: float
    start: Start


def breathe(
    points: Points,
    centres: Floats,
    depths: list[int],
    max_iter: int,
    random: np.random.Generator,
    progress: Progress = quiet,
) -> Minimum:
    """Each depth is a number of centres to move, tried until it fails. `max_iter` binds every run."""
    best = _settle(points, centres, max_iter)
    lowest = float(best.squared_errors().sum())
    if best.iterations == max_iter:
        # The limit is used up, so these iterations are all that may happen.
        return Minimum(best.centres, lowest, Start(centres))
    legs = [Leg.of(best)]
    for done, depth in enumerate(depths):
        while lowest > 0:
            progress(done / len(depths))
            grown = _settle(points, _with_more(best, depth, random), max_iter)
            kept = _most_useful(grown, len(centres))
            trial = _settle(points, grown.centres[kept], max_iter)
            inertia = float(trial.squared_errors().sum())
            promising = inertia < lowest * (1 - _WORTH_ANOTHER_TRY)
            if inertia < lowest:
                best = trial
                lowest = inertia
                legs += [Leg.of(grown, "add"), Leg.of(trial, "drop", kept)]
            if not promising:
                break
    return Minimum(best.centres, lowest, Start(best.centres, tuple(legs)))


def _settle(points: Points, centres: Floats, max_iter: int) -> Lloyd:
    """Near enough to convergence to compare one layout with another."""
    enough = 60 if points.rows <= 50_000 else 8
    return Lloyd(points, centres).run(min(enough, max_iter), settled=points.rows // 1500)


def _with_more(run: Lloyd, count: int, random: np.random.Generator) -> Floats:
    """The run's centres, then one inside each of the `count` groups with the largest error."""
    row_errors = run.squared_errors()
    errors = np.bincount(run.labels, row_errors, len(run.centres))
    # Some chance in the choice, so that a second try splits other groups.
    jittered = errors * random.uniform(0.6, 1, len(errors))
    worst = top(jittered, min(count, run.points.rows - len(errors)))
    rows = []
    for group in worst[errors[worst] > 0]:
        members = np.flatnonzero(run.labels == group)
        rows.append(members[draw(row_errors[members], 1, random)[0]])
    return np.vstack([run.centres, run.points.coordinates(np.array(rows, np.int64))])


def _most_useful(run: Lloyd, k: int) -> Bools:
    """Drop the centres whose rows lose least by moving on, but never two that stand in for each other."""
    labels, first, second = nearest_two(run.points, run.centres)
    usefulness = np.bincount(labels, second - first, len(run.centres))
    kept = np.ones(len(run.centres), bool)
    for _ in range(len(kept) - k):
        candidates = np.flatnonzero(kept)
        dropped = candidates[usefulness[candidates].argmin()]
        kept[dropped] = False
        gaps = np.where(kept, ((run.centres - run.centres[dropped]) ** 2).sum(axis=1), np.inf)
        usefulness[gaps.argmin()] = np.inf
    return kept
