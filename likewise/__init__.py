"""Likewise: similar cases, kNN, k-means and decision trees, with the working shown."""

from engine.errors import InputError
from engine.files import read_table
from engine.linkage import find_duplicates, link, match_lists
from engine.prepare import (
    RFM,
    BringIn,
    Compute,
    KeepBlank,
    KeepNear,
    KeepRange,
    KeepRecent,
    KeepText,
    KeepValues,
    Pivot,
    Summarise,
    apply_steps,
)
from engine.validation import compare
from likewise.models import DecisionTree, KMeans, Neighbors
from likewise.saved import open_analysis

__all__ = [
    "RFM",
    "BringIn",
    "Compute",
    "DecisionTree",
    "InputError",
    "KMeans",
    "KeepBlank",
    "KeepNear",
    "KeepRange",
    "KeepRecent",
    "KeepText",
    "KeepValues",
    "Neighbors",
    "Pivot",
    "Summarise",
    "apply_steps",
    "compare",
    "find_duplicates",
    "link",
    "match_lists",
    "open_analysis",
    "read_table",
]
