"""The form for starting centres that are typed or picked."""

from functools import partial

import streamlit as st

from likewise.analysis import SegmentSettings
from likewise.analysis.row_names import RowNames
from likewise.analysis.starting_centres import TYPED
from likewise.ui.blocks import Blocks, Interactive
from likewise.ui.controls import Select
from likewise.ui.grid import editable_grid


def centres_form(settings: SegmentSettings) -> Blocks:
    if settings.from_centres and settings.columns.value:
        yield Interactive(partial(_draw, settings))


def _draw(settings: SegmentSettings) -> None:
    centres = settings.centres
    titles = {TYPED: "as typed"} | RowNames(settings.analysis).all_in_full(list(centres.rows))
    with st.container(border=True):
        with st.grid(5, min_column_width=135, vertical_alignment="bottom"):
            for name, pick in zip(centres.names, centres.picks(), strict=True):
                Select(pick, f"Centre {name} starts at", titles).draw()
        editable_grid("starting centres", centres.texts(), centres.type_in, disabled=["_index"])
        st.caption("Pick a row for each centre, or double-click a value to type another.")
