"""The public models: the engine's, with what scikit-learn asks of an estimator, and the tree's pictures."""

from likewise.models.kmeans import KMeans
from likewise.models.neighbors import Neighbors
from likewise.models.tree import DecisionTree

__all__ = ["DecisionTree", "KMeans", "Neighbors"]
