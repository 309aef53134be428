"""Cost-complexity pruning, with the size chosen by cross-validation."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.columns import Encoded, Target
from engine.compute import TIE, Array, Floats, Ints, Progress, in_threads, kernel, quiet, stage
from engine.tree.growth import Grower, Plan
from engine.tree.nodes import Tree
from engine.tree.presort import without
from engine.validation import make_folds, shuffled_cases

_SMALL_TABLE = 150_000  # Cells.
_LEAF_SIZES = (5, 20)
# Each size is judged over a band of prices, so that one lucky cut in a fold does not decide.
_NEARBY_PRICES = np.exp(np.linspace(-0.5, 0.5, 7))


@dataclass(frozen=True, eq=False)
class Prunable:
    """A grown tree and the nested smaller trees within it.

    A node stays split while the price of a leaf, in error for each row, is below what its split earns.
    """

    tree: Tree
    plan: Plan

    @cached_property
    def earnings(self) -> Floats:
        nodes = self.tree.nodes
        earnings = np.zeros(len(nodes))
        forced = [node for path in self.plan.forced for node in self.tree.along(path)]
        _earn(nodes, earnings, np.empty(len(nodes), np.int64))
        earnings = np.where(earnings > TIE * nodes["risk"], earnings / nodes["weight"][0], 0)
        # Ten digits, so that rounding cannot order two splits that earn the same.
        exponents = 10.0 ** np.floor(np.log10(np.maximum(earnings, 1e-300)))
        earnings = np.round(earnings / exponents, 9) * exponents
        earnings[[node for node in forced if nodes["children"][node]]] = np.inf
        for level in self.tree.levels[1:]:
            earnings[level] = np.minimum(earnings[level], earnings[nodes["parent"][level]])
        return earnings

    @cached_property
    def prices(self) -> Floats:
        """One price for each of the nested trees, from the smallest up."""
        steps = np.unique(np.append(self.earnings[np.isfinite(self.earnings)], 0))[::-1]
        return np.append(1e300, np.sqrt(steps[1:]) * np.sqrt(steps[:-1]))

    @cached_property
    def leaf_counts(self) -> Ints:
        added = np.maximum(self.tree.nodes["children"] - 1, 0)
        return 1 + self._sum_over_splits(added.astype(np.float64), self.prices).astype(np.int64)

    def at(self, step: int) -> Tree:
        return self.tree.cut(self.earnings > self.prices[step])

    def step_with(self, most_leaves: int) -> int:
        """The largest of the nested trees that has at most so many leaves, or else the smallest."""
        return max(int(np.searchsorted(self.leaf_counts, most_leaves, side="right")) - 1, 0)

    def spread_steps(self, most: int, keep: Collection[int]) -> list[int]:
        """At most so many of the nested trees: those of the sizes in `keep`, and others even on a log scale."""
        if len(self.leaf_counts) <= most:
            return list(range(len(self.leaf_counts)))
        kept = {self.step_with(size) for size in keep}
        sizes = np.geomspace(self.leaf_counts[0], self.leaf_counts[-1], max(most - len(kept), 0))
        return sorted(kept | {self.step_with(round(size)) for size in sizes})

    def losses(self, rows: Ints, prices: Floats) -> tuple[Floats, float]:
        """The total loss on these stored rows at each price, and their total weight."""
        tree, truth = self.tree, self.tree.target.values[rows]
        classifies = tree.target.classifies
        weights = self.plan.class_weights(tree.target)[truth.astype(np.int64)] if classifies else np.ones(len(rows))
        saved = np.zeros(len(tree.nodes))
        at_root = _savings(tree.nodes, tree.stops(tree.table.values, rows), truth, weights, classifies, saved)
        return np.maximum(at_root - self._sum_over_splits(saved, prices), 0), float(weights.sum())

    def _sum_over_splits(self, amounts: Floats, prices: Floats) -> Floats:
        splits = np.flatnonzero(self.earnings)
        order = splits[np.argsort(-self.earnings[splits])]
        return np.append(0, amounts[order].cumsum())[np.searchsorted(-self.earnings[order], -prices)]


def grow_and_validate(
    table: Encoded, target: Target, entries: Ints, plan: Plan, progress: Progress = quiet
) -> tuple[Prunable, Floats]:
    """The full tree and its nested trees' errors, at the leaf size that validates best."""
    larger = [size for size in _LEAF_SIZES if plan.min_leaf < size <= entries.shape[1] // 4]
    sizes = [plan.min_leaf, *larger] if entries.size <= _SMALL_TABLE else [plan.min_leaf]
    tried = []
    for done, size in enumerate(sizes):
        sized, own_progress = (
            replace(plan, min_leaf=size),
            stage(progress, done / len(sizes), (done + 1) / len(sizes)),
        )
        full = Prunable(Grower(table, target, entries.copy(), sized).grow(stage(own_progress, 0, 0.4)), sized)
        tried.append((full, validation_errors(full, entries, stage(own_progress, 0.4, 1))))
    return tried[best_step(np.array([errors.min() for _, errors in tried]))]


def validation_errors(full: Prunable, entries: Ints, progress: Progress = quiet) -> Floats:
    """The error of each nested tree on held-out rows, from trees grown without them.

    There are ten folds, or five on a larger table, of which one is enough on a very large one.
    """
    table, target = full.tree.table, full.tree.target
    folds = make_folds(shuffled_cases(table, target), target, 10 if entries.size <= _SMALL_TABLE else 5)
    if len(folds) < 2:
        return np.full(len(full.prices), np.nan)
    if entries.size > 3 * _SMALL_TABLE and entries.shape[1] > 20_000:
        folds = folds[:1]
    prices = np.outer(full.prices, _NEARBY_PRICES)

    def held_out(fold: Ints) -> tuple[Floats, float]:
        grower = Grower(table, target, without(entries, fold, len(table)), full.plan)
        return Prunable(grower.grow(progress if len(folds) == 1 else quiet), full.plan).losses(fold, prices)

    losses, weights = zip(*in_threads(held_out, folds, progress, worthwhile=entries.size > 30_000), strict=True)
    return np.asarray(np.sum(losses, axis=0).mean(axis=1) / sum(weights))


def best_step(errors: Floats) -> int:
    """The first with the least error, which among nested trees is the smallest."""
    return int(np.argmax(errors <= errors.min() * (1 + TIE)))


@kernel
def _earn(nodes: Array, earnings: Floats, waiting: Ints) -> None:
    """The most risk that a node's split removes for each leaf added, with the best of the splits below."""
    for at in range(len(nodes) - 1, -1, -1):
        rate, previous = 0.0, -1.0
        while nodes[at]["children"] and rate > previous:
            removed, added, count, waiting[0] = 0.0, 0, 1, at
            while count:
                count -= 1
                node = nodes[waiting[count]]
                removed, added = removed + node["risk"], added + node["children"] - 1
                for child in range(node["first_child"], node["first_child"] + node["children"]):
                    removed -= nodes[child]["risk"]
                    if earnings[child] > rate:
                        waiting[count] = child
                        count += 1
            rate, previous = max(rate, removed / added), rate
        earnings[at] = rate


@kernel
def _savings(nodes: Array, stops: Ints, truth: Floats, weights: Floats, classifies: bool, saved: Floats) -> float:
    """Add to `saved` the loss that each split spares these rows. Returns their loss at the root."""
    at_root = 0.0
    for row in range(len(stops)):
        at, below = stops[row], np.nan
        while at >= 0:
            miss = abs(nodes[at]["answer"] - truth[row])
            loss = weights[row] * (min(miss, 1.0) if classifies else miss)
            if below == below:
                saved[at] += loss - below
            at, below = nodes[at]["parent"], loss
        at_root += below
    return at_root
