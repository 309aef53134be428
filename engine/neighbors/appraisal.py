"""Matches moved by what their differences from a case are worth.

For a number, match i answers y[i] + f(case) - f(match i) on the link's scale, where f never saw the match. For
classes, its outcome is first blended with the chances that f gave it, since one outcome is partly luck, and those
chances are then moved in log-odds by f(case) - f(match i).
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.columns import Column
from engine.compute import Bools, Floats, Ints, compiled_kernel
from engine.neighbors.search import Matches
from engine.neighbors.worth import Worth, log_chances


class Walk(NamedTuple):
    """From each of some matches to one case, a column at a time."""

    starts: Floats  # [match]: its number, or its chance of the outcome once luck is allowed for.
    steps: Floats  # [match, column]
    ends: Floats


class Appraisal:
    def __init__(
        self,
        worth: Worth,
        counted: Bools,
        asked: Sequence[Column],
        cases: Floats,
        matches: Matches,
        own_rows: Ints | None,
    ) -> None:
        """`cases` are those of `matches`, read by `asked`; with `own_rows`, they are these stored rows, held out."""
        self._worth = worth
        self._asked = asked
        self._cases = cases
        self._matches = matches
        self._unknown = worth.unknown(cases, counted)
        self._stored = worth.holdout.target.values[matches.rows]
        match_lanes = worth.lanes.as_match[matches.rows]
        if own_rows is None:
            self._lanes = match_lanes if worth.only_lane is None else np.full_like(match_lanes, worth.only_lane)
        else:
            self._lanes = worth.lanes.as_case[own_rows][matches.owners]
        # Under an order, a match's own lane has seen later rows than the case may know of.
        reads_both = own_rows is None or worth.holdout.periods is not None
        self._expected = worth.expectations(matches.rows, np.maximum(self._lanes, 0) if reads_both else match_lanes)
        self._scores, self._score_of = self._case_scores()

    def numbers(self) -> Floats:
        return self._worth.link.moved(self._stored, self._scores[self._score_of, 0] - self._expected)

    def chances(self, credibility: float, weights: Floats, ends: Ints) -> Floats:
        """[case, k, class]: the weighted mean of the adjusted chances of the voters, which end at `ends`."""
        classes = self._stored.astype(np.int64)
        pulls = _pulls(credibility, self._log_chances[self._score_of, classes] - self._expected)
        fitted = np.exp(self._log_chances)
        pooled = np.full((*ends.shape, fitted.shape[1]), np.nan)
        sums = np.empty(fitted.shape[1])
        _pool(self._matches.starts, ends, fitted, self._score_of, classes, pulls, weights, sums, pooled)
        return pooled

    def walk(self, count: int, credibility: float, outcome: int) -> Walk:
        """For the first matches of a single case. `outcome` is the class to follow, if there are classes."""
        worth = self._worth
        stored = self._stored[:count, None]
        scores = worth.walk(
            self._cases[0], self._unknown[0], self._matches.rows[:count], self._lanes[:count], self._asked
        )
        if worth.holdout.target.classifies:
            logs = log_chances(scores)
            own = logs[np.arange(count), :, stored[:, 0].astype(np.int64)]
            pulls = _pulls(credibility, own - own[:, :1])
            running = (1 - pulls) * np.exp(logs[:, :, outcome]) + pulls * (stored == outcome)
        else:
            running = worth.link.moved(stored, scores[:, :, 0] - scores[:, :1, 0])
        return Walk(running[:, 0], np.diff(running, axis=1), running[:, -1])

    @cached_property
    def _log_chances(self) -> Floats:
        return log_chances(self._scores)

    def _case_scores(self) -> tuple[Floats, Ints]:
        """The cases' scores, and which is meant for each match.

        A case needs one for each lane, unless a match has to lend it some values: then one for each match.
        """
        worth = self._worth
        owners = self._matches.owners
        borrows = np.asarray(self._unknown.any(axis=1))[owners]
        plain = np.flatnonzero(~borrows)
        lent = np.flatnonzero(borrows)
        width = len(worth.fits) + 1  # With room for a case that has no lane.
        keys = owners[plain] * width + self._lanes[plain] + 1
        is_needed = np.bincount(keys) > 0
        cases, lanes = np.divmod(np.flatnonzero(is_needed), width)
        lenders = worth.holdout.table.values.take(self._matches.rows[lent], axis=1)
        completed = np.where(self._unknown[owners[lent]].T, lenders, self._cases[owners[lent]].T)
        score_of = np.empty(len(owners), np.int64)
        score_of[plain] = (np.cumsum(is_needed) - 1)[keys]
        score_of[lent] = len(cases) + np.arange(len(lent))
        by_lane = worth.scores(self._cases.T, cases, lanes - 1, self._asked)
        by_match = worth.scores(completed, np.arange(len(lent)), self._lanes[lent], self._asked)
        return np.concatenate([by_lane, by_match]), score_of


def _pulls(credibility: float, gains: Floats) -> Floats:
    """The share of a match's adjusted chances that goes straight to its own class; the rest follow the fit.

    `gains` is how much likelier the fit finds that class for the case than for the match, as a logarithm.
    """
    own = credibility * np.exp(np.clip(gains, -200, 200))
    return np.asarray(own / (own + (1 - credibility)))


@compiled_kernel
def _pool(
    starts: Ints,
    ends: Ints,
    fitted: Floats,
    fitted_of: Ints,
    classes: Ints,
    pulls: Floats,
    weights: Floats,
    sums: Floats,
    pooled: Floats,
) -> None:
    for case in range(len(ends)):
        reached = starts[case]
        sums[:] = 0
        total = 0.0
        for at in range(ends.shape[1] if starts[case + 1] > reached else 0):
            for voter in range(reached, ends[case, at]):
                for each in range(len(sums)):
                    sums[each] += weights[voter] * (1 - pulls[voter]) * fitted[fitted_of[voter], each]
                sums[classes[voter]] += weights[voter] * pulls[voter]
                total += weights[voter]
            reached = ends[case, at]
            for each in range(len(sums)):
                pooled[case, at, each] = sums[each] / total
