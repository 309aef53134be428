"""The exact search for the k nearest rows, with their ties. It knows distances, and nothing of a target."""

from engine.neighbors.search.distance import Distance
from engine.neighbors.search.index import SearchIndex, differences, paired_differences, typical_differences
from engine.neighbors.search.matches import Matches, similarity

__all__ = [
    "Distance",
    "Matches",
    "SearchIndex",
    "differences",
    "paired_differences",
    "similarity",
    "typical_differences",
]
