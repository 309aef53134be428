"""A tree as IF-THEN rules, as SQL, and as the importance of its columns."""

import numpy as np
import pandas as pd

from engine.tree.conditions import conditions_of, depth_first, in_words
from engine.tree.description import Node
from engine.tree.nodes import Tree


def answer_text(tree: Tree, node: int) -> str:
    return Node(tree, node).answer_text


def node_error(tree: Tree, node: int) -> float:
    return Node(tree, node).error


def stop_flag(tree: Tree, node: int) -> str:
    return Node(tree, node).stop_flag


def rules_table(tree: Tree, most: int | None = None) -> pd.DataFrame:
    """A rule for each leaf from left to right, or only the `most` with the greatest support."""
    if most is None or most >= len(tree.leaves):
        leaves = [(node, conditions) for node, conditions in depth_first(tree) if not tree.children(node)]
    else:
        largest = tree.leaves[np.argsort(-tree.sizes[tree.leaves], kind="stable")[:most]]
        leaves = [(node, conditions_of(tree, node)) for node in largest.tolist()]
    nodes = np.array([node for node, _ in leaves])
    errors = np.array([node_error(tree, node) for node in nodes])
    texts = [
        f"IF {in_words(tree, conditions) or 'anything'} THEN {tree.target.name} = {answer_text(tree, node)}"
        for node, conditions in leaves
    ]
    quality = {"accuracy": 1 - errors} if tree.target.classifies else {"error": errors}
    answers = tree.target.decode(tree.nodes["answer"][nodes])
    return pd.DataFrame({"rule": texts, "answer": answers, "support": tree.sizes[nodes], **quality, "node": nodes})


def importance(tree: Tree) -> "pd.Series[float]":
    """Each column's share of the impurity that the tree's splits remove."""
    nodes = tree.nodes
    mass = nodes["impurity"] * nodes["weight"]
    removed = np.maximum(mass - np.bincount(nodes["parent"][1:], mass[1:], len(nodes)), 0) * (nodes["children"] > 0)
    totals = np.bincount(nodes["column"], removed, len(tree.table.columns))
    shares = pd.Series(totals / (totals.sum() or 1), pd.Index(tree.table.names, dtype=object), name="importance")
    return shares.sort_values(ascending=False, kind="stable")
