"""The top of the Data page: the table's size, what it is set to do, and what the reader noticed."""

from functools import partial

import streamlit as st

from engine.columns import Role
from engine.words import counted, listing, quoted
from likewise.analysis import THE_GROUPS, Analysis, TargetChoice, editing
from likewise.ui.controls import button
from likewise.ui.text import markdown

_NOTES_IN_VIEW = 6
_MERGES_IN_VIEW = 3
_MERGES_A_COLUMN = 12


def summary(analysis: Analysis) -> None:
    rows, columns = analysis.frame.shape
    st.header(markdown(f"{analysis.name}: {counted(rows, 'row')} and {counted(columns, 'column')}"), anchor=False)
    st.markdown(markdown(_purpose(analysis)))
    notes = [f"- {markdown(note)}" for note in analysis.version.notes]
    if notes:
        opening = [] if analysis.version.is_as_read else ["When the file was read:"]
        st.info("\n".join([*opening, *notes[:_NOTES_IN_VIEW]]))
    if more := notes[_NOTES_IN_VIEW:]:
        st.expander(counted(len(more), "more note")).markdown("\n".join(more))


def near_duplicates(analysis: Analysis) -> None:
    """An offer for each spelling, since one may be a slip and the next a category of its own."""
    offers = [
        (name, rare, common)
        for name, spellings in editing.near_duplicates(analysis).items()
        for rare, common in list(spellings.items())[:_MERGES_A_COLUMN]
    ]
    for offer in offers[:_MERGES_IN_VIEW]:
        _merge_button(analysis, *offer)
    if more := offers[_MERGES_IN_VIEW:]:
        with st.expander(
            f"{counted(len(more), 'more spelling')} to merge, in {listing({name: 0 for name, *_ in more})}"
        ):
            for offer in more:
                _merge_button(analysis, *offer)


def _purpose(analysis: Analysis) -> str:
    if TargetChoice.of(analysis).value == THE_GROUPS:
        return "Set to predict the groups on Segments."
    features = counted(len(analysis.with_role(Role.FEATURE)), "feature")
    if analysis.target:
        return f"Set to predict {analysis.target} from {features}."
    return f"{features}, and nothing to predict."


def _merge_button(analysis: Analysis, name: str, rare: str, common: str) -> None:
    button(
        f"Merge {quoted(rare)} into {quoted(common)} in {name}",
        partial(editing.merge_spellings, analysis, name, {rare: common}),
        key=f"merge:{name}:{rare}",
        icon=":material/merge:",
    )
