"""`DecisionTree`: ID3, C4.5 and CART, for classes and for numbers."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns import Declared, Encoded, Kind, as_frame, encode, encode_target, with_coordinates
from engine.compute import Array, Floats, Ints, Progress, quiet, stage
from engine.decision_map import DecisionMap, map_answers, padded_range
from engine.errors import InputError, by_name, column_list, fitted, one_of, whole_number
from engine.tree.builder import grow
from engine.tree.counterfactual import Change, smallest_change
from engine.tree.criterion import ENTROPY, GINI, SQUARED_ERROR
from engine.tree.cross_validation import first_least, grow_and_validate, training_entries, validation_errors
from engine.tree.description import Node
from engine.tree.importance import importance, term_importance
from engine.tree.nodes import Tree
from engine.tree.plan import Plan
from engine.tree.presort import sorted_entries
from engine.tree.pruning import PruningPath
from engine.tree.rules import answers_table, rules_table
from engine.tree.sql import WrittenTable, to_sql
from engine.tree.terms import Splittable, splittable
from engine.tree.workings import Workings
from engine.validation import Fold, Holdout, Score, Validation, baseline_error, cross_validate, score_new_cases

ALGORITHMS = {"id3": "ID3", "c45": "C4.5", "cart": "CART"}
CRITERIA = {"gini": GINI, "entropy": ENTROPY}
_MOST_MAP_EDGES = 200
_FOLDS = 10


class DecisionTree:
    def __init__(
        self,
        algorithm: str = "cart",
        max_depth: int | None = None,
        min_leaf: int = 1,
        prune: bool = False,
        *,
        criterion: str | None = None,
        balance: bool = False,
        max_leaves: int | None = None,
        force: Mapping[tuple[int, ...], Hashable] | None = None,
        task: str | None = None,
        kinds: Mapping[Any, str] | None = None,
        places: Mapping[Any, Sequence[Hashable]] | None = None,
    ) -> None:
        one_of("algorithm", algorithm, ALGORITHMS)
        whole_number("min_leaf", min_leaf)
        if max_depth is not None:
            whole_number("max_depth", max_depth, least=0)
        if max_leaves is not None:
            whole_number("max_leaves", max_leaves)
        if criterion is not None:
            one_of("criterion", criterion, CRITERIA)
        if force is not None:
            _check_forced(force)
        self.algorithm = algorithm
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.prune = prune
        self.criterion = criterion or ("gini" if algorithm == "cart" else "entropy")
        self.balance = balance
        self.max_leaves = max_leaves
        self.force = {} if force is None else dict(force)
        self.task = task
        self._declared = Declared.of(kinds, places)
        self._path: PruningPath | None = None
        self._errors: Floats | None = None  # Cross-validated, for each step of the path.
        self._tree: Tree | None = None
        self._holdout: Holdout | None = None
        self._refits: dict[int, DecisionTree] = {}  # By each fold's first row. Shared by every size of this tree.

    def fit(self, X: Any, y: Any, *, progress: Progress = quiet, groups: Any = None, order: Any = None) -> Self:
        """`groups` and `order` say how rows are held out, to prune and to validate."""
        stored = encode(X, self._declared)
        holdout = Holdout(stored, encode_target(y, len(stored), self.task), groups, order)
        table = splittable(_as_written(X, stored))
        return self._fit(table, holdout, _entries(table, holdout, stage(progress, 0, 0.1)), stage(progress, 0.1, 1))

    def with_leaves(self, most: int) -> Self:
        """This tree pruned, or grown back, to at most so many leaves, without fitting again."""
        whole_number("max_leaves", most)
        other = copy(self)
        other.max_leaves = most
        other._tree = self._sized(most)
        return other

    @property
    def tree(self) -> Tree:
        return fitted(self._tree)

    @property
    def plan(self) -> Plan:
        return fitted(self._path).plan

    @property
    def classes_(self) -> Array:
        """The classes, in the order of `predict_proba`'s columns."""
        return self.tree.target.class_labels()

    @property
    def n_leaves_(self) -> int:
        return len(self.tree.leaves)

    @property
    def min_leaf_(self) -> int:
        """The leaf size in use, which pruning may have raised."""
        return self.plan.min_leaf

    @property
    def depth_(self) -> int:
        return len(self.tree.layers) - 1

    @property
    def is_balanced(self) -> bool:
        """Whether its errors are averaged over the classes, and not over the rows."""
        return self.balance and self.tree.target.classifies

    @property
    def baseline_error(self) -> float:
        """The error of always giving the same answer, counted as this tree's own errors are."""
        target = self.tree.target
        return 1 - 1 / len(target.classes) if self.is_balanced else baseline_error(target)

    def node(self, number: int = 0) -> Node:
        return Node(self.tree, self.tree.checked(number))

    def decision_path(self, case: Any, unknown: Sequence[Hashable] = ()) -> list[int]:
        """The nodes that one case passes, from the root to where it stops.

        A blank follows the stored blanks, which may be a few odd rows. A column that is `unknown` stops it instead.
        """
        tree = self.tree
        column_list("unknown", unknown)
        unanswered = {tree.table.position(name, "unknown") for name in unknown}
        [stop] = tree.stops(tree.table.conform_one(case))
        path = tree.path(int(stop))
        stuck = (depth for depth, node in enumerate(path[:-1]) if tree.nodes["column"][node] in unanswered)
        return path[: next(stuck, len(path)) + 1]

    def predict(self, new: Any) -> Array:
        tree = self.tree
        return tree.target.decode(tree.answers(tree.table.conform(new)))

    def predict_proba(self, new: Any) -> Floats:
        """[case, class]: the classes' shares of the node where each case stops, weighted as the tree weights them."""
        tree = self.tree
        tree.target.require_classes()
        stops, stop_of_case = np.unique(tree.stops(tree.table.conform(new)), return_inverse=True)
        weights = np.zeros((len(stops), len(tree.target.classes)))
        for at, node in enumerate(stops.tolist()):
            weights[at] = tree.class_counts(node if tree.sizes[node] else tree.nodes["parent"][node])
        weights *= self.plan.class_weights(tree.target)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))[stop_of_case]

    def answers(self, new: Any) -> pd.DataFrame:
        """A row for each new case: its answer, the node and rule that gave it, and flags."""
        cases = self.tree.table.conform(new)
        stops, stop_of_case = np.unique(self.tree.stops(cases), return_inverse=True)
        return answers_table(self.tree, stops).iloc[stop_of_case].set_axis(cases.index)

    def score(self, new: Any, y: Any) -> Score:
        """How the tree does on cases whose answers are known."""
        tree = self.tree
        return score_new_cases(tree.target, y, tree.answers(tree.table.conform(new)))

    def smallest_change(self, case: Any) -> Change | None:
        return smallest_change(self.tree, self.tree.table.conform_one(case))

    def rules(self, most: int | None = None) -> pd.DataFrame:
        """A rule for each leaf, or for the `most` with the greatest support."""
        if most is not None:
            whole_number("most", most)
        return rules_table(self.tree, most)

    def importance(self) -> "pd.Series[float]":
        return importance(self.tree)

    def term_importance(self, most: int = 20) -> "pd.Series[float]":
        """The words and tags that matter most, in the same shares as `importance`."""
        whole_number("most", most)
        return term_importance(self.tree, most)

    def workings(self, node: int = 0, progress: Progress = quiet) -> Workings:
        return Workings(self.tree, self.plan, self.tree.checked(node), progress)

    def candidates(self, node: int = 0) -> pd.DataFrame:
        """A row for each column: its best split of the node, with gain, gain ratio, Gini impurity and purity."""
        return self.workings(node).table()

    def validate(self, *, progress: Progress = quiet, groups: Any = None, order: Any = None) -> Validation:
        """How these settings do on held-out rows. Growing and pruning are both repeated without each fold."""
        holdout = fitted(self._holdout)
        if groups is None and order is None:
            return self._validate(holdout, self._refits, progress)
        return self.validate_on(Holdout(holdout.table, holdout.target, groups, order), progress)

    def validate_on(self, holdout: Holdout, progress: Progress = quiet) -> Validation:
        return self._validate(holdout, {}, progress)

    def validation_error(self, progress: Progress = quiet) -> float:
        """The error of `validate`, averaged over the classes if the tree is balanced; NaN with one row."""
        if len(fitted(self._holdout).shuffled) < 2:
            return np.nan
        score = self.validate(progress=progress).score
        return score.balanced_error if self.is_balanced else score.error

    def pruning_curve(
        self, *, progress: Progress = quiet, most: int | None = None, keep: Collection[int] = ()
    ) -> pd.DataFrame:
        """Training and validation error at each size that pruning can give.

        With `most`, there are at most so many sizes, among them those in `keep`, spread on a log scale.
        """
        if most is not None:
            whole_number("most", most)
        path = fitted(self._path)
        errors = self._validated(progress)
        losses = path.losses(path.tree.rows_of(0))
        training = losses.at(path.alphas) / losses.weight
        curve = pd.DataFrame({"leaves": path.leaf_counts, "training": training, "validation": errors})
        return curve if most is None else curve.iloc[path.spread_steps(most, keep)]

    def decision_map(self, case: Any, x: Hashable, y: Hashable) -> DecisionMap:
        tree = self.tree
        asked = tree.table.conform_one(case)
        values = asked.values.T
        across, up = (tree.table.position(name, "The map") for name in (x, y))

        def edges(at: int) -> Floats:
            return np.union1d(tree.thresholds(at)[:_MOST_MAP_EDGES], padded_range(tree.table, values, at))

        def answers(cases: Floats) -> Floats:
            return tree.answers(Encoded(asked.columns, cases.T, pd.RangeIndex(len(cases))))

        return map_answers(tree.table, values, across, up, edges(across), edges(up), answers)

    def to_sql(self, dialect: str = "sqlite", *, table: WrittenTable | None = None) -> str:
        """One CASE expression. `table` is what `read_table` gave, and shows how the file writes its cells."""
        return to_sql(self.tree, dialect, table)

    def _fit(self, table: Splittable, holdout: Holdout, entries: Ints, progress: Progress = quiet) -> Self:
        target = holdout.target
        plan = Plan(
            multiway=self.algorithm != "cart",
            by_ratio=self.algorithm == "c45",
            criterion=CRITERIA[self.criterion] if target.classifies else SQUARED_ERROR,
            max_depth=self.max_depth,
            min_leaf=int(min(self.min_leaf, len(table))),
            balance=self.balance,
            discounts_chance=self.prune,
            forced={branches: table.position(name, "force") for branches, name in self.force.items()},
        )
        if self.prune:
            self._path, self._errors = grow_and_validate(table, holdout, entries, plan, progress)
        else:
            self._path = PruningPath(grow(table, target, entries, plan, progress), plan)
            self._errors = None
        self._tree = self._sized(self.max_leaves)
        self._holdout = holdout
        self._refits = {}
        return self

    def _validate(self, holdout: Holdout, refits: dict[int, "DecisionTree"], progress: Progress) -> Validation:
        is_own = self._holdout is not None and holdout.table is self._holdout.table
        table = self.tree.table if is_own else splittable(holdout.table)
        entries = cache(lambda: _entries(table, holdout))

        def answer(fold: Fold, progress: Progress) -> Floats:
            first = int(fold.tested[0])
            if first not in refits:
                training = training_entries(entries(), holdout, fold)
                refits[first] = copy(self)._fit(table, holdout.within(fold.training), training, progress)
            return refits[first]._sized(self.max_leaves).answers(table, fold.tested)

        return Validation(holdout, cross_validate(holdout, _FOLDS, answer, progress))

    def _validated(self, progress: Progress) -> Floats:
        if self._errors is None:
            holdout = fitted(self._holdout)
            self._errors = validation_errors(fitted(self._path), holdout, _entries(self.tree.table, holdout), progress)
        return self._errors

    def _sized(self, most: int | None) -> Tree:
        path = fitted(self._path)
        if most is not None and most < len(path.tree.leaves):
            return path.tree_at(path.step_with(most))
        if most is None and self.prune and self._errors is not None:
            return path.tree_at(first_least(self._errors))
        return path.tree


def _as_written(X: Any, table: Encoded) -> Encoded:
    """The table with a place's coordinates as the frame has them, which is how new cases and SQL will too."""
    flat = with_coordinates(table)
    if flat is table or isinstance(X, Encoded):
        return flat
    halves = [name for column in table.columns if len(column.sources) > 1 for name in column.sources]
    written = encode(as_frame(X, "The table")[halves], Declared(dict.fromkeys(halves, Kind.NUMBER)))
    values = flat.values.copy()
    values[[flat.names.index(name) for name in halves]] = written.values
    return replace(flat, values=values)


def _entries(table: Splittable, holdout: Holdout, progress: Progress = quiet) -> Ints:
    return sorted_entries(table, holdout.target, np.flatnonzero(holdout.target.known), progress)


def _check_forced(force: Any) -> None:
    example = '{(): "age"} for the root, or {(1, 0): "age"} for a node below it'
    by_name("force", force, example)
    for branches, _ in force.items():
        if not isinstance(branches, tuple):
            raise InputError(f"force takes a column for each tuple of branches, as in {example}.")
        for branch in branches:
            whole_number("A branch in force", branch, least=0)
