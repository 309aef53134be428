"""Why a node chose its split: every column's best split there, with the textbook's figures."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from engine.compute import TIE, Floats, Ints, Progress, quiet
from engine.errors import InputError
from engine.tree.branching import THRESHOLD
from engine.tree.conditions import branch_condition
from engine.tree.description import Node
from engine.tree.growth import Grower, Plan
from engine.tree.nodes import BLANK, Tree
from engine.tree.presort import RANK_SHIFT, ROW_MASK, sorted_entries
from engine.tree.splits import ENTROPY, GINI
from engine.words import quoted

_MOST_BRANCHES_NAMED = 30
_MOST_CURVE_POINTS = 1000


def entropy(counts: Floats) -> Floats:
    """In bits, of each row of class counts."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    return np.asarray((shares * -np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1) + 0.0)


def purity(counts: Floats) -> Floats:
    """The sum of squared shares, which is 1 less the Gini impurity."""
    return np.asarray((counts**2).sum(axis=-1) / np.maximum(counts.sum(axis=-1), 1e-150) ** 2)


@dataclass(frozen=True, eq=False)
class Candidate:
    """One column's best split of a node, without its empty branches."""

    labels: list[str]  # Of the first branches only, where there are very many.
    weights: Floats
    counts: Floats  # [branch, class]; no columns for a number.
    variances: Floats

    @property
    def entropies(self) -> Floats:
        return entropy(self.counts)

    @property
    def purities(self) -> Floats:
        return purity(self.counts)


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """The gain, by the tree's own criterion, at each threshold of one column."""

    thresholds: "pd.Index[Any]"
    gains: Floats

    @property
    def best(self) -> Any:
        """Of equal gains, the lowest threshold."""
        return self.thresholds[int(np.argmax(self.gains >= self.gains.max() * (1 - TIE)))]


