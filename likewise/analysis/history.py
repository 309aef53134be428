"""Undo and redo."""

from dataclasses import dataclass, field
from typing import Protocol

_MOST_STEPS = 20


class Step(Protocol):
    """Holds the state on the other side of one change."""

    @property
    def change(self) -> str:
        """What was done, to follow "Undo"."""

    def concerns(self, analysis: object) -> bool: ...

    def swap(self) -> None:
        """Put the held state in place and hold the present one, so that a second swap redoes the change."""


@dataclass
class History:
    """One person's changes. Those to different tables are independent, so each table undoes its own."""

    done: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)

    def record(self, step: Step) -> None:
        self.done = [*self.done, step][-_MOST_STEPS:]
        self.undone = []

    def to_undo(self, analysis: object) -> Step | None:
        return _latest(self.done, analysis)

    def to_redo(self, analysis: object) -> Step | None:
        return _latest(self.undone, analysis)

    def undo(self, analysis: object) -> None:
        _move(self.to_undo(analysis), self.done, self.undone)

    def redo(self, analysis: object) -> None:
        _move(self.to_redo(analysis), self.undone, self.done)

    def shorten(self) -> bool:
        """Forget the step that is furthest from the present, but never the last each way. False if none is left."""
        longer = max(self.done, self.undone, key=len)
        if len(longer) < 2:
            return False
        del longer[0]
        return True


def _latest(steps: list[Step], analysis: object) -> Step | None:
    return next((step for step in reversed(steps) if step.concerns(analysis)), None)


def _move(step: Step | None, source: list[Step], destination: list[Step]) -> None:
    if step is not None:
        step.swap()
        source.remove(step)
        destination.append(step)
