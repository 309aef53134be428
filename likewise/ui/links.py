"""The address bar, which carries an example's settings. An uploaded table never reaches it."""

from urllib.parse import urlencode

import streamlit as st

from likewise.analysis import OPENING_EXAMPLES, Analysis, link_parameters


def update_address(analysis: Analysis, page: str) -> None:
    wanted = link_parameters(analysis) or {}
    if wanted == {"example": OPENING_EXAMPLES.get(page)}:
        wanted = {}
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)


def share_panel(analysis: Analysis) -> None:
    if (carried := link_parameters(analysis)) is None:
        st.markdown("A link never carries your data. To share this, choose **Save analysis** and send the file.")
    else:
        st.markdown("This link opens the example with your settings.")
        st.code(f"{st.context.url or ''}?{urlencode(carried)}", None, wrap_lines=True)
