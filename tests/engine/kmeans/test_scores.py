"""Silhouettes, Davies-Bouldin and the adjusted Rand index."""

import numpy as np
import pytest
from sklearn import metrics

from engine.kmeans.scores import adjusted_rand
from likewise import KMeans
from tests.conftest import frame
from tests.engine.kmeans.cases import blobs


def test_silhouettes_by_hand():
    assert KMeans(2).fit(frame(x=[0, 2, 10, 12])).silhouettes().tolist() == pytest.approx(
        [9 / 11, 7 / 9, 7 / 9, 9 / 11]
    )


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_scores_agree_with_scikit_learn(metric):
    X, truth = blobs(spread=3)
    groups = KMeans(5, metric, scale="none").fit(X)
    np.testing.assert_allclose(
        groups.silhouettes(), metrics.silhouette_samples(X, groups.labels_, metric=metric), atol=1e-9
    )
    assert adjusted_rand(groups.labels_, truth) == pytest.approx(metrics.adjusted_rand_score(groups.labels_, truth))
    if metric == "euclidean":
        assert groups.davies_bouldin() == pytest.approx(metrics.davies_bouldin_score(X, groups.labels_))
