"""Why a node chose its split: every column's best split there, with the textbook's figures."""

from collections.abc import Hashable
from typing import Any, Literal

import numpy as np
import pandas as pd

from engine.compute import TIE, Ints, Progress, quiet
from engine.errors import InputError
from engine.ranking import top
from engine.tree.candidates import Candidate, ThresholdCurve
from engine.tree.criterion import ENTROPY, GINI, SQUARED_ERROR
from engine.tree.description import Node
from engine.tree.nodes import BLANK, NO_SPLIT, Tree
from engine.tree.plan import Plan
from engine.tree.presort import RANK_SHIFT, ROW_MASK, sorted_entries
from engine.tree.selection import Selection
from engine.tree.splitter import Splitter
from engine.tree.terms import spelled

_GAIN_NAMES = {GINI: "Gini gain", ENTROPY: "information gain", SQUARED_ERROR: "gain in variance"}
_MOST_BRANCHES_NAMED = 30
_MOST_BRANCHES_IN_TABLE = 6
_MOST_CATEGORIES_NAMED = 5
_MOST_CURVE_POINTS = 1000


class Workings:
    """The node's rows are searched again, as the root of a tree of their own."""

    def __init__(self, tree: Tree, plan: Plan, node: int, progress: Progress = quiet) -> None:
        self.tree = tree
        self.node = node
        self.rows = tree.rows_of(node)
        if not len(self.rows):
            raise InputError(f"Node {node} is an empty branch, so it has nothing to split; choose another.")
        self._plan = plan
        entries = sorted_entries(tree.table, tree.target, self.rows, progress)
        self._splitter = Splitter(tree.table, tree.target, entries, plan)
        self._root = self._splitter.root()
        self._splits = self._splitter.best_splits(self._root)
        self._selection = Selection(self._root, self._splits, plan)
        self.whole = self._summary(np.zeros(len(self.rows), np.int64), ["all"])
        possible = np.flatnonzero(self._selection.possible).tolist()
        self.candidates = {tree.table.names[at]: self._candidate(at) for at in possible}

    @property
    def chosen(self) -> Hashable | None:
        """The column that the node splits, or None at a leaf."""
        return Node(self.tree, self.node).split_column

    @property
    def tied(self) -> list[Hashable]:
        """The columns that share the best score; the first of them is the one chosen."""
        return [self.tree.table.names[at] for at in np.flatnonzero(self._selection.best())]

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
        return _GAIN_NAMES[self._plan.criterion]

    @property
    def measure(self) -> str:
        """What the columns are ranked by."""
        return "gain ratio" if self._plan.by_ratio else self.gain_name

    @property
    def mean_gain(self) -> float | None:
        """The gain that C4.5 asks of a split: the candidates' mean. None for the other algorithms."""
        return float(self._selection.mean_gains()[0]) if self._plan.by_ratio else None

    @property
    def passed_over(self) -> list[Hashable]:
        """The columns with a better gain ratio than the best split's, but less than the mean gain; best first."""
        selection = self._selection
        ratios = selection.merits[:, 0]
        to_beat = ratios.max(initial=0, where=selection.eligible[:, 0]) * (1 + TIE)
        return [self.tree.table.names[at] for at in top(np.where(ratios > to_beat, ratios, np.nan))]

    def figures(self, name: Hashable) -> dict[str, Any]:
        """One column's split and figures, with no split and no gain where it cannot part the rows."""
        self.tree.table.position(name, "The workings")
        if (candidate := self.candidates.get(name)) is None:
            return {"split": "", **self.whole.figures(self.whole)}
        labels = candidate.labels[:_MOST_BRANCHES_IN_TABLE]
        if len(candidate.weights) > len(labels):
            labels.append("…")
        return {"split": " | ".join(labels), **candidate.figures(self.whole)}

    def table(self) -> pd.DataFrame:
        """A row for each column."""
        names = self.tree.table.names
        frame = pd.DataFrame([self.figures(name) for name in names])
        frame.insert(0, "column", pd.Series(names, dtype=object))
        if self._selection.chance_gains.any():
            frame["chance_gain"] = self._selection.chance_gains[:, 0]
        chosen = self.chosen
        frame["chosen"] = [name == chosen for name in names]
        is_best = self._selection.best()[:, 0]
        frame["tied"] = is_best & (is_best.sum() > 1)
        return frame

    def threshold_curve(self, name: Hashable) -> ThresholdCurve | None:
        """None unless the column is a quantity with a threshold to try."""
        at = self.tree.table.position(name, "The workings")
        column = self.tree.table.columns[at]
        if not column.is_measured:
            return None
        entries = self._splitter.entries[at]
        gains = self._splitter.threshold_gains(at)
        before_a_value = entries[1:] >> RANK_SHIFT != BLANK
        places = np.flatnonzero((gains[:-1] > NO_SPLIT) & before_a_value)
        if not len(places):
            return None
        if len(places) > _MOST_CURVE_POINTS:
            stride = len(places) // _MOST_CURVE_POINTS + 1
            places = np.union1d(places[::stride], places[[gains[places].argmax()]])
        values = self.tree.table.values[at]
        middles = (values[entries[places] & ROW_MASK] + values[entries[places + 1] & ROW_MASK]) / 2
        return ThresholdCurve(column.decode(middles), np.maximum(gains[places], 0))

    def best_terms(self, name: Hashable, most: int) -> "pd.Series[float] | None":
        """The gains of the words or tags that would split best. None for a column of another kind."""
        at = self.tree.table.position(name, "The workings")
        column = self.tree.table.columns[at]
        if not column.has_terms:
            return None
        gains = self._splitter.term_gains(at)
        longest_first = np.argsort(-self.tree.table.term_lengths[at], kind="stable")
        rounded = np.where(gains > NO_SPLIT, (gains / (gains.max() or 1)).round(9), np.nan)
        best = longest_first[top(rounded[longest_first], most)].tolist()
        names = [spelled(column, term) for term in best]
        return pd.Series(gains[best], pd.Index(names, dtype=object))

    def _candidate(self, at: int) -> Candidate:
        root = self._root.copy()
        root["column"] = at
        children, routes = self._splitter.branch(root, self._splits[at].copy())
        root["first_child"] = 1
        stump = Tree(self.tree.table, self.tree.target, np.concatenate([root, children]), routes, self.rows)
        filled = np.flatnonzero(stump.sizes[1:])
        named = filled[:_MOST_BRANCHES_NAMED]
        labels = [Node(stump, 1 + branch).branch_phrase(_MOST_CATEGORIES_NAMED) for branch in named]
        return self._summary(np.searchsorted(filled, self._splitter.branch_of_row[self.rows]), labels)

    def _summary(self, branch_of_row: Ints, labels: list[str]) -> Candidate:
        target = self.tree.target
        truth = target.values[self.rows]
        branches = int(branch_of_row.max()) + 1
        if target.classifies:
            classes = len(target.classes)
            cells = np.bincount(branch_of_row * classes + truth.astype(np.int64), minlength=branches * classes)
            counts = cells.reshape(branches, classes) * self._plan.class_weights(target)
            return Candidate(labels, counts.sum(axis=1), counts, variances=np.empty(0))
        sizes = np.bincount(branch_of_row).astype(np.float64)
        means = np.bincount(branch_of_row, truth) / sizes
        variances = np.bincount(branch_of_row, (truth - means[branch_of_row]) ** 2) / sizes
        return Candidate(labels, sizes, np.empty((branches, 0)), variances)
