"""Getting the kernels ready in the background, so that the next page does not wait for them."""

import threading
from contextlib import AbstractContextManager, nullcontext

import streamlit as st

from likewise.hosting import compile_kernels, fill_kernel_cache
from likewise.ui import session
from likewise.ui.waiting import turn

_finished = threading.Event()


def notice() -> AbstractContextManager[object]:
    """A spinner, for as long as an answer may have to wait for the compiler."""
    return nullcontext() if _finished.is_set() else st.spinner("Getting ready; only the first visit waits for this…")


@st.cache_resource(show_spinner=False)
def start_once() -> None:
    is_tight = session.visits().budget.is_tight
    threading.Thread(target=_warm_up, args=(is_tight,), name="warm-up", daemon=True).start()


def _warm_up(is_short_of_memory: bool) -> None:
    if is_short_of_memory:
        with turn(is_needed=True):
            fill_kernel_cache()
    compile_kernels()
    _finished.set()
