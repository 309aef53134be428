"""Long work shows its progress, and gives way when a widget changes."""

import time
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.compute import Progress, quiet
from likewise.analysis import Analysis

T = TypeVar("T")

_PATIENCE = 0.3
_BETWEEN_UPDATES = 0.1
# A report is made outside any page's run, where there is nowhere to draw.
_slot: ContextVar[DeltaGenerator | None] = ContextVar("progress slot", default=None)


def show_progress_here() -> None:
    """A fixed place, because an element that came and went would make the browser redraw all below it."""
    _slot.set(st.empty())


def with_progress(label: str, work: Callable[[Progress], T]) -> T:
    if (slot := _slot.get()) is None:
        return work(quiet)
    due, shown = time.monotonic() + _PATIENCE, False

    def report(share: float) -> None:
        nonlocal due, shown
        if time.monotonic() > due:
            # Drawing is also where Streamlit stops a run that a newer one has replaced.
            slot.progress(min(float(share), 1.0), f"{label}…")
            due, shown = time.monotonic() + _BETWEEN_UPDATES, True

    try:
        return work(report)
    finally:
        if shown:
            slot.empty()


def remembered(analysis: Analysis, label: str, key: Hashable, work: Callable[[Progress], T]) -> T:
    """The latest result of the work with this label, done again only when its key changes."""
    return analysis.remember(label, key, lambda: with_progress(label, work))
