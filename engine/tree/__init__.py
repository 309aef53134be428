"""ID3, C4.5 and CART on one node model: they differ only in their settings."""

from engine.tree.candidates import Candidate, ThresholdCurve, entropy, purity
from engine.tree.conditions import branch_condition, conditions_of, in_words
from engine.tree.counterfactual import Change
from engine.tree.criterion import ENTROPY, GINI
from engine.tree.description import Node
from engine.tree.model import ALGORITHMS, DecisionTree
from engine.tree.nodes import Tree
from engine.tree.rules import answer_text, node_error, stop_flag
from engine.tree.sql import DIALECTS
from engine.tree.workings import Workings

__all__ = [
    "ALGORITHMS",
    "DIALECTS",
    "ENTROPY",
    "GINI",
    "Candidate",
    "Change",
    "DecisionTree",
    "Node",
    "ThresholdCurve",
    "Tree",
    "Workings",
    "answer_text",
    "branch_condition",
    "conditions_of",
    "entropy",
    "in_words",
    "node_error",
    "purity",
    "stop_flag",
]
