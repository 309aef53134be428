"""The two pages that answer from the nearest rows."""

from contextlib import suppress
from functools import partial

from engine.errors import InputError
from engine.words import counted, exact, listing, percent, quoted
from likewise.analysis import Analysis, Facts, NeighborResult
from likewise.analysis.planes import measured_features
from likewise.ui import trust
from likewise.ui.blocks import Blocks, Code, Text
from likewise.ui.case_form import case_form, facts_of_case, file_answers
from likewise.ui.neighbors import estimate, ranked_list, refining, retaining, sureness, what_if, why
from likewise.ui.neighbors.sidebar import NeighborControls
from likewise.ui.python_tab import call, fit_arguments, learned_model
from likewise.ui.story import Program, Story, Views

_MAPPED_AT_ONCE = 2000  # Up to this many rows, a decision map is quick enough for the first screen.
_WHAT_WOULD_CHANGE = "What would change it"
_RANKED_LIST = "Ranked list"
_RANKED_ROWS_REPORTED = 25
_MATCHES_WORKED_OUT = 10


class _FromNeighbours(Story):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = NeighborResult(analysis, self.page)
        self.problem = self.result.problem
        self.controls = NeighborControls(self.result)

    def draw_controls(self) -> None:
        reaches: dict[str, float] = {}
        if self.analysis.open_parts.get(self.page) == _WHAT_WOULD_CHANGE:
            with suppress(InputError):  # The headline gives the reason.
                reaches = self.result.flipping_weights()
        self.controls.draw(reaches)
        if self.problem.target:
            trust.draw_checking(self.result.checking)

    def facts(self) -> Facts:
        return facts_of_case(self.result.case) | self.controls.facts() | trust.checking_facts(self.result.checking)

    def warnings(self) -> Blocks:
        return trust.leak_warnings(self.result.checking, self.problem.target)

    def inputs(self) -> Blocks:
        return case_form(self.result.case)

    def sureness(self) -> str:
        return sureness.summary(self.result)

    def all_cases(self) -> Blocks:
        estimates = dict.fromkeys([f"predicted {self.problem.target}", "80% from", "80% to"], "brief")
        formats = estimates | {"vote share": "share", "chance": "share", "similarity": "fixed"}
        return file_answers(self.result.case, self.result.answers, formats)

    def program(self) -> Program:
        problem = self.problem
        case = self.result.case
        lines = []
        if problem.target and self.result.unanswered_rows:
            lines.append("# search also lists rows with a blank target, which the page and predict pass over.")
        if self.result.is_learned:
            lines.append(f"model = {learned_model(self.result)}")
        else:
            lines.append(f"model = {call('Neighbors', **self.result.settings.keywords)}")
            lines.append(f"model.fit({fit_arguments(problem, self.result.checking)})")
        if case.stored_row:
            lines.append(f"model = model.without_row({case.stored_row - 1})  # A row is not its own match.")
        lines += [f"new = {case.values!r}", "print(model.search(new))"]
        if problem.target:
            lines.append("print(model.predict(new)[0])")
        return Program(["Neighbors"], lines, problem)

    def reported(self) -> Views:
        def others() -> Blocks:
            for place, row in list(enumerate(self.result.explanation.matches.index))[1:_MATCHES_WORKED_OUT]:
                yield Text(f"Row {row}", "heading")
                yield Code(why.arithmetic(self.result, place))

        views = {title: view for title, view in self.workings().items() if title not in ("Map", "Refine", "Retain")}
        return views | {"The arithmetic for the other matches": others}

    def _row_name(self, row: int) -> str:
        if not self.problem.labels:
            return f"row {row}"
        label = self.problem.labels[0]
        return f"row {row} ({label} {exact(self.problem.frame[label].loc[row])})"

    def _verdict(self) -> str:
        found = self.result.explanation
        name = self.result.target.name
        answer = estimate.answer_text(self.result)
        if found.tally is None:
            adjusted = ", adjusted" if self.result.settings.adjust.value == "learned" else ""
            return f"Estimated {name}: {answer}, from the {counted(found.voters, 'nearest row')}{adjusted}"
        if self.result.gives_chances:
            return f"Predicted {name}: {answer}, with a chance of {percent(found.chance)}"
        if self.result.settings.vote.value == "equal":
            votes = f"{found.tally['votes'].iloc[0]:,} of {counted(found.voters, 'vote')}"
        else:
            votes = f"{percent(found.tally['share'].iloc[0])} of the weighted vote"
        return f"Predicted {name}: {answer}, with {votes}"

    def _cautions(self) -> Blocks:
        result = self.result
        if self.problem.target and (row := result.case.stored_row):
            actual = self.problem.target_column().iloc[row - 1]
            yield Text(f"Row {row}'s own {self.problem.target} is {exact(actual)}.")
        if result.explanation.tie_break:
            yield Text(result.explanation.tie_break)
        if self.problem.target and result.unanswered_rows:
            rows = counted(result.unanswered_rows, "row")
            yield Text(f"{rows} with a blank {result.target.name} cannot be a match.", "note")
        if cautions := result.cautions():
            yield Text(" ".join(cautions), "warning")

    def _shared_workings(self) -> Views:
        result = self.result
        has_target = bool(self.problem.target)
        views: Views = {"How sure": partial(sureness.how_sure, result)} if has_target else {}
        views[_WHAT_WOULD_CHANGE] = partial(what_if.what_would_change, result)
        if has_target and not self._opens_on_map():
            views["Map"] = partial(what_if.neighbours_plot, result, shaded=True)
        views["Refine"] = partial(refining.refine, result.settings, self.controls.directions)
        if has_target and not self.problem.predicts_groups:
            views["Retain"] = partial(retaining.retain, result)
        return views

    def _opens_on_map(self) -> bool:
        return False


