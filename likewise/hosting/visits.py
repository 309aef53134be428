"""Each browser tab's work, found by a secret token. It is in this process's memory and nowhere else."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from engine.errors import InputError
from likewise.analysis import History, Results, Upload, Workspace
from likewise.hosting.budget import Budget
from likewise.hosting.memory import bytes_held, release_free_memory

# Seconds without use before work may give way to another's upload. A reload closes its tab for a moment.
_IDLE_WHEN_OPEN = 10 * 60
_IDLE_WHEN_CLOSED = 3 * 60
_WORTH_RELEASING = 10_000_000  # Bytes.
_NO_ROOM = (
    "There is no room for it in this server's memory just now. Your work is as it was. "
    "Try again in a few minutes, choose a smaller file, or run Likewise on your own computer."
)


class NoRoomError(InputError):
    """The file may be sound, but the server cannot hold it."""


@dataclass
class Intake:
    """One upload box. A refused file waits here, in case other options would read it."""

    round: int = 0
    waiting: Upload | None = None
    error: InputError | None = None


@dataclass(eq=False)
class Visit:
    workspace: Workspace
    session: str  # The connection that last used it.
    last_used: float
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    family: object = field(default_factory=object)  # Shared with the tabs that were duplicated from it.
    intakes: dict[str, Intake] = field(default_factory=dict)
    actions: dict[str, Callable[[], Any]] = field(default_factory=dict)  # What the widgets in view do, by key.
    work_bytes: int = 0
    total_bytes: int = 0

    def count(self) -> None:
        held = [self.workspace, self.intakes]
        self.work_bytes = bytes_held(held, leaving_out=Results)
        self.total_bytes = bytes_held(held)


class Visits:
    def __init__(
        self, budget: Budget, is_connected: Callable[[str], bool], clock: Callable[[], float] = time.time
    ) -> None:
        self.budget = budget
        self._is_connected = is_connected
        self._clock = clock
        self._by_token: dict[str, Visit] = {}
        self._lock = threading.RLock()

    def begin(self, session: str) -> Visit:
        return self._add(Visit(Workspace(), session, self._clock()))

    def find(self, token: str) -> Visit | None:
        """Finding work counts as using it."""
        with self._lock:
            if visit := self._by_token.get(token):
                visit.last_used = self._clock()
            return visit

    def resume(self, token: str, session: str) -> Visit | None:
        """A new connection takes the work over. A duplicated tab gets a copy, so that neither changes the other."""
        with self._lock:
            visit = self.find(token)
            if visit and visit.session != session and self._is_connected(visit.session):
                return self._add(Visit(visit.workspace.copy(), session, self._clock(), family=visit.family))
            if visit:
                visit.session = session
            return visit

    def forget(self, visit: Visit) -> None:
        """With its copies in duplicated tabs."""
        self._remove([each for each in self._oldest_first() if each.family is visit.family])

    def expire(self) -> None:
        if (lifetime := self.budget.lifetime) is not None:
            self._remove([visit for visit in self._oldest_first() if self._idle_time(visit) > lifetime])

    def make_room(self, visit: Visit, newcomer: object) -> None:
        """Raise unless `visit` can hold this too, once `keep_within_budget` has cleared what it may."""
        with self._lock:
            # Taking it in will be the step to undo, so the steps before it can go.
            needed = bytes_held([visit.workspace.analyses, newcomer], leaving_out=(Results, History))
            others = [each for each in self._oldest_first() if each is not visit and not self._is_idle(each)]
            for other in others:
                self._shorten_history(other, lambda: needed + _work_of(others) > self.budget.work)
            if needed + _work_of(others) > self.budget.work:
                raise NoRoomError(_NO_ROOM)

    def keep_within_budget(self, visit: Visit) -> None:
        """After `visit` has changed. Results go first, then old undo steps, then idle work."""
        before = visit.total_bytes
        visit.count()
        with self._lock:
            dropped = self._drop_results(visit)
            if self._lacks_room():
                self._give_up_old_work(visit)
        if dropped or visit.total_bytes < before - _WORTH_RELEASING:
            release_free_memory()

    def clear_way(self, visit: Visit) -> None:
        """Before a large calculation. What its page has worked out so far counts, though the run is not over."""
        visit.count()
        with self._lock:
            dropped = self._drop_results_of_others(visit)
        # A calculation on long texts takes more than the budget leaves, beside results that fill a quarter of it.
        if visit.total_bytes - visit.work_bytes > self.budget.total / 4:
            for analysis in list(visit.workspace.analyses.values()):
                analysis.results.drop_other_pages()
            dropped = True
        if dropped:
            release_free_memory()

    def _give_up_old_work(self, active: Visit) -> None:
        for each in self._oldest_first():
            self._shorten_history(each, self._lacks_room)
        for each in self._oldest_first():
            if each is not active and self._is_idle(each) and self._lacks_room():
                self._remove([each])

    def _drop_results(self, active: Visit) -> bool:
        """Those of others, and then those that the active visitor's page does not use. Whether any were dropped."""
        dropped = self._drop_results_of_others(active)
        return self._drop_if_over_budget(active, keep_in_use=True) or dropped

    def _drop_results_of_others(self, active: Visit) -> bool:
        dropped = [self._drop_if_over_budget(visit) for visit in self._oldest_first() if visit is not active]
        return any(dropped)

    def _drop_if_over_budget(self, visit: Visit, keep_in_use: bool = False) -> bool:
        if sum(each.total_bytes for each in self._by_token.values()) <= self.budget.total:
            return False
        before = visit.total_bytes
        visit.workspace.drop_results(keep_in_use=keep_in_use)
        visit.count()
        return visit.total_bytes < before

    def _shorten_history(self, visit: Visit, is_needed: Callable[[], bool]) -> None:
        while is_needed() and visit.workspace.shed():
            visit.count()

    def _lacks_room(self) -> bool:
        return _work_of(self._oldest_first()) > self.budget.work

    def _is_idle(self, visit: Visit) -> bool:
        return self._idle_time(visit) > (_IDLE_WHEN_OPEN if self._is_connected(visit.session) else _IDLE_WHEN_CLOSED)

    def _idle_time(self, visit: Visit) -> float:
        return self._clock() - visit.last_used

    def _oldest_first(self) -> list[Visit]:
        with self._lock:
            return sorted(self._by_token.values(), key=lambda visit: visit.last_used)

    def _add(self, visit: Visit) -> Visit:
        with self._lock:
            self._by_token[visit.token] = visit
        return visit

    def _remove(self, visits: list[Visit]) -> None:
        for visit in visits:
            with self._lock:
                self._by_token.pop(visit.token, None)
            # Emptied as well, in case a run that is still ending refers to it.
            visit.workspace = Workspace()
            visit.intakes = {}
            visit.actions = {}
        if visits:
            release_free_memory()


def _work_of(visits: list[Visit]) -> int:
    return sum(visit.work_bytes for visit in visits)
