"""Column importance, as the mean decrease in impurity."""

import numpy as np
import pandas as pd

from engine.ranking import top
from engine.tree.nodes import Tree


def importance(tree: Tree) -> "pd.Series[float]":
    """Each column's share of the impurity that the tree's splits remove, largest first."""
    nodes = tree.nodes
    before = nodes["impurity"] * nodes["weight"]
    after = np.bincount(nodes["parent"][1:], before[1:], len(nodes))
    removed = np.where(nodes["children"] > 0, np.maximum(before - after, 0), 0)
    totals = np.bincount(nodes["column"], removed, len(tree.table.columns))
    shares = pd.Series(totals / (totals.sum() or 1), pd.Index(tree.table.names, dtype=object), name="importance")
    return shares.iloc[top(shares)]
