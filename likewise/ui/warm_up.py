"""Getting the kernels ready in the background, so that the next page does not wait for them."""

import threading
from contextlib import AbstractContextManager, nullcontext

import streamlit as st

from likewise.hosting import compile_kernels, fill_kernel_cache
from likewise.ui import session
from likewise.ui.waiting import turn

# What to compile first for someone who lands on a page. Compare compiles the neighbours itself meanwhile.
_FIRST = {"tree": ["trees"], "compare": ["trees"]}

_first_page_drawn = threading.Event()
_finished = threading.Event()


def notice() -> AbstractContextManager[object]:
    """A spinner, for as long as an answer may have to wait for the compiler."""
    return nullcontext() if _finished.is_set() else st.spinner("Getting ready; only the first visit waits for this…")


@st.cache_resource(show_spinner=False)
def start_once(_page: str) -> None:
    """With its underscore, Streamlit leaves the page out of the key."""
    is_tight = session.visits().budget.is_tight
    threading.Thread(target=_warm_up, args=(_page, is_tight), name="warm-up", daemon=True).start()


def page_drawn() -> None:
    """Loading the kernels holds the GIL, so it waits for the first answer."""
    _first_page_drawn.set()


def _warm_up(page: str, is_short_of_memory: bool) -> None:
    with turn(is_short_of_memory):
        fill_kernel_cache(_FIRST.get(page, []))
    _first_page_drawn.wait()
    compile_kernels()
    _finished.set()
