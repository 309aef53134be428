"""What the pages that answer from the nearest rows have in common."""

from contextlib import suppress
from functools import partial

from engine.errors import InputError
from engine.words import counted, grouped, percent
from likewise.analysis import Analysis, Fact, Facts, NeighborResult, NewCase
from likewise.analysis.planes import measured_features
from likewise.ui import trust
from likewise.ui.blocks import Blocks, Code, Fold, Text
from likewise.ui.case_form import case_form, case_in_words, facts_of_case, file_answers, name_of_case
from likewise.ui.neighbors import estimate, goal, in_common, matches, refining, retaining, sureness, what_if, why
from likewise.ui.neighbors.sidebar import NeighborControls
from likewise.ui.python_tab import call, fit_arguments, learned_model
from likewise.ui.story import Program, Story, Views

_WHAT_IF = "Ask what if"
_MOVE_A_WEIGHT = "Move a weight: how far until another row is the closest?"
_MATCHES_WORKED_OUT = 10


class FromNeighbours(Story):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = NeighborResult(analysis, self.page)
        self.problem = self.result.problem
        self.controls = NeighborControls(self.result)

    @property
    def case(self) -> NewCase | None:
        return self.result.case

    def draw_controls(self) -> None:
        reaches: dict[str, float] = {}
        opened = self.analysis.open_parts
        if opened.get(self.page) == _WHAT_IF and (opened.get(_MOVE_A_WEIGHT) or not self.problem.target):
            with suppress(InputError):  # The headline gives the reason.
                reaches = self.result.flipping_weights()
        self.controls.draw(reaches)
        if self.problem.target:
            trust.draw_checking(self.result.checking)

    def facts(self) -> Facts:
        return facts_of_case(self.result.case) | self._settings()

    def warnings(self) -> Blocks:
        return trust.leak_warnings(self.result.checking, self.problem.target)

    def inputs(self) -> Blocks:
        return case_form(self.result.case, self.result.ranked_features)

    def sureness(self) -> str:
        return sureness.summary(self.result)

    def likely_range(self) -> Facts:
        result = self.result
        return trust.range_fact(result.case_validation(), result.estimate_range()) if self.problem.estimates else {}

    def outcome(self) -> Facts:
        result = self.result
        found = result.explanation
        facts = {}
        if self.problem.target:
            label = f"{'Estimated' if self.problem.estimates else 'Predicted'} {self.problem.target}"
            facts[f"prediction.{self.problem.target}"] = Fact(label, estimate.answer_text(result))
            facts |= self.likely_range()
            if found.tally is not None:
                label = "Its chance" if result.gives_chances else "Its share of the vote"
                facts[f"chance.{self.problem.target}"] = Fact(label, percent(found.tally["share"].iloc[0]))
        closest = self.problem.row_names.name(result.best_rows[0])
        return facts | {"closest": Fact("Closest", f"{closest}, at {found.matches['similarity'].iloc[0]:.4f}")}

    def summary(self) -> Blocks:
        case = self.result.case
        yield Text(case_in_words(case, self.result.ranked_features), "note")
        yield matches.handed_over(self.result, name_of_case(case) or "the new case")
        yield from in_common.shared_terms(self.result, 1)
        yield estimate.picture(self.result)

    def all_cases(self) -> Blocks:
        estimates = dict.fromkeys([f"predicted {self.problem.target}", "80% from", "80% to"], "brief")
        formats = estimates | {"vote share": "share", "chance": "share", "similarity": "fixed"}
        return file_answers(self.result.case, self.result.answers, formats)

    def workings(self) -> Views:
        result = self.result
        views: Views = {"See why": self._why, _WHAT_IF: self._what_if}
        if self.problem.target:
            views["Check it"] = partial(sureness.how_sure, result, result.case_validation)
        return views | {"Add what you know": self._additions}

    def reported(self) -> Views:
        def others() -> Blocks:
            for place, row in list(enumerate(self.result.explanation.matches.index))[1:_MATCHES_WORKED_OUT]:
                yield Text(self.problem.row_names.in_full(row), "heading")
                yield Code(why.arithmetic(self.result, place))

        views = self.workings()
        del views["Add what you know"]
        return views | {"The arithmetic for the other matches": others}

    def program(self) -> Program:
        case = self.result.case
        lines = self._model_lines()
        if case.stored_row:
            lines.append(f"model = model.without_row({case.stored_row - 1})  # A row is not its own match.")
        if self.result.unknown:
            lines.append(f"unknown = {self.result.unknown!r}")
            lines.append("model = model.with_settings(weights=model.weights | dict.fromkeys(unknown, 0))")
        lines += [f"new = {case.values!r}", "print(model.search(new))"]
        if self.problem.target:
            lines.append("print(model.predict(new)[0])")
        return Program(["Neighbors"], lines, self.problem)

    def _why(self) -> Blocks:
        return why.why(self.result)

    def _what_if(self) -> Blocks:
        result = self.result
        if not self.problem.target:
            yield from what_if.weight_ranges(result)
            return
        yield from goal.what_it_takes(result)
        yield Fold("Vary one field", partial(what_if.sweep, result))
        if len(measured_features(self.problem)) > 1 and not self._opens_on_map():
            on_a_map = partial(what_if.neighbours_plot, result, shaded=True)
            yield Fold("Vary two fields, on a map", on_a_map, reported=False)
        yield Fold(_MOVE_A_WEIGHT, partial(what_if.weight_ranges, result))

    def _additions(self) -> Blocks:
        refine = partial(refining.refine, self.result.settings, self.controls.directions)
        if self.problem.target and not self.problem.predicts_groups:
            yield from retaining.retain(self.result)
            yield Fold("Say what counts as alike", refine)
        else:
            yield from refine()

    def _settings(self) -> Facts:
        return self.controls.facts() | trust.checking_facts(self.result.checking)

    def _model_lines(self) -> list[str]:
        lines = []
        if self.problem.target and self.result.unanswered_rows:
            lines.append("# search also lists rows with a blank target, which the page and predict pass over.")
        if self.result.is_learned:
            return [*lines, f"model = {learned_model(self.result)}"]
        return [
            *lines,
            f"model = {call('Neighbors', **self.result.settings.keywords, **self.problem.declared.keywords)}",
            f"model.fit({fit_arguments(self.problem, self.result.checking)})",
        ]

    def _verdict(self, of_whom: bool = False) -> str:
        found = self.result.explanation
        case = name_of_case(self.result.case) if of_whom else ""
        name = f"{self.result.target.name} for {case}" if case else self.result.target.name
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

    def _own_answer(self) -> str:
        """Of the stored row that the case came from."""
        case = self.result.case
        if not (self.problem.target and case.stored_row):
            return ""
        actual = grouped(self.problem.target_column().iloc[case.stored_row - 1])
        stored = " as it is stored" if case.changed else ""
        return f"The true {self.problem.target} of {self.problem.row_names.name(case.stored_row)}{stored} is {actual}."

    def _cautions(self) -> Blocks:
        result = self.result
        if fences := result.fences():
            yield Text(" ".join(fence.in_words() for fence in fences))
        if result.explanation.tie_break:
            yield Text(result.explanation.tie_break)
        if self.problem.target and result.unanswered_rows:
            rows = counted(result.unanswered_rows, "row")
            yield Text(f"{rows} with a blank {result.target.name} cannot be a match.", "note")
        if cautions := result.cautions():
            # A stored row's blanks are nothing that the person has left undone.
            is_as_stored = result.case.stored_row and not result.case.changed
            yield Text(" ".join(cautions), "note" if is_as_stored else "warning")

    def _opens_on_map(self) -> bool:
        return False
