"""Settings at work on a case base: the answers for new cases, and for stored rows left out in turn."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TypeVar

import numpy as np

from engine.columns import Target
from engine.compute import Floats, Ints, Progress, quiet
from engine.errors import InputError
from engine.neighbors.average import averages
from engine.neighbors.case_base import CaseBase
from engine.neighbors.search import Distance, Matches
from engine.neighbors.settings import Settings
from engine.neighbors.vote import take_votes
from engine.validation import Check
from engine.words import counted, quoted

R = TypeVar("R")

NONE_PASS_FILTERS = "No stored row passes the filters; remove one, or change the new case."


@dataclass(frozen=True)
class Answers:
    """A row for each case. The first three arrays have a column for each k asked for."""

    values: Floats
    shares: Floats  # The winner's share of the vote; NaN for a number.
    decided_by: Ints
    best_rows: Ints
    best_distances: Floats


class Retrieval:
    def __init__(self, base: CaseBase, settings: Settings) -> None:
        self.base = base
        self.settings = settings
        self.table = base.table
        self.spread = base.index.spread
        self.has_target = base.optional_target is not None
        self.distance = Distance(
            self.table,
            self.spread,
            weights=settings.weights,
            metric=settings.metric,
            scale=settings.scale,
            missing=settings.missing,
            same=settings.same,
            directions=settings.directions,
            similarities=settings.similarities,
        )
        if settings.k > len(self.table):
            raise InputError(f"k is {settings.k:,} but the table has {counted(len(self.table), 'row')}; lower k.")
        adjusts = self.has_target and settings.adjust != "none"
        if adjusts and self.target.classifies:
            raise InputError(f"{quoted(self.target.name)} holds classes, and only a number can be adjusted.")
        self.adjuster = base.adjuster(settings.adjust, self.distance.weights > 0) if adjusts else None

    @property
    def target(self) -> Target:
        return self.base.target

    def voters(
        self,
        cases: Floats,
        k: int,
        use: Callable[[Matches], R],
        own_rows: Ints | None = None,
        progress: Progress = quiet,
    ) -> list[R]:
        index = self.base.voter_index if own_rows is None else self.base.held_out_index
        return index.search(self.distance, cases, k, use, own_rows, progress)

    def offers(self, cases: Floats, matches: Matches, own_rows: Ints | None = None) -> Floats:
        """What each match says the answer is, after any adjustment."""
        stored = self.target.values[matches.rows]
        if self.adjuster is None:
            return stored
        left_out = None if own_rows is None else own_rows[matches.queries]
        if left_out is not None and self.base.holdout.check != Check.ROWS:
            adjusters = self.base.fold_adjusters(self.settings.adjust, self.distance.weights > 0)
            totals = adjusters.total_steps(cases[matches.queries], matches.owners, matches.rows, left_out)
            return self.adjuster.apply(stored, totals)
        steps = self.adjuster.steps(cases[matches.queries], matches.owners, matches.rows, left_out)
        return self.adjuster.apply(stored, sum((step for _, step in steps), np.zeros(len(stored))))

    def answers_from(
        self, cases: Floats, matches: Matches, ks: Ints | None = None, own_rows: Ints | None = None
    ) -> Answers:
        target = self.base.optional_target
        settings = self.settings
        ks = np.array([settings.k]) if ks is None else ks
        values = shares = np.full((len(matches.sizes), len(ks)), np.nan)
        decided_by = np.zeros(values.shape, np.int64)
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
        """Each stored row answered from all the others that the holdout allows."""
        return self.answers(self.table.values[:, rows].T, ks, rows, progress)
