"""Every method on the same folds, each at the settings of its own page."""

from functools import cached_property, partial
from typing import Any, NamedTuple

import pandas as pd

from engine.columns import encode_target
from engine.compute import TIE, Progress, stage
from engine.files import Sheet
from engine.neighbors import Neighbors
from engine.tree import ALGORITHMS
from engine.validation import BASELINE, Comparison, Contest, naive_answer
from likewise.analysis.learning import LEARNED, TEXTBOOK, Learning
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.settings import Switch
from likewise.analysis.state import Analysis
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
        takes_part = self.with_learned.value and not self.neighbors.learning.obstacle
        return NeighborResult(self.analysis, "classify", LEARNED) if takes_part else None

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

    def case_answers(self) -> dict[str, Any]:
        """Each method's answer for the new case."""
        self.neighbors.answerable_case()  # Refuses a case that is all blank.
        case = self.problem.case.frame  # Not encoded, since the kept models may not share an encoding.
        nearest = self.neighbors.model
        target = self.neighbors.target
        answers = {
            BASELINE: target.column.value(naive_answer(target)),
            BEST_MATCH: nearest.with_settings(**_BEST_MATCH_ALONE).predict(case)[0],
            KNN: nearest.predict(case)[0],
        }
        if self.learned:
            answers[LEARNED_KNN] = self.learned.model.predict(case)[0]
        trees = self.analysis.results.long("every tree", self._key(*ALGORITHMS.values()), self._grow_trees)
        return answers | {name: tree.predict(case)[0] for name, tree in trees.items()}

    def _compare(self) -> Comparison:
        """Each method is kept on its own, so that changing k grows no tree again."""
        problem = self.problem
        results = self.analysis.results
        target = problem.target_column()
        contest = results.quick(
            "contest",
            self._key(),
            lambda: Contest(problem.encoded(), encode_target(target, len(target)), **self.checking.keywords()),
        )
        entries = {
            name: results.long(f"folds of {name}", self._key(name), partial(contest.enter, method(**keywords)))
            for name, (method, keywords) in self.entrants.items()
        }
        if self.learned:
            entries = {LEARNED_KNN: self.learned.validation()} | entries
        return contest.results(entries)

    def _grow_trees(self, progress: Progress) -> dict[str, DecisionTree]:
        table = self.problem.encoded()
        target = self.problem.target_column()
        trees = {}
        for done, name in enumerate(ALGORITHMS.values()):
            own_progress = stage(progress, done / len(ALGORITHMS), (done + 1) / len(ALGORITHMS))
            trees[name] = DecisionTree(**self.entrants[name].keywords).fit(
                table, target, own_progress, **self.checking.keywords()
            )
        return trees

    def _key(self, *names: str) -> str:
        return self.problem.key + self.checking.key + repr([self.entrants[name].keywords for name in names])
