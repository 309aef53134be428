"""ID3, C4.5 and CART on one node model: they differ only in their settings."""

from engine.tree.candidates import Candidate, ThresholdCurve
from engine.tree.counterfactual import Change
from engine.tree.description import Node
from engine.tree.model import ALGORITHMS, DecisionTree
from engine.tree.nodes import Tree
from engine.tree.sql import DIALECTS
from engine.tree.terms import spelled, splittable
from engine.tree.whole_words import is_fragment
from engine.tree.workings import Workings

__all__ = [
    "ALGORITHMS",
    "DIALECTS",
    "Candidate",
    "Change",
    "DecisionTree",
    "Node",
    "ThresholdCurve",
    "Tree",
    "Workings",
    "is_fragment",
    "spelled",
    "splittable",
]
