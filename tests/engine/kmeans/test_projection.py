"""Principal components against scikit-learn."""

import numpy as np
from sklearn import decomposition

from engine.kmeans import PrincipalPlane
from likewise import KMeans
from tests.engine.kmeans.cases import blobs


def test_the_plane_is_the_first_two_principal_components():
    X, _ = blobs(columns=5)
    plane, peer = PrincipalPlane(KMeans(scale="none").fit(X).prepared.points), decomposition.PCA(2).fit(X)
    np.testing.assert_allclose(np.abs(plane.positions), np.abs(peer.transform(X)), atol=1e-8)
    np.testing.assert_allclose(plane.shares, peer.explained_variance_ratio_)
