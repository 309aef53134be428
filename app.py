"""The home page: a place to upload, the question that leads to an answer, and the examples."""

import streamlit as st

from likewise.ui import asking, frame, privacy, uploads
from likewise.ui.gallery import gallery
from likewise.ui.toolbar import toolbar

workspace = frame.begin_home()
analysis = workspace.in_hand
toolbar("home", analysis)
with st.container():
    if analysis:
        uploads.explain_refusal("table")
        asking.preview(analysis)
        asking.ask_in_full(analysis)
        st.subheader("Or start on another table", anchor=False)
    else:
        st.header("Upload a table, say what you want to find out, and get an answer with its working.", anchor=False)
if uploads.table_box():
    st.rerun()
if not analysis:
    uploads.explain_refusal("table")
privacy.retention_note()
gallery(workspace)
frame.finish("home")
