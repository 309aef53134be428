"""The Compare page: which method predicts this column best?"""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.columns import encode_target
from engine.compute import Progress, stage
from engine.neighbors import Neighbors
from engine.tree import ALGORITHMS, DecisionTree, Tree
from engine.validation import BASELINE, Comparison, Contest, Method, naive_answer
from engine.words import brief, counted, exact
from likewise.analysis import Analysis
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Table, Text
from likewise.ui.neighbors.options import NeighborOptions
from likewise.ui.settings import Setting
from likewise.ui.story import Story, Views, call
from likewise.ui.tables import SHOWN_ROWS, around, error_title, error_words
from likewise.ui.trees.options import TreeOptions
from likewise.ui.waiting import remembered

_BEST_MATCH, _KNN = "Best single match", "kNN"


class Compare(Story):
    page = "compare"

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.neighbors, self.trees = NeighborOptions(analysis, "classify"), TreeOptions(analysis)
        self.classifies = not analysis.estimates

    @cached_property
    def keywords(self) -> dict[str, tuple[type[Method], dict[str, Any]]]:
        """Each method's class and arguments, as its own page has them."""
        nearest = {
            name: value for name, value in self.neighbors.keywords.items() if name not in ("vote", "average", "adjust")
        }
        methods: dict[str, tuple[type[Method], dict[str, Any]]] = {
            _BEST_MATCH: (Neighbors, nearest | {"k": 1}),
            _KNN: (Neighbors, self.neighbors.keywords),
        }
        for algorithm, name in ALGORITHMS.items():
            leaves = self.trees.chosen_leaves if algorithm == self.trees.algorithm.value else None
            methods[name] = (DecisionTree, self.trees.keywords(algorithm) | ({"max_leaves": leaves} if leaves else {}))
        return methods

    @cached_property
    def comparison(self) -> Comparison:
        """Each method is remembered on its own, so that changing k grows no tree again."""
        analysis, answers = self.analysis, self.analysis.answers()
        contest = analysis.remember(
            "contest", self._key(), lambda: Contest(analysis.encoded(), encode_target(answers, len(answers)))
        )
        entries = {
            name: remembered(
                analysis, f"Cross-validating {name}", self._key(name), partial(contest.enter, kind(**keywords))
            )
            for name, (kind, keywords) in self.keywords.items()
        }
        return contest.results(entries)

    def _key(self, *methods: str) -> str:
        return repr((self.trees.features, self.analysis.target, [self.keywords[name] for name in methods]))

    def draw_controls(self) -> None:
        for setting in (self.trees.target, self.neighbors.k, self.trees.depth, self.trees.prune):
            setting.draw()
        st.caption("Each method runs with the settings of its own page, Classify or Tree.")

    def all_settings(self) -> Iterable[Setting]:
        return []

    def described(self) -> dict[str, str]:
        return self.neighbors.described() | self.trees.described()

    def question(self) -> str:
        return f"Which method predicts {self.analysis.answers().name} best?"

    def answer(self) -> str:
        best = self.comparison.scores.iloc[0]
        if best["method"] == BASELINE:
            return (
                f"No method predicts {self.analysis.target} better than the baseline, "
                f"which is {error_words(best['error'], self.classifies)}"
            )
        return f"{best['method']} predicts {self.analysis.target} best: {error_words(best['error'], self.classifies)}"

    def lead(self) -> Blocks:
        second = self.comparison.scores.iloc[1]
        verdict = (
            "is more than noise" if self.comparison.lead_is_real else "is within noise: other rows could reverse it"
        )
        yield Text(f"Next is {second['method']}, {error_words(second['error'], self.classifies)}. The lead {verdict}.")

    def sureness(self) -> str:
        found = self.comparison
        rows = len(found.predictions)
        which = (
            f"a sample of {rows:,} of the {found.rows_with_answers:,} rows"
            if rows < found.rows_with_answers
            else counted(rows, "row")
        )
        naive = "commonest class" if self.classifies else "mean"
        return (
            f"Every method was tested on the same {len(found.fold_errors)} folds of {which}, "
            f"each fold hidden in turn. The baseline always answers the {naive}."
        )

    def picture(self) -> Blocks:
        scores, title = self.comparison.scores, error_title(self.classifies)
        figure = charts.bars(
            list(scores["method"]),
            {title: scores["error"]},
            f"{title} (shorter is better)",
            tickformat=".0%" if self.classifies else "",
        )
        figure.update_traces(error_x={"array": scores["spread"], "color": charts.NEUTRAL})
        yield Chart("Each method's error", figure)
        named = scores.rename(columns={"error": title, "spread": "spread between folds"})
        yield Table("scores", named, [0], dict.fromkeys(named.columns[1:], "share" if self.classifies else "brief"))
        yield Text("The spread is the standard deviation of the error from one fold to another.", "note")

    def workings(self) -> Views:
        return {"Where they disagree": self._disagreements, "The new case": self._new_case, "Fold by fold": self._folds}

    def reported(self) -> Views:
        return self.workings()

    def program(self) -> tuple[list[str], list[str]]:
        methods = [
            f"    {name!r}: {call(kind.__name__, **keywords)}," for name, (kind, keywords) in self.keywords.items()
        ]
        stored = f"table[{self.trees.features!r}], table[{self.analysis.target!r}]"
        return ["DecisionTree", "Neighbors", "compare"], [
            "methods = {",
            *methods,
            "}",
            f"result = compare(methods, {stored})",
            "print(result.scores)",
        ]

    def _disagreements(self) -> Blocks:
        found = self.comparison
        yield Text(
            f"The methods give different answers for {counted(found.disagreements, 'row')}. "
            "The widest disagreements come first."
        )
        differing = found.predictions.drop(columns=BASELINE).iloc[: found.disagreements]

        def with_rows(predictions: pd.DataFrame) -> pd.DataFrame:
            ours = {"row": predictions.index} | {str(name): column for name, column in predictions.items()}
            return around(ours, self.analysis.frame.loc[predictions.index].drop(columns=self.analysis.target))

        if len(differing):
            formats = dict.fromkeys(self.keywords, "brief")
            yield Table(
                "disagreements",
                with_rows(differing.iloc[: SHOWN_ROWS // 4]),
                (),
                formats,
                (lambda: with_rows(differing), len(differing)),
            )

    def _new_case(self) -> Blocks:
        analysis, case = self.analysis, self.neighbors.case
        yield from case.form()
        nearest = self.neighbors.model()
        target = nearest.retrieval.target

        def grow(progress: Progress) -> dict[str, Tree]:
            return {
                name: DecisionTree(**self.keywords[name][1])
                .fit(analysis.encoded(), analysis.answers(), stage(progress, at / 3, (at + 1) / 3))
                .tree
                for at, name in enumerate(ALGORITHMS.values())
            }

        answers = {
            BASELINE: target.column.value(naive_answer(target)),
            _BEST_MATCH: nearest.with_settings(k=1, vote="equal", average="mean", adjust="none").predict(
                case.encoded()
            )[0],
            _KNN: nearest.predict(case.encoded())[0],
        }
        for name, tree in remembered(analysis, "Growing each tree", self._key(*ALGORITHMS.values()), grow).items():
            answers[name] = tree.target.decode(tree.answers(tree.table.one_case(case.encoded()).T))[0]
        shown = [(name, (exact if self.classifies else brief)(answer)) for name, answer in answers.items()]
        yield Table("answers for the new case", pd.DataFrame(shown, columns=["method", f"predicted {target.name}"]))

    def _folds(self) -> Blocks:
        errors = self.comparison.fold_errors
        yield Text(
            f"The {error_title(self.classifies)} in each fold. The lead is judged by a paired t-test on these, "
            "corrected for the rows that folds share."
        )
        yield Table(
            "errors by fold",
            around({"fold": errors.index + 1}, errors),
            formats=dict.fromkeys(errors, "share" if self.classifies else "brief"),
        )
