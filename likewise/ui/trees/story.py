"""The Tree page: which rules explain this column?"""

from functools import partial

from engine.words import brief, counted, exact, listing
from likewise.analysis import Analysis, Fact, Facts, NewCase, TargetChoice, TreeResult
from likewise.analysis.planes import measured_features
from likewise.analysis.questions import Question
from likewise.ui import trust
from likewise.ui.blocks import Blocks, Fold, Interactive, Text
from likewise.ui.case_form import case_form, case_in_words, facts_of_case, name_of_case
from likewise.ui.controls import button
from likewise.ui.python_tab import call, fit_arguments
from likewise.ui.story import Program, Story, Views
from likewise.ui.tables import error_words
from likewise.ui.trees import findings, views, workings
from likewise.ui.trees.sidebar import TreeControls

_LONGEST_IN_HEADLINE = 90
_RULES_REPORTED = 16
_RULES_HANDED_OVER = 4
_TRY_A_CASE = "Try a case"


class Trees(Story):
    page = "tree"

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = TreeResult(analysis)
        self.controls = TreeControls(self.result.settings)

    @classmethod
    def lacks(cls, analysis: Analysis) -> Question | None:
        return None if TargetChoice.of(analysis).value else Question.RULES

    @property
    def case(self) -> NewCase:
        return self.result.case

    def draw_controls(self) -> None:
        self.controls.draw()
        trust.draw_checking(self.result.checking)

    def facts(self) -> Facts:
        return facts_of_case(self.result.case) | self.controls.facts() | trust.checking_facts(self.result.checking)

    def inputs(self) -> Blocks:
        opened = self.analysis.open_parts
        if opened.get(_TRY_A_CASE) or not self.case.is_example or self.case.source.value == "file":
            opened[_TRY_A_CASE] = True
            yield from case_form(self.case, self.result.ranked_features)
        else:
            yield Interactive(partial(button, _TRY_A_CASE, partial(opened.__setitem__, _TRY_A_CASE, True)))

    def question(self) -> str:
        return f"Which rules explain {self.result.problem.target_column().name}?"

    def answer(self) -> str:
        if self.case.is_example:
            return findings.headline(self.result)
        stop = self.result.stop
        case = name_of_case(self.case)
        answer = f"Predicted {self.result.problem.target}{f' for {case}' if case else ''}: {stop.answer_text}"
        reasons = stop.reasons()
        return f"{answer}, because {reasons}" if 0 < len(reasons) <= _LONGEST_IN_HEADLINE else answer

    def lead(self) -> Blocks:
        result = self.result
        if self.case.is_example:
            yield Text(findings.detail(result))
        else:
            yield from self._about_the_case()
        if result.model.n_leaves_ == 1 and result.settings.prune.value:
            yield Text(
                "No split held up on unseen rows, so the tree is a single leaf. Try balancing the classes, "
                "or turn pruning off.",
                "warning",
            )
        if result.settings.forced:
            yield from self._forced_note()

    def sureness(self) -> str:
        result = self.result
        model = self.result.model
        shape = f"The tree has {counted(model.n_leaves_, 'leaf', 'leaves')} and depth {model.depth_}."
        if (validation := result.validation()) is None:
            return shape
        sentences = [shape, trust.figure(validation, result.checking, "it is")]
        if result.stopped_for:
            sentences.append("That is for cases with every field filled in.")
        if not result.classifies and not self.case.is_example:
            sentences.insert(0, trust.why_no_range(validation))
        if model.is_balanced:
            sentences.append(f"Averaged over the classes, it is {error_words(validation.score.balanced_error, True)}.")
        return " ".join(sentences)

    def likely_range(self) -> Facts:
        return {} if self.case.is_example else self._range()

    def outcome(self) -> Facts:
        result = self.result
        target = result.problem.target
        facts = {f"prediction.{target}": Fact(f"Predicted {target}", result.stop.answer_text)}
        return facts | self._range() | {"because": Fact("Because", result.stop.reasons())}

    def summary(self) -> Blocks:
        if not self.case.is_example:
            yield Text(case_in_words(self.case, self.result.ranked_features), "note")
        yield views.rules_table(self.result, _RULES_HANDED_OVER)
        yield views.drawing(self.result)

    def warnings(self) -> Blocks:
        return trust.leak_warnings(self.result.checking, self.result.problem.target)

    def picture(self) -> Blocks:
        return views.picture(self.result)

    def all_cases(self) -> Blocks:
        return views.all_cases(self.result)

    def workings(self) -> Views:
        result = self.result

        def rules() -> Blocks:
            yield from views.rules(result)
            if len(measured_features(result.problem)) > 1:
                yield Fold("See the rules as regions on a map", partial(views.regions, result))

        def working() -> Blocks:
            yield from workings.node_workings(result)
            yield Fold("Grow the tree a split at a time", partial(workings.step_by_step, result))

        return {
            "Read the rules": rules,
            "See the working": working,
            "Choose the size": partial(views.size, result),
            "Export": partial(views.export, result),
        }

    def reported(self) -> Views:
        return {
            "Step by step": partial(workings.worked_solution, self.result),
            "Rules": partial(views.rules, self.result, _RULES_REPORTED),
            "Size": partial(views.size, self.result),
        }

    def program(self) -> Program:
        problem = self.result.problem
        settings = self.result.settings
        leaves = {"max_leaves": settings.chosen_leaves} if settings.chosen_leaves else {}
        answer = "tree.predict(new)[0]"
        if self.result.stopped_for:
            answer = f"tree.node(tree.decision_path(new, unknown={self.case.unknown!r})[-1]).answer"
        lines = [
            f"tree = {call('DecisionTree', **settings.keywords, **settings.declared.keywords, **leaves)}",
            f"tree.fit({fit_arguments(problem, self.result.checking)})",
            f"new = {self.result.case.values!r}",
            "print(tree.rules())",
            f"print({answer})",
        ]
        return Program(["DecisionTree"], lines, problem)

    def _range(self) -> Facts:
        result = self.result
        if result.classifies or result.stopped_for or (validation := result.validation()) is None:
            return {}
        return trust.range_fact(validation, result.estimate_range(validation))

    def _about_the_case(self) -> Blocks:
        result = self.result
        stop = result.stop
        reasons = stop.reasons()
        sentences = [f"That is because {reasons}."] if len(reasons) > _LONGEST_IN_HEADLINE else []
        if stop.size:
            rows = counted(stop.size, "stored row")
            sentences.append(
                f"It was grown from {rows} like that, and on those is {error_words(stop.error, result.classifies)}."
            )
        if not result.stopped_for and (change := result.smallest_change()):
            other = (exact if result.classifies else brief)(change.answer)
            sentences.append(f"The smallest change that alters it: if {listing(change.needs)}, the answer is {other}.")
        yield Text(" ".join(sentences))
        if result.stopped_for:
            yield Text(
                f"The tree asks next for {result.stopped_for}, which you have not filled in, so it stops there.",
                "warning",
            )
        elif stop.stop_flag:
            yield Text(stop.stop_flag, "warning")

    def _forced_note(self) -> Blocks:
        result = self.result
        unforced, validation = result.unforced()
        yield Text(
            f"You forced {counted(len(result.settings.forced), 'split')}. Left alone, the tree is "
            f"{error_words(validation.error, result.classifies)} on held-out rows, "
            f"with {counted(unforced.n_leaves_, 'leaf', 'leaves')}.",
            "note",
        )
        release = partial(button, "Release the forced splits", result.release_splits)
        yield Interactive(partial(release, type="tertiary", icon=":material/lock_open:"))
