"""A table whose rows are slow to work out, shown as it fills."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import pandas as pd
import streamlit as st

from likewise.analysis import Progress, supervisor
from likewise.ui.blocks import Interactive
from likewise.ui.text import markdown

T = TypeVar("T")

_PATIENCE = 0.5  # Seconds. A table that is whole by then would only flicker.
_TO_COME = "…"


def while_filling(names: Sequence[str], work_out: Callable[[str], str], titles: tuple[str, str]) -> Interactive:
    """Works out each name's result in turn, and leaves nothing behind: the finished table comes next."""
    return Interactive(lambda: _Filling(names, titles).fill(work_out))


class _Filling:
    def __init__(self, names: Sequence[str], titles: tuple[str, str]) -> None:
        self._results = dict.fromkeys(names, _TO_COME)
        self._titles = titles
        self._due = time.monotonic() + _PATIENCE
        self._supervise = supervisor.get()
        self._slot = st.empty()  # Even if it stays so, or all below it would move between one run and the next.
        self._is_behind = False

    def fill(self, work_out: Callable[[str], str]) -> None:
        before = supervisor.set(self._supervise_and_draw)
        try:
            for name in self._results:
                self._draw_if_due()
                self._results[name] = work_out(name)
                self._is_behind = True
        finally:
            supervisor.reset(before)
            self._slot.empty()

    def _supervise_and_draw(self, task: str, work: Callable[[Progress], T]) -> T:
        """So that the quick rows appear while the first slow one is still being worked out."""

        def watched(progress: Progress) -> T:
            def report(share: float) -> None:
                self._draw_if_due()
                progress(share)

            return work(report)

        return self._supervise(task, watched)

    def _draw_if_due(self) -> None:
        if self._is_behind and time.monotonic() > self._due:
            rows = pd.DataFrame(list(self._results.items()), columns=list(self._titles))
            self._slot.table(rows.map(markdown).rename(columns=markdown), hide_index=True, border="horizontal")
            self._is_behind = False
