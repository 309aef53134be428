"""Making sure that a widget shows the value that the analysis holds.

A browser keeps a widget's value under its key, and a widget that is mounted afresh shows its default. So the value
is always given as the default, and a widget whose value was changed from elsewhere (by undo, learning, another
page or another table) gets a new key. It can then never show an old value, nor send one back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import streamlit as st

from likewise.ui import session
from likewise.ui.text import markdown

_numbers = count()


@dataclass
class _Mounted:
    key: str
    appearance: Any
    is_in_browser: bool = False  # True once a whole run has drawn it.


def begin_page(identity: object) -> None:
    """`identity` tells one page of one table from another."""
    state = st.session_state
    if state.get("page") != identity:
        state["page"] = identity
        state["mounted"] = {}
    state["drawn"] = set()


def end_page() -> None:
    state = st.session_state
    state["mounted"] = {name: mounted for name, mounted in state["mounted"].items() if name in state["drawn"]}
    for mounted in state["mounted"].values():
        mounted.is_in_browser = True


def appearance_of(name: str) -> Any:
    """That of the widget in view, if there is one."""
    mounted = st.session_state["mounted"].get(name)
    return mounted.appearance if mounted else None


def bind(
    name: str, value: Any, change: Callable[[Any], object], appearance: object = None, can_be_cleared: bool = False
) -> dict[str, Any]:
    """The `key` and `on_change` of a widget that shows `value`.

    `appearance` is whatever else the browser has to start afresh for. A widget that can be cleared must have an
    empty default, so its value goes through session state until the browser is sure to have it.
    """
    state = st.session_state
    mounted = state["mounted"].get(name)
    if mounted and (reason := session.refusal(mounted.key)):
        st.toast(markdown(reason), icon=":material/error:", duration="long")
    if not mounted or mounted.appearance != appearance or state.get(mounted.key, ...) != value:
        mounted = state["mounted"][name] = _Mounted(f"widget:{next(_numbers)}", appearance)
    state["drawn"].add(name)
    key = mounted.key
    if can_be_cleared and not mounted.is_in_browser:
        state[key] = value
    return {"key": key, "on_change": session.callback(key, lambda: change(st.session_state[key]))}
