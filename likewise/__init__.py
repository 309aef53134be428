"""Likewise: similar cases, kNN, k-means and decision trees, with the working shown."""

from engine.errors import InputError
from engine.files import read_table
from engine.validation import compare
from likewise.models import DecisionTree, KMeans, Neighbors
from likewise.saved import open_analysis

__all__ = ["DecisionTree", "InputError", "KMeans", "Neighbors", "compare", "open_analysis", "read_table"]
