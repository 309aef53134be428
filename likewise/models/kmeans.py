"""The public `KMeans`: the engine's, as an estimator."""

from typing import Any

import numpy as np

import engine.kmeans
from engine.compute import Floats, Ints
from likewise.models.estimator import Estimator


class KMeans(engine.kmeans.KMeans, Estimator):
    def fit_predict(self, X: Any, labels: Any = None) -> Ints:
        return self.fit(X, labels).labels_

    def transform(self, new: Any) -> Floats:
        """[row, group]: `distances` as an array, for the next step of a pipeline."""
        return self.distances(new).to_numpy()

    def score(self, new: Any, y: Any = None) -> float:
        """Minus the inertia of these rows, so that more is better. `y` is ignored."""
        nearest = self.transform(new).min(axis=1)
        # The cosine metric's inertia adds up its distances as they are.
        return -float(nearest.sum() if self.prepared.points.on_sphere else np.square(nearest).sum())

    def _estimator_kind(self) -> str:
        return "clusterer"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "prepared")
