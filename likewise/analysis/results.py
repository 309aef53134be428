"""The one store of results. Anything in it can be worked out again, so it can be emptied at any moment."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

from engine.compute import Progress, quiet

T = TypeVar("T")


class Supervisor(Protocol):
    def __call__(self, task: str, work: Callable[[Progress], T]) -> T:
        """Run long work, to show its progress or to stop it."""


def unsupervised(task: str, work: Callable[[Progress], T]) -> T:
    return work(quiet)


supervisor: ContextVar[Supervisor] = ContextVar("supervisor", default=unsupervised)


class Results:
    """The latest result of each task, with the key that it holds for."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[Hashable, Any]] = {}
        self._in_use: set[str] = set()
        self._page = ""
        self._used_last_run: set[str] = set()  # By the same page.

    def quick(self, task: str, key: Hashable, work: Callable[[], T]) -> T:
        self._in_use.add(task)
        kept = self._latest.get(task)
        if kept is None or kept[0] != key:
            # The old result goes first, so that the two are never in memory together.
            del kept
            self._latest.pop(task, None)
            kept = self._latest[task] = (key, work())
        result: T = kept[1]
        return result

    def long(self, task: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return self.quick(task, key, lambda: supervisor.get()(task, work))

    def fork(self) -> "Results":
        """For a trial, which can use what is known so far and displaces none of it."""
        other = Results()
        other._latest = dict(self._latest)
        return other

    def begin_page(self, page: str) -> None:
        """From here on, the results that are asked for count as in use."""
        self._used_last_run = self._in_use if page == self._page else set()
        self._page = page
        self._in_use = set()

    def drop_other_pages(self) -> None:
        """In the middle of a run, when the page has yet to ask for some of its own."""
        own = self._in_use | self._used_last_run
        self._latest = {task: kept for task, kept in dict(self._latest).items() if task in own}

    def drop(self, keep_in_use: bool = False) -> None:
        self._latest = {task: kept for task, kept in dict(self._latest).items() if keep_in_use and task in self._in_use}
