"""Settings at work on a case base: the answers for new cases, and for stored rows left out in turn."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TypeVar

import numpy as np

from engine.columns import Target
from engine.compute import Bools, Floats, Ints, Progress, quiet
from engine.errors import InputError
from engine.neighbors.adjustment import MOST_ROWS, Adjuster
from engine.neighbors.distance import Distance
from engine.neighbors.search import CaseBase, Matches
from engine.neighbors.settings import Settings
from engine.neighbors.vote import averages, take_votes
from engine.validation import shuffled_cases
from engine.words import counted, quoted

R = TypeVar("R")

NONE_PASS_FILTERS = "No stored row passes the filters; remove one, or change the new case."


@dataclass(frozen=True)
class Answers:
    """A row for each case. The first two arrays have a column for each k asked for."""

    values: Floats
    shares: Floats  # The winner's share of the vote; NaN for a number.
    decided_by: Ints
    best_rows: Ints
    best_distances: Floats


class Precedents:
    """A case base with what depends on its answers, kept while the settings change."""

    def __init__(self, base: CaseBase) -> None:
        self.base = base
        self.giveaways: Bools | None = None
        self._adjusters: dict[tuple[str, bytes], Adjuster] = {}

    @property
    def target(self) -> Target:
        if self.base.target is None:
            raise InputError("There is no target to predict; give one, as in fit(X, y).")
        return self.base.target

    @cached_property
    def shuffled(self) -> Ints:
        return shuffled_cases(self.base.table, self.target)

    @property
    def scored_rows(self) -> Ints:
        """Every row with an answer, or on a large table as many as can be left out and answered in a moment."""
        columns, rows = self.base.table.values.shape
        return self.shuffled[: int(np.clip(min(3e9 / rows, 2e5) / columns, 400, 3000))]

    def adjuster(self, adjust: str, weights: Floats) -> Adjuster:
        key = (adjust, (weights > 0).tobytes())
        if (found := self._adjusters.get(key)) is None:
            found = Adjuster(self.base.table, self.target, self.shuffled[:MOST_ROWS], weights > 0, adjust == "percent")
            self._adjusters = dict([*self._adjusters.items(), (key, found)][-2:])
        return found


class Retrieval:
    def __init__(self, precedents: Precedents, settings: Settings) -> None:
        self.precedents, self.settings = precedents, settings
        self.base, self.table = precedents.base, precedents.base.table
        self.distance = Distance(self.table, self.base.spread, settings)
        target = self.base.target
        if settings.k > len(self.table):
            raise InputError(f"k is {settings.k:,} but the table has {counted(len(self.table), 'row')}; lower k.")
        if target and target.classifies and settings.adjust != "none":
            raise InputError(f"{quoted(target.name)} holds classes, and only a number can be adjusted.")
        adjusts = target is not None and settings.adjust != "none"
        self.adjuster = precedents.adjuster(settings.adjust, self.distance.weights) if adjusts else None

    @property
    def target(self) -> Target:
        return self.precedents.target

    def voters(
        self,
        cases: Floats,
        k: int,
        use: Callable[[Matches], R],
        own_rows: Ints | None = None,
        progress: Progress = quiet,
    ) -> list[R]:
        return self.base.search(self.distance, cases, k, use, voters_only=True, own_rows=own_rows, progress=progress)

    def offers(self, cases: Floats, matches: Matches, own_rows: Ints | None = None) -> Floats:
        """What each match says the answer is, after any adjustment."""
        stored = self.target.values[matches.rows]
        if self.adjuster is None:
            return stored
        left_out = None if own_rows is None else own_rows[matches.queries]
        steps = self.adjuster.steps(cases[matches.queries], matches.owners, matches.rows, left_out)
        return self.adjuster.apply(stored, sum((step for _, step in steps), np.zeros(len(stored))))

    def answers_from(
        self, cases: Floats, matches: Matches, ks: Ints | None = None, own_rows: Ints | None = None
    ) -> Answers:
        target, settings = self.base.target, self.settings
        ks = np.array([settings.k]) if ks is None else ks
        nothing = np.full((len(matches.sizes), len(ks)), np.nan)
        values, shares, decided_by = nothing, nothing, np.zeros(nothing.shape, np.int64)
        if target and target.classifies:
            votes = take_votes(matches, self.offers(cases, matches), target.class_counts, settings.vote, ks)
            values, shares, decided_by = votes.winners, votes.shares, votes.decided_by
        elif target:
            values = averages(matches, self.offers(cases, matches, own_rows), settings.vote, settings.average, ks)
        return Answers(values, shares, decided_by, *matches.best())

    def answers(
        self, cases: Floats, ks: Ints | None = None, own_rows: Ints | None = None, progress: Progress = quiet
    ) -> Answers:
        # Where rows repeat, each case ties with a crowd, so a case that repeats is answered once.
        repeats: Ints | slice = slice(None)
        if own_rows is None and len(cases) > 100:
            as_bytes = np.ascontiguousarray(cases).view(f"V{cases.shape[1] * 8}").ravel()
            _, first, repeats = np.unique(as_bytes, return_index=True, return_inverse=True)
            cases = cases[first]
        k = self.settings.k if ks is None else int(ks[-1])
        parts = self.voters(cases, k, lambda found: self.answers_from(cases, found, ks, own_rows), own_rows, progress)
        joined = (np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(Answers))
        return Answers(*(values[repeats] for values in joined))

    def held_out(self, rows: Ints, ks: Ints | None = None, progress: Progress = quiet) -> Answers:
        """Each stored row answered from all the others."""
        return self.answers(self.table.values[:, rows].T, ks, rows, progress)
