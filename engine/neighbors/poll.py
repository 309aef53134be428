"""What the matches of a run of cases say: their answers, their chances, and how far they agree."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.columns import Target
from engine.compute import Array, Bools, Floats, Ints
from engine.neighbors.appraisal import Appraisal
from engine.neighbors.average import averages
from engine.neighbors.rare_classes import name_classes
from engine.neighbors.search import Matches
from engine.neighbors.settings import Settings
from engine.neighbors.vote import take_votes, vote_weights

_NOTABLE = 0.25  # Of the target's mean absolute deviation.


class Answers(NamedTuple):
    """A row for each case. The first three arrays have one column."""

    values: Floats
    shares: Floats  # The winner's share of the vote, or its chance; NaN for a number.
    decided_by: Ints
    best_rows: Ints
    best_distances: Floats
    doubts: Floats  # [case, 2]: how far a learned number's voters disagree, and how far off they are; else NaN.
    rests_on_adjustments: Bools


class Reliance(NamedTuple):
    """For each case, how its answer divides between the matches and their adjustments."""

    unadjusted: Floats  # The voters' own average, or their share with the outcome.
    share: Floats  # Of the answer's way from the table's average, the part that the adjustments go.
    is_heavy: Bools


@dataclass(frozen=True, eq=False)
class Poll:
    matches: Matches
    settings: Settings
    target: Target | None
    offers: Floats  # For each match its class, or its number after any adjustment.
    appraisal: Appraisal | None = None
    by_ratio: bool = False

    def answers(self) -> Answers:
        count = len(self.matches.sizes)
        values, shares, decided_by = self.decisions(self._own_k)
        doubts = np.full((count, 2), np.nan)
        is_heavy = np.zeros(count, bool)
        if self.target and self.settings.adjust != "none":
            outcomes = values[:, 0] if self.target.classifies else None
            is_heavy = self.reliance((values if outcomes is None else shares)[:, 0], outcomes).is_heavy
            if self.appraisal and outcomes is None:
                doubts = self._doubts(values[:, 0])
        return Answers(values, shares, decided_by, *self.matches.best(), doubts, is_heavy)

    def decisions(self, ks: Ints) -> tuple[Floats, Floats, Ints]:
        """The first three fields of `Answers`, with a column for each k."""
        target = self.target
        settings = self.settings
        values = shares = np.full((len(self.matches.sizes), len(ks)), np.nan)
        if target and target.classifies and self.appraisal:
            chances = self.chances(ks)
            values = name_classes(target, chances, settings.rare_from)
            shares = np.take_along_axis(chances, np.nan_to_num(values).astype(np.int64)[:, :, None], axis=2)[:, :, 0]
        elif target and target.classifies:
            votes = take_votes(self.matches, self.offers, target.class_counts, settings.vote, ks)
            return votes.winners, votes.shares, votes.decided_by
        elif target:
            values = averages(self.matches, self.offers, settings.vote, settings.average, ks)
        return values, shares, np.zeros(values.shape, np.int64)

    def chances(self, ks: Ints | None = None) -> Floats:
        """[case, k, class]; NaN for a case with no match."""
        assert self.target is not None
        ends = self.matches.ends(self._own_k if ks is None else ks)
        if self.appraisal:
            return self.appraisal.chances(self.settings.credibility, self._weights, ends)
        classes = len(self.target.classes)
        cells = self.matches.owners * classes + self.offers.astype(np.int64)
        votes = np.empty((*ends.shape, classes))
        for at, own_ends in enumerate(ends.T):
            weights = self._weights * (np.arange(len(cells)) < own_ends[self.matches.owners])
            votes[:, at] = np.bincount(cells, weights, len(ends) * classes).reshape(len(ends), classes)
        return _shares(votes, votes.sum(axis=2, keepdims=True))

    @cached_property
    def is_voter(self) -> Bools:
        ends = self.matches.ends(self._own_k)[:, 0]
        return np.asarray(np.arange(len(self.offers)) < ends[self.matches.owners])

    @cached_property
    def says(self) -> Floats:
        """Each match's share of its case's vote."""
        weights = self._weights * self.is_voter
        return np.asarray(weights / self.total(weights)[self.matches.owners])

    def total(self, values: Array) -> Floats:
        """For each case, the sum of its matches' values."""
        return np.bincount(self.matches.owners, values, len(self.matches.sizes)).astype(np.float64)

    def reliance(self, figures: Floats, outcomes: Floats | None) -> Reliance:
        """`figures` holds each case's estimate, or its chance of its class in `outcomes`."""
        target = self.target
        settings = self.settings
        assert target is not None
        stored = target.values[self.matches.rows]
        if outcomes is None:
            unadjusted = averages(self.matches, stored, settings.vote, settings.average, self._own_k)[:, 0]
            usual, spread = (np.full(len(figures), each) for each in target.mean_and_deviation)
        else:
            unadjusted = self.total(self.says * (stored == outcomes[self.matches.owners]))
            usual = target.class_counts[np.nan_to_num(outcomes).astype(np.int64)] / target.class_counts.sum()
            spread = np.ones(len(figures))
        moved = np.abs(figures - unadjusted)
        share = np.nan_to_num(_shares(moved, moved + np.abs(unadjusted - usual)))
        return Reliance(unadjusted, share, (share > 0.5) & (moved > _NOTABLE * spread))

    def _doubts(self, estimates: Floats) -> Floats:
        centres = estimates[self.matches.owners]
        gaps = np.log(self.offers / centres) if self.by_ratio else self.offers - centres
        counts = self.total(self.is_voter)
        sums = [self.total(np.where(self.is_voter, each, 0)) for each in (np.abs(gaps), self.matches.distances)]
        return _shares(np.column_stack(sums), counts[:, None])

    @property
    def _own_k(self) -> Ints:
        return np.array([self.settings.k])

    @cached_property
    def _weights(self) -> Floats:
        return vote_weights(self.matches.distances, self.settings.vote)


def _shares(parts: Floats, wholes: Floats) -> Floats:
    return np.asarray(np.divide(parts, wholes, out=np.full(parts.shape, np.nan), where=wholes > 0))
