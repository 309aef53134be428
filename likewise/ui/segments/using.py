"""Putting the groups to work: the table with its groups, new rows assigned, and the groups as the target."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.errors import InputError
from likewise.analysis import SegmentResult, predict_groups
from likewise.ui import session
from likewise.ui.blocks import Blocks, Interactive, Table, Text, Whole
from likewise.ui.case_form import case_form, file_answers, name_of_case
from likewise.ui.frame import script_of
from likewise.ui.tables import SHOWN_ROWS, stored_rows


def grouped_table(result: SegmentResult) -> Blocks:
    rows = len(result.analysis.frame)
    if rows > SHOWN_ROWS:
        yield Text(f"The first {SHOWN_ROWS} rows are shown; the download has all {rows:,}, with their groups.")
    else:
        yield Text("Your table, with each row's group added at the end.")
    first = stored_rows(result.grouped_and_filled(slice(SHOWN_ROWS)))
    yield Table("table with groups", first, whole=Whole(result.grouped_and_filled, rows))
    yield Interactive(partial(_target_buttons, result))


def assign(result: SegmentResult) -> Blocks:
    yield from case_form(result.case, result.case.columns)
    try:
        group, distances = result.case_group()
    except InputError as error:
        yield Text(str(error), "warning")
    else:
        yield Text(f"Group of {name_of_case(result.case) or 'the new case'}: {result.titles[group]}", "heading")
        table = pd.DataFrame({"group": result.titles, "distance to its centre": distances})
        yield Table("distances to the centres", table, [group], {"distance to its centre": "fixed"})
    formats = {f"distance to {number}": "fixed" for number in range(1, len(result.titles) + 1)}
    yield from file_answers(result.case, result.answers, formats)


def _target_buttons(result: SegmentResult) -> None:
    st.markdown("Predict the group from the columns that formed it. Your table stays as it is.")
    with st.container(horizontal=True):
        for label, page in (("Explain the groups with a tree", "tree"), ("Classify by group", "classify")):
            if st.button(label):
                predict_groups(result.analysis)
                session.workspace().keep_showing(result.analysis)
                st.switch_page(script_of(page))
