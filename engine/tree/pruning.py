"""Cost-complexity pruning: the nested trees that remain as alpha, the price of a leaf, rises."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.compute import TIE, Array, Floats, Ints, kernel
from engine.tree.nodes import Tree
from engine.tree.plan import Plan

_PRUNES_EVERYTHING = 1e300


@dataclass(frozen=True, eq=False)
class PruningPath:
    """A grown tree and the nested smaller trees within it. Those are its steps, from the smallest up."""

    tree: Tree
    plan: Plan

    @cached_property
    def critical_alphas(self) -> Floats:
        """For each node, the alpha at which its split is pruned, in risk for each row; 0 for a leaf."""
        nodes = self.tree.nodes
        rates = np.zeros(len(nodes))
        _weakest_link_rates(nodes, rates, np.empty(len(nodes), np.int64))
        is_real = rates > TIE * nodes["risk"]
        alphas = _to_ten_digits(np.where(is_real, rates / nodes["weight"][0], 0))
        forced = [node for branches in self.plan.forced for node in self.tree.along(branches)]
        alphas[[node for node in forced if nodes["children"][node]]] = np.inf
        for layer in self.tree.layers[1:]:  # A split goes when its parent's does.
            alphas[layer] = np.minimum(alphas[layer], alphas[nodes["parent"][layer]])
        return alphas

    @cached_property
    def alphas(self) -> Floats:
        """For each step, the geometric mean of the range of alpha that gives it."""
        finite = self.critical_alphas[np.isfinite(self.critical_alphas)]
        bounds = np.unique(np.append(finite, 0))[::-1]
        return np.append(_PRUNES_EVERYTHING, np.sqrt(bounds[1:]) * np.sqrt(bounds[:-1]))

    @cached_property
    def leaf_counts(self) -> Ints:
        added = np.maximum(self.tree.nodes["children"] - 1, 0)
        return 1 + _RunningTotals.of(self.critical_alphas, added.astype(np.float64)).at(self.alphas).astype(np.int64)

    def tree_at(self, step: int) -> Tree:
        return self.tree.pruned(self.critical_alphas > self.alphas[step])

    def step_with(self, most_leaves: int) -> int:
        """The largest step that has at most so many leaves, or else the smallest."""
        return max(int(np.searchsorted(self.leaf_counts, most_leaves, side="right")) - 1, 0)

    def spread_steps(self, most: int, keep: Collection[int]) -> list[int]:
        """At most so many steps: those of the sizes in `keep`, and others evenly spread on a log scale."""
        if len(self.leaf_counts) <= most:
            return list(range(len(self.leaf_counts)))
        kept = {self.step_with(size) for size in keep}
        sizes = np.geomspace(self.leaf_counts[0], self.leaf_counts[-1], max(most - len(kept), 0))
        return sorted(kept | {self.step_with(round(size)) for size in sizes})

    def losses(self, rows: Ints) -> "Losses":
        """On these stored rows."""
        tree = self.tree
        # Rows go down the tree in the table's order and back up in the leaves' order, to stay in the cache.
        rows = np.sort(rows)
        stops = tree.stops(tree.table, rows)
        by_leaf = tree.nodes["start"][stops].argsort()
        truth = tree.target.values[rows[by_leaf]]
        classifies = tree.target.classifies
        weights = self.plan.class_weights(tree.target)[truth.astype(np.int64)] if classifies else np.ones(len(rows))
        savings = np.zeros(len(tree.nodes))
        at_root = _add_savings(tree.nodes, stops[by_leaf], truth, weights, classifies, savings)
        return Losses(at_root, _RunningTotals.of(self.critical_alphas, savings), float(weights.sum()))


class _RunningTotals(NamedTuple):
    """An amount for each split, added up from the last split to be pruned to the first."""

    critical_alphas: Floats
    totals: Floats  # One more, since it starts from 0.

    @classmethod
    def of(cls, critical_alphas: Floats, amounts: Floats) -> Self:
        splits = np.flatnonzero(critical_alphas)
        last_pruned_first = splits[np.argsort(-critical_alphas[splits])]
        return cls(critical_alphas[last_pruned_first], np.append(0, amounts[last_pruned_first].cumsum()))

    def at(self, alphas: Floats) -> Floats:
        """For each alpha, the total over the splits that remain."""
        return self.totals[np.searchsorted(-self.critical_alphas, -alphas)]


class Losses(NamedTuple):
    """A tree's loss on some rows, however far it is pruned."""

    at_root: float
    savings: _RunningTotals
    weight: float  # Of those rows.

    def at(self, alphas: Floats) -> Floats:
        return np.maximum(self.at_root - self.savings.at(alphas), 0)


def _to_ten_digits(values: Floats) -> Floats:
    """So that rounding cannot order two splits that are worth the same."""
    powers_of_ten = 10.0 ** np.floor(np.log10(np.maximum(values, 1e-300)))
    return np.asarray(np.round(values / powers_of_ten, 9) * powers_of_ten)


@kernel
def _weakest_link_rates(nodes: Array, rates: Floats, stack: Ints) -> None:
    """For each node, the most risk that its split removes for each leaf added, with the best of those below.

    A split below is worth including if its own rate is higher, which raises the rate; so this repeats.
    """
    for at in range(len(nodes) - 1, -1, -1):
        rate = 0.0
        previous_rate = -1.0
        while nodes[at]["children"] and rate > previous_rate:
            risk_removed = 0.0
            leaves_added = 0
            stack[0] = at
            waiting = 1
            while waiting:
                waiting -= 1
                node = nodes[stack[waiting]]
                risk_removed += node["risk"]
                leaves_added += node["children"] - 1
                for child in range(node["first_child"], node["first_child"] + node["children"]):
                    risk_removed -= nodes[child]["risk"]
                    if rates[child] > rate:
                        stack[waiting] = child
                        waiting += 1
            previous_rate = rate
            rate = max(rate, risk_removed / leaves_added)
        rates[at] = rate


@kernel
def _add_savings(nodes: Array, stops: Ints, truth: Floats, weights: Floats, classifies: bool, savings: Floats) -> float:
    """Add to `savings` the loss that each node's split spares these rows. Returns their loss at the root."""
    at_root = 0.0
    for row in range(len(stops)):
        at = stops[row]
        loss_below = 0.0
        while at >= 0:
            miss = abs(nodes[at]["answer"] - truth[row])
            loss = weights[row] * (min(miss, 1.0) if classifies else miss)
            if at != stops[row]:
                savings[at] += loss - loss_below
            loss_below = loss
            at = nodes[at]["parent"]
        at_root += loss_below
    return at_root
