"""The float32 screen against exact distances, and the runs that use it against those that do not."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from engine.kmeans import lloyd
from engine.kmeans.points import Points
from engine.kmeans.screen import Screen
from tests.random_tables import seeds


def points_of(values, on_sphere=False):
    no_categories = np.empty((len(values), 0))
    return Points(values, no_categories.astype(np.int32), no_categories, values.shape[1], on_sphere)


@given(seeds, st.integers(4, 40), st.integers(8, 21), st.sampled_from([1e-9, 1, 1e9]), st.sampled_from([0, 30, 1e5]))
def test_a_renewed_margin_is_never_more_than_the_true_one(seed, columns, k, size, offset):
    random = np.random.default_rng(seed)
    centres = (random.normal(size=(k, columns)) + offset) * size
    one, other = random.integers(k, size=(2, 300))
    from_halfway = random.normal(size=(300, 1)) * 10.0 ** random.integers(-10, 0, size=(300, 1))
    values = centres[one] + (0.5 + from_halfway) * (centres[other] - centres[one])
    distances = cdist(values, centres)
    own = distances[np.arange(300), one]
    distances[np.arange(300), one] = np.inf
    true_margins = distances.min(axis=1) - own

    screen = Screen.of(points_of(values), k, [slice(0, 300)])
    screen.aim(centres)
    margins = np.full(300, -np.inf)
    doubtful = screen.doubtful_rows(0, one.astype(np.int32), np.zeros(k), margins)
    assert (margins < true_margins).all()
    assert list(doubtful) == list(np.flatnonzero(margins <= 0))
    if not offset:
        assert (true_margins[doubtful] < 0.05 * size).all()


@pytest.mark.parametrize("table", ["plain", "ties", "outlier", "sphere", "huge", "tiny"])
def test_neither_the_screen_nor_the_threads_change_a_bit(table, monkeypatch):
    values = np.random.default_rng(0).normal(size=(25_001, 7))
    values = {
        "plain": values,
        "ties": values.round(),
        "outlier": np.vstack([values, np.full(7, 1e12)]),
        "sphere": values / np.linalg.norm(values, axis=1, keepdims=True),
        "huge": values * 1e60,
        "tiny": values * 1e-30,
    }[table]
    points = points_of(values, on_sphere=table == "sphere")
    start = values[[0, 0, *range(1, 8)]]  # The second group empties at once.
    monkeypatch.setattr(lloyd, "THREADS", 3)
    screened = lloyd.Lloyd(points, start).run(25)
    monkeypatch.setattr(lloyd, "THREADS", 1)
    monkeypatch.setattr(Screen, "of", lambda *_: None)
    exact = lloyd.Lloyd(points, start).run(25)
    assert screened.iterations == exact.iterations
    np.testing.assert_array_equal(screened.labels, exact.labels)
    np.testing.assert_array_equal(screened.centres, exact.centres)
