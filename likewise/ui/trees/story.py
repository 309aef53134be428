"""The Tree page: which rules explain this column?"""

from collections.abc import Iterable
from functools import cached_property, partial

import streamlit as st

from engine.compute import Progress
from engine.tree import DecisionTree, answer_text, conditions_of, in_words, node_error, stop_flag
from engine.validation import baseline_error
from engine.words import brief, counted, exact, listing
from likewise.analysis import Analysis
from likewise.ui.blocks import Blocks, Interactive, Text
from likewise.ui.settings import Setting
from likewise.ui.story import Story, Views, call
from likewise.ui.tables import error_words
from likewise.ui.trees import reading, workings
from likewise.ui.trees.options import TreeOptions
from likewise.ui.trees.result import Result
from likewise.ui.waiting import remembered, with_progress

_LONGEST_IN_HEADLINE = 90


class Trees(Story):
    page = "tree"

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.options = TreeOptions(analysis)
        self.result = Result(self.options)

    def draw_controls(self) -> None:
        self.options.draw()

    def all_settings(self) -> Iterable[Setting]:
        return [*self.options.all_settings, *self.result.case.all_settings]

    def described(self) -> dict[str, str]:
        return self.result.case.described() | self.options.described()

    def inputs(self) -> Blocks:
        return self.result.case.form()

    def question(self) -> str:
        return f"Which rules explain {self.analysis.answers().name}?"

    def answer(self) -> str:
        tree, stop = self.result.tree, self.result.path[-1]
        answer = f"Predicted {tree.target.name}: {answer_text(tree, stop)}"
        return f"{answer}, because {self._reasons}" if 0 < len(self._reasons) <= _LONGEST_IN_HEADLINE else answer

    def lead(self) -> Blocks:
        result, tree, stop = self.result, self.result.tree, self.result.path[-1]
        sentences = [f"That is because {self._reasons}."] if len(self._reasons) > _LONGEST_IN_HEADLINE else []
        if rows := int(tree.sizes[stop]):
            sentences.append(
                f"On the {counted(rows, 'stored row')} like that, "
                f"it is {error_words(node_error(tree, stop), tree.target.classifies)}."
            )
        if change := result.remembered(
            "Finding the smallest change",
            result.case.key,
            lambda _: result.model.smallest_change(result.case.encoded()),
        ):
            other = (exact if tree.target.classifies else brief)(change.answer)
            sentences.append(f"The smallest change that alters it: if {listing(change.needs)}, the answer is {other}.")
        yield Text(" ".join(sentences))
        if flag := stop_flag(tree, stop):
            yield Text(flag, "warning")
        if not tree.children(0) and self.options.prune.value:
            yield Text(
                "No split held up on unseen rows, so the tree is a single leaf. Try balancing the classes, "
                "or turn pruning off.",
                "warning",
            )
        if self.options.forced:
            yield Text(
                f"You forced {counted(len(self.options.forced), 'split')}. Left alone, "
                f"the tree is {self._unforced_score()}.",
                "note",
            )
            yield Interactive(self._release_button)

    def sureness(self) -> str:
        model, target = self.result.model, self.result.tree.target
        shape = f"The tree has {counted(model.n_leaves_, 'leaf', 'leaves')} and depth {model.depth_}."
        error = with_progress("Cross-validating", model.validation_error)
        if error != error:
            return shape
        balanced = target.classifies and model.balance
        baseline = 1 - 1 / len(target.classes) if balanced else baseline_error(target)
        return (
            f"{shape} On held-out rows it is "
            f"{error_words(error, target.classifies)}{', averaged over the classes' if balanced else ''}; "
            f"always giving the same answer is {error_words(baseline, target.classifies)}."
        )

    def picture(self) -> Blocks:
        yield from reading.picture(self.result)
        yield from reading.all_cases(self.result)

    def workings(self) -> Views:
        views = {
            "Workings": workings.node_workings,
            "Step by step": workings.step_by_step,
            "Rules": reading.rules,
            "Size": reading.size,
            "Map": reading.regions,
            "Export": reading.export,
        }
        return {title: partial(view, self.result) for title, view in views.items()}

    def reported(self) -> Views:
        views = self.workings()
        return {
            "Step by step": partial(workings.worked_solution, self.result),
            "Rules": views["Rules"],
            "Size": views["Size"],
        }

    def program(self) -> tuple[list[str], list[str]]:
        leaves = {"max_leaves": self.options.chosen_leaves} if self.options.chosen_leaves else {}
        return ["DecisionTree"], [
            f"tree = {call('DecisionTree', **self.options.keywords(), **leaves)}",
            f"tree.fit(table[{self.options.features!r}], table[{self.analysis.target!r}])",
            f"new = {self.result.case.values!r}",
            "print(tree.rules())",
            "print(tree.predict(new)[0])",
        ]

    @cached_property
    def _reasons(self) -> str:
        tree = self.result.tree
        return in_words(tree, conditions_of(tree, self.result.path[-1]), 3, " and ")

    def _unforced_score(self) -> str:
        analysis, keywords = (
            self.analysis,
            {name: value for name, value in self.options.keywords().items() if name != "force"},
        )

        def score(progress: Progress) -> str:
            model = DecisionTree(**keywords).fit(analysis.encoded(), analysis.answers(), progress)
            error = error_words(model.validation_error(), model.tree.target.classifies)
            return f"{error} on held-out rows, with {counted(model.n_leaves_, 'leaf', 'leaves')}"

        return remembered(
            analysis, "Growing the unforced tree", repr((self.options.features, analysis.target, keywords)), score
        )

    def _release_button(self) -> None:
        st.button(
            "Release the forced splits",
            type="tertiary",
            icon=":material/undo:",
            on_click=self.options.set_forced,
            args=({},),
        )
