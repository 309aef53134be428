"""Similar cases and k nearest neighbours: one search serves retrieval, votes and validation."""

from engine.neighbors.closeness import Closeness
from engine.neighbors.diagnostics import input_flags, match_flags
from engine.neighbors.explanation import Explanation
from engine.neighbors.goals import Route
from engine.neighbors.model import Neighbors
from engine.neighbors.outliers import Outliers
from engine.neighbors.ranked_list import RankedList
from engine.neighbors.resemblance import Resemblance
from engine.neighbors.settings import Settings
from engine.neighbors.tuning import FEWEST_TO_LEARN, Tuning

__all__ = [
    "FEWEST_TO_LEARN",
    "Closeness",
    "Explanation",
    "Neighbors",
    "Outliers",
    "RankedList",
    "Resemblance",
    "Route",
    "Settings",
    "Tuning",
    "input_flags",
    "match_flags",
]
