"""From matches to an answer: a vote among classes, or an average of numbers."""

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


def voter_ends(matches: Matches, ks: Ints) -> Ints:
    """[query, k]: where the voters end, which is after the k-th row and every row tied with it."""
    changes = (matches.distances != np.roll(matches.distances, 1)) | (matches.places == 0)
    run_ends = np.append(np.flatnonzero(changes), len(changes))
    first, last = matches.starts[:-1, None], matches.starts[1:, None]
    return np.asarray(run_ends[np.searchsorted(run_ends, np.minimum(first + ks, last))])


def take_votes(matches: Matches, classes: Floats, commonness: Ints, vote: str, ks: Ints) -> Votes:
    """`classes` holds each match's class code."""
    ends = voter_ends(matches, ks)
    votes = Votes(np.full(ends.shape, np.nan), np.full(ends.shape, np.nan), np.zeros_like(ends), np.zeros_like(ends))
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


def averages(matches: Matches, numbers: Floats, vote: str, average: str, ks: Ints) -> Floats:
    """[query, k]: the weighted mean or median of the voters' numbers."""
    ends = voter_ends(matches, ks)
    order = np.lexsort((numbers, matches.owners)) if average == "median" else np.empty(0, np.int64)
    answers = np.full(ends.shape, np.nan)
    _average(matches.starts, ends, numbers, vote_weights(matches.distances, vote), order, answers)
    return answers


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
    votes, sums = tally[0], tally[1]
    most, least = 0.0, np.inf
    for voter in range(len(classes)):
        votes[classes[voter]] += weights[voter]
        sums[classes[voter]] += distances[voter]
        most = max(most, votes[classes[voter]])
    most *= 1 - TIE
    for each in classes:
        if votes[each] >= most:
            least = min(least, sums[each])
    winner, leading, nearest = -1, 0, 0
    for each in classes:
        if votes[each] >= most:
            leading += 1
            if sums[each] <= least * (1 + TIE):
                nearest += 1
                if winner < 0 or (commonness[each], -each) > (commonness[winner], -winner):
                    winner = each
        votes[each] = sums[each] = 0.0
    return winner, MAJORITY if leading == 1 else SMALLER_DISTANCE if nearest == 1 else UNBROKEN_TIE


@kernel
def _average(starts: Ints, ends: Ints, numbers: Floats, weights: Floats, order: Ints, answers: Floats) -> None:
    """The mean, or the median when `order` lists each query's voters by their number."""
    for q in range(len(ends)):
        reached, total, weighted = starts[q], 0.0, 0.0
        for at in range(ends.shape[1] if starts[q + 1] > starts[q] else 0):
            if reached == ends[q, at]:
                answers[q, at] = answers[q, at - 1]
                continue
            for voter in range(reached, ends[q, at]):
                total += weights[voter]
                weighted += weights[voter] * numbers[voter]
            reached = ends[q, at]
            answers[q, at] = weighted / total
            passed, lower = 0.0, np.nan
            for voter in order[starts[q] : starts[q + 1]]:
                if voter < reached:
                    passed += weights[voter]
                    if lower != lower and 2 * passed >= total * (1 - TIE):
                        lower = numbers[voter]
                    if 2 * passed > total * (1 + TIE):
                        answers[q, at] = (lower + numbers[voter]) / 2
                        break
