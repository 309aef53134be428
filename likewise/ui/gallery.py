"""The examples, each with a picture of its answer."""

import streamlit as st

from likewise.analysis import EXAMPLES, Workspace
from likewise.analysis.examples import example_picture
from likewise.ui.frame import TITLES, script_of


def gallery(workspace: Workspace) -> None:
    st.subheader("Or open an example", anchor=False)
    with st.grid(4, min_column_width=230, border=True):
        for key, example in EXAMPLES.items():
            with st.container(gap="xsmall"):
                if (picture := example_picture(key)).exists():
                    st.image(picture, width="stretch", alt=f"The answer for {example.title}")
                arrow = ":material/arrow_forward:"
                if st.button(f"**{example.title}**", key=key, type="tertiary", icon=arrow, icon_position="right"):
                    workspace.choose(key)
                    st.switch_page(script_of(example.page))
                st.markdown(example.question)
                st.caption(TITLES[example.page])
