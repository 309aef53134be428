"""A grid whose edits go to the analysis at once."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from likewise.ui import session
from likewise.ui.text import markdown

Edits = dict[int, dict[str, Any]]  # By position in the grid, then column.


def editable_grid(name: str, frame: pd.DataFrame, apply: Callable[[Edits], None], **options: Any) -> None:
    """The browser keeps its scroll and focus for as long as the key stays.

    It also lays its own edits over the data, so the key changes when one of those is not what the analysis holds:
    after a refusal, or an undo.
    """
    state = st.session_state
    key = f"grid:{name}:{state.get(f'grid:{name}', 0)}"
    refusal = session.refusal(key)
    if _unapplied(key, frame):
        state[f"grid:{name}"] = state.get(f"grid:{name}", 0) + 1
        key = f"grid:{name}:{state[f'grid:{name}']}"

    def changed() -> None:
        if edits := _unapplied(key, frame):
            apply(edits)

    st.data_editor(frame, key=key, on_change=session.callback(key, changed), placeholder="", alt=name, **options)
    if refusal:
        st.error(markdown(f"Not changed. {refusal}"))


def _unapplied(key: str, frame: pd.DataFrame) -> Edits:
    """The grid's edits that differ from `frame`."""
    edits: Edits = {}
    for at, cells in st.session_state.get(key, {}).get("edited_rows", {}).items():
        for name, value in cells.items():
            held = frame[name].iloc[int(at)] if name in frame and int(at) < len(frame) else ...
            if _or_none(held) != _or_none(value):
                edits.setdefault(int(at), {})[name] = value
    return edits


def _or_none(cell: Any) -> Any:
    return None if pd.isna(cell) or cell == "" else cell
