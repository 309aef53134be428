"""The table's rows, to read and to edit."""

import streamlit as st

from likewise.analysis import Analysis, RowWindow, editing
from likewise.ui.controls import Counter, Select, Toggle, button
from likewise.ui.grid import Edits, editable_grid
from likewise.ui.render import own_table_downloads

_ROWS_IN_VIEW = 10
_HEIGHT = 385


def row_editor(analysis: Analysis) -> None:
    window = RowWindow(analysis)
    # As text, because the grid's own number cells read a pasted 2,5 as 25.
    texts = window.texts()

    def apply(edits: Edits) -> None:
        editing.edit_cells(analysis, {int(texts.index[at]): cells for at, cells in edits.items()})

    def add_row() -> None:
        editing.add_row(analysis, {})
        RowWindow(analysis).show_last_row(_ROWS_IN_VIEW)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=220):
            Select(window.sort_by, "Sort by", {"": "(the file's order)"}).draw()
        if len(analysis.frame) > _ROWS_IN_VIEW:
            with st.container(width=140):
                Counter(window.first, "From row", help=f"The grid holds {window.size} rows at a time.").draw()
        if window.sort_by.value:
            Toggle(window.descending, "Highest first").draw()
    with st.container(key="rows-grid"):
        height = "content" if len(texts) <= _ROWS_IN_VIEW else _HEIGHT
        editable_grid("rows", texts, apply, height=height, disabled=["_index"], hide_index=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        button("Add a row", add_row, icon=":material/add:")
        own_table_downloads(analysis)
