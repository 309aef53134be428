"""How the tree is grown: the algorithm, its limits, forced splits and the size picked afterwards."""

from typing import Any

from engine.tree import ALGORITHMS, DIALECTS
from likewise.analysis.problem import Problem
from likewise.analysis.settings import Choice, Records, Setting, Switch, Whole, are_whole_numbers

Forced = dict[tuple[int, ...], str]

_TEXTBOOK_ROWS = 50
_DEEPEST = 30
_DEEPEST_WITH_TERMS = 300  # Each question about a word sets only a few rows apart.


class TreeSettings:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        choices = problem.analysis.choices
        rows = len(problem.frame)
        self.algorithm = Choice(choices, ("tree", "algorithm"), "cart", ALGORITHMS)
        self.declared = problem.version.declared_for(problem.features)
        deepest = _DEEPEST_WITH_TERMS if self.declared.kinds else _DEEPEST
        self.depth = Whole(choices, ("tree", "depth"), deepest, 1, deepest)
        self.leaf = Whole(choices, ("tree", "leaf"), 1, 1, max(1, min(100, rows // 2)))
        self.prune = Switch(choices, ("tree", "prune"), rows > _TEXTBOOK_ROWS)
        self.criterion = Choice(choices, ("tree", "criterion"), "gini", ("gini", "entropy"))
        self.balance = Switch(choices, ("tree", "balance"), False)
        self.dialect = Choice(choices, ("view", "dialect"), "sqlite", DIALECTS)
        # A split that suits one target means nothing for another, so each has its own.
        self._forced = Records(choices, ("tree", "forced", problem.target or ""), [])
        self._size = Records(choices, ("tree", "size"), [])

    @property
    def all_settings(self) -> list[Setting[Any]]:
        return [self.algorithm, self.depth, self.leaf, self.prune, self.criterion, self.balance]

    @property
    def forced(self) -> Forced:
        return {
            tuple(split["branches"]): split["column"]
            for split in self._forced.value
            if are_whole_numbers(split.get("branches")) and split.get("column") in self.problem.features
        }

    def set_forced(self, forced: Forced) -> None:
        self._forced.set([{"branches": list(branches), "column": name} for branches, name in forced.items()])

    @property
    def chosen_leaves(self) -> int | None:
        """The size picked along the pruning path. It lapses when the tree is grown differently."""
        for size in self._size.value:
            leaves = size.get("leaves")
            if type(leaves) is int and leaves > 0 and size.get("grown_with") == self._grown_with():
                return leaves
        return None

    def choose_leaves(self, leaves: int) -> None:
        self._size.set([{"leaves": leaves, "grown_with": self._grown_with()}])

    def unforced_keywords(self, algorithm: str | None = None) -> dict[str, Any]:
        """The arguments of `DecisionTree` for the chosen algorithm or another, left to choose its own splits."""
        algorithm = algorithm or self.algorithm.value
        keywords = {
            "algorithm": algorithm,
            "max_depth": self.depth.value,
            "min_leaf": self.leaf.value,
            "prune": self.prune.value,
        }
        if algorithm == "cart" and self.criterion.value != "gini":
            keywords["criterion"] = self.criterion.value
        if self.balance.value:
            keywords["balance"] = True
        return keywords

    @property
    def keywords(self) -> dict[str, Any]:
        return self.unforced_keywords() | ({"force": self.forced} if self.forced else {})

    def _grown_with(self) -> dict[str, Any]:
        columns = {"features": self.problem.features, "target": self.problem.target}
        return columns | self.unforced_keywords() | {"force": self._forced.value}
