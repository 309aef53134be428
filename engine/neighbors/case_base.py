"""The stored cases, with everything about them that can be kept while the settings change."""

from functools import cached_property

import numpy as np

from engine.columns import Encoded, Target
from engine.compute import Bools, Ints
from engine.errors import InputError
from engine.neighbors.adjustment import MOST_ROWS, Adjuster
from engine.neighbors.search import SearchIndex
from engine.validation import giveaways, shuffled_cases

_ADJUSTERS_KEPT = 2


class CaseBase:
    def __init__(self, table: Encoded, target: Target | None) -> None:
        self.table = table
        self.optional_target = target
        self.index = SearchIndex(table)
        self._adjusters: dict[tuple[str, bytes], Adjuster] = {}

    @property
    def target(self) -> Target:
        if self.optional_target is None:
            raise InputError("There is no target to predict; give one, as in fit(X, y).")
        return self.optional_target

    @cached_property
    def voter_index(self) -> SearchIndex:
        """The index without the rows whose target is blank."""
        if self.optional_target is None or self.target.known.all():
            return self.index
        return self.index.only(self.target.known)

    @cached_property
    def shuffled(self) -> Ints:
        return shuffled_cases(self.table, self.target)

    @property
    def scored_rows(self) -> Ints:
        """Every row with an answer, or on a large table as many as can be left out and answered in a moment."""
        columns, rows = self.table.values.shape
        affordable = min(3e9 / rows, 2e5) / columns
        return self.shuffled[: int(np.clip(affordable, 400, 3000))]

    @cached_property
    def giveaways(self) -> Bools:
        return giveaways(self.table, self.target, self.shuffled)

    def take(self, rows: Ints) -> "CaseBase":
        return CaseBase(self.table.take(rows), self.target.take(rows))

    def adjuster(self, adjust: str, used: Bools) -> Adjuster:
        key = (adjust, used.tobytes())
        if (found := self._adjusters.get(key)) is None:
            found = Adjuster(self.table, self.target, self.shuffled[:MOST_ROWS], used, adjust == "percent")
            self._adjusters = dict([*self._adjusters.items(), (key, found)][-_ADJUSTERS_KEPT:])
        return found
