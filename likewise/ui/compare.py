"""The Compare page: which method predicts this column best?"""

from functools import cache

import pandas as pd
import streamlit as st

from engine.validation import BASELINE
from engine.words import brief, counted, exact, listing, quoted
from likewise.analysis import Analysis, ComparisonResult, Fact, Facts, TargetChoice
from likewise.analysis.comparison import KNN, LEARNED_KNN
from likewise.analysis.questions import Question
from likewise.ui import charts, trust
from likewise.ui.blocks import Blocks, Chart, Table, Text, Whole
from likewise.ui.case_form import case_form, case_in_words
from likewise.ui.controls import Toggle
from likewise.ui.filling import while_filling
from likewise.ui.neighbors.sidebar import NeighborControls
from likewise.ui.python_tab import call, fit_arguments, learned_model
from likewise.ui.story import Program, Story, Views
from likewise.ui.tables import around, error_title, error_words
from likewise.ui.trees.sidebar import TreeControls

_DISAGREEMENTS_SHOWN = 50
_TRY_A_CASE = "Try a case"


class Compare(Story):
    page = "compare"

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = ComparisonResult(analysis)
        self.problem = self.result.problem
        self.classifies = not self.problem.estimates
        self._neighbors = NeighborControls(self.result.neighbors)
        self._trees = TreeControls(self.result.trees)
        self._error_format = "share" if self.classifies else "brief"

    @classmethod
    def lacks(cls, analysis: Analysis) -> Question | None:
        return None if TargetChoice.of(analysis).value else Question.RULES

    def draw_controls(self) -> None:
        for control in (self._trees.target, self._neighbors.k, self._trees.depth, self._trees.prune):
            control.draw()
        if not self.result.neighbors.learning.obstacle:
            Toggle(self.result.with_learned, "Include learned kNN").draw()
        st.caption("Each method has the settings of its own page. This k is for plain kNN, not the learned one.")
        trust.draw_checking(self.result.checking)

    def facts(self) -> Facts:
        """Each under the name of the methods that it is for."""
        plain = self._neighbors.facts()
        trees = self._trees.facts(with_forced=False)
        shared = {name: fact for name, fact in plain.items() if name in trees}
        algorithm = self.result.trees.algorithm.name
        shared[algorithm] = Fact("Shown on the Tree page", trees[algorithm].text)
        facts = _named(KNN, plain) | _named("Trees", trees) | shared
        if learned := self.result.learned:
            own = _named(LEARNED_KNN, NeighborControls(learned).facts())
            facts |= {f"learned.{name}": fact for name, fact in own.items() if name not in shared}
        return facts | trust.checking_facts(self.result.checking)

    def warnings(self) -> Blocks:
        return trust.leak_warnings(self.result.checking, self.problem.target)

    def question(self) -> str:
        return f"Which method predicts {self.problem.target_column().name} best?"

    def meanwhile(self) -> Blocks:
        def score(name: str) -> str:
            return error_words(self.result.validation(name).error, self.classifies)

        yield while_filling(self.result.methods, score, ("method", f"in predicting {self.problem.target}"))

    def answer(self) -> str:
        leaders = self.result.leaders
        target = self.problem.target
        score = error_words(self.result.comparison.scores["error"].iloc[0], self.classifies)
        if BASELINE in leaders:
            return f"No method predicts {target} better than the baseline, which is {score}"
        if len(leaders) > 1:
            return f"{listing(leaders, most=len(leaders))} tie in predicting {target}: {score}"
        return f"{leaders[0]} predicts {target} best: {score}"

    def lead(self) -> Blocks:
        comparison = self.result.comparison
        leaders = self.result.leaders
        sentences = []
        if BASELINE in leaders and (level := [name for name in leaders if name != BASELINE]):
            sentences.append(f"It ties with {listing(level)}.")
        if len(leaders) < len(comparison.scores):
            following = comparison.scores.iloc[len(leaders)]
            sentences.append(f"Next is {following['method']}, {error_words(following['error'], self.classifies)}.")
        if len(leaders) == 1:
            verdict = "more than noise" if comparison.lead_is_real else "within noise: other rows could reverse it"
            sentences.append(f"The lead is {verdict}.")
        yield Text(" ".join(sentences))
        if self.classifies and self.result.trees.balance.value:
            balanced = "The trees balance the classes, as set on the Tree page, which costs them some rows right."
            yield Text(balanced, "note")
        if self.result.trees.forced:
            yield Text("The splits that you forced on the Tree page are not used here.", "note")
        if self.result.learned and self.result.learned.settings.has_moved:
            yield Text(f"{LEARNED_KNN} began from settings learned on these rows, so its figure may flatter.", "note")

    def sureness(self) -> str:
        comparison = self.result.comparison
        checking = self.result.checking
        leader = self.result.leaders[0]
        best = comparison.validations[leader]
        scored = f"Every method was scored on the same {trust.rows_scored(best)}."
        return f"{scored} {trust.figure(best, checking, f'{leader} is')}"

    def picture(self) -> Blocks:
        scores = self.result.comparison.scores
        title = error_title(self.classifies)
        figure = charts.bars(
            list(scores["method"]),
            {title: scores["error"]},
            f"{title} (shorter is better)",
            tickformat=".0%" if self.classifies else "",
        )
        figure.update_traces(error_x=charts.error_bars(scores["error"], scores["low"], scores["high"]))
        yield Chart("Each method's error", figure)
        titles = {"error": title, "low": "likely from", "high": "likely to"}
        named = scores[["method", *titles]].rename(columns=titles)
        if rare := self.result.rare_class():
            label, counts = rare
            named = named.assign(**{f"{quoted(label)} found": counts["found"], "false alarms": counts["false_alarms"]})
        leaders = range(len(self.result.leaders))
        yield Table("scores", named, leaders, dict.fromkeys(titles.values(), self._error_format))
        yield Text("The likely range is a 95% interval: on other rows like these, the error would differ.", "note")

    def summary(self) -> Blocks:
        yield from super().summary()
        trees = self.result.trees
        yield Text(
            f"Plain kNN has k = {self.result.neighbors.settings.k.value}. The trees are "
            f"{'pruned' if trees.prune.value else 'not pruned'}, with a depth of at most {trees.depth.value}.",
            "note",
        )

    def workings(self) -> Views:
        return {
            "See where they disagree": self._disagreements,
            _TRY_A_CASE: self._new_case,
            "Check each fold": self._folds,
        }

    def reported(self) -> Views:
        def stated_case() -> Blocks:
            yield Text(case_in_words(self.problem.case, self.problem.ranked_features), "note")
            yield from self._new_case()

        return self.workings() | {_TRY_A_CASE: stated_case}

    def program(self) -> Program:
        entrants = self.result.entrants
        learned = self.result.learned
        lines = [
            "methods = {",
            *([f"    {LEARNED_KNN!r}: {learned_model(learned)},"] if learned else []),
            *(
                f"    {name!r}: {call(method.__name__, **keywords, **self.problem.declared.keywords)},"
                for name, (method, keywords) in entrants.items()
            ),
            "}",
            f"result = compare(methods, {fit_arguments(self.problem, self.result.checking)})",
            "print(result.scores)",
        ]
        return Program(["DecisionTree", "Neighbors", "compare"], lines, self.problem)

    def _disagreements(self) -> Blocks:
        count = self.result.comparison.disagreements
        yield Text(
            f"The methods give different answers for {counted(count, 'row')}. The widest disagreements come first."
        )
        if count:
            shown = self.result.disagreements(_DISAGREEMENTS_SHOWN).frame
            formats = dict.fromkeys(self.result.comparison.validations, "brief")
            yield Table("disagreements", shown, formats=formats, whole=Whole(self.result.disagreements, count))

    def _new_case(self) -> Blocks:
        yield from case_form(self.problem.case, self.problem.ranked_features)
        write = exact if self.classifies else brief
        names = self.result.methods
        titles = ("method", f"predicted {self.problem.target}")

        @cache
        def answer(name: str) -> str:
            return write(self.result.case_answer(name))

        yield while_filling(names, answer, titles)
        yield Table("answers for the new case", pd.DataFrame([(name, answer(name)) for name in names], columns=titles))
        if awaited := self.result.awaited_fields():
            yield Text(
                f"A tree stops at a field that is not filled in. To go further, fill in {listing(awaited)}.", "warning"
            )

    def _folds(self) -> Blocks:
        errors = self.result.comparison.fold_errors
        yield Text(
            f"The {error_title(self.classifies)} in each part of the scored rows. "
            "The lead is judged by a paired t-test on these, "
            "corrected for the rows that their models share."
        )
        numbered = around({"fold": errors.index + 1}, errors)
        yield Table("errors by fold", numbered, formats=dict.fromkeys(errors, self._error_format))


def _named(methods: str, facts: Facts) -> Facts:
    return {name: Fact(f"{methods}: {fact.label}", fact.text) for name, fact in facts.items()}
