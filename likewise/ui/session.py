"""From a Streamlit session to its visit.

A closed tab's session lingers in memory with its widgets' callbacks, so it is given only the token and keys:
the work itself is in `visits()`, where it can be counted and freed.
"""

import os
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.errors import InputError
from engine.files import Limits
from engine.words import unused_name
from likewise.analysis import Analysis, Workspace
from likewise.hosting import (
    PERSONAL_SERVER,
    Budget,
    Visit,
    Visits,
    exempt_libraries_from_collection,
    return_memory_promptly,
)
from likewise.ui.tab_token import TabToken, ask_tab, tell_tab

_SECONDS_BETWEEN_SWEEPS = 20


@st.cache_resource(show_spinner=False)
def visits() -> Visits:
    budget = Budget.of_server(st.get_option("server.maxUploadSize"), PERSONAL_SERVER in os.environ)
    exempt_libraries_from_collection()
    if budget.is_tight:
        return_memory_promptly()
    everyone = Visits(budget, _is_connected)
    threading.Thread(target=_sweep, args=(everyone,), name="expiry", daemon=True).start()
    return everyone


def limits() -> Limits:
    return Limits.for_uploads_of(st.get_option("server.maxUploadSize"))


def arrive() -> bool:
    """Find this tab's visit, or begin one. Whether it is new to the session, whose address is then still unread."""
    state = st.session_state
    session = _session_id()
    state["held"] = set()
    if "token" in state and visits().find(state["token"]):
        return False
    if "token" in state:
        kept: TabToken | None = TabToken("", state.get("had work", False))
    else:
        # Without a browser, as under AppTest, there is no tab to ask.
        kept = ask_tab(session) if st.context.url else TabToken("", False)
    if kept is None:
        st.stop()
    resumed = visits().resume(kept.token, session)
    state["loss"] = "expired" if kept.had_work and resumed is None else None
    state["token"] = (resumed or visits().begin(session)).token
    return True


def remind_tab() -> None:
    has_work = st.session_state["had work"] = workspace().has_work
    tell_tab(TabToken(visit().token, has_work))


def leave() -> None:
    """At the end of a whole run."""
    current = visit()
    current.actions = {key: action for key, action in current.actions.items() if key in st.session_state["held"]}
    visits().keep_within_budget(current)


def visit() -> Visit:
    found = visits().find(st.session_state["token"])
    if found is None:  # It was forgotten from another tab during this run.
        st.rerun()
    return found


def workspace() -> Workspace:
    return visit().workspace


def analysis() -> Analysis:
    """The one in view."""
    current = workspace()
    return current.analyses[current.chosen or current.last_shown or ""]


def admit(newcomer: object) -> None:
    """Make room in the server's memory, or raise InputError."""
    visits().make_room(visit(), newcomer)


def take_loss() -> str | None:
    """Once after work has gone: "expired", or "forgotten" if the visitor asked for it."""
    loss: str | None = st.session_state.pop("loss", None)
    return loss


def forget() -> None:
    visits().forget(visit())
    st.session_state["token"] = visits().begin(_session_id()).token
    st.session_state["loss"] = "forgotten"


def held(key: str, action: Callable[[], Any]) -> Callable[[], Any]:
    """A stand-in for `action` that keeps no table alive, to give to Streamlit as a callback or a download."""
    current = visit()
    current.actions[key] = action
    st.session_state["held"].add(key)
    return partial(_act, visits(), current.token, key)


def unheld(key: str) -> str:
    """`key`, numbered if this run has used it already, as when two open folds show the same table."""
    return unused_name(key, st.session_state["held"])


def callback(key: str, action: Callable[[], object]) -> Callable[[], None]:
    """As `held`, for a widget. An action that is refused leaves its reason for `refusal`."""

    def attempt() -> None:
        try:
            action()
        except InputError as error:
            st.session_state[f"refusal:{key}"] = str(error)

    return held(key, attempt)


def refusal(key: str) -> str | None:
    reason: str | None = st.session_state.pop(f"refusal:{key}", None)
    return reason


def _act(everyone: Visits, token: str, key: str) -> Any:
    found = everyone.find(token)
    action = found.actions.get(key) if found else None
    return action() if action else None


def _session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def _is_connected(session: str) -> bool:
    return runtime.exists() and bool(runtime.get_instance().is_active_session(session))


def _sweep(everyone: Visits) -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_SWEEPS)
        everyone.expire()
