"""The stored cases, with everything about them that can be kept while the settings change."""

from copy import copy
from functools import cached_property

from engine.columns import Encoded, Target
from engine.compute import Bools, Floats, Ints, Progress, quiet
from engine.errors import InputError
from engine.neighbors.adjustment import MOST_ROWS, Adjuster, FoldAdjusters
from engine.neighbors.search import SearchIndex
from engine.neighbors.worth import Worth, fit_worth
from engine.validation import Holdout, Leak, find_leaks

_ADJUSTERS_KEPT = 2
_FEWEST_TO_ARRANGE = 20_000
_UNEVEN = 3


class CaseBase:
    def __init__(self, table: Encoded, target: Target | None, holdout: Holdout | None = None) -> None:
        self.table = table
        self.optional_target = target
        self.index = SearchIndex(table)
        self._holdout = holdout
        self._adjusters: dict[tuple[str, bytes], Adjuster] = {}
        self._fold_adjusters: dict[tuple[str, bytes], FoldAdjusters] = {}
        self._worths: dict[bytes, Worth] = {}
        self._voter_index: SearchIndex | None = None
        self._held_out_index: SearchIndex | None = None
        self._arranged: tuple[Worth, CaseBase] | None = None
        self._is_arranged = False

    @property
    def target(self) -> Target:
        if self.optional_target is None:
            raise InputError("There is no target to predict; give one, as in fit(X, y).")
        return self.optional_target

    @property
    def holdout(self) -> Holdout:
        self._holdout = self._holdout or Holdout(self.table, self.target)
        return self._holdout

    @property
    def voter_index(self) -> SearchIndex:
        """The index without the rows whose target is blank."""
        if self.optional_target is None or self.target.known.all():
            return self.index
        self._voter_index = self._voter_index or self.index.only(self.target.known)
        return self._voter_index

    @property
    def held_out_index(self) -> SearchIndex:
        """The voters' index, in which a stored row finds only the rows that may answer it."""
        if self.optional_target is None:
            return self.index
        self._held_out_index = self._held_out_index or self.voter_index.fenced(self.holdout.units, self.holdout.periods)
        return self._held_out_index

    @cached_property
    def shuffled(self) -> Ints:
        """The rows with an answer. No answer for a new case depends on groups or order, so this does not."""
        return self.holdout.plain.shuffled

    @cached_property
    def leaks(self) -> list[Leak]:
        return find_leaks(self.table, self.target)

    def take(self, rows: Ints) -> "CaseBase":
        if self.optional_target is None:
            return CaseBase(self.table.take(rows), None)
        holdout = self.holdout.take(rows)
        return CaseBase(holdout.table, holdout.target, holdout)

    def held_out_by(self, holdout: Holdout) -> "CaseBase":
        """These cases, as they are laid out, with their rows held out another way."""
        other = copy(self)
        other._holdout = holdout
        other._fold_adjusters = {}
        other._worths = {}
        other._held_out_index = other._arranged = None
        return other

    def arranged(self, worth: Worth, weights: Floats) -> "CaseBase":
        """A large table laid out once more, for the first uneven weights that a worth is used with.

        Learned weights favour a few columns, and tiles that are cut along all of them rule out too few rows.
        """
        if self._is_arranged or len(self.table) < _FEWEST_TO_ARRANGE or weights.max() < _UNEVEN * weights.min():
            return self
        if self._arranged is None or self._arranged[0] is not worth:
            other = copy(self)
            other.index = SearchIndex(self.table, weights)
            other._holdout = self.holdout
            other._voter_index = other._held_out_index = other._arranged = None
            other._is_arranged = True
            self._arranged = worth, other
        return self._arranged[1]

    def adjuster(self, adjust: str, used: Bools) -> Adjuster:
        key = (adjust, used.tobytes())
        if (found := self._adjusters.get(key)) is None:
            found = Adjuster(self.table, self.target, self.shuffled[:MOST_ROWS], used, adjust == "percent")
            self._adjusters = dict([*self._adjusters.items(), (key, found)][-_ADJUSTERS_KEPT:])
        return found

    def worth(self, used: Bools, progress: Progress = quiet) -> Worth:
        if (found := self._worths.get(used.tobytes())) is None:
            found = fit_worth(self.holdout, used, progress)
            self._worths = {used.tobytes(): found}
        return found

    def fold_adjusters(self, adjust: str, used: Bools) -> FoldAdjusters:
        key = (adjust, used.tobytes())
        if (found := self._fold_adjusters.get(key)) is None:
            found = FoldAdjusters(self.holdout, used, adjust == "percent")
            self._fold_adjusters = dict([*self._fold_adjusters.items(), (key, found)][-_ADJUSTERS_KEPT:])
        return found
