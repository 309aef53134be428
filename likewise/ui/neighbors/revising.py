"""Changing what counts as similar, by hand or by learning, and adding a solved case to the table."""

from itertools import combinations

import pandas as pd
import streamlit as st

from engine.columns import Kind, commonest_levels
from engine.prepare import with_rows
from engine.words import brief, counted
from likewise.ui.blocks import Blocks, Controls, Interactive, Text
from likewise.ui.neighbors.options import NeighborOptions
from likewise.ui.neighbors.result import Result
from likewise.ui.render import errors_shown, table_downloads, undo_button
from likewise.ui.settings import Choice, in_batches, plain
from likewise.ui.tables import error_words
from likewise.ui.text import markdown
from likewise.ui.waiting import show_progress_here, with_progress

_MOST_PAIRED_LEVELS = 15


def learn_button(options: NeighborOptions) -> None:
    analysis, key = options.analysis, f"learned:{options.analysis.serial}:{options.k.key}"
    explanation = "Chooses the weights, k, the vote and the adjustment. You can edit or undo them."
    pressed = st.button("Learn from my data", icon=":material/auto_fix_high:", help=explanation, width="stretch")
    show_progress_here()
    if pressed:
        with errors_shown():
            analysis.answers()
            tuning = with_progress("Learning", options.model().learn).tuning_
            assert tuning is not None
            before, after = (
                error_words(error, not options.estimates) for error in (tuning.error_before, tuning.error_after)
            )
            report = (
                f"On {counted(tuning.rows_tested, 'row')} kept out of the learning: {before} before, {after} after."
            )
            st.session_state[key] = (
                analysis.target,
                report,
                [(setting, setting.value) for setting in options.learnable],
            )
            for setting in (options.k, options.scale, options.vote, options.average, options.adjust):
                setting.set(getattr(tuning.settings, setting.key.rpartition(".")[2]))
            for name, weight in options.weights.items():
                weight.set(tuning.settings.weights[name])
            st.rerun()
    target, report, earlier = st.session_state.get(key, (None, "", []))
    if report and target == analysis.target:
        st.info(markdown(report))
        if st.button("Undo the learning", type="tertiary", icon=":material/undo:"):
            for setting, value in earlier:
                setting.set(value)
            del st.session_state[key]
            st.rerun()


def refine(options: NeighborOptions) -> Blocks:
    """Directions and partial similarities."""
    analysis = options.analysis
    if options.directions:
        yield Text("Directions", "heading")
        yield Text(
            "With “more is fine”, a stored row that has more than the new case is no further away for it.", "note"
        )
        yield Controls(in_batches(analysis, "directions.batch", list(options.directions.values())))
    categories = [name for name in options.features if analysis.kind(name) == Kind.CATEGORY]
    if categories:
        choice = Choice(analysis, "alike_column", "Column", categories[0], plain(categories))
        yield Text("Categories that are partly alike", "heading")
        yield Text("From 0, as different as any two, to 1, as good as the same.", "note")
        yield Controls([choice])
        yield Interactive(lambda: _similarity_editor(options, choice.value))


def retain(result: Result) -> Blocks:
    target = result.target
    yield Text(f"Once you know the true {target.name}, add the case to the table so that it counts next time.")
    yield Interactive(lambda: _retain_form(result))


def _similarity_editor(options: NeighborOptions, name: str) -> None:
    analysis, given = options.analysis, options.alike(name)
    pairs = list(dict.fromkeys([*given, *combinations(commonest_levels(analysis.frame[name], _MOST_PAIRED_LEVELS), 2)]))
    pairs.sort()
    key = f"alike:{analysis.version.serial}:{name}:{given}"

    def store() -> None:
        edits = {pairs[int(at)]: cells["similarity"] for at, cells in st.session_state[key]["edited_rows"].items()}
        analysis.settings[f"alike.{name}"] = [[*pair, alike] for pair, alike in (given | edits).items() if alike]

    frame = pd.DataFrame([(*pair, float(given.get(pair, 0))) for pair in pairs], columns=["this", "that", "similarity"])
    number = st.column_config.NumberColumn(min_value=0.0, max_value=1.0, step=0.01)
    st.data_editor(
        frame,
        key=key,
        on_change=store,
        hide_index=True,
        disabled=["this", "that"],
        column_config={"similarity": number},
    )


def _retain_form(result: Result) -> None:
    analysis, name = result.analysis, result.target.name
    suggested = brief(result.explanation.answer).replace(",", "") if result.options.estimates else result.answer_text
    with st.form(f"retain:{suggested}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        truth = st.text_input(markdown(f"True {name}"), suggested, width=240)
        if st.form_submit_button("Add to the table", icon=":material/add:"):
            with errors_shown():
                grown = with_rows(analysis.frame, [result.case.whole_row() | {name: truth}], analysis.typing)
                analysis.edit(grown, f"adding row {len(grown)}")
                st.rerun()
    undo_button(analysis)
    st.caption(f"The table has {counted(len(analysis.frame), 'row')}.")
    table_downloads(analysis.name, lambda: analysis.frame, *analysis.frame.shape)
