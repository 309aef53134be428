"""Long work shows its progress, takes its turn where memory is short, and stops when nobody is waiting for it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from likewise.analysis import Analysis, Progress, supervisor
from likewise.hosting import release_free_memory
from likewise.ui import session

T = TypeVar("T")

_PATIENCE = 0.3
_BETWEEN_UPDATES = 0.1
_LARGE_TABLE = 200_000  # Cells.
_LABELS = {
    "layout": "Laying out the rows",
    "search": "Searching",
    "learned check": "Checking against the stored rows",
    "textbook check": "Checking against the stored rows",
    "ranking": "Ranking",
    "every k": "Trying every k",
    "drift": "Trying later rows",
    "learning": "Learning from your table",
    "weight ranges": "Working out the weights' ranges",
    "decision map": "Drawing the map",
    "groups": "Forming the groups",
    "group sweep": "Trying each k",
    "stability": "Resampling",
    "steps": "Recording the steps",
    "tree": "Growing the tree",
    "unforced tree": "Growing the unforced tree",
    "cross-validation": "Cross-validating",
    "pruning curve": "Cross-validating",
    "duplicates": "Looking for duplicates",
    "two lists": "Matching the lists",
    "workings": "Scoring every split",
}
_LABELS_BY_START = {"folds of ": "Testing ", "tree by ": "Growing the tree by "}

_turn = threading.RLock()
_turns_taken: ContextVar[ExitStack] = ContextVar("turns taken")


def show_progress_here(analysis: Analysis) -> None:
    """A fixed place, because an element that came and went would make the browser redraw all below it."""
    supervisor.set(_Bar(st.empty(), needs_turn(analysis)))


def needs_turn(analysis: Analysis) -> bool:
    return session.visits().budget.is_tight and analysis.frame.size > _LARGE_TABLE


@contextmanager
def turn(is_needed: bool, while_waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Two large calculations at once could take the server past its memory, and end it for everyone."""
    if not is_needed:
        yield
        return
    while not _turn.acquire(timeout=_BETWEEN_UPDATES):
        while_waiting()
    try:
        yield
    finally:
        _turn.release()


@contextmanager
def page_run() -> Iterator[None]:
    """A page keeps its turn to the end of its run, which is when its results are counted against the budget."""
    with ExitStack() as turns:
        _turns_taken.set(turns)
        yield


def give_up_turn() -> None:
    _turns_taken.get().close()


def _label(task: str) -> str:
    for start, words in _LABELS_BY_START.items():
        if task.startswith(start):
            return words + task.removeprefix(start)
    return _LABELS.get(task, "Working")


@dataclass(frozen=True)
class _Bar:
    slot: DeltaGenerator
    takes_turns: bool

    def __call__(self, task: str, work: Callable[[Progress], T]) -> T:
        label = _label(task)
        due = time.monotonic() + _PATIENCE
        is_shown = False

        def report(share: float, words: str = label) -> None:
            nonlocal due, is_shown
            if time.monotonic() > due:
                # Drawing is also where Streamlit stops a run, when a newer one replaces it or its tab closes.
                self.slot.progress(min(float(share), 1.0), f"{words}…")
                due = time.monotonic() + _BETWEEN_UPDATES
                is_shown = True

        try:
            waiting = partial(report, 0, "Waiting for another visitor's calculation")
            _turns_taken.get().enter_context(turn(self.takes_turns, waiting))
            if self.takes_turns:
                session.visits().clear_way(session.visit())
            return work(report)
        finally:
            if is_shown and self.takes_turns:
                release_free_memory()
            if is_shown:
                self.slot.empty()
