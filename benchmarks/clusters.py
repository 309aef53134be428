"""How low the default start's inertia is, and how soon, against bkmeans and scikit-learn's ten restarts."""

import time

import numpy as np
import pandas as pd
from bkmeans import BKMeans
from sklearn import cluster, datasets
from tests.engine.kmeans.test_kmeans import SIPU

from benchmarks.real_tables import REFERENCE
from likewise import KMeans

LAYOUTS = [
    (2000, 2, 20, 1.5),
    (5000, 2, 50, 1.0),
    (5000, 5, 30, 3.0),
    (10_000, 2, 100, 0.5),
    (20_000, 10, 25, 5.0),
    (100_000, 4, 40, 2.0),
]


def runs(make, X, seeds):
    """Each seed's inertia, and the median time."""
    inertias, seconds = [], []
    time.sleep(0.3)
    for seed in range(seeds):
        start = time.perf_counter()
        inertias.append(make(seed).fit(X).inertia_)
        seconds.append(time.perf_counter() - start)
    return np.array(inertias), float(np.median(seconds))


def compare(title, X, k, seeds, lowest=None):
    ours, our_time = runs(lambda seed: KMeans(k, scale="none", seed=seed), X, seeds)
    breathing, _ = runs(lambda seed: BKMeans(n_clusters=k, random_state=seed), X, 5)
    restarts, their_time = runs(lambda seed: cluster.KMeans(k, n_init=10, random_state=seed), X, 5)
    lowest = lowest or min(ours.min(), breathing.min(), restarts.min())
    above = [f"{value / lowest - 1:.3%}" for value in (ours.max(), ours.mean(), breathing.mean(), restarts.mean())]
    print(f"| {title} | {' | '.join(above)} | {our_time:.3f} | {their_time:.3f} |", flush=True)


if __name__ == "__main__":
    print(
        "| Set | Ours, worst | Ours, mean | bkmeans | scikit-learn | Ours, s | scikit-learn, "
        "s |\n|---|---|---|---|---|---|---|"
    )
    for name, lowest in SIPU.items() if REFERENCE.exists() else ():
        table = pd.read_csv(REFERENCE / "sipu" / f"{name}.csv")
        compare(name, table[["x", "y"]].to_numpy(float), table["label"].nunique(), 100, lowest)
    for rows, columns, k, spread in LAYOUTS:
        X = datasets.make_blobs(rows, columns, centers=k, cluster_std=spread, random_state=rows + k)[0]
        compare(f"{rows:,} x {columns}, k = {k}", X, k, 10)
