"""The Tree page: which rules explain this column?"""

from collections.abc import Callable
from functools import partial

from engine.words import brief, counted, exact, listing
from likewise.analysis import Analysis, Facts, TreeResult
from likewise.ui import trust
from likewise.ui.blocks import Blocks, Interactive, Text
from likewise.ui.case_form import case_form, facts_of_case
from likewise.ui.controls import button
from likewise.ui.python_tab import call, fit_arguments
from likewise.ui.story import Program, Story, Views
from likewise.ui.tables import error_words
from likewise.ui.trees import views, workings
from likewise.ui.trees.sidebar import TreeControls

_LONGEST_IN_HEADLINE = 90
_RULES_REPORTED = 16


class Trees(Story):
    page = "tree"

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = TreeResult(analysis)
        self.controls = TreeControls(self.result.settings)

    def draw_controls(self) -> None:
        self.controls.draw()
        trust.draw_checking(self.result.checking)

    def facts(self) -> Facts:
        return facts_of_case(self.result.case) | self.controls.facts() | trust.checking_facts(self.result.checking)

    def inputs(self) -> Blocks:
        return case_form(self.result.case)

    def question(self) -> str:
        return f"Which rules explain {self.result.problem.target_column().name}?"

    def answer(self) -> str:
        stop = self.result.stop
        answer = f"Predicted {self.result.problem.target}: {stop.answer_text}"
        reasons = stop.reasons()
        return f"{answer}, because {reasons}" if 0 < len(reasons) <= _LONGEST_IN_HEADLINE else answer

    def lead(self) -> Blocks:
        result = self.result
        stop = self.result.stop
        reasons = stop.reasons()
        sentences = [f"That is because {reasons}."] if len(reasons) > _LONGEST_IN_HEADLINE else []
        if stop.size:
            rows = counted(stop.size, "stored row")
            sentences.append(
                f"It was grown from {rows} like that, and on those is {error_words(stop.error, result.classifies)}."
            )
        if change := result.smallest_change():
            other = (exact if result.classifies else brief)(change.answer)
            sentences.append(f"The smallest change that alters it: if {listing(change.needs)}, the answer is {other}.")
        yield Text(" ".join(sentences))
        if stop.stop_flag:
            yield Text(stop.stop_flag, "warning")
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
        if not result.classifies:
            sentences.insert(0, trust.range_words(validation, result.estimate_range(validation)))
        if model.is_balanced:
            sentences.append(f"Averaged over the classes, it is {error_words(validation.score.balanced_error, True)}.")
        return " ".join(sentences)

    def warnings(self) -> Blocks:
        return trust.leak_warnings(self.result.checking, self.result.problem.target)

    def picture(self) -> Blocks:
        return views.picture(self.result)

    def all_cases(self) -> Blocks:
        return views.all_cases(self.result)

    def workings(self) -> Views:
        tabs: dict[str, Callable[[TreeResult], Blocks]] = {
            "Workings": workings.node_workings,
            "Step by step": workings.step_by_step,
            "Rules": views.rules,
            "Size": views.size,
            "Map": views.regions,
            "Export": views.export,
        }
        return {title: partial(view, self.result) for title, view in tabs.items()}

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
        lines = [
            f"tree = {call('DecisionTree', **settings.keywords, **leaves)}",
            f"tree.fit({fit_arguments(problem, self.result.checking)})",
            f"new = {self.result.case.values!r}",
            "print(tree.rules())",
            "print(tree.predict(new)[0])",
        ]
        return Program(["DecisionTree"], lines, problem)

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
