"""Editing the table itself: cells, rows, and pivoting a long table."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from engine.columns import Kind, as_cells
from engine.errors import InputError
from engine.kmeans import long_layout
from engine.prepare import pivoted, with_cells, with_rows
from likewise.analysis import Analysis, numbered
from likewise.ui import session
from likewise.ui.render import errors_shown, table_downloads
from likewise.ui.settings import Whole
from likewise.ui.text import markdown

_SHOWN_CELLS = 6000
_COUNT_ROWS = "(count the rows)"


def editor(name: str, frame: pd.DataFrame, apply: Callable[[dict[str, Any]], None], **options: Any) -> None:
    """A grid whose edits are applied at once. It then starts afresh, so a refused edit does not linger."""
    state = st.session_state.setdefault(f"editor:{name}", {"round": 0, "error": ""})
    key = f"editor:{name}:{state['round']}"

    def changed() -> None:
        state["round"] += 1
        try:
            apply(st.session_state[key])
        except InputError as error:
            state["error"] = str(error)

    st.data_editor(frame, key=key, on_change=changed, placeholder="", alt=name, **options)
    if state["error"]:
        st.error(markdown(state["error"]))
        state["error"] = ""


def row_editor(analysis: Analysis) -> None:
    frame = analysis.frame
    size = max(10, min(500, _SHOWN_CELLS // frame.shape[1]))
    first = Whole(analysis, "data.first", "From row", 1, 1, len(frame) if len(frame) > size else 1)
    window = frame.iloc[first.value - 1 : first.value - 1 + size]
    # As text, because the grid would read a pasted 2,5 as 25.
    texts = pd.DataFrame(
        {name: as_cells(column).to_pylist() for name, column in window.items()}, window.index, dtype="str"
    )

    def apply(changes: dict[str, Any]) -> None:
        cells = {int(window.index[int(at)]): row for at, row in changes["edited_rows"].items()}
        touched = {name for row in cells.values() for name in row}
        analysis.edit(with_cells(frame, cells, analysis.typing), "the edit", touched)

    def add_row() -> None:
        analysis.edit(with_rows(frame, [{}], analysis.typing), f"adding row {len(frame) + 1}")
        first.set(max(1, len(frame) - 4))

    editor("rows", texts, apply, height="content" if len(texts) <= 10 else 300, disabled=["_index"])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if first.most > 1:
            with st.container(width=160):
                first.draw()
        st.button("Add a row", icon=":material/add:", on_click=add_row)
        table_downloads(analysis.name, lambda: frame, *frame.shape)


def pivot_form(analysis: Analysis) -> None:
    frame, names = analysis.frame, list(map(str, analysis.frame))
    guess = analysis.remember("long", None, lambda: long_layout(frame))
    with (
        st.expander("Pivot a long table", expanded=guess is not None),
        st.form(f"pivot:{analysis.version.serial}", border=False),
    ):
        st.caption("Turns a row for each purchase into a row for each customer, with a column for each item.")
        who, item = guess or (names[0], names[-1])
        amounts = [name for name in names if analysis.kind(name) == Kind.NUMBER and name not in (guess or ())]
        with st.grid(3):
            who = st.selectbox("Customer", names, names.index(who))
            item = st.selectbox("Item", names, names.index(item))
            amount = st.selectbox("Amount", [*amounts[::-1], _COUNT_ROWS])
        if st.form_submit_button("Pivot"):
            with errors_shown():
                wide = pivoted(frame, who, item, None if amount == _COUNT_ROWS else amount, session.limits())
                analysis.edit(numbered(wide), "the pivot")
                st.rerun()
