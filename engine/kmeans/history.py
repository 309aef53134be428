"""The least that has to be kept of a fit for its steps to be played again."""

from dataclasses import dataclass, replace
from typing import Self

from engine.compute import Bools, Floats, Ints
from engine.kmeans.lloyd import Lloyd


@dataclass(frozen=True, eq=False)
class Leg:
    """One run of Lloyd's algorithm on the way to a result."""

    centres: Floats  # Where it began.
    iterations: int
    reached_limit: bool
    change: str | None  # "add" or "drop", if that is what set its centres apart from the last leg's.
    kept: Bools | None  # After a drop, which of the last leg's centres are left.
    sample: Ints | None = None  # The rows that it ran on, if not all.

    @classmethod
    def of(cls, run: Lloyd, change: str | None = None, kept: Bools | None = None) -> Self:
        return cls(run.start, run.iterations, run.reached_limit, change, kept)


@dataclass(frozen=True, eq=False)
class Start:
    """Centres for the last run to begin from, and the legs of any search that led to them."""

    centres: Floats
    legs: tuple[Leg, ...] = ()

    def found_on(self, sample: Ints) -> "Start":
        return Start(self.centres, tuple(replace(leg, sample=sample) for leg in self.legs))
