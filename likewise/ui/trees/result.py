"""The tree and the new case's way through it, worked out once for all the views."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TypeVar

from engine.compute import Floats, Progress
from engine.tree import Tree, Workings, branch_condition
from likewise.drawing.tree import legible_splits
from likewise.trees import DecisionTree
from likewise.ui.new_case import NewCase
from likewise.ui.settings import Choice
from likewise.ui.trees.options import TreeOptions, path_of, path_text
from likewise.ui.waiting import remembered

T = TypeVar("T")

_MOST_NODES_OFFERED = 300


class Result:
    def __init__(self, options: TreeOptions) -> None:
        self.options, self.analysis = options, options.analysis
        self.case = NewCase(self.analysis, options.features)

    @cached_property
    def model(self) -> DecisionTree:
        return self.options.model()

    @property
    def tree(self) -> Tree:
        return self.model.tree

    @cached_property
    def encoded_case(self) -> Floats:
        return self.tree.table.one_case(self.case.encoded())

    @cached_property
    def path(self) -> list[int]:
        return self.tree.path(int(self.tree.stops(self.encoded_case.T)[0]))

    @cached_property
    def top(self) -> int:
        """The node that the picture starts from."""
        return self.node_at("tree.top")

    @cached_property
    def opened(self) -> list[int]:
        return legible_splits(self.tree, self.top)

    def node_at(self, key: str) -> int:
        """Nodes are stored by their branches, which outlast a renumbering."""
        return self.tree.along(path_of(self.analysis.settings.get(key)) or ())[-1]

    def node_choice(self, key: str, label: str, splits_only: bool, help: str | None = None) -> Choice:
        """The nodes in the picture, those above it, and those on the new case's path."""
        tree, current = self.tree, self.node_at(key)
        drawn = [child for node in self.opened for child in tree.children(node)][:_MOST_NODES_OFFERED]
        nodes: Iterable[int] = sorted({*tree.path(self.top), *tree.path(current), *drawn, *self.path})
        nodes = [
            node for node in nodes if node == current or (tree.children(node) if splits_only else tree.sizes[node])
        ]
        options = {path_text(tree.branches(node)): self.node_name(node) for node in nodes}
        return Choice(self.analysis, key, label, path_text(tree.branches(current)), options, help=help)

    def node_name(self, node: int) -> str:
        if not node:
            return "#0, the root"
        at, condition = branch_condition(self.tree, node)
        return f"#{node}, {condition.sentence(self.tree.table.columns[at], 3)}"

    def workings(self, node: int) -> Workings:
        return self.remembered("Scoring every split", node, lambda progress: self.model.workings(node, progress))

    def remembered(self, label: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return remembered(self.analysis, label, (self.options.key, self.options.chosen_leaves, key), work)
