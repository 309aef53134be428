"""The home page: what Likewise is, a place to upload, and the examples."""

import streamlit as st

from likewise.examples import EXAMPLES
from likewise.ui import frame, session, uploads

analysis = frame.begin("home")
frame.toolbar("home", analysis)
st.header(
    "Find the rows most like a new one, the groups in a table, and the rules behind a column, with the working shown.",
    anchor=False,
)
if uploads.table_box():
    st.switch_page(frame.script_of("data"))
uploads.explain_refusal("table")
st.caption("Your table stays in this visit's memory: it is not written to disk, and no other visitor can see it.")

st.subheader("Or open an example", anchor=False)
with st.grid(4, min_column_width=230, border=True):
    for key, example in EXAMPLES.items():
        with st.container(gap="xsmall"):
            if st.button(
                f"**{example.title}**", key=key, type="tertiary", icon=":material/arrow_forward:", icon_position="right"
            ):
                session.visit().chosen = key
                st.switch_page(frame.script_of(example.page))
            st.markdown(example.question)
            st.caption(frame.TITLES[example.page])
frame.finish("home", analysis)
