"""Similar cases and k nearest neighbours: one search serves retrieval, votes and validation."""

from engine.neighbors.diagnostics import input_flags, match_flags
from engine.neighbors.explanation import Explanation
from engine.neighbors.model import Neighbors
from engine.neighbors.settings import Settings
from engine.neighbors.tuning import FEWEST_TO_LEARN, Tuning
from engine.validation import COVERAGE, FEWEST_ROWS, Validation

__all__ = [
    "COVERAGE",
    "FEWEST_ROWS",
    "FEWEST_TO_LEARN",
    "Explanation",
    "Neighbors",
    "Settings",
    "Tuning",
    "Validation",
    "input_flags",
    "match_flags",
]
