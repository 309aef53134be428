"""Making another table of this one: by a pivot, or by reading its file another way."""

from functools import partial

import streamlit as st

from engine.columns import column_class
from likewise.analysis import Analysis, Pivot, editing, steps
from likewise.ui import session, uploads
from likewise.ui.reading_options import reading_options
from likewise.ui.render import errors_shown

_COUNT_ROWS = "(count the rows)"


def pivot_form(analysis: Analysis) -> None:
    version = analysis.version
    names = version.names
    suggested = editing.suggested_pivot(analysis)
    customer, item, amount = vars(suggested).values() if suggested else (names[0], names[-1], None)
    amounts = [*(name for name, kind in version.kinds.items() if column_class(kind).is_amount), _COUNT_ROWS]
    with st.expander("Pivot a long table", bool(suggested)), st.form(f"pivot:{version.serial}", border=False):
        st.caption("Turns a row for each purchase into a row for each customer, with a column for each item.")
        with st.grid(3):
            customer = st.selectbox("Customer", names, names.index(customer))
            item = st.selectbox("Item", names, names.index(item))
            amount = st.selectbox("Amount", amounts, amounts.index(amount or _COUNT_ROWS))
        if st.form_submit_button("Pivot"):
            with errors_shown():
                step = Pivot(customer, item, None if amount == _COUNT_ROWS else amount)
                steps.add_step(analysis, step, session.limits())
                st.rerun()


def read_again_form(analysis: Analysis) -> None:
    if analysis.upload:
        with st.expander("Reading options"):
            if not analysis.version.is_as_read:
                st.caption("Reading the file again starts from it afresh, without your edits. It can be undone.")
            reading_options("loaded", analysis.upload, analysis.reading, partial(uploads.offer, "table"))
