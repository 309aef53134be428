"""Who is in each group: a rule of thumb that picks them, and the most and least typical."""

import numpy as np
import pandas as pd

from engine.columns import Encoded, encode
from engine.compute import Floats, Ints, sample_rows
from engine.ranking import top
from engine.tree import DecisionTree, Node, splittable

_SAMPLED_ROWS = 20_000


def group_rules(X: pd.DataFrame | Encoded, labels: Ints, k: int) -> pd.DataFrame:
    """For each group, the best node of a shallow tree: how many that it picks belong, and how many it finds."""
    rows = sample_rows(len(labels), _SAMPLED_ROWS)
    table = splittable(encode(X).take(rows))
    found = []
    for group in range(k):
        members = labels[rows] == group
        tree = DecisionTree(max_depth=3).fit(table, members).tree
        hits = np.array([members[tree.rows_of(node)].sum() for node in range(len(tree.nodes))])
        f1_scores = 2 * hits / (tree.sizes + members.sum())
        node = int(f1_scores.argmax())
        rule = Node(tree, node).reasons(5, " AND ") or "any row"
        found.append((rule, hits[node] / tree.sizes[node], hits[node] / max(members.sum(), 1)))
    return pd.DataFrame(found, columns=["rule", "precision", "recall"])


def typical_and_odd(misses: Floats, labels: Ints, group: int, count: int = 5) -> tuple[Ints, Ints]:
    """The positions of the members nearest to their centre, and farthest from it."""
    members = np.flatnonzero(labels == group)
    return members[top(-misses[members], count)], members[top(misses[members], count)]
