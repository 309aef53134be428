"""The public API against the fastest peers, from a DataFrame, on the same data and cores.

python -m benchmarks.speed [search] [lloyd] [tree] [read] [scale]
"""

import io
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree
from sklearn import cluster, datasets, neighbors, tree

from benchmarks.tables import mixed
from engine.files import to_xlsx
from likewise import DecisionTree, InputError, KMeans, Neighbors, read_table


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The best of up to seven runs, fewer where one takes seconds. Taking the best leaves out compiling."""
    times: list[float] = []
    time.sleep(0.3)  # The last library's threads spin for a while after it returns.
    while len(times) < 2 or (len(times) < 7 and sum(times) < 3):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def race(
    title: str, target: float, ours: Callable[[], Any], peers: dict[str, Callable[[], Any]], tolerance: float
) -> None:
    seconds, answer = timed(ours)
    results = {name: timed(peer) for name, peer in peers.items()}
    for name, (_, theirs) in results.items():
        np.testing.assert_allclose(answer, theirs, rtol=tolerance, atol=tolerance, err_msg=f"{title}: {name}")
    fastest = min(results, key=lambda name: results[name][0])
    best = results[fastest][0]
    print(f"| {title} | {seconds:.3f} | {fastest} | {best:.3f} | {best / seconds:.1f}x | {target:g}x |", flush=True)


def flat_search(stored: np.ndarray, new: np.ndarray, metric: int) -> np.ndarray:
    index = faiss.IndexFlat(stored.shape[1], metric)
    index.add(np.ascontiguousarray(stored, np.float32))
    return index.search(np.ascontiguousarray(new, np.float32), 10)[0].ravel()


def mixed_search() -> None:
    X, new = mixed(100_000).iloc[:, :-1], mixed(1000, seed=1).iloc[:, :-1]
    spans = X.iloc[:, :8].max() - X.iloc[:, :8].min()
    # The peers are handed their one-hot arrays for free.
    stored, asked = (np.hstack([each.iloc[:, :8] / spans, pd.get_dummies(each.iloc[:, 8:]) / 2]) for each in (X, new))
    peers = {
        "faiss": lambda: flat_search(stored, asked, faiss.METRIC_L1),
        "scikit-learn": lambda: (
            neighbors.NearestNeighbors(n_neighbors=10, p=1, n_jobs=-1).fit(stored).kneighbors(asked)[0].ravel()
        ),
    }
    race(
        "Top 10, mixed, 100,000 x 12, 1,000 queries",
        3,
        lambda: Neighbors(10).fit(X).search(new)["distance"],
        peers,
        1e-4,
    )


def euclidean_search(columns: int) -> None:
    stored, asked = np.split(np.random.default_rng(columns).normal(size=(105_000, columns)), [100_000])
    X, new = pd.DataFrame(stored), pd.DataFrame(asked)
    peers = {
        "faiss": lambda: np.sqrt(flat_search(stored, asked, faiss.METRIC_L2)),
        "scikit-learn": lambda: (
            neighbors.NearestNeighbors(n_neighbors=10, n_jobs=-1).fit(stored).kneighbors(asked)[0].ravel()
        ),
    }
    if columns <= 16:
        peers["cKDTree"] = lambda: cKDTree(stored).query(asked, 10, workers=-1)[0].ravel()
    model = Neighbors(10, metric="euclidean", scale="none")
    race(
        f"Top 10, Euclidean, 100,000 x {columns}, 5,000 queries",
        2,
        lambda: model.fit(X).search(new)["distance"],
        peers,
        1e-3,
    )


def search() -> None:
    mixed_search()
    for columns in (3, 5, 8, 12, 16, 64):
        euclidean_search(columns)


def lloyd_race(title: str, values: np.ndarray, k: int) -> None:
    X, start = pd.DataFrame(values), values[:k]
    peers = {
        f"scikit-learn {algorithm}": lambda algorithm=algorithm: (
            cluster.KMeans(k, init=start, n_init=1, tol=0, algorithm=algorithm).fit(X).inertia_
        )
        for algorithm in ("lloyd", "elkan")
    }
    race(title, 3, lambda: KMeans(k, scale="none", init=start).fit(X).inertia_, peers, 1e-9)


def lloyd() -> None:
    for rows, columns, k in ((1_000_000, 10, 8), (200_000, 30, 30)):
        title = f"Lloyd, {rows:,} x {columns}, k = {k}"
        lloyd_race(
            f"{title}, overlapping groups",
            datasets.make_blobs(rows, columns, centers=k, cluster_std=5, random_state=1)[0],
            k,
        )
        lloyd_race(f"{title}, pure noise", np.random.default_rng(1).normal(size=(rows, columns)), k)


def full_tree() -> None:
    values, y = datasets.make_classification(200_000, 20, n_informative=10, flip_y=0.05, random_state=1)
    X = pd.DataFrame(values)
    # Ties are broken differently, so the sizes agree only closely.
    peers = {"scikit-learn": lambda: tree.DecisionTreeClassifier(random_state=0).fit(X, y).get_n_leaves()}
    race("A full CART tree, 200,000 x 20", 15, lambda: DecisionTree().fit(X, y).n_leaves_, peers, 0.01)


def read() -> None:
    raw = mixed(560_000).to_csv(index=False).encode()
    peers = {"pandas": lambda: pd.read_csv(io.BytesIO(raw))["x0"]}
    race(f"Reading a clean {len(raw) / 1e6:.0f} MB CSV", 0.5, lambda: read_table(raw).frame["x0"], peers, 1e-12)


def _read_once(path: str) -> tuple[float, float]:
    def peak() -> float:
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    read_table(b"a,b\n1,x\n")
    before, start = peak(), time.perf_counter()
    with suppress(InputError):
        read_table(path)
    return time.perf_counter() - start, peak() - before


def scale() -> None:
    """Reading as files grow, each in a fresh process; refusals; and learning on a large table."""
    files = {f"Reading {rows:,} x 13": mixed(rows).to_csv(index=False).encode() for rows in (100_000, 1_000_000)}
    files["Reading 100,000 x 13 from xlsx"] = to_xlsx(mixed(100_000))
    files |= {
        "Refusing 6,000,000 rows": b"12345,67890,12345,67890\n" * 6_000_000,
        "Refusing 210 MB": b"1" * 210 * 2**20,
    }
    files["Refusing 2,000 columns"] = (b"1," * 1999 + b"1\n") * 40_000
    print("\n| Work | Seconds | Extra memory, MB |\n|---|---|---|")
    for title, raw in files.items():
        with tempfile.NamedTemporaryFile() as file, multiprocessing.get_context("spawn").Pool(1) as pool:
            file.write(raw)
            file.flush()
            print("| {} | {:.2f} | {:.0f} |".format(title, *pool.apply(_read_once, [file.name])), flush=True)
    table = mixed(100_000)
    for title, y in (("classes", table["outcome"]), ("a number", table["x0"] * table["x1"])):
        print(
            "| `Neighbors.tuned`, 100,000 x 12, "
            f"{title} | {timed(lambda y=y: Neighbors.tuned(table.iloc[:, :-1], y))[0]:.1f} | |"
        )


if __name__ == "__main__":
    parts = {"search": search, "lloyd": lloyd, "tree": full_tree, "read": read, "scale": scale}
    print("| Work | Likewise, s | Fastest peer | Peer, s | Ratio | Target |\n|---|---|---|---|---|---|")
    for part in sys.argv[1:] or parts:
        parts[part]()
