"""From a start to finished groups: restarts, the search for a better minimum, and numbering."""

from dataclasses import dataclass

import numpy as np

from engine.compute import Array, Floats, Ints, Progress, in_threads, quiet, stage
from engine.errors import InputError
from engine.kmeans import starts
from engine.kmeans.breathing import breathe
from engine.kmeans.lloyd import Lloyd, Points, nearest_two
from engine.words import counted

STARTS = ("best", "k-means++", "partition", "random", "first", "spread", "labels")
_RANDOM_STARTS = {"k-means++": starts.plus_plus, "partition": starts.random_partition, "random": starts.random_rows}


@dataclass(frozen=True, eq=False)
class Groups:
    """Numbered by size, largest first."""

    start: Floats
    centres: Floats
    labels: Ints
    averaged_labels: Array
    misses: Floats  # Each row's squared distance from its centre.
    iterations: int

    @property
    def converged(self) -> bool:
        return self.averaged_labels is self.labels or np.array_equal(self.averaged_labels, self.labels)


def check_room(points: Points, k: int) -> None:
    if (found := len(starts.distinct_rows(points, np.arange(points.rows), k))) < k:
        raise InputError(f"k is {k:,} but the table has only {counted(found, 'distinct row')}; lower k.")


def random_starts(
    points: Points, shuffled: Ints, k: int, start: str, restarts: int | None, seed: int, progress: Progress = quiet
) -> list[Floats]:
    """The centres to run from. Drawing from `shuffled` makes them independent of the table's order."""
    sample = points.take(shuffled[: max(500 * k, int(np.clip(200_000 / max(points.dense.shape[1], 1), 3000, 20_000)))])
    if len(starts.distinct_rows(sample, np.arange(sample.rows), k)) < k:
        sample = points.take(shuffled)
    if start != "best":
        return [_RANDOM_STARTS[start](sample, k, np.random.default_rng([seed, run])) for run in range(restarts or 1)]

    def search(run: int) -> tuple[Floats, float]:
        random = np.random.default_rng([seed, run])
        depths = [min(depth, k) for depth in (5, 4, 3, 3, 2, 2, 1, 1)[0 if k > 5 else 4 :]]
        return breathe(sample, starts.plus_plus(sample, k, random), depths, random)

    work = sample.rows * k * (sample.dense.shape[1] + sample.slots.shape[1] + 4)
    sampled = sample.rows < points.rows
    runs = range(restarts or int(np.clip(2e5 // work, 4 if sampled else 2, 10)))
    found = in_threads(search, runs, stage(progress, 0, 0.7), worthwhile=work > 1e5)
    if not sampled:
        return [min(found, key=lambda result: result[1])[0]]
    centres = min((centres for centres, _ in found), key=lambda each: nearest_two(points, each)[1].sum())
    # A small group far from the rest may have no row in the sample.
    return [breathe(points, centres, [1], np.random.default_rng(seed), stage(progress, 0.7, 1))[0]]


def form_groups(points: Points, beginnings: list[Floats], max_iter: int, progress: Progress = quiet) -> Groups:
    """The run with the lowest inertia."""
    share = 1 / len(beginnings)
    runs = (
        _numbered(start, Lloyd(points, start).run(max_iter, progress=stage(progress, at * share, (at + 1) * share)))
        for at, start in enumerate(beginnings)
    )
    return min(runs, key=lambda groups: groups.misses.sum())


def _numbered(start: Floats, run: Lloyd) -> Groups:
    sizes = np.bincount(run.labels, minlength=len(start))
    order = np.lexsort((*run.centres.T[:20][::-1].round(9), -sizes))
    number = np.argsort(order)
    labels = number[run.labels]
    averaged = labels if run.averaged_labels is run.labels else number[run.averaged_labels]
    return Groups(start[order], run.centres[order], labels, averaged, run.misses(), run.iterations)
