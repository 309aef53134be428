"""How the table was read, and what each column is for."""

import streamlit as st

from engine.columns import Role
from engine.words import counted
from likewise.ui import frame, uploads
from likewise.ui.data_page.columns import column_editor
from likewise.ui.data_page.edits import pivot_form, row_editor
from likewise.ui.render import undo_button
from likewise.ui.text import markdown

_NOTES_IN_VIEW = 6

analysis = frame.begin("data")
frame.toolbar("data", analysis)
with st.sidebar:
    if uploads.table_box():
        st.rerun()
uploads.explain_refusal("table")

rows, columns = analysis.frame.shape
features = counted(len(analysis.with_role(Role.FEATURE)), "feature")
purpose = (
    f"Set to predict {analysis.target} from {features}." if analysis.target else f"{features}, and nothing to predict."
)
st.header(markdown(f"{analysis.name}: {counted(rows, 'row')} and {counted(columns, 'column')}"), anchor=False)
st.markdown(markdown(f"{purpose} Check the columns below, then choose a method at the top."))
notes = [f"- {markdown(note)}" for note in analysis.reading.notes]
# One container, so that an Undo button appearing does not make the browser rebuild the grids below.
with st.container():
    if notes:
        st.info("\n".join(notes[:_NOTES_IN_VIEW]))
    if more := notes[_NOTES_IN_VIEW:]:
        st.expander(counted(len(more), "more note")).markdown("\n".join(more))
    undo_button(analysis)

st.subheader("Columns", anchor=False, help="Double-click a kind or a role to change it.")
column_editor(analysis)
st.subheader("Rows", anchor=False, help="Double-click a cell to change it for a quick what-if.")
row_editor(analysis)
pivot_form(analysis)
if analysis.upload:
    with st.expander("Reading options"):
        if analysis.is_edited:
            st.caption("Reading the file again starts from it afresh, without your edits.")
        uploads.reading_options(
            "loaded", analysis.upload, analysis.reading, lambda changed: uploads.offer("table", changed)
        )
frame.finish("data", analysis)
