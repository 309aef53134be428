"""The Tree page's settings."""

import re
import zlib
from functools import cached_property
from typing import Any

import streamlit as st

from engine.tree import ALGORITHMS
from likewise.analysis import Analysis
from likewise.trees import DecisionTree
from likewise.ui.settings import Choice, Setting, Toggle, Whole
from likewise.ui.story import in_words, target_choice
from likewise.ui.waiting import remembered

_TEXTBOOK_ROWS = 50
_DEEPEST = 30


class TreeOptions:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.features, rows = analysis, analysis.features(), len(analysis.frame)
        self.target = target_choice(analysis)
        self.algorithm = Choice(
            analysis,
            "tree.algorithm",
            "Algorithm",
            "cart",
            ALGORITHMS,
            buttons=True,
            help="ID3 gives each category a branch, by information gain; C4.5 does so by gain ratio; "
            "CART splits two ways.",
        )
        self.depth = Whole(
            analysis,
            "tree.depth",
            "Depth, at most",
            _DEEPEST,
            1,
            _DEEPEST,
            slider=True,
            help="How many questions may be asked in a row.",
        )
        self.leaf = Whole(
            analysis,
            "tree.leaf",
            "Rows in a leaf, at least",
            1,
            1,
            max(1, min(100, rows // 2)),
            slider=True,
            help="A leaf is an end of the tree, where the answer is given.",
        )
        self.prune = Toggle(
            analysis,
            "tree.prune",
            "Prune",
            rows > _TEXTBOOK_ROWS,
            help="Cut the tree back to the size that does best on rows it has not seen.",
        )
        self.criterion = Choice(
            analysis,
            "tree.criterion",
            "CART's impurity",
            "gini",
            {"gini": "Gini", "entropy": "Entropy"},
            help="How mixed a node's classes are. A split is chosen to lower it most.",
        )
        self.balance = Toggle(
            analysis,
            "tree.balance",
            "Balance the classes",
            False,
            help="Give a rare class as much weight as a common one.",
        )

    @property
    def all_settings(self) -> list[Setting]:
        return [self.target, self.algorithm, self.depth, self.leaf, self.prune, self.criterion, self.balance]

    @cached_property
    def forced(self) -> dict[tuple[int, ...], str]:
        stored = self.analysis.settings.get("tree.force")
        pairs = stored.items() if isinstance(stored, dict) else []
        return {path: name for text, name in pairs if (path := path_of(text)) is not None and name in self.features}

    def set_forced(self, forced: dict[tuple[int, ...], str]) -> None:
        self.analysis.settings["tree.force"] = {path_text(path): name for path, name in forced.items()}

    def keywords(self, algorithm: str | None = None) -> dict[str, Any]:
        """For the chosen algorithm, with its forced splits, or for another."""
        own, algorithm = algorithm in (None, self.algorithm.value), algorithm or self.algorithm.value
        keywords = {
            "algorithm": algorithm,
            "max_depth": self.depth.value,
            "min_leaf": self.leaf.value,
            "prune": self.prune.value,
        }
        optional = {
            "criterion": algorithm == "cart" and self.criterion.value != "gini" and self.criterion.value,
            "balance": self.balance.value,
            "force": own and self.forced,
        }
        return keywords | {name: value for name, value in optional.items() if value}

    @property
    def key(self) -> str:
        return repr((self.features, self.analysis.target, self.keywords()))

    @property
    def chosen_leaves(self) -> int | None:
        """The size picked along the pruning path. It lapses when the tree is grown differently."""
        stored = self.analysis.settings.get(self.size_key)
        return stored if type(stored) is int and stored > 0 else None

    @property
    def size_key(self) -> str:
        return f"tree.leaves.{zlib.crc32(self.key.encode()):08x}"

    def described(self) -> dict[str, str]:
        forced = {f"Forced split at {path_text(path)}": name for path, name in self.forced.items()}
        return (
            in_words(self.all_settings)
            | forced
            | ({"Leaves, at most": str(self.chosen_leaves)} if self.chosen_leaves else {})
        )

    def grown(self) -> DecisionTree:
        analysis, answers = self.analysis, self.analysis.answers()
        return remembered(
            analysis,
            "Growing the tree",
            self.key,
            lambda progress: DecisionTree(**self.keywords()).fit(analysis.encoded(), answers, progress),
        )

    def model(self) -> DecisionTree:
        if (leaves := self.chosen_leaves) is None:
            return self.grown()
        return self.analysis.remember("sized tree", (self.key, leaves), lambda: self.grown().with_leaves(leaves))

    def draw(self) -> None:
        for setting in (self.target, self.algorithm, self.depth, self.leaf, self.prune):
            setting.draw()
        if not self.analysis.estimates:
            with st.expander("More settings"):
                self.criterion.draw()
                self.balance.draw()


def path_text(path: tuple[int, ...]) -> str:
    return "-".join(["root", *map(str, path)])


def path_of(text: object) -> tuple[int, ...] | None:
    found = isinstance(text, str) and re.fullmatch(r"root(-[0-9]{1,7})*", text)
    return tuple(map(int, str(text).split("-")[1:])) if found else None
