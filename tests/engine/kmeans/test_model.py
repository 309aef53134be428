"""`KMeans` as a program calls it."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from engine.kmeans.scores import adjusted_rand
from likewise import InputError, KMeans
from tests.conftest import frame


@pytest.mark.parametrize("init", ["best", "k-means++", "partition", "random", "first", "spread", "labels"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_every_start_separates_two_clear_groups(init, metric):
    X, truth = datasets.make_blobs(200, centers=[[9, 1], [1, 9]], random_state=0)
    labels = pd.Series(truth).where(np.arange(200) < 10)
    assert adjusted_rand(KMeans(2, metric, init=init, restarts=3).fit(X, labels).labels_, truth) == 1


def test_groups_ignore_row_order():
    X = np.random.default_rng(0).random((500, 3))
    assert list(KMeans(9).fit(X).labels_) == list(KMeans(9).fit(X[::-1]).labels_[::-1])


def test_centres_are_in_the_tables_units_and_blanks_drop_no_row():
    days = pd.to_datetime(["2024-01-01", "2024-01-03", None, "2025-01-01", "2025-01-01"])
    table = frame(x=[1, 3, None, 100, 102], colour=["red", "red", "red", "blue", None], day=days)
    groups = KMeans(2).fit(table)
    assert groups.labels_.tolist() == [0, 0, 0, 1, 1]
    assert groups.centers_.values.tolist() == [
        [2, "red", pd.Timestamp("2024-01-02")],
        [101, "blue", pd.Timestamp("2025-01-01")],
    ]


def test_labels_are_filled_from_their_group():
    labels = ["a", "a", "b", None, "c", None]
    groups = KMeans(2).fit(frame(x=[0, 0, 1, 1, 9, 9]))
    assert (list(groups.fill_labels(labels)), list(groups.fill_labels(labels, overwrite=True))) == (
        list("aabacc"),
        list("aaaacc"),
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 3}, "only 2 distinct rows"),
        ({"k": 2, "init": [[1]]}, "init has 1 centre but k is 2"),
        ({"k": 2, "init": "labels"}, "needs a column of labels"),
        ({"k": 2, "init": "quick"}, "init is 'quick'"),
        ({"k": 2, "shares": True}, "at least two number columns"),
        ({"k": 2, "max_iter": 0}, "max_iter is 0"),
        ({"k": 2, "weights": {"x": 0}}, "Every weight is zero"),
    ],
)
def test_bad_input_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        KMeans(**settings).fit(frame(x=[1, 1, 1, 8, 8]))
