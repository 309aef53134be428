"""Likewise: similar cases, kNN, k-means and decision trees, with the working shown."""

from engine.comparison import compare
from engine.errors import InputError
from engine.kmeans.model import KMeans
from engine.neighbors.model import Neighbors
from engine.reading.table import read_table
from engine.tree.model import DecisionTree

__all__ = ["DecisionTree", "InputError", "KMeans", "Neighbors", "compare", "read_table"]
