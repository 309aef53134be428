"""How many groups there are, if any, and whether they survive resampling."""

from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.columns import Encoded
from engine.compute import Ints, Progress, in_threads, quiet
from engine.errors import InputError
from engine.kmeans.fitting import MAX_ITER, Groups, best_start, form_groups
from engine.kmeans.lloyd import nearest_two, squared_distances
from engine.kmeans.nulls import even_null, shaped_null
from engine.kmeans.points import Points, group_centres
from engine.kmeans.scores import adjusted_rand, davies_bouldin, silhouettes
from engine.kmeans.space import Space
from engine.kmeans.starts import count_distinct
from engine.ranking import top

SILHOUETTE_ROWS = 2000
SWEPT_ROWS = 10_000
_MOST_CELLS = 300_000
_RESAMPLES = 10
_SHAPED_DRAWS = 4
_WITHOUT_REAL_GROUPS = 3


@dataclass(frozen=True, eq=False)
class Sweep:
    scores: pd.DataFrame  # k, inertia, silhouette, davies_bouldin, noise_silhouette
    suggested_k: int
    has_groups: bool
    rows_grouped: int
    rows_in_silhouette: int


def affordable(points: Points, shuffled: Ints, most: int) -> Ints:
    """A sample of `most` rows, or fewer where the rows are very wide."""
    return shuffled[: min(most, max(500, _MOST_CELLS // max(points.dense.shape[1], 1)))]


def regroup(points: Points, k: int, seed: int, restarts: int | None = None) -> Groups:
    start = best_start(points, np.arange(points.rows), k, restarts, seed, MAX_ITER)
    return form_groups(points, [start], MAX_ITER)


class Verdict(NamedTuple):
    silhouette: float
    noise_silhouette: float  # The higher of those found in the two kinds of patternless rows.
    is_real: bool


class Judge:
    """Sets groups of some rows beside those that k-means cuts from as many patternless rows."""

    def __init__(self, table: Encoded, space: Space, rows: Ints) -> None:
        self._sample = space.points.take(rows)
        self._even = even_null(self._sample)
        self._shaped = cache(partial(shaped_null, table.take(rows), space))
        self._has_terms = any(table.columns[at].has_terms for at in space.blocks)

    def silhouette(self, labels: Ints) -> float:
        return float(silhouettes(self._sample, labels).mean())

    def __call__(self, labels: Ints, k: int) -> Verdict:
        sample = self._sample
        found = self.silhouette(labels)
        in_even = float(silhouettes(self._even._replace(on_sphere=sample.on_sphere), _cut(self._even, k, 1)).mean())
        shaped_labels = _cut(self._shaped(0), k, 2)
        in_shaped = float(silhouettes(self._shaped(0), shaped_labels).mean())
        # Each margin is more than two samples of that noise differ by.
        chance = 1 / np.sqrt(sample.rows)
        is_distinct = found > in_even + 0.015 + 0.6 * chance and found > in_shaped + 0.03 + 0.4 * chance
        # Under long tails a silhouette leaps with one far row; the inertia is steadier.
        left = _share_left(sample, labels) / (0.95 - 0.8 * chance)
        draws = map(self._shaped, range(1, _SHAPED_DRAWS))
        is_real = (
            is_distinct
            and left < _share_left(self._shaped(0), shaped_labels)
            and all(left < _share_left(draw, _cut(draw, k, 1)) for draw in draws)
        )
        if self._has_terms and not is_real:
            # Along so many axes every silhouette is small, so the margins are in proportion.
            explained = 1 - _share_left(sample, labels)
            by_chance = 1 - _share_left(self._shaped(0), shaped_labels)
            is_distinct = found > max(in_even, in_shaped) * (1.2 + 2 * chance)
            is_real = is_distinct and explained > by_chance * (1.05 + chance)
        return Verdict(found, max(in_even, in_shaped), bool(is_real))


def _cut(noise: Points, k: int, restarts: int) -> Ints:
    return regroup(noise, count_distinct(noise, k), seed=0, restarts=restarts).labels


def _share_left(points: Points, labels: Ints) -> float:
    """The inertia of these groups, as a share of that of a single one."""
    rows = np.arange(points.rows)

    def inertia(groups: Ints) -> float:
        centres = group_centres(points, rows, groups, int(groups.max()) + 1)
        return float(squared_distances(points, centres)[groups, rows].sum())

    return inertia(labels) / max(inertia(np.zeros_like(labels)), 1e-300)


class _Candidates:
    """Every k from 2 to `most`, and the sample that they are tried on."""

    def __init__(self, table: Encoded, space: Space, shuffled: Ints, most: int) -> None:
        rows = affordable(space.points, shuffled, SWEPT_ROWS)
        self.sample = space.points.take(rows)
        self.ks = range(2, min(count_distinct(self.sample, most), len(rows) - 1) + 1)
        if not self.ks:
            raise InputError("Choosing k needs at least three rows, two of them different; add more rows.")
        self.judged_rows = min(len(rows), SILHOUETTE_ROWS)
        self.judge = Judge(table, space, rows[: self.judged_rows])


def sweep(table: Encoded, space: Space, shuffled: Ints, most: int, seed: int, progress: Progress = quiet) -> Sweep:
    candidates = _Candidates(table, space, shuffled, most)
    sample = candidates.sample

    def score(k: int) -> dict[str, float]:
        groups = regroup(sample, k, seed)
        verdict = candidates.judge(groups.labels[: candidates.judged_rows], k)
        return {
            "k": k,
            "inertia": sample.inertia(groups.misses) * len(shuffled) / sample.rows,
            "silhouette": verdict.silhouette,
            "davies_bouldin": davies_bouldin(sample, groups.labels),
            "noise_silhouette": verdict.noise_silhouette,
            "is_real": verdict.is_real,
        }

    scores = pd.DataFrame(in_threads(score, candidates.ks, progress))
    real = scores.pop("is_real").to_numpy(bool)
    best = np.where(real | ~real.any(), scores["silhouette"], -1).argmax()
    return Sweep(scores, candidates.ks[best], bool(real.any()), sample.rows, candidates.judged_rows)


def opening_k(table: Encoded, space: Space, shuffled: Ints, most: int, seed: int) -> int:
    """The sweep's suggestion, sooner: no k is judged once a better one has passed. With no real groups, a few."""
    candidates = _Candidates(table, space, shuffled, most)
    ks = candidates.ks
    labels = in_threads(lambda k: regroup(candidates.sample, k, seed).labels[: candidates.judged_rows], ks)
    best_first = top(in_threads(candidates.judge.silhouette, labels))
    real = (ks[at] for at in best_first if candidates.judge(labels[at], ks[at]).is_real)
    return next(real, min(_WITHOUT_REAL_GROUPS, ks[-1]))


def stability(points: Points, shuffled: Ints, labels: Ints, k: int, progress: Progress = quiet) -> float:
    """The mean agreement between these groups and those formed from rows drawn again with replacement."""
    rows = affordable(points, shuffled, SWEPT_ROWS // 2)
    sample = points.take(rows)

    def agreement(seed: int) -> float:
        drawn = sample.take(np.random.default_rng(seed).integers(sample.rows, size=sample.rows))
        centres = regroup(drawn, count_distinct(drawn, k), seed, restarts=2).centres
        return adjusted_rand(labels[rows], nearest_two(sample, centres)[0].astype(np.int64))

    return float(np.mean(in_threads(agreement, range(_RESAMPLES), progress)))
