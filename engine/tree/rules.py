"""A tree as IF-THEN rules: all of them, or those that answer new cases."""

import numpy as np
import pandas as pd

from engine.compute import Floats, Ints
from engine.ranking import top
from engine.tree.conditions import conditions_of, leaves_in_order
from engine.tree.description import Node
from engine.tree.nodes import Tree

_MOST_CATEGORIES_NAMED = 8


def rules_table(tree: Tree, most: int | None = None) -> pd.DataFrame:
    """A rule for each leaf from left to right, or only the `most` with the greatest support."""
    if most is None or most >= len(tree.leaves):
        leaves = list(leaves_in_order(tree))
    else:
        largest = tree.leaves[top(tree.sizes[tree.leaves], most)]
        leaves = [(node, conditions_of(tree, node)) for node in largest.tolist()]
    nodes = np.array([node for node, _ in leaves])
    texts = [Node(tree, node).rule(conditions=conditions) for node, conditions in leaves]
    answers = tree.target.decode(tree.nodes["answer"][nodes])
    support = tree.sizes[nodes]
    return pd.DataFrame({"rule": texts, "answer": answers, "support": support, **_quality(tree, nodes), "node": nodes})


def answers_table(tree: Tree, nodes: Ints) -> pd.DataFrame:
    """What a case that stops at each of these nodes is told."""
    described = [Node(tree, node) for node in nodes.tolist()]
    return pd.DataFrame(
        {
            "answer": tree.target.decode(tree.nodes["answer"][nodes]),
            "node": nodes,
            **_quality(tree, nodes),
            "support": tree.sizes[nodes],
            "rule": [node.reasons(_MOST_CATEGORIES_NAMED, " AND ") for node in described],
            "flags": [node.stop_flag for node in described],
        }
    )


def _quality(tree: Tree, nodes: Ints) -> dict[str, Floats]:
    errors = np.array([Node(tree, node).error for node in nodes.tolist()])
    return {"accuracy": 1 - errors} if tree.target.classifies else {"error": errors}
