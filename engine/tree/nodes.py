"""A tree as a flat array of nodes, and the walk from its root to where a case stops."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from engine.columns import Encoded, Target
from engine.compute import Array, Bools, Floats, Ints, chunks, in_threads, inlined, kernel
from engine.errors import InputError, whole_number
from engine.tree.terms import HeldTerms, Splittable, splittable

Record: TypeAlias = Any  # One element of an array of NODE or of SPLIT.

BLANK = (1 << 27) - 1  # The code of a blank cell, which sorts after every other.

# Nodes are numbered breadth first, so a node's children are consecutive and come after it.
NODE = np.dtype(
    [
        ("parent", np.int32),
        ("first_child", np.int32),
        ("children", np.int32),  # 0 for a leaf.
        ("column", np.int32),
        ("start", np.int32),  # Its training rows are Tree.rows[start:end].
        ("end", np.int32),
        ("first_route", np.int32),
        ("routes", np.int32),
        ("term", np.int64),  # In a text or tags, the one whose holders take the first branch.
        ("threshold", np.float64),  # NaN for a split by category or by term.
        ("answer", np.float64),  # A class code or a mean.
        ("weight", np.float64),
        ("impurity", np.float64),
        ("risk", np.float64),  # The weight misclassified, or the squared error, if it were a leaf.
    ]
)
# Where a category or a blank goes. A value with no route was never seen by the node, and stops there.
ROUTE = np.dtype([("code", np.int32), ("branch", np.int32)])

NO_SPLIT = -1.0
# One column's best split of one node, while the tree grows.
SPLIT = np.dtype(
    [
        ("gain", np.float64),  # NO_SPLIT where the column cannot part the node's rows.
        ("split_information", np.float64),  # The entropy of the branches' weights, for the gain ratio.
        ("last_left", np.int32),  # By threshold: the place of the last entry at or below it.
        ("blanks_go_left", np.int32),
        ("categories", np.int32),  # By category: how many the node has.
        ("term", np.int32),  # By term: the best one.
    ],
    align=True,
)


@dataclass(frozen=True, eq=False)
class Tree:
    table: Splittable
    target: Target
    nodes: Array
    routes: Array
    rows: Array

    @cached_property
    def leaves(self) -> Ints:
        return np.flatnonzero(self.nodes["children"] == 0)

    @cached_property
    def sizes(self) -> Array:
        return np.asarray(self.nodes["end"] - self.nodes["start"])

    @cached_property
    def layers(self) -> list[slice]:
        """The nodes of each depth."""
        layers = [slice(0, 1)]
        while count := int(self.nodes["children"][layers[-1]].sum()):
            layers.append(slice(layers[-1].stop, layers[-1].stop + count))
        return layers

    def checked(self, node: int) -> int:
        whole_number("node", node, least=0)
        if node >= len(self.nodes):
            raise InputError(f"There is no node {node}; choose one from 0 to {len(self.nodes) - 1}.")
        return int(node)

    def children(self, node: int) -> range:
        first = int(self.nodes["first_child"][node])
        return range(first, first + int(self.nodes["children"][node]))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1]:
            path.append(int(self.nodes["parent"][path[-1]]))
        return path[::-1]

    def branches(self, node: int) -> tuple[int, ...]:
        """Which branch is taken at each step down: a name for a node that survives growing again."""
        return tuple(child - self.children(parent).start for parent, child in pairwise(self.path(node)))

    def along(self, branches: tuple[int, ...]) -> list[int]:
        """The nodes from the root down these branches, as far as they exist."""
        nodes = [0]
        for branch in branches:
            if not 0 <= branch < len(self.children(nodes[-1])):
                break
            nodes.append(self.children(nodes[-1])[branch])
        return nodes

    def rows_of(self, node: int) -> Ints:
        return self.rows[self.nodes["start"][node] : self.nodes["end"][node]].astype(np.int64)

    def class_counts(self, node: int) -> Ints:
        return np.bincount(self.target.values[self.rows_of(node)].astype(np.int64), minlength=len(self.target.classes))

    def thresholds(self, column: int) -> Floats:
        """Those at which the tree cuts this column, from the root down."""
        cuts = self.nodes["threshold"][(self.nodes["column"] == column) & (self.nodes["children"] > 0)]
        return np.asarray(cuts[np.isfinite(cuts)])

    def stops(self, table: Encoded, rows: Ints | None = None) -> Ints:
        """The node at which each case stops, of all in the table or of these rows."""
        cases = np.arange(len(table)) if rows is None else rows
        held = splittable(table).held
        stops = np.empty(len(cases), np.int64)
        values = np.ascontiguousarray(table.values).view()
        values.flags.writeable = False  # One compiled signature serves stored and made-up rows.
        in_threads(
            lambda part: _walk(self.nodes, self.routes, self._has_levels, values, held, cases[part], stops[part]),
            chunks(len(cases), 50_000),
        )
        return stops

    def answers(self, table: Encoded, rows: Ints | None = None) -> Floats:
        return np.asarray(self.nodes["answer"][self.stops(table, rows)])

    def pruned(self, splitting: Bools) -> "Tree":
        """The tree in which only these nodes stay split. A split's parent must stay split too."""
        splitting = splitting & (self.nodes["children"] > 0)
        kept = np.append(True, splitting[self.nodes["parent"][1:]])
        number = np.cumsum(kept) - 1
        nodes = self.nodes[kept]
        nodes["parent"][1:] = number[nodes["parent"][1:]]
        nodes["first_child"] = number[nodes["first_child"]]
        for name in ("children", "routes"):
            nodes[name] *= splitting[kept]
        return Tree(self.table, self.target, nodes, self.routes, self.rows)

    @cached_property
    def _has_levels(self) -> Bools:
        return self.table.which(lambda column: column.has_levels)


@kernel
def _walk(
    nodes: Array, routes: Array, has_levels: Bools, values: Floats, held: HeldTerms, cases: Ints, stops: Ints
) -> None:
    """Set `stops` to the node at which each of `cases` stops. `values` is by [column, case]."""
    for case in range(len(cases)):
        at = 0
        while nodes[at]["children"]:
            node = nodes[at]
            slot = held.slots[node["column"]]
            if slot >= 0:
                own = held.terms[held.starts[slot, cases[case]] : held.starts[slot, cases[case] + 1]]
                at = node["first_child"] + _lacks(own, node["term"])
                continue
            value = values[node["column"], cases[case]]
            if value < 0 and has_levels[node["column"]]:  # A category that the table lacks.
                break
            if not (np.isnan(value) or np.isnan(node["threshold"])):
                at = node["first_child"] + (value > node["threshold"])
                continue
            branch = _routed_branch(node, routes, BLANK if np.isnan(value) else int(value))
            if branch < 0:
                break
            at = node["first_child"] + branch
        stops[case] = at


@inlined
def _lacks(terms: Array, wanted: int) -> int:
    lacks = 1
    for term in terms:
        lacks &= term != wanted
    return lacks


@inlined
def _routed_branch(node: Record, routes: Array, code: int) -> int:
    """By binary search of the node's routes; -1 if it has none for this code."""
    low = int(node["first_route"])
    high = end = low + node["routes"]
    while low < high:
        middle = (low + high) // 2
        if routes[middle]["code"] < code:
            low = middle + 1
        else:
            high = middle
    return int(routes[low]["branch"]) if low < end and routes[low]["code"] == code else -1
