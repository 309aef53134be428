"""Adding a solved case to the table."""

from functools import partial

import streamlit as st

from engine.words import counted, exact
from likewise.analysis import NeighborResult, retaining
from likewise.ui.blocks import Blocks, Interactive, Text
from likewise.ui.render import errors_shown, own_table_downloads
from likewise.ui.text import markdown

_MOST_CLASSES_OFFERED = 300


def retain(result: NeighborResult) -> Blocks:
    name = result.target.name
    if row := retaining.row_of_case(result):
        stored = exact(result.problem.frame[name].loc[row])
        yield Text(f"This case is row {row} of the table, where {name} is {stored}. You can correct that here.")
    else:
        yield Text(f"Once you know the true {name}, add the case to the table so that it counts next time.")
    yield Interactive(partial(_form, result, row))


def _form(result: NeighborResult, row: int | None) -> None:
    analysis = result.analysis
    target = result.target
    label = markdown(f"True {target.name}")
    with st.form(f"retain:{analysis.version.serial}:{target.name}:{result.case.key}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            is_new_class = False
            if target.classifies:
                classes = list(map(exact, target.classes[:_MOST_CLASSES_OFFERED]))
                truth = st.selectbox(label, classes, None, accept_new_options=True, placeholder="Choose", width=240)
                is_new_class = st.checkbox("It is a new class")
            else:
                truth = st.text_input(label, width=240)
            pressed = st.form_submit_button(f"Correct row {row}" if row else "Add to the table")
        if pressed:
            with errors_shown():
                retaining.retain(result, truth, is_new_class)
                st.rerun()
    st.caption(f"The table has {counted(len(analysis.frame), 'row')}.")
    own_table_downloads(analysis)
