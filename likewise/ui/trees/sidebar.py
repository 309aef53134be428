"""The controls of the Tree page."""

import streamlit as st

from engine.tree import ALGORITHMS
from likewise.analysis import Fact, Facts, TreeResult, TreeSettings
from likewise.ui.controls import Buttons, Select, Slider, Toggle, facts_of
from likewise.ui.story import target_control


class TreeControls:
    def __init__(self, settings: TreeSettings) -> None:
        self._settings = settings
        self.target = target_control(settings.problem.analysis)
        self.algorithm = Buttons(
            settings.algorithm,
            "Algorithm",
            ALGORITHMS,
            help="ID3 gives each category a branch, by information gain; C4.5 does so by gain ratio; "
            "CART splits two ways.",
        )
        self.depth = Slider(settings.depth, "Depth, at most", help="How many questions may be asked in a row.")
        self.leaf = Slider(
            settings.leaf, "Rows in a leaf, at least", help="A leaf is an end of the tree, where the answer is given."
        )
        self.prune = Toggle(
            settings.prune, "Prune", help="Cut the tree back to the size that does best on rows it has not seen."
        )
        self.criterion = Select(
            settings.criterion,
            "CART's impurity",
            {"gini": "Gini", "entropy": "Entropy"},
            help="How mixed a node's classes are. A split is chosen to lower it most.",
        )
        self.balance = Toggle(
            settings.balance, "Balance the classes", help="Give a rare class as much weight as a common one."
        )

    def facts(self, with_forced: bool = True) -> Facts:
        settings = self._settings
        facts = facts_of([self.target, self.algorithm, self.depth, self.leaf, self.prune, self.criterion, self.balance])
        for branches, name in settings.forced.items() if with_forced else ():
            place = "-".join(["root", *map(str, branches)])
            facts[f"tree.forced.{place}"] = Fact(f"Forced split at {place}", name)
        if settings.chosen_leaves:
            facts["tree.size"] = Fact("Leaves, at most", str(settings.chosen_leaves))
        return facts

    def draw(self) -> None:
        for control in (self.target, self.algorithm, self.depth, self.leaf, self.prune):
            control.draw()
        if not self._settings.problem.estimates:
            with st.expander("More settings"):
                self.criterion.draw()
                self.balance.draw()


def node_name(result: TreeResult, node: int) -> str:
    return f"#{node}, {result.model.node(node).branch_sentence() or 'the root'}"


def node_control(result: TreeResult, name: str, label: str, splits_only: bool, help: str | None = None) -> Select:
    choice = result.node_choice(name, splits_only)
    return Select(choice, label, {node: node_name(result, node) for node in choice.options}, help=help)
