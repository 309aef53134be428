"""Reading the table's file another way."""

from functools import partial

import streamlit as st

from likewise.analysis import Analysis
from likewise.ui import uploads
from likewise.ui.reading_options import reading_options


def read_again_form(analysis: Analysis) -> None:
    if analysis.upload:
        with st.expander("Reading options"):
            if not analysis.version.is_as_read:
                st.caption("Reading the file again keeps your steps, but not your edits. It can be undone.")
            reading_options("loaded", analysis.upload, analysis.reading, partial(uploads.offer, "table"))
