"""The two pages that answer from the nearest rows."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from engine.neighbors import input_flags
from engine.words import counted, exact, listing
from likewise.analysis import Analysis
from likewise.ui.blocks import Blocks, Code, Text
from likewise.ui.neighbors import revising, sureness, what_if, why
from likewise.ui.neighbors.options import NeighborOptions
from likewise.ui.neighbors.result import Result
from likewise.ui.plane import is_measured
from likewise.ui.settings import Setting
from likewise.ui.story import Story, Views, call

_MAPPED_AT_ONCE = 2000  # Up to this many rows, a decision map is quick enough for the first screen.


class _FromNeighbours(Story):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.options = NeighborOptions(analysis, self.page)
        self.result, self.case = Result(self.options), self.options.case

    def draw_controls(self) -> None:
        self.options.draw(revising.learn_button)

    def all_settings(self) -> Iterable[Setting]:
        return self.options.all_settings

    def described(self) -> dict[str, str]:
        return self.case.described() | self.options.described()

    def inputs(self) -> Blocks:
        return self.case.form()

    def sureness(self) -> str:
        return sureness.summary(self.result)

    def program(self) -> tuple[list[str], list[str]]:
        target, left_out = self.analysis.target, self.case.stored_row
        lines = [f"table = table.drop(index={left_out})  # A row is not its own match."] if left_out else []
        if target and self.analysis.answers().hasnans:
            lines.append("# search also lists rows with a blank target, which the page and predict pass over.")
        stored = f"table[{self.options.features!r}]" + (f", table[{target!r}]" if target else "")
        lines += [
            f"model = {call('Neighbors', **self.options.keywords)}",
            f"model.fit({stored})",
            f"new = {self.case.values!r}",
        ]
        return ["Neighbors"], [
            *lines,
            "print(model.search(new))",
            *(["print(model.predict(new)[0])"] if target else []),
        ]

    def _verdict(self) -> str:
        found, name = self.result.explanation, self.result.target.name
        if found.tally is None:
            return f"Estimated {name}: {self.result.answer_text}, from the {counted(found.voters, 'nearest row')}"
        if self.result.model.settings.vote == "equal":
            votes = f"{found.tally['votes'].iloc[0]:,} of {counted(found.voters, 'vote')}"
        else:
            votes = f"{found.tally['share'].iloc[0]:.0%} of the weighted vote"
        return f"Predicted {name}: {self.result.answer_text}, with {votes}"

    def _cautions(self) -> Blocks:
        result = self.result
        if result.explanation.tie_break:
            yield Text(result.explanation.tie_break)
        flags = input_flags(result.model.retrieval, result.encoded_case)[0]
        if self.analysis.target:
            flags += result.for_settings("Checking the columns", None, lambda _: result.model.warnings())
            if unanswered := int((~result.target.known).sum()):
                yield Text(f"{counted(unanswered, 'row')} with a blank {result.target.name} cannot be a match.", "note")
        if flags:
            yield Text(" ".join(flags), "warning")

    def _all_cases(self) -> Blocks:
        def answers(cases: pd.DataFrame) -> pd.DataFrame:
            names = {"answer": f"predicted {self.analysis.target}", "share": "vote share", "best_match": "best match"}
            return self.result.model.answers(cases).rename(columns=names | {"low": "80% from", "high": "80% to"})

        estimates = dict.fromkeys([f"predicted {self.analysis.target}", "80% from", "80% to"], "brief")
        return self.case.answers_table(answers, estimates | {"vote share": "share", "similarity": "fixed"})

    def _shared_workings(self) -> Views:
        result = self.result
        views: Views = {"What would change it": partial(what_if.what_would_change, result)}
        if self.analysis.target:
            views = {"How sure": partial(sureness.how_sure, result)} | views
            if not self._opens_on_map():
                views["Map"] = partial(what_if.neighbours_plot, result, shaded=True)
        views["Refine"] = partial(revising.refine, self.options)
        return views | ({"Retain": partial(revising.retain, result)} if self.analysis.target else {})

    def _opens_on_map(self) -> bool:
        return False

    def reported(self) -> Views:
        def others() -> Blocks:
            for place, row in list(enumerate(self.result.explanation.matches.index))[1:10]:
                yield Text(f"Row {row}", "heading")
                yield Code(why.arithmetic(self.result, place))

        views = {title: view for title, view in self.workings().items() if title not in ("Map", "Refine", "Retain")}
        return views | {"The arithmetic for the other matches": others}


class SimilarCases(_FromNeighbours):
    page = "similar_cases"

    def question(self) -> str:
        return "Which rows are most like the new case?"

    def answer(self) -> str:
        matches, target = self.result.explanation.matches, self.analysis.target
        stored = f"{target} {exact(self.result.rows[target].iloc[0])}, " if target else ""
        return (
            f"Most similar: {self.result.row_name(matches.index[0])}, "
            f"{stored}similarity {matches['similarity'].iloc[0]:.4f}"
        )

    def lead(self) -> Blocks:
        matches = self.result.explanation.matches
        tied = matches.index[matches["rank"] == 1][1:]
        sentences = [f"Just as similar: row{'s' if len(tied) > 1 else ''} {listing(tied)}."] if len(tied) else []
        yield Text(" ".join(sentences + ([self._verdict() + "."] if self.analysis.target else [])))
        yield from self._cautions()

    def picture(self) -> Blocks:
        yield from why.similarity_table(self.result)
        yield from self._all_cases()

    def workings(self) -> Views:
        views: Views = {"Why": partial(why.why, self.result)}
        if self.analysis.target:
            views["Estimate" if self.options.estimates else "Vote"] = partial(why.estimate, self.result)
        return views | self._shared_workings()


class Classify(_FromNeighbours):
    page = "classify"

    def question(self) -> str:
        return f"What is the new case's {self.analysis.answers().name}, going by its nearest neighbours?"

    def answer(self) -> str:
        return self._verdict()

    def lead(self) -> Blocks:
        found = self.result.explanation
        nearest = (
            f"The nearest is {self.result.row_name(found.matches.index[0])}, "
            f"at distance {found.matches['distance'].iloc[0]:.4f}."
        )
        if found.tally is None:
            yield Text(nearest)
        else:
            votes = listing(
                f"{exact(name)} {count:,}"
                for name, count in zip(found.tally["class"], found.tally["votes"], strict=True)
            )
            yield Text(f"Votes: {votes}. {nearest}")
        yield from self._cautions()

    def picture(self) -> Blocks:
        yield from what_if.neighbours_plot(self.result, shaded=self._opens_on_map())
        yield from self._all_cases()

    def workings(self) -> Views:
        def neighbours() -> Blocks:
            yield from why.similarity_table(self.result)
            yield from why.estimate(self.result)

        return {"Neighbours": neighbours, "Why": partial(why.why, self.result), **self._shared_workings()}

    def _opens_on_map(self) -> bool:
        features = self.options.features
        flat = len(features) == 2 and all(is_measured(self.analysis, name) for name in features)
        return flat and len(self.analysis.frame) <= _MAPPED_AT_ONCE
