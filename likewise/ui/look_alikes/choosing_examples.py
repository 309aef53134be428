"""Choosing the examples of "More like these": by name, by a filter or from a file."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from engine.errors import InputError
from engine.words import counted
from likewise.analysis import Upload, next_step_options, read_second_table
from likewise.analysis.look_alikes.chosen_examples import BY_FILTER, BY_NAME, FROM_A_FILE, ChosenExamples, RowNumbers
from likewise.ui import session, uploads
from likewise.ui.controls import Buttons, Control, TextBox, button, fold
from likewise.ui.steps.fields import Fields
from likewise.ui.steps.filter_form import filter_form
from likewise.ui.text import markdown

_SOURCES = {BY_NAME: "By name", BY_FILTER: "By a filter", FROM_A_FILE: "From a file"}
_BOX = "examples"
_MOST_AS_TAGS = 100


@dataclass
class _Rows(Control[RowNumbers]):
    names: dict[int, str]

    def draw(self) -> None:
        value = self.setting.value
        bound = self._bind(value, appearance=sorted(self.names.items()))
        options = sorted(self.names)
        st.multiselect(
            options=options, default=value, format_func=self.names.__getitem__, placeholder="Pick rows", **bound
        )


def choose_examples(examples: ChosenExamples) -> None:
    with st.container(border=True):
        Buttons(examples.source, "Choose the examples", _SOURCES).draw()
        {BY_NAME: _by_name, BY_FILTER: _by_filter, FROM_A_FILE: _from_a_file}[examples.source.value](examples)


def _by_name(examples: ChosenExamples) -> None:
    search, picked = st.columns([1, 2])
    with search:
        TextBox(examples.sought, "Find by name or row number").draw()
    with picked:
        if len(examples.named.value) <= _MOST_AS_TAGS:
            _Rows(examples.named, "Examples", examples.offered()).draw()
        else:
            st.markdown(f"{counted(len(examples.named.value), 'row')} are examples.")
            button("Start again", examples.named.reset, type="tertiary")
    if len(examples.found) == 1:
        button(f"Add {examples.offered()[examples.found[0]]}", examples.add_found, "add found", icon=":material/add:")
    elif examples.found:
        button(f"Add all {len(examples.found):,} found", examples.add_found, "add found", icon=":material/add:")
    elif examples.sought.value.strip():
        st.caption("No row has those words.")


def _by_filter(examples: ChosenExamples) -> None:
    filters = examples.filters
    for at, each in enumerate(filters):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(markdown(f"{'and' if at else 'Rows where'} {each.condition()}"), width="stretch")
            button("Remove", partial(examples.remove_filter, at), f"remove condition:{at}", type="tertiary")
    if not filters:
        _filter_form(examples)
    elif opened := fold(examples.analysis, "Add a condition"):
        with opened:
            _filter_form(examples)


def _filter_form(examples: ChosenExamples) -> None:
    analysis = examples.analysis
    fields = Fields(next_step_options(analysis), f"examples:{analysis.version.serial}:{len(examples.filters)}")
    make = filter_form(fields, None, "Choose rows by")
    if st.button("Use these rows", type="primary"):
        try:
            examples.add_filter(make())
        except InputError as error:
            st.error(markdown(error))
        else:
            analysis.open_parts.pop("Add a condition", None)
            st.rerun()


def _from_a_file(examples: ChosenExamples) -> None:
    def accept(upload: Upload) -> None:
        table = read_second_table(upload, session.limits())
        session.admit(table)
        examples.keep_file(table)

    label = "A file of names or IDs from this table, or of other cases with its columns"
    if examples.file:
        label = f"The examples are from {examples.file.name}. Another file, to take its place"
    if uploads.upload_box(_BOX, markdown(label), accept, pasting=True):
        st.rerun()
    uploads.explain_refusal(_BOX)
