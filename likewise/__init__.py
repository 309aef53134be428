"""Likewise: similar cases, kNN, k-means and decision trees, with the working shown."""

from engine.errors import InputError
from engine.files import read_table
from engine.kmeans import KMeans
from engine.neighbors import Neighbors
from engine.validation import compare
from likewise.trees import DecisionTree

__all__ = ["DecisionTree", "InputError", "KMeans", "Neighbors", "compare", "read_table"]
