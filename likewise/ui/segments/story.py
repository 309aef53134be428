"""The Segments page: which groups are in here?"""

from functools import partial

import streamlit as st

from engine.kmeans import Advice, AdviceReason
from engine.words import brief, counted, listing, percent, quoted
from likewise.analysis import Analysis, Facts, SegmentResult, next_step_options
from likewise.ui.blocks import Blocks, Fold, Interactive, Text
from likewise.ui.controls import button
from likewise.ui.python_tab import call
from likewise.ui.segments import choosing_k, describing, moves, scatter, steps, using
from likewise.ui.segments.sidebar import SegmentControls
from likewise.ui.segments.starting_centres import centres_form
from likewise.ui.story import Program, Story, Views

_MOST_TEXTS_OFFERED = 3
_ADVICE = {
    AdviceReason.BASKETS: "These columns look like amounts bought, and some rows buy far more than others. "
    "Shares of each row group by taste instead of by volume.",
    AdviceReason.FEW_NUMBERS: "There are few number columns, so categories form the groups too, "
    "and numbers are scaled by range to match.",
    AdviceReason.TEXT: "What is written forms the groups, and each is named by the words that set it apart.",
    AdviceReason.NUMBERS: "Standard scaling gives each number column an equal say, whatever its units.",
}


class Segments(Story):
    page = "segments"

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = SegmentResult(analysis)
        self.controls = SegmentControls(self.result.settings)

    def draw_controls(self) -> None:
        self.controls.draw()

    def facts(self) -> Facts:
        return self.controls.facts()

    def question(self) -> str:
        return "Which groups are in this table?"

    def answer(self) -> str:
        names = self.result.names
        first = self._leading
        share = percent(self.result.shares[first])
        which = "largest with one subject" if first else "largest"
        return f"{counted(len(names), 'group')}; the {which} is “{names[first]}”, with {share} of the rows"

    def lead(self) -> Blocks:
        result = self.result
        others = [f"“{name}” ({percent(share)})" for name, share in zip(result.names, result.shares, strict=True)]
        mixed = result.mixed_groups
        others = [told for group, told in enumerate(others) if group != self._leading and group not in mixed]
        if others:
            yield Text(f"Then {listing(others)}.")
        yield from moves.in_brief(result)
        if mixed:
            share = percent(sum(result.shares[group] for group in mixed))
            yield Text(f"{share} of the rows are in {counted(len(mixed), 'mixed group')}, which more groups may part.")
        if result.settings.follows_advice:
            yield Text(_advice_in_words(result.settings.advice), "note")
        if (target := result.settings.target_kept_out) and target not in result.settings.columns.value:
            yield Text(f"{quoted(target)} is the column to predict, so it does not form the groups.", "note")
        if texts := result.settings.unused_texts[:_MOST_TEXTS_OFFERED]:
            yield Interactive(partial(_text_buttons, result, texts))
        if blank := result.rows_without_a_group:
            yield Text(f"Given no group, for want of anything to go by: {counted(blank, 'row')}.", "note")
        options = next_step_options(self.analysis)
        if options.likely_pivot() or options.likely_rfm():
            advice = "To group the customers, summarise or pivot it on the Data page first."
            yield Text(f"This looks like a row for each purchase. {advice}", "warning")
        if not result.model.groups.converged:
            yield Text("The iteration limit stopped it before the groups had settled.", "warning")

    def sureness(self) -> str:
        model = self.result.model
        fit = f"Inertia {brief(model.inertia_)} after {counted(model.n_iter_, 'iteration')}."
        if model.k < 2:
            return fit
        found = self.result.distinctness()
        is_sample = found.rows_measured < len(self.analysis.frame)
        sampled = f" on a sample of {found.rows_measured:,} rows" if is_sample else ""
        verdict = "more distinct than groups cut from patternless data"
        if not found.beats_noise:
            verdict = f"no {verdict}, so these may not be real groups; see “Choose how many”"
        return f"Silhouette {found.silhouette:.2f}{sampled}: {verdict}. {fit}"

    def inputs(self) -> Blocks:
        return centres_form(self.result.settings)

    def picture(self) -> Blocks:
        return (scatter.subjects if self.result.settings.is_by_terms else scatter.scatter)(self.result)

    def workings(self) -> Views:
        result = self.result

        def meet() -> Blocks:
            yield from moves.who_moved(result)
            yield from describing.groups(result)
            yield Fold("Compare the groups, column by column", partial(describing.profiles, result))
            yield Fold("See who is in a group", partial(describing.members, result), reported=False)
            if result.settings.is_by_terms:
                yield Fold("See the rows as points", partial(scatter.scatter, result), reported=False)

        def use() -> Blocks:
            yield from using.grouped_table(result)
            yield Fold("Find the group of a new case", partial(using.assign, result))

        return {
            "Meet the groups": meet,
            "Use the groups": use,
            "Choose how many": partial(choosing_k.choose_k, result),
            "Watch it work": partial(steps.watch, result),
        }

    def summary(self) -> Blocks:
        yield describing.groups_table(self.result)
        yield from super().summary()

    def reported(self) -> Views:
        views = self.workings()
        shown = {title: views[title] for title in ("Meet the groups", "Choose how many")}
        return shown | {"Step by step": partial(steps.listed, self.result)}

    def program(self) -> Program:
        settings = self.result.settings
        labels = f", table[{settings.labels.value!r}]" if settings.from_labels else ""
        lines = [
            f"groups = {call('KMeans', **settings.keywords)}",
            f"groups.fit(table[{settings.columns.value!r}]{labels})",
            "print(groups.centers_)",
            "print(groups.inertia_)",
            "labels = groups.labels_ + 1  # The app numbers groups from 1.",
        ]
        return Program(["KMeans"], lines)

    @property
    def _leading(self) -> int:
        """The largest group that is not a mixture, if there is one."""
        mixed = self.result.mixed_groups
        return next((group for group in range(len(self.result.names)) if group not in mixed), 0)


def _text_buttons(result: SegmentResult, names: list[str]) -> None:
    with st.container(horizontal=True):
        for name in names:
            group_by = partial(result.settings.group_by, name)
            button(f"Group by {name} instead", group_by, type="tertiary", icon=":material/notes:")


def _advice_in_words(advice: Advice) -> str:
    if not advice.log:
        return _ADVICE[advice.reason]
    skewed = listing(map(quoted, advice.log))
    return f"{_ADVICE[advice.reason]} Logarithms keep a few large values of {skewed} from forming groups of their own."
