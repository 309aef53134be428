"""How long work reports to its caller."""

from collections.abc import Callable

# Called from the caller's thread with the share of the work done; it may raise to abandon the work.
Progress = Callable[[float], None]


def quiet(share: float) -> None:
    """The progress callback that reports to nobody."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that covers `start` to `end` of the whole."""
    return lambda share: progress(start + share * (end - start))
