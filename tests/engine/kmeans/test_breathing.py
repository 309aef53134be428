"""The best start against known minima."""

import numpy as np
import pytest

from likewise import KMeans
from tests.conftest import frame

SIPU = {
    "s1": 8.917616e12,
    "s3": 1.688960e13,
    "a1": 1.214626e10,
    "a3": 2.893742e10,
    "unbalance": 2.144921e11,
    "d31": 3393.257,
}


@pytest.mark.parametrize("seed", range(40))
def test_leaves_a_local_minimum(seed):
    assert KMeans(3, scale="none", seed=seed).fit(frame(x=[0, 1, 4, 5, 9, 10, 16, 17])).inertia_ == pytest.approx(18)


@pytest.mark.parametrize("name", SIPU)
def test_finds_every_cluster(reference, name):
    table = reference(f"sipu/{name}.csv")
    for seed in range(10):
        assert (
            KMeans(table["label"].nunique(), scale="none", seed=seed).fit(table[["x", "y"]]).inertia_
            < 1.001 * SIPU[name]
        )


def test_wholesale_customers(reference):
    groups = KMeans(3, scale="none").fit(reference("tables/wholesale_customers.csv").iloc[:, 2:])
    assert (groups.inertia_, np.bincount(groups.labels_).tolist()) == (pytest.approx(8.033241e10), [330, 60, 50])


def test_finds_a_small_far_group_that_a_sample_would_miss():
    X = np.vstack([np.random.default_rng(0).normal(size=(200_000, 2)), np.full((2, 2), 5000.0)])
    assert np.bincount(KMeans(3, scale="none").fit(X).labels_)[-1] == 2
