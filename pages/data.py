"""How the table was read and shaped, and what each column is for."""

import streamlit as st

from likewise.ui import asking, frame, privacy, uploads
from likewise.ui.data_page import columns, newer_file, overview, reading_again, rows
from likewise.ui.steps.panel import step_panel
from likewise.ui.toolbar import toolbar

analysis = frame.begin("data")
toolbar("data", analysis)
with st.sidebar:
    if uploads.table_box():
        st.rerun()
    privacy.retention_note()
# One container, so that a message appearing does not make the browser rebuild the grids below.
with st.container():
    uploads.explain_refusal("table")
    overview.summary(analysis)
    asking.ask_briefly(analysis)
    overview.near_duplicates(analysis)
with st.container():
    step_panel(analysis)
with st.container():
    newer_file.newer_file_form(analysis)

st.subheader("Columns", anchor=False, help="Double-click a kind or a role to change it.")
with st.container():
    columns.column_editor(analysis)
st.subheader("Rows", anchor=False, help="Double-click a cell to change it for a quick what-if.")
rows.row_editor(analysis)
reading_again.read_again_form(analysis)
frame.finish("data", analysis)
