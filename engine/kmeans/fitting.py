"""From a start to finished groups: restarts, the search for a better minimum, and numbering."""

from dataclasses import dataclass

import numpy as np

from engine.compute import Array, Floats, Ints, Progress, in_threads, quiet, stage
from engine.errors import InputError
from engine.kmeans import starts
from engine.kmeans.breathing import Minimum, breathe
from engine.kmeans.history import Leg, Start
from engine.kmeans.lloyd import Lloyd, nearest_two
from engine.kmeans.points import Points
from engine.words import counted

MAX_ITER = 300
STARTS = ("best", "k-means++", "partition", "random", "first", "spread", "labels")
_RANDOM_STARTS = {"k-means++": starts.plus_plus, "partition": starts.random_partition, "random": starts.random_rows}


@dataclass(frozen=True, eq=False)
class Groups:
    """Numbered by size, largest first."""

    centres: Floats
    labels: Ints
    averaged_labels: Array  # The assignment that the centres are the means of.
    misses: Floats  # Each row's squared distance from its centre.
    legs: tuple[Leg, ...]
    numbers: Ints  # The group that each centre of the last leg became.

    @property
    def iterations(self) -> int:
        return self.legs[-1].iterations

    @property
    def converged(self) -> bool:
        return self.averaged_labels is self.labels or np.array_equal(self.averaged_labels, self.labels)


def check_room(points: Points, k: int) -> None:
    if (found := starts.count_distinct(points, k)) < k:
        raise InputError(f"k is {k:,} but the table has only {counted(found, 'distinct row')}; lower k.")


def random_starts(points: Points, shuffled: Ints, k: int, init: str, restarts: int | None, seed: int) -> list[Start]:
    """Drawing from `shuffled` makes them independent of the table's order."""
    sample = points.take(_starting_rows(points, shuffled, k))
    generators = (np.random.default_rng([seed, run]) for run in range(restarts or 1))
    return [Start(_RANDOM_STARTS[init](sample, k, random)) for random in generators]


def best_start(
    points: Points, shuffled: Ints, k: int, restarts: int | None, seed: int, max_iter: int, progress: Progress = quiet
) -> Start:
    """The best of a few searches, each of which breathes from its own k-means++ centres."""
    rows = _starting_rows(points, shuffled, k)
    sample = points.take(rows)
    is_sampled = sample.rows < points.rows
    depths = [min(depth, k) for depth in ((5, 4, 3, 3, 2, 2, 1, 1) if k > 5 else (2, 2, 1, 1))]

    def search(run: int) -> Minimum:
        random = np.random.default_rng([seed, run])
        return breathe(sample, starts.plus_plus(sample, k, random), depths, max_iter, random)

    work = sample.rows * k * (sample.dense.shape[1] + sample.slots.shape[1] + 4)
    runs = restarts or int(np.clip(2e5 // work, 4 if is_sampled else 2, 10))
    minima = in_threads(search, range(runs), stage(progress, 0, 0.7), worthwhile=work > 1e5)
    if not is_sampled:
        return min(minima, key=lambda each: each.inertia).start.found_on(rows)
    on_sample = min(minima, key=lambda each: nearest_two(points, each.centres)[1].sum()).start.found_on(rows)
    if not on_sample.legs:
        return on_sample
    # A small group far from the rest may have no row in the sample.
    random = np.random.default_rng(seed)
    on_all = breathe(points, on_sample.centres, [1], max_iter, random, stage(progress, 0.7, 1)).start
    return Start(on_all.centres, on_sample.legs + on_all.legs)


def form_groups(points: Points, candidates: list[Start], max_iter: int, progress: Progress = quiet) -> Groups:
    """The run with the lowest inertia."""
    share = 1 / len(candidates)

    def finish(at: int) -> Groups:
        own_progress = stage(progress, at * share, (at + 1) * share)
        run = Lloyd(points, candidates[at].centres).run(max_iter, progress=own_progress)
        return _numbered(run, (*candidates[at].legs, Leg.of(run)))

    return min(map(finish, range(len(candidates))), key=lambda groups: groups.misses.sum())


def _starting_rows(points: Points, shuffled: Ints, k: int) -> Ints:
    """A sample that is large enough to place k centres by."""
    affordable = int(np.clip(200_000 / max(points.dense.shape[1], 1), 3000, 20_000))
    rows = shuffled[: max(500 * k, affordable)]
    return rows if len(starts.distinct_rows(points, rows, k)) == k else shuffled


def _numbered(run: Lloyd, legs: tuple[Leg, ...]) -> Groups:
    """Groups of one size go by their centres' first coordinates."""
    sizes = np.bincount(run.labels, minlength=len(run.centres))
    tie_breaks = run.centres.T[:20].round(9)
    order = np.lexsort((*tie_breaks[::-1], -sizes))
    numbers = np.argsort(order)
    labels = numbers[run.labels]
    averaged = numbers[run.averaged_labels] if run.reached_limit else labels
    return Groups(run.centres[order], labels, averaged, run.squared_errors(), legs, numbers)