class SimilarCases(_FromNeighbours):
    page = "similar_cases"

    def question(self) -> str:
        if self._leads_with_estimate():
            return f"What is the new case's {self.result.target.name}, going by the rows most like it?"
        return "Which rows are most like the new case?"

    def answer(self) -> str:
        return self._verdict() if self._leads_with_estimate() else self._best_match()

    def lead(self) -> Blocks:
        sentences = [f"{self._best_match()}."] if self._leads_with_estimate() else []
        if tied := self.result.best_rows[1:]:
            sentences.append(f"Just as similar: row{'s' if len(tied) > 1 else ''} {listing(tied)}.")
        if self.problem.target and not self._leads_with_estimate():
            sentences.append(f"{self._verdict()}.")
        yield Text(" ".join(sentences))
        yield from self._cautions()

    def _leads_with_estimate(self) -> bool:
        """The best match's own figure, in a headline, would be taken for the estimate, and can be far from it."""
        return self.result.is_learned and self.problem.estimates

    def _best_match(self) -> str:
        matches = self.result.explanation.matches
        target = self.problem.target
        stored = f"{target} {exact(self.result.rows[target].iloc[0])}, " if target else ""
        similarity = matches["similarity"].iloc[0]
        return f"Most similar: {self._row_name(matches.index[0])}, {stored}similarity {similarity:.4f}"

    def picture(self) -> Blocks:
        return why.similarity_table(self.result)

    def workings(self) -> Views:
        views: Views = {"Why": partial(why.why, self.result)}
        if self.problem.target:
            views[estimate.tab_title(self.result)] = partial(estimate.estimate, self.result)
        return views | self._shared_workings()


class Classify(_FromNeighbours):
    page = "classify"

    def question(self) -> str:
        return f"What is the new case's {self.result.target.name}, going by its nearest neighbours?"

    def answer(self) -> str:
        return self._verdict()

    def lead(self) -> Blocks:
        matches = self.result.explanation.matches
        tally = self.result.explanation.tally
        sentences = []
        if tally is not None:
            votes = zip(tally["votes"], tally["class"], strict=True)
            counts = listing(f"{count:,} for {quoted(name)}" for count, name in votes if count)
            sentences.append(f"{'Votes before adjustment' if self.result.gives_chances else 'Votes'}: {counts}.")
        distance = matches["distance"].iloc[0]
        sentences.append(f"The nearest is {self._row_name(matches.index[0])}, at distance {distance:.4f}.")
        yield Text(" ".join(sentences))
        yield from self._cautions()

    def picture(self) -> Blocks:
        return what_if.neighbours_plot(self.result, shaded=self._opens_on_map())

    def workings(self) -> Views:
        def neighbours() -> Blocks:
            yield from why.similarity_table(self.result)
            yield from estimate.estimate(self.result)

        views: Views = {"Neighbours": neighbours, **self._ranked_list(), "Why": partial(why.why, self.result)}
        return views | self._shared_workings()

    def workings_without_the_case(self) -> Views:
        return self._ranked_list() if self.result.case.file else {}

    def _ranked_list(self) -> Views:
        has_classes = self.problem.target and not self.problem.estimates
        return {_RANKED_LIST: partial(ranked_list.ranked_list, self.result)} if has_classes else {}

    def reported(self) -> Views:
        """The ranked list is a question of its own, so it is reported only while it is in view."""
        views = super().reported()
        if views.pop(_RANKED_LIST, None) and self.analysis.open_parts.get(self.page) == _RANKED_LIST:
            return {_RANKED_LIST: partial(ranked_list.ranked_list, self.result, _RANKED_ROWS_REPORTED)} | views
        return views

    def _opens_on_map(self) -> bool:
        is_flat = len(self.problem.features) == len(measured_features(self.problem)) == 2
        return is_flat and len(self.problem.frame) <= _MAPPED_AT_ONCE
