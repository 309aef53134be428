"""The importance of columns, words and tags, as the mean decrease in impurity."""

import numpy as np
import pandas as pd

from engine.compute import Floats
from engine.ranking import top
from engine.tree.nodes import Tree
from engine.tree.terms import spelled


def importance(tree: Tree) -> "pd.Series[float]":
    """Each column's share of the impurity that the tree's splits remove, largest first."""
    totals = np.bincount(tree.nodes["column"], _shares_removed(tree), len(tree.table.columns))
    shares = pd.Series(totals, pd.Index(tree.table.names, dtype=object), name="importance")
    return shares.iloc[top(shares)]


def term_importance(tree: Tree, most: int) -> "pd.Series[float]":
    """The same for the words and tags that remove most, by column and term."""
    nodes = tree.nodes
    has_terms = tree.table.which(lambda column: column.has_terms)
    splits = np.flatnonzero(has_terms[nodes["column"]] & (nodes["children"] > 0))
    asked = np.column_stack([nodes["column"][splits], nodes["term"][splits]])
    distinct, terms = np.unique(asked, axis=0, return_inverse=True)
    totals = np.bincount(terms, _shares_removed(tree)[splits])
    best = top(totals, most)
    names = [(tree.table.names[at], spelled(tree.table.columns[at], term)) for at, term in distinct[best].tolist()]
    index = pd.MultiIndex.from_tuples(names, names=["column", "term"])
    return pd.Series(totals[best], index, np.float64, name="importance")


def _shares_removed(tree: Tree) -> Floats:
    """By node."""
    nodes = tree.nodes
    before = nodes["impurity"] * nodes["weight"]
    after = np.bincount(nodes["parent"][1:], before[1:], len(nodes))
    removed = np.where(nodes["children"] > 0, np.maximum(before - after, 0), 0)
    return np.asarray(removed / (removed.sum() or 1))
