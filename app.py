"""The home page: what Likewise is, a place to upload, and the examples."""

import streamlit as st

from likewise.analysis import EXAMPLES
from likewise.ui import frame, privacy, uploads
from likewise.ui.text import markdown
from likewise.ui.toolbar import toolbar

workspace = frame.begin_home()
toolbar("home", workspace.in_hand)
st.header(
    "Find the rows most like a new one, the groups in a table, and the rules behind a column, with the working shown.",
    anchor=False,
)
if uploads.table_box():
    st.switch_page(frame.script_of("data"))
uploads.explain_refusal("table")
if analysis := workspace.in_hand:
    st.page_link(frame.script_of("data"), label=markdown(f"Carry on with {analysis.name}"), icon=":material/resume:")
privacy.retention_note()

st.subheader("Or open an example", anchor=False)
with st.grid(4, min_column_width=230, border=True):
    for key, example in EXAMPLES.items():
        with st.container(gap="xsmall"):
            if st.button(
                f"**{example.title}**", key=key, type="tertiary", icon=":material/arrow_forward:", icon_position="right"
            ):
                workspace.choose(key)
                st.switch_page(frame.script_of(example.page))
            st.markdown(example.question)
            st.caption(frame.TITLES[example.page])
frame.finish("home")
