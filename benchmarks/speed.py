"""The public API against the fastest peers, from a DataFrame, on shapes drawn at random.

python -m benchmarks.speed [mixed] [euclidean] [lloyd] [tree] [large] [--seed N] [--shapes N] [--cpu]
"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import faiss
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree
from sklearn import cluster, datasets, neighbors, tree

from benchmarks.tables import mixed
from engine.compute import THREADS
from likewise import DecisionTree, KMeans, Neighbors

Clock = Callable[[], float]
Work = Callable[[], Any]

_MOST_RUNS = 7
_SECONDS_OF_REPEATS = 0.5


@dataclass(frozen=True)
class Race:
    shape: str
    ours: Work
    peers: dict[str, Work]
    tolerance: float  # Within which every peer's answer must be ours.


def _between(random: np.random.Generator, least: int, most: int) -> int:
    return int(random.integers(least, most + 1))


def _flat_search(stored: np.ndarray, new: np.ndarray, metric: int) -> np.ndarray:
    index = faiss.IndexFlat(stored.shape[1], metric)
    index.add(np.ascontiguousarray(stored, np.float32))
    return index.search(np.ascontiguousarray(new, np.float32), 10)[0].ravel()


def _scikit_search(stored: np.ndarray, new: np.ndarray, power: int) -> np.ndarray:
    return neighbors.NearestNeighbors(n_neighbors=10, p=power, n_jobs=THREADS).fit(stored).kneighbors(new)[0].ravel()


def mixed_search(random: np.random.Generator) -> Race:
    rows = _between(random, 100_000, 150_000)
    numbers = _between(random, 5, 10)
    categories = _between(random, 3, 6)
    table = mixed(rows + 1000, numbers, categories, _between(random, 4, 10), _between(random, 0, 999)).iloc[:, :-1]
    X, new = table[:rows], table[rows:]
    spans = X.iloc[:, :numbers].max() - X.iloc[:, :numbers].min()
    # The peers are handed their one-hot arrays for free.
    one_hot = np.hstack([table.iloc[:, :numbers] / spans, pd.get_dummies(table.iloc[:, numbers:]) / 2])
    stored, asked = np.split(one_hot, [rows])
    return Race(
        f"{rows:,} x {numbers} numbers and {categories} categories",
        lambda: Neighbors(10).fit(X).search(new)["distance"],
        {
            "faiss": lambda: _flat_search(stored, asked, faiss.METRIC_L1),
            "scikit-learn": lambda: _scikit_search(stored, asked, power=1),
        },
        tolerance=1e-4,
    )


def euclidean_search(random: np.random.Generator) -> Race:
    rows = _between(random, 100_000, 150_000)
    columns = _between(random, 4, 15)
    groups = _between(random, 5, 50)
    spread = random.uniform(1, 3)
    values, _ = datasets.make_blobs(
        rows + 5000, columns, centers=groups, cluster_std=spread, random_state=_between(random, 0, 999)
    )
    stored, asked = np.split(values, [rows])
    X, new = pd.DataFrame(stored), pd.DataFrame(asked)
    return Race(
        f"{rows:,} x {columns}, {groups} clusters",
        lambda: Neighbors(10, metric="euclidean", scale="none").fit(X).search(new)["distance"],
        {
            "faiss": lambda: np.sqrt(_flat_search(stored, asked, faiss.METRIC_L2)),
            "scikit-learn": lambda: _scikit_search(stored, asked, power=2),
            "cKDTree": lambda: cKDTree(stored).query(asked, 10, workers=THREADS)[0].ravel(),
        },
        tolerance=1e-3,
    )


def lloyd(random: np.random.Generator) -> Race:
    rows = _between(random, 100_000, 150_000)
    columns = _between(random, 8, 50)
    k = _between(random, 8, 50)
    spread = random.uniform(4, 16)  # Of each group, whose centre lies between -10 and 10 in every column.
    values, _ = datasets.make_blobs(rows, columns, centers=k, cluster_std=spread, random_state=_between(random, 0, 999))
    X = pd.DataFrame(values)
    start = values[:k]

    def peer(algorithm: str) -> float:
        return cluster.KMeans(k, init=start, n_init=1, tol=0, algorithm=algorithm).fit(X).inertia_

    return Race(
        f"{rows:,} x {columns}, k = {k}, spread {spread:.0f}",
        lambda: KMeans(k, scale="none", init=start).fit(X).inertia_,
        {f"scikit-learn {algorithm}": partial(peer, algorithm) for algorithm in ("lloyd", "elkan")},
        tolerance=1e-9,
    )


def full_tree(random: np.random.Generator) -> Race:
    rows = _between(random, 100_000, 150_000)
    columns = _between(random, 8, 20)
    classes = _between(random, 2, 5)
    values, y = datasets.make_classification(
        rows, columns, n_informative=columns // 2, n_classes=classes, flip_y=0.05, random_state=_between(random, 0, 999)
    )
    X = pd.DataFrame(values)
    return Race(
        f"{rows:,} x {columns}, {classes} classes",
        lambda: DecisionTree(task="classification").fit(X, y).n_leaves_,
        {"scikit-learn": lambda: tree.DecisionTreeClassifier(random_state=0).fit(X, y).get_n_leaves()},
        tolerance=0.01,  # Ties are broken differently, so the sizes agree only closely.
    )


# Each part's title, how it draws a race, and how many it draws.
RACES = {
    "mixed": ("Fit and top 10, mixed columns, 1,000 queries", mixed_search, 3),
    "euclidean": ("Fit and top 10, Euclidean, 5,000 queries", euclidean_search, 6),
    "lloyd": ("Lloyd on overlapping groups", lloyd, 8),
    "tree": ("A full CART tree", full_tree, 3),
}


def timed(work: Work, clock: Clock) -> tuple[float, Any]:
    """The best of several runs, or the time of one that is long; and the answer."""
    times: list[float] = []
    time.sleep(0.2)  # The last library's threads spin for a while after it returns.
    while len(times) < _MOST_RUNS and sum(times) < _SECONDS_OF_REPEATS:
        start = clock()
        answer = work()
        times.append(clock() - start)
    return min(times), answer


def run(race: Race, clock: Clock) -> float:
    """Print the race's row, and return the fastest peer's time over ours."""
    race.ours()  # Leaves out compiling.
    seconds, answer = timed(race.ours, clock)
    peer_seconds = {}
    for name, peer in race.peers.items():
        peer_seconds[name], theirs = timed(peer, clock)
        np.testing.assert_allclose(answer, theirs, race.tolerance, race.tolerance, err_msg=f"{race.shape}: {name}")
    fastest = min(peer_seconds, key=peer_seconds.__getitem__)
    ratio = peer_seconds[fastest] / seconds
    print(f"| {race.shape} | {seconds:.3f} | {fastest} {peer_seconds[fastest]:.3f} | {ratio:.1f}x |", flush=True)
    return ratio


def large(clock: Clock) -> None:
    """Work that has no peer."""
    table = mixed(1_000_000)
    X, y = table.iloc[:, :-1], table["outcome"]
    number = X["x0"] * X["x1"]
    jobs = {
        "A pruned tree, 1,000,000": (1_000_000, DecisionTree(prune=True).fit, y),
        "`Neighbors.tuned` for classes, 100,000": (100_000, Neighbors.tuned, y),
        "`Neighbors.tuned` for a number, 100,000": (100_000, Neighbors.tuned, number),
    }
    print("\n| Work | Seconds |\n|---|---|")
    for title, (rows, fit, target) in jobs.items():
        fit(X[:500], target[:500])  # Leaves out compiling.
        seconds, _ = timed(partial(fit, X[:rows], target[:rows]), clock)
        print(f"| {title} x 12 | {seconds:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all of them, unless some are named")
    parser.add_argument("--seed", type=int, default=0, help="draws the shapes and the tables")
    parser.add_argument("--shapes", type=int, help="how many to draw for each part")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine; use with taskset -c 0")
    options = parser.parse_args()
    known = [*RACES, "large"]
    parts = options.parts or known
    if not set(parts) <= set(known):
        parser.error(f"the parts are {', '.join(known)}")
    clock = time.process_time if options.cpu else time.perf_counter

    summary = ["\n| Work | Shapes | Geometric mean | Worst |\n|---|---|---|---|"]
    for part, (title, draw, shapes) in RACES.items():
        if part in parts:
            print(f"\n| {title} | Likewise, s | Fastest peer, s | Ratio |\n|---|---|---|---|")
            random = np.random.default_rng([options.seed, known.index(part)])
            ratios = [run(draw(random), clock) for _ in range(options.shapes or shapes)]
            mean = statistics.geometric_mean(ratios)
            summary.append(f"| {title} | {len(ratios)} | {mean:.1f}x | {min(ratios):.1f}x |")
    print("\n".join(summary))
    if "large" in parts:
        large(clock)


if __name__ == "__main__":
    main()
