"""How many groups there are, if any, and whether they survive resampling."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.compute import Ints, Progress, in_threads, quiet
from engine.errors import InputError
from engine.kmeans.fitting import MAX_ITER, Groups, best_start, form_groups
from engine.kmeans.lloyd import nearest_two
from engine.kmeans.points import Points
from engine.kmeans.scores import adjusted_rand, davies_bouldin, silhouettes
from engine.kmeans.starts import count_distinct

SILHOUETTE_ROWS = 2000
SWEPT_ROWS = 10_000
_MOST_CELLS = 300_000
_RESAMPLES = 10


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


def noise_silhouette(sample: Points, k: int) -> float:
    """The silhouette that k-means finds in patternless rows of the same number and spread."""
    random = np.random.default_rng(0)
    # The same variance along each principal axis, filled evenly; categories are shuffled.
    deviations = np.linalg.svd(sample.dense - sample.dense.mean(axis=0), compute_uv=False) / np.sqrt(sample.rows)
    dense = np.zeros_like(sample.dense)
    dense[:, : len(deviations)] = random.uniform(-1, 1, (sample.rows, len(deviations))) * deviations * np.sqrt(3)
    shuffles = random.permuted(np.indices(sample.slots.shape)[0], axis=0)
    slots, heights = (np.take_along_axis(each, shuffles, axis=0) for each in (sample.slots, sample.heights))
    noise = Points(dense, slots, heights, sample.width, on_sphere=False)
    k = count_distinct(noise, k)
    labels = regroup(noise, k, seed=0, restarts=1).labels
    return float(silhouettes(noise._replace(on_sphere=sample.on_sphere), labels).mean())


def beats_noise(silhouette: float, in_noise: float, rows: int) -> bool:
    """By more than two samples of noise differ from each other."""
    return bool(silhouette > in_noise + 0.015 + 0.6 / np.sqrt(rows))


def sweep(points: Points, shuffled: Ints, most: int, seed: int, progress: Progress = quiet) -> Sweep:
    sample = points.take(affordable(points, shuffled, SWEPT_ROWS))
    judged = np.arange(min(sample.rows, SILHOUETTE_ROWS))
    small = sample.take(judged)
    most = min(count_distinct(sample, most), sample.rows - 1)
    if most < 2:
        raise InputError("Choosing k needs at least three rows, two of them different; add more rows.")

    def score(k: int) -> dict[str, float]:
        groups = regroup(sample, k, seed)
        return {
            "k": k,
            "inertia": points.inertia(groups.misses) * points.rows / sample.rows,
            "silhouette": silhouettes(small, groups.labels[judged]).mean(),
            "davies_bouldin": davies_bouldin(sample, groups.labels),
            "noise_silhouette": noise_silhouette(small, k),
        }

    scores = pd.DataFrame(in_threads(score, range(2, most + 1), progress))
    found, in_noise = scores["silhouette"].to_numpy(), scores["noise_silhouette"].to_numpy()
    real = np.array([beats_noise(*pair, small.rows) for pair in zip(found, in_noise, strict=True)])
    best = np.where(real | ~real.any(), found, -1).argmax()
    return Sweep(scores, int(scores["k"].iloc[best]), bool(real.any()), sample.rows, small.rows)


def stability(points: Points, shuffled: Ints, labels: Ints, k: int, progress: Progress = quiet) -> float:
    """The mean agreement between these groups and those formed from rows drawn again with replacement."""
    rows = affordable(points, shuffled, SWEPT_ROWS // 2)
    sample = points.take(rows)

    def agreement(seed: int) -> float:
        drawn = sample.take(np.random.default_rng(seed).integers(sample.rows, size=sample.rows))
        centres = regroup(drawn, count_distinct(drawn, k), seed, restarts=2).centres
        return adjusted_rand(labels[rows], nearest_two(sample, centres)[0].astype(np.int64))

    return float(np.mean(in_threads(agreement, range(_RESAMPLES), progress)))
