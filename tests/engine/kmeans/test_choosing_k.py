"""Telling real groups from slices of noise."""

import numpy as np
import pandas as pd
import pytest

from likewise import KMeans
from tests.engine.kmeans.cases import blobs


def test_the_sweep_finds_planted_groups_and_they_are_stable():
    groups = KMeans(4).fit(blobs(spread=0.5)[0])
    found = groups.sweep()
    assert (found.suggested_k, found.has_groups, groups.beats_noise(), groups.stability()) == (4, True, True, 1)


@pytest.mark.parametrize(("rows", "columns"), [(80, 2), (1000, 1), (1000, 2), (600, 8)])
@pytest.mark.parametrize("shape", ["uniform", "normal"])
def test_noise_has_no_groups(rows, columns, shape):
    groups = KMeans(4).fit(getattr(np.random.default_rng(3), shape)(size=(rows, columns)))
    assert not groups.sweep().has_groups and not groups.beats_noise()


ONE_CROWD = {
    "skewed": lambda own, shared: np.exp(own),
    "related": lambda own, shared: own + 2 * shared,
    "skewed and related": lambda own, shared: np.exp(0.6 * own + 0.8 * shared),
    "yes or no": lambda own, shared: (own > 0) * 1.0,
    "mostly zero": lambda own, shared: np.maximum(own - 0.5, 0) ** 2,
}


@pytest.mark.parametrize("shape", ONE_CROWD.values(), ids=ONE_CROWD)
@pytest.mark.parametrize("rows", [150, 600])
def test_the_columns_own_shapes_are_not_groups(shape, rows):
    random = np.random.default_rng(7)
    groups = KMeans(3).fit(shape(random.normal(size=(rows, 4)), random.normal(size=(rows, 1))))
    assert not groups.sweep().has_groups and not groups.beats_noise()


@pytest.mark.parametrize("settings", [{"shares": True}, {"metric": "cosine"}])
def test_shares_or_angles_of_unrelated_amounts_are_not_groups(settings):
    assert not KMeans(**settings).fit(np.random.default_rng(7).lognormal(size=(500, 4))).sweep().has_groups


def test_groups_that_show_in_one_column_or_only_in_its_logarithm_are_found():
    random = np.random.default_rng(0)
    two_peaks = random.normal(size=(400, 1)) + 6 * random.integers(2, size=(400, 1))
    assert KMeans(2).fit(two_peaks).beats_noise()
    assert KMeans(2, log=True).fit(np.exp(two_peaks / 2 + 3)).beats_noise()


@pytest.mark.parametrize("name", ["a1", "a3", "d31", "s1", "s3", "unbalance"])
def test_the_sipu_sets_have_groups(shared, name):
    table = pd.read_csv(shared / "reference" / "sipu" / f"{name}.csv")
    assert KMeans(table["label"].nunique()).fit(table[["x", "y"]]).beats_noise()


@pytest.mark.parametrize("spread", [0.5, 2, 3, 30])
def test_the_quick_choice_of_k_is_the_sweeps(spread):
    groups = KMeans(1).fit(blobs(spread=spread)[0])
    found = groups.sweep(6)
    assert groups.opening_k(6) == (found.suggested_k if found.has_groups else 3)
