"""The Classify page: which outcome will this case have, and which rows are likeliest to have it?"""

from dataclasses import replace
from functools import partial

from engine.words import listing, quoted
from likewise.analysis import Analysis, Facts, NewCase
from likewise.analysis.in_common import compound_names
from likewise.analysis.planes import measured_features, plotted_features
from likewise.analysis.problem import problem_of
from likewise.analysis.questions import Question, classify_job
from likewise.analysis.ranking import Ranking
from likewise.ui.blocks import Blocks, Fold, Text
from likewise.ui.case_form import cases_to_rank, name_of_case
from likewise.ui.controls import BareButtons
from likewise.ui.neighbors import estimate, in_common, matches, ranked_list, sureness, what_if, why
from likewise.ui.neighbors.story import FromNeighbours
from likewise.ui.story import Program, Story, Views, headline_facts

_MAPPED_AT_ONCE = 2000  # Up to this many rows, a decision map is quick enough for the first screen.
_RANKED_ROWS_REPORTED = 25
_RANKED_ROWS_HANDED_OVER = 8


class _OfOutcomes(FromNeighbours):
    page = "classify"

    @classmethod
    def lacks(cls, analysis: Analysis) -> Question | None:
        problem = problem_of(analysis)
        return Question(classify_job(analysis).value) if problem.target is None or problem.estimates else None

    def job_control(self) -> BareButtons:
        return BareButtons(
            classify_job(self.analysis), "Job", {"predict": "Predict one case", "rank": "Rank every row"}
        )


def classify_story(analysis: Analysis) -> type[Story]:
    return Rank if classify_job(analysis).value == Question.RANK else Classify


class Classify(_OfOutcomes):
    def question(self) -> str:
        case = name_of_case(self.result.case) or "the new case"
        return f"What is the {self.result.target.name} of {case}, going by its nearest neighbours?"

    def answer(self) -> str:
        return self._verdict(of_whom=True)

    def lead(self) -> Blocks:
        found = self.result.explanation
        assert found.tally is not None
        votes = zip(found.tally["votes"], found.tally["class"], strict=True)
        counts = listing(f"{count:,} for {quoted(name)}" for count, name in votes if count)
        is_turned = self.result.gives_chances and found.tally["votes"].idxmax() != 0 and not found.tie_break
        nearest = self.problem.row_names.in_full(self.result.best_rows[0])
        sentences = [
            f"{'Votes before adjustment' if self.result.gives_chances else 'Votes'}: {counts}.",
            f"Their differences from the case turn it to {quoted(found.answer)}." if is_turned else "",
            f"The nearest is {nearest}, at distance {found.matches['distance'].iloc[0]:.4f}.",
            self._own_answer(),
        ]
        yield Text(" ".join(sentences))
        yield from self._cautions()

    def picture(self) -> Blocks:
        if compound_names(self.result):
            return in_common.picture(self.result)
        if len(plotted_features(self.problem)) < min(2, len(self.problem.compared)):
            return iter([replace(estimate.picture(self.result), name="The answer at a glance")])
        return what_if.neighbours_plot(self.result, shaded=self._opens_on_map())

    def _why(self) -> Blocks:
        yield from matches.similarity_table(self.result)
        yield from estimate.estimate(self.result)
        yield Fold("Why these rows are the closest", partial(why.why, self.result))

    def _opens_on_map(self) -> bool:
        is_flat = len(self.problem.features) == len(measured_features(self.problem)) == 2
        return is_flat and len(self.problem.frame) <= _MAPPED_AT_ONCE


class Rank(_OfOutcomes):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.ranking = Ranking(self.result)

    @property
    def case(self) -> NewCase | None:
        return None

    def question(self) -> str:
        rows = "new cases" if self.ranking.is_of_new_cases else "rows"
        return f"Which {rows} are likeliest to have {self.result.target.name} {quoted(self.ranking.outcome.value)}?"

    def answer(self) -> str:
        return ranked_list.headline(self.ranking, self.result.target.name)

    def lead(self) -> Blocks:
        yield Text(ranked_list.detail(self.ranking))

    def sureness(self) -> str:
        return sureness.figure(self.result, self.result.validation())

    def outcome(self) -> Facts:
        return headline_facts(self)

    def facts(self) -> Facts:
        return self._settings() | ranked_list.facts(self.ranking)

    def inputs(self) -> Blocks:
        yield from cases_to_rank(self.result.case)
        yield ranked_list.controls(self.ranking)

    def picture(self) -> Blocks:
        yield ranked_list.gains_chart(self.ranking)
        yield from ranked_list.listed(self.ranking)

    def summary(self) -> Blocks:
        yield ranked_list.first_few(self.ranking, _RANKED_ROWS_HANDED_OVER)
        yield ranked_list.gains_chart(self.ranking)

    def all_cases(self) -> Blocks:
        yield from ()

    def workings(self) -> Views:
        return {"Check it": partial(sureness.how_sure, self.result, self.result.validation)}

    def reported_picture(self) -> Blocks:
        yield ranked_list.gains_chart(self.ranking)
        yield from ranked_list.listed(self.ranking, _RANKED_ROWS_REPORTED)

    def reported(self) -> Views:
        return self.workings()

    def program(self) -> Program:
        lines = self._model_lines()
        if self.ranking.is_of_new_cases:
            lines.append("new = read_table('new_cases.csv').frame  # Your file of new cases.")
        new = ", new" * self.ranking.is_of_new_cases
        lines += [f"ranked = model.rank({self.ranking.outcome_label!r}{new})", "print(ranked.table)"]
        return Program(["Neighbors"], lines, self.problem)
