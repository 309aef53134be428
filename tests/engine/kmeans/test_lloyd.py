"""Lloyd's algorithm against scikit-learn and the slow reference."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import cluster

from engine.kmeans.scores import adjusted_rand
from likewise import KMeans
from tests import slow
from tests.conftest import frame
from tests.engine.kmeans.cases import blobs
from tests.random_tables import random_table, seeds


@pytest.mark.parametrize(("rows", "max_iter"), [(600, 1), (600, 3), (600, 300), (60_000, 300)])
def test_lloyd_agrees_with_scikit_learn(rows, max_iter):
    X, _ = blobs(rows, spread=4)
    ours = KMeans(5, scale="none", init=X[:5], max_iter=max_iter).fit(X)
    theirs = cluster.KMeans(5, init=X[:5], n_init=1, max_iter=max_iter, tol=0).fit(X)
    assert (ours.inertia_, ours.n_iter_) == (pytest.approx(theirs.inertia_), theirs.n_iter_)
    np.testing.assert_allclose(ours.centers_.to_numpy()[ours.labels_], theirs.cluster_centers_[theirs.labels_])


@given(
    seeds,
    st.sampled_from(["euclidean", "cosine"]),
    st.sampled_from([12, 70, 400]),
    st.integers(1, 5),
    st.integers(1, 20),
)
def test_matches_the_slow_reference(seed, metric, rows, k, max_iter):
    random = np.random.default_rng(seed)
    table = random_table(random, rows, ("smooth", "category")).assign(a=random.normal(size=rows), b=random.random(rows))
    numbers, categories = table.select_dtypes("number"), table.select_dtypes("category")
    assume(numbers.count().min() > 1)
    parts = [numbers.fillna(numbers.mean()) / numbers.std(ddof=0) * np.where(numbers.columns == "a", 2, 1)]
    parts += [pd.get_dummies(column) * np.sqrt(0.5) for _, column in categories.items()]
    points = np.hstack(parts)
    if metric == "cosine":
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    labels, _, inertia = slow.lloyd(points, points[:k], max_iter, metric == "cosine")
    assume(len(set(labels)) == k)
    ours = KMeans(k, metric, init="first", max_iter=max_iter, weights={"a": 4}).fit(table)
    assert ours.inertia_ == pytest.approx(inertia / (2 if metric == "cosine" else 1))
    assert adjusted_rand(ours.labels_, labels) == 1
    assert list(ours.predict(table)) == list(ours.labels_) == list(ours.distances(table).idxmin(axis=1))
    assert list(np.bincount(ours.labels_)) == sorted(np.bincount(ours.labels_), reverse=True)


def test_an_emptied_group_takes_the_farthest_row():
    groups = KMeans(2, scale="none", init=[[1], [1000]]).fit(frame(x=[0, 1, 2, 20]))
    assert groups.centers_["x"].tolist() == [1, 20]
