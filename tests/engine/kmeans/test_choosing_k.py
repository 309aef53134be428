"""Telling real groups from slices of noise."""

import numpy as np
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
