"""The tree, and the new case's way through it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from engine.columns import find_column
from engine.compute import Progress
from engine.files import Sheet
from engine.prepare import conform_cases
from engine.ranking import top_in_order
from engine.tree import Change, Node, Workings
from engine.validation import Score, Validation
from likewise.analysis.checking import Checking
from likewise.analysis.problem import problem_of
from likewise.analysis.settings import Branches, Choice
from likewise.analysis.state import Analysis
from likewise.analysis.tree_settings import TreeSettings
from likewise.drawing import legible_splits
from likewise.models import DecisionTree

T = TypeVar("T")

_MOST_NODES_OFFERED = 300
_MOST_SIZES = 60
_MOST_NAMED = 3


class TreeResult:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.problem = problem_of(analysis)
        self.settings = TreeSettings(self.problem)
        self.checking = Checking(self.problem)
        self.case = self.problem.case

    @cached_property
    def _growth_key(self) -> str:
        return self.problem.key + self.checking.key + repr(self.settings.keywords)

    @property
    def grown(self) -> DecisionTree:
        """Before any size is picked."""
        return self.fitted("tree", self.settings.keywords)

    @property
    def model(self) -> DecisionTree:
        if (leaves := self.settings.chosen_leaves) is None:
            return self.grown
        return self._kept("sized tree", None, lambda _: self.grown.with_leaves(leaves))

    @property
    def classifies(self) -> bool:
        return not self.problem.estimates

    @cached_property
    def path(self) -> list[int]:
        return self.path_in(self.model)

    def path_in(self, tree: DecisionTree) -> list[int]:
        """The new case's, as far as its fields are filled in."""
        return tree.decision_path(self.problem.encoded_case(tree.tree.table), self.case.unknown)

    @property
    def stop(self) -> Node:
        """Where the new case gets its answer."""
        return self.model.node(self.path[-1])

    @property
    def used_features(self) -> list[str]:
        """Those that the tree splits on, the most important first."""
        importance = self._kept("importance", None, lambda _: self.model.importance())
        return [str(name) for name in importance.index[importance > 0]]

    @property
    def ranked_features(self) -> list[str]:
        """For the form. A small table keeps its own order, as the other pages' forms do."""
        ranked = self.problem.ranked_features
        return ranked if ranked == self.problem.features else list(dict.fromkeys([*self.used_features, *ranked]))

    @property
    def stopped_for(self) -> str | None:
        """The field that the tree would ask about next, if that is not filled in."""
        asked = self.stop.split_column
        return str(asked) if asked in self.case.unknown else None

    def first_branches(self) -> list[Node]:
        """The root's children that have rows, the largest first; or first the one that holds a word or tag."""
        children = [self.model.node(node) for node in self.model.tree.children(0)]
        if self.model.node(0).asks_about_a_term:
            return children
        return sorted((node for node in children if node.size), key=lambda node: -node.size)

    def telling_class(self, node: Node) -> tuple[Any, float]:
        """The node's commonest class, or of just two the table's rarer; and its share of the node."""
        overall = list(self.model.node(0).class_counts())
        counts = node.class_counts()
        label = overall[1] if len(overall) == 2 else next(iter(counts))
        return label, counts.get(label, 0) / node.size

    def smallest_change(self) -> Change | None:
        case = self.problem.encoded_case(self.model.tree.table)
        return self._kept("smallest change", self.case.key, lambda _: self.model.smallest_change(case))

    def validation(self) -> Validation | None:
        """None where there is no second row to check on."""
        if self.problem.target_column().count() < 2:
            return None
        return self._kept("cross-validation", None, lambda progress: self.model.validate(progress=progress))

    def estimate_range(self, validation: Validation) -> tuple[float, float]:
        [low], [high] = validation.ranges(np.array([self.stop.answer], np.float64))
        return low, high

    def unforced(self) -> tuple[DecisionTree, Validation]:
        tree = self.fitted("unforced tree", self.settings.unforced_keywords())
        return tree, self._kept("unforced cross-validation", None, lambda progress: tree.validate(progress=progress))

    def force(self, node: int, name: str) -> None:
        """Split a node on this column. Splits forced below it no longer apply."""
        branches = self.model.tree.branches(node)
        elsewhere = {path: column for path, column in self.settings.forced.items() if path[: len(branches)] != branches}
        with self.analysis.change("the forced split"):
            self.settings.set_forced(elsewhere | {branches: name})

    def release_splits(self) -> None:
        with self.analysis.change("releasing the splits"):
            self.settings.set_forced({})

    def workings(self, node: int) -> Workings:
        return self._kept("workings", node, lambda progress: self.model.workings(node, progress))

    def candidates(self, node: int, most: int | None = None) -> pd.DataFrame:
        """Each column's best split of the node; or only the chosen one and its closest rivals."""
        table = self.workings(node).table()
        if most is None:
            return table
        ranking = table["gain"].fillna(-1).mask(table["chosen"], np.inf)
        return table.iloc[top_in_order(ranking.to_numpy(), most)]

    def node_rows(self, node: int, rows: slice = slice(None)) -> Sheet:
        return self.problem.version.sheet.take(np.sort(self.workings(node).rows)[rows])

    def rules(self, most: int) -> pd.DataFrame:
        """A rule on text can list a hundred words that it lacks, so only the first few of those are named."""

        def listed(_: Progress) -> pd.DataFrame:
            rules = self.model.rules(most)
            if not self.settings.declared.kinds:
                return rules
            return rules.assign(rule=[self.model.node(node).rule(_MOST_NAMED) for node in rules["node"].tolist()])

        return self._kept("rules", most, listed)

    def term_importance(self, most: int) -> "pd.Series[float]":
        return self._kept(f"{most} most important terms", None, lambda _: self.model.term_importance(most))

    def pruning_curve(self) -> pd.DataFrame:
        sizes = [self.model.n_leaves_, self.grown.n_leaves_]
        return self._kept(
            "pruning curve",
            None,
            lambda progress: self.grown.pruning_curve(progress=progress, most=_MOST_SIZES, keep=sizes),
        )

    def leaves(self) -> Choice[int]:
        """The sizes along the pruning path."""
        now = self.model.n_leaves_
        sizes = sorted({*self.pruning_curve()["leaves"].tolist(), now, self.grown.n_leaves_})
        return _Leaves({}, ("tree", "size"), now, sizes, self.settings)

    def sql(self) -> str:
        sheet = self.problem.version.sheet
        return self.model.to_sql(self.settings.dialect.value, table=Sheet(sheet.frame, sheet.texts()))

    def answers(self, rows: slice = slice(None)) -> pd.DataFrame:
        """For the cases of the uploaded file."""
        titles = {
            "answer": f"predicted {self.problem.target}",
            "accuracy": "right on its node's stored rows",
            "error": "error on its node's stored rows",
            "support": "rows in its node",
        }
        return self.case.uploaded.answers(rows, self.model.answers).rename(columns=titles)

    def test_score(self) -> Score | None:
        """How the tree does on those of the file's cases that give their true answer."""
        file = self.case.file
        target = str(self.problem.target)
        if file is None or find_column(target, list(file.sheet.frame)) is None:
            return None

        def score(_: Progress) -> Score | None:
            cases = self.case.uploaded.conformed()
            truth = conform_cases(file.sheet, self.problem.version.sheet, [target]).frame[target]
            counts = truth.notna() & (cases.problems == "")
            return self.model.score(cases.frame[counts], truth[counts]) if counts.any() else None

        return self._kept("test score", file.serial, score)

    @property
    def top(self) -> int:
        """The node that the picture starts from."""
        return self._node_at("top_node")

    @cached_property
    def opened(self) -> list[int]:
        return legible_splits(self.model.tree, self.top)

    def node_choice(self, name: str, splits_only: bool) -> Choice[int]:
        """Among the nodes in the picture, those above it, and those on the new case's path."""
        tree = self.model.tree
        current = self._node_at(name)
        drawn = [child for node in self.opened for child in tree.children(node)][:_MOST_NODES_OFFERED]
        in_reach = sorted({*tree.path(self.top), *tree.path(current), *drawn, *self.path})
        suits = (lambda node: tree.children(node)) if splits_only else (lambda node: tree.sizes[node])
        offered = {
            int(node): list(map(int, tree.branches(node))) for node in in_reach if node == current or suits(node)
        }
        return _NodeChoice({}, ("view", name), current, offered, self._branches(name), offered)

    def fitted(self, task: str, keywords: dict[str, Any]) -> DecisionTree:
        problem = self.problem

        def fit(progress: Progress) -> DecisionTree:
            declared = self.settings.declared
            # From the frame, a place's coordinates are split as they are written.
            features = problem.frame[problem.features] if declared.keywords else problem.encoded()
            return DecisionTree(**keywords, **declared.keywords).fit(
                features, problem.target_column(), progress=progress, **self.checking.keywords()
            )

        return self.analysis.results.long(task, problem.key + self.checking.key + repr(keywords), fit)

    def _branches(self, name: str) -> Branches:
        return Branches(self.analysis.choices, ("view", name), [])

    def _node_at(self, name: str) -> int:
        return int(self.model.tree.along(tuple(self._branches(name).value))[-1])

    def _kept(self, task: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return self.analysis.results.long(task, (self._growth_key, self.settings.chosen_leaves, key), work)


@dataclass(frozen=True, eq=False)
class _Leaves(Choice[int]):
    """Stored with the settings that the tree was grown with."""

    settings: TreeSettings

    def set(self, value: int) -> None:
        self.settings.choose_leaves(value)


@dataclass(frozen=True, eq=False)
class _NodeChoice(Choice[int]):
    """Chosen by number, and stored by branches."""

    stored: Branches
    branches: dict[int, list[int]]

    def set(self, value: int) -> None:
        self.stored.set(self.branches[value])
