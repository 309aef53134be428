"""From matches to a class: the vote, and how its ties are broken."""

from dataclasses import dataclass

import numpy as np

from engine.compute import TIE, Floats, Ints, inlined, kernel
from engine.neighbors.search import Matches, similarity

# What decided a vote.
MAJORITY, SMALLER_DISTANCE, UNBROKEN_TIE = range(3)


@dataclass(frozen=True)
class Votes:
    """Each array is [query, k]."""

    winners: Floats  # NaN where no row passed the filters.
    shares: Floats
    decided_by: Ints
    dropped: Ints  # Farthest voters set aside to break a tie.


def vote_weights(distances: Floats, vote: str) -> Floats:
    if vote == "equal":
        return np.ones(len(distances))
    weights = similarity(distances) if vote == "similarity" else 1 / np.maximum(distances, 1e-100)
    return np.maximum(weights, 1e-200)


def take_votes(matches: Matches, classes: Floats, commonness: Ints, vote: str, ks: Ints) -> Votes:
    """`classes` holds each match's class code."""
    ends = matches.ends(ks)
    winners, shares = np.full((2, *ends.shape), np.nan)
    votes = Votes(winners, shares, decided_by=np.zeros_like(ends), dropped=np.zeros_like(ends))
    _count(
        matches.starts,
        ends,
        classes.astype(np.int64),
        matches.distances,
        vote_weights(matches.distances, vote),
        commonness,
        np.zeros((2, len(commonness))),
        votes.winners,
        votes.shares,
        votes.decided_by,
        votes.dropped,
    )
    return votes


@kernel
def _count(
    starts: Ints,
    ends: Ints,
    classes: Ints,
    distances: Floats,
    weights: Floats,
    commonness: Ints,
    tally: Floats,
    winners: Floats,
    shares: Floats,
    decided_by: Ints,
    dropped: Ints,
) -> None:
    """Query q's voters run from starts[q] to ends[q, k]. The last four arrays are those of `Votes`."""
    for q in range(len(ends)):
        start = starts[q]
        for at in range(ends.shape[1] if starts[q + 1] > start else 0):
            if at and ends[q, at] == ends[q, at - 1]:
                winners[q, at], shares[q, at] = winners[q, at - 1], shares[q, at - 1]
                decided_by[q, at], dropped[q, at] = decided_by[q, at - 1], dropped[q, at - 1]
                continue
            end = ends[q, at]
            while True:
                winner, reason = _decide(
                    classes[start:end], distances[start:end], weights[start:end], commonness, tally
                )
                if reason != UNBROKEN_TIE or distances[start] == distances[end - 1]:
                    break
                farthest = distances[end - 1]
                while distances[end - 1] == farthest:
                    end -= 1
            won = total = 0.0
            for voter in range(start, ends[q, at]):
                won += weights[voter] * (classes[voter] == winner)
                total += weights[voter]
            winners[q, at], shares[q, at] = winner, won / total
            decided_by[q, at], dropped[q, at] = reason, ends[q, at] - end


@inlined
def _decide(classes: Ints, distances: Floats, weights: Floats, commonness: Ints, tally: Floats) -> tuple[int, int]:
    """The winner and what decided it. `tally` has room for each class's votes and distances, and is left at 0."""
    votes, sums = tally[0], tally[1]
    most = 0.0
    least = np.inf
    for voter in range(len(classes)):
        votes[classes[voter]] += weights[voter]
        sums[classes[voter]] += distances[voter]
        most = max(most, votes[classes[voter]])
    most *= 1 - TIE
    for each in classes:
        if votes[each] >= most:
            least = min(least, sums[each])
    winner = -1
    leading = nearest = 0
    for each in classes:
        if votes[each] >= most:
            leading += 1
            if sums[each] <= least * (1 + TIE):
                nearest += 1
                if winner < 0 or (commonness[each], -each) > (commonness[winner], -winner):
                    winner = each
        votes[each] = sums[each] = 0.0
    if leading == 1:
        return winner, MAJORITY
    return winner, SMALLER_DISTANCE if nearest == 1 else UNBROKEN_TIE