class Workings:
    def __init__(self, tree: Tree, plan: Plan, node: int, progress: Progress = quiet) -> None:
        self.tree, self.node, self.rows = tree, node, tree.rows_of(node)
        if not len(self.rows):
            raise InputError(f"Node {node} is an empty branch, so it has nothing to split; choose another.")
        self._plan, target = plan, tree.target
        self._grower = Grower(tree.table, target, sorted_entries(tree.table, target, self.rows, progress), plan)
        self._root = self._grower.root()
        self._found = self._grower.score(self._root)
        self.whole = self._summary(np.zeros(len(self.rows), np.int64), ["all"])
        possible = np.flatnonzero(self._found["gain"][:, 0] >= 0).tolist()
        self.candidates = {tree.table.names[at]: self._candidate(at) for at in possible}

    @property
    def chosen(self) -> Hashable | None:
        """The column that the node splits, or None at a leaf."""
        return Node(self.tree, self.node).split_column

    @property
    def outcome(self) -> Literal["best", "forced", "pure", "stopped", "inseparable"]:
        """Why the node has its split, or none. A leaf is "stopped" by pruning or by the depth limit."""
        node = Node(self.tree, self.node)
        if not node.is_leaf:
            forced = self._plan.forced.get(self.tree.branches(self.node))
            return "forced" if forced == self.tree.nodes["column"][self.node] else "best"
        if node.is_pure:
            return "pure"
        return "stopped" if self.candidates else "inseparable"

    @property
    def gain_name(self) -> str:
        """What a gain is called under the tree's criterion."""
        return {GINI: "Gini gain", ENTROPY: "information gain"}.get(self._plan.criterion, "gain in variance")

    @property
    def measure(self) -> str:
        """What the columns are ranked by."""
        return "gain ratio" if self._plan.by_ratio else self.gain_name

    def figures(self, name: Hashable) -> dict[str, Any]:
        """One column's row of `table`."""
        self.tree.table.position(name, "The workings")
        return self._figures(self.candidates.get(name))

    def threshold_curve(self, name: Hashable) -> ThresholdCurve | None:
        """None unless the column is a quantity with a threshold to try."""
        at = self.tree.table.position(name, "The workings")
        if self.tree.table.columns[at].has_levels or not len(curve := self.thresholds(at)):
            return None
        return ThresholdCurve(pd.Index(curve["threshold"]), curve["gain"].to_numpy())

    @property
    def tied(self) -> list[Hashable]:
        """The columns that share the best score; the first of them is the one chosen."""
        best = self._grower.best_columns(self._root, self._found)[:, 0]
        return [self.tree.table.names[at] for at in np.flatnonzero(best)]

    def table(self) -> pd.DataFrame:
        """A row for each column, with no split and no gain where it cannot part the rows."""
        node, names = self.tree.nodes[self.node], self.tree.table.names
        rows = [self._figures(self.candidates.get(name)) for name in names]
        frame = pd.DataFrame(rows)
        frame.insert(0, "column", pd.Series(names, dtype=object))
        if (by_chance := self._grower.chance_gains(self._root, self._found)[:, 0]).any():
            frame["chance_gain"] = by_chance
        frame["chosen"] = (np.arange(len(names)) == node["column"]) & (node["children"] > 0)
        tied = self.tied
        frame["tied"] = [len(tied) > 1 and name in tied for name in names]
        return frame

    def thresholds(self, at: int) -> pd.DataFrame:
        """The gain, by the tree's own criterion, at each threshold of one column."""
        column, entries = self.tree.table.columns[at], self._grower.entries[at]
        if self._plan.style(column) != THRESHOLD:
            raise InputError(f"{quoted(column.name)} is split by category, not by threshold; choose a number.")
        gains = np.full(len(entries), -1.0)
        self._grower.score(self._root, np.array([at]), gains)
        cuts = np.flatnonzero((gains[:-1] > -1) & (entries[1:] >> RANK_SHIFT != BLANK))
        if len(cuts) > _MOST_CURVE_POINTS:
            cuts = np.union1d(cuts[:: len(cuts) // _MOST_CURVE_POINTS + 1], cuts[[gains[cuts].argmax()]])
        below, above = (self.tree.table.values[at, entries[places] & ROW_MASK] for places in (cuts, cuts + 1))
        middles = below if column.has_levels else (below + above) / 2
        return pd.DataFrame({"threshold": column.decode(middles), "gain": np.maximum(gains[cuts], 0)})

    def _candidate(self, at: int) -> Candidate:
        node = self._root.copy()
        node["column"] = at
        children, routes = self._grower.branch(node, self._found[at].copy())
        node["first_child"] = 1
        stump = Tree(self.tree.table, self.tree.target, np.concatenate([node, children]), routes, self.rows)
        filled = np.flatnonzero(stump.sizes[1:])
        column = self.tree.table.columns[at]
        labels = [branch_condition(stump, 1 + each)[1].phrase(column, 5) for each in filled[:_MOST_BRANCHES_NAMED]]
        return self._summary(np.searchsorted(filled, self._grower.branches[self.rows]), labels)

    def _summary(self, branches: Ints, labels: list[str]) -> Candidate:
        target, truth = self.tree.target, self.tree.target.values[self.rows]
        count, classes = int(branches.max()) + 1, len(target.classes)
        if target.classifies:
            cells = np.bincount(branches * classes + truth.astype(np.int64), minlength=count * classes)
            counts = cells.reshape(count, classes) * self._plan.class_weights(target)
            return Candidate(labels, counts.sum(axis=1), counts, np.empty(0))
        sizes = np.bincount(branches).astype(np.float64)
        misses = truth - (np.bincount(branches, truth) / sizes)[branches]
        return Candidate(labels, sizes, np.empty((count, 0)), np.bincount(branches, misses**2) / sizes)

    def _figures(self, split: Candidate | None) -> dict[str, object]:
        whole = self.whole
        used = split or whole
        shares = used.weights / used.weights.sum()
        if self.tree.target.classifies:
            before, after = entropy(whole.counts)[0], shares @ entropy(used.counts)
            pure = shares @ purity(used.counts)
            extra = {"gini": 1 - pure, "purity": pure, "gini_gain": max(pure - purity(whole.counts)[0], 0)}
        else:
            before, after, extra = whole.variances[0], shares @ used.variances, {}
        gain, information = max(before - after, 0), float(entropy(used.weights))
        figures = {
            "entropy" if self.tree.target.classifies else "variance": before,
            "remainder": after,
            "gain": gain,
            "split_info": information,
            "gain_ratio": gain / information if information else 0.0,
            **extra,
        }
        return {"split": " | ".join(split.labels[:6] + (["…"] if len(shares) > 6 else [])) if split else "", **figures}
