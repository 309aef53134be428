"""Every method on the same folds, each at the settings of its own page."""

from functools import cached_property, partial
from typing import Any, NamedTuple

import pandas as pd

from engine.columns import encode_target
from engine.compute import TIE
from engine.files import Sheet
from engine.neighbors import Neighbors
from engine.tree import ALGORITHMS, Node
from engine.validation import BASELINE, Comparison, Contest, Validation, naive_answer
from likewise.analysis.learning import LEARNED, TEXTBOOK, Learning
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.settings import Switch
from likewise.analysis.state import Analysis
from likewise.analysis.tree import TreeResult
from likewise.analysis.tree_settings import TreeSettings
from likewise.models import DecisionTree

BEST_MATCH = "Best single match"
KNN = "kNN"
LEARNED_KNN = "Learned kNN"
COMPARES_LEARNED = ("compare", "learned")
_BEST_MATCH_ALONE = {"k": 1, "vote": "equal", "average": "mean", "adjust": "none"}


class Entrant(NamedTuple):
    method: type[Neighbors] | type[DecisionTree]
    keywords: dict[str, Any]


def compares_learned(learning: Learning, analysis: Analysis) -> Switch:
    return Switch(analysis.choices, COMPARES_LEARNED, learning.is_worthwhile)


class ComparisonResult:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.neighbors = NeighborResult(analysis, "classify", TEXTBOOK)
        self.problem = self.neighbors.problem
        self.checking = self.neighbors.checking
        self.trees = TreeSettings(self.problem)
        self.with_learned = compares_learned(self.neighbors.learning, analysis)

    @cached_property
    def learned(self) -> NeighborResult | None:
        """As the Classify page has it, if it takes part."""
        return NeighborResult(self.analysis, "classify", LEARNED) if self._includes_learned else None

    @cached_property
    def entrants(self) -> dict[str, Entrant]:
        """Forced splits are left out: they are a what-if for one tree, and were chosen with every row in view."""
        nearest = self.neighbors.settings.keywords
        distance = {name: value for name, value in nearest.items() if name not in _BEST_MATCH_ALONE}
        entrants = {BEST_MATCH: Entrant(Neighbors, {"k": 1} | distance), KNN: Entrant(Neighbors, nearest)}
        for algorithm, name in ALGORITHMS.items():
            keywords = self.trees.unforced_keywords(algorithm)
            if algorithm == self.trees.algorithm.value and self.trees.chosen_leaves and not self.trees.forced:
                keywords["max_leaves"] = self.trees.chosen_leaves
            entrants[name] = Entrant(DecisionTree, keywords)
        return entrants

    @property
    def comparison(self) -> Comparison:
        return self.analysis.results.quick(
            "comparison", (self._key(*self.entrants), self.learned and self.learned.key), self._compare
        )

    @property
    def leaders(self) -> list[str]:
        """The method with the least error, and any that tie with it."""
        scores = self.comparison.scores
        return list(scores.loc[scores["error"] <= scores["error"].iloc[0] * (1 + TIE), "method"])

    def rare_class(self) -> tuple[Any, pd.DataFrame] | None:
        """If there is one: its label, and how each method fared on it, in the order of the scores."""
        comparison = self.comparison
        detections = [comparison.validations[name].rare for name in comparison.scores["method"]]
        return (detections[0].label, pd.DataFrame(detections)) if detections[0] else None

    def disagreements(self, most: int | None = None) -> Sheet:
        """The rows that the methods answer differently, widest first, each after its true and predicted answers."""
        comparison = self.comparison
        problem = self.problem
        predictions = comparison.predictions.drop(columns=BASELINE).iloc[: comparison.disagreements][:most]
        others = [name for name in problem.version.names if name != problem.target]
        own = problem.version.sheet.take(predictions.index.to_numpy() - 1).select(others)
        return own.beside(predictions.reset_index(names="row"), before=True)

    @property
    def methods(self) -> list[str]:
        """In the order in which they are worked out: the trees last, since a new case waits for them alone."""
        learned = [LEARNED_KNN] if self._includes_learned else []
        return [BASELINE, BEST_MATCH, KNN, *learned, *ALGORITHMS.values()]

    def validation(self, name: str) -> Validation:
        """Each method is kept on its own, so that changing k grows no tree again."""
        if name == BASELINE:
            return self._contest.baseline
        if name == LEARNED_KNN and self.learned:
            return self.learned.validation()
        method, keywords = self.entrants[name]
        enter = partial(self._contest.enter, method(**keywords))
        return self.analysis.results.long(f"folds of {name}", self._key(name), enter)

    def case_answer(self, name: str) -> Any:
        """A method's answer for the new case, or the baseline's."""
        self.neighbors.answerable_case()  # Refuses a case that is all blank.
        if name == BASELINE:
            target = self.neighbors.target
            return target.column.value(naive_answer(target))
        if name in ALGORITHMS.values():
            return self._tree_stop(name).answer
        # The case is not encoded, since the kept models may not share an encoding.
        return self._neighbors_model(name).predict(self.problem.case.frame)[0]

    def awaited_fields(self) -> list[str]:
        """Those that are not filled in, at which a tree stopped."""
        asked = (self._tree_stop(name).split_column for name in ALGORITHMS.values())
        return [str(name) for name in dict.fromkeys(asked) if name in self.problem.case.unknown]

    @property
    def _includes_learned(self) -> bool:
        return self.with_learned.value and not self.neighbors.learning.obstacle

    @property
    def _contest(self) -> Contest:
        problem = self.problem

        def prepare() -> Contest:
            target = problem.target_column()
            return Contest(problem.encoded(), encode_target(target, len(target)), **self.checking.keywords())

        return self.analysis.results.quick("contest", self._key(), prepare)

    def _compare(self) -> Comparison:
        entries = {name: self.validation(name) for name in self.entrants}
        if self.learned:  # It goes first, and so leads any that tie with it.
            entries = {LEARNED_KNN: self.validation(LEARNED_KNN)} | entries
        return self._contest.results(entries)

    def _neighbors_model(self, name: str) -> Neighbors:
        if name == LEARNED_KNN and self.learned:
            return self.learned.model
        return self.neighbors.model.with_settings(**_BEST_MATCH_ALONE) if name == BEST_MATCH else self.neighbors.model

    def _tree_stop(self, name: str) -> Node:
        trees = TreeResult(self.analysis)
        if name == ALGORITHMS[self.trees.algorithm.value] and not self.trees.forced:
            return trees.stop  # The Tree page may have grown it already.
        tree = trees.fitted(f"tree by {name}", self.entrants[name].keywords)
        return tree.node(trees.path_in(tree)[-1])

    def _key(self, *names: str) -> str:
        return self.problem.key + self.checking.key + repr([self.entrants[name].keywords for name in names])
