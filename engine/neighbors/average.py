"""From matches to a number: the weighted mean or median of the voters'."""

import numpy as np

from engine.compute import TIE, Floats, Ints, kernel
from engine.neighbors.search import Matches
from engine.neighbors.vote import vote_weights


def averages(matches: Matches, numbers: Floats, vote: str, average: str, ks: Ints) -> Floats:
    """[query, k]: the weighted mean or median of the voters' numbers."""
    ends = matches.ends(ks)
    order = np.lexsort((numbers, matches.owners)) if average == "median" else np.empty(0, np.int64)
    answers = np.full(ends.shape, np.nan)
    _average(matches.starts, ends, numbers, vote_weights(matches.distances, vote), order, answers)
    return answers


@kernel
def _average(starts: Ints, ends: Ints, numbers: Floats, weights: Floats, order: Ints, answers: Floats) -> None:
    """The mean, or the median when `order` lists each query's voters by their number."""
    for q in range(len(ends)):
        reached = starts[q]
        total = weighted = 0.0
        for at in range(ends.shape[1] if starts[q + 1] > starts[q] else 0):
            if reached == ends[q, at]:
                answers[q, at] = answers[q, at - 1]
                continue
            for voter in range(reached, ends[q, at]):
                total += weights[voter]
                weighted += weights[voter] * numbers[voter]
            reached = ends[q, at]
            answers[q, at] = weighted / total
            passed = 0.0
            lower = np.nan
            for voter in order[starts[q] : starts[q + 1]]:
                if voter < reached:
                    passed += weights[voter]
                    if lower != lower and 2 * passed >= total * (1 - TIE):
                        lower = numbers[voter]
                    if 2 * passed > total * (1 + TIE):
                        answers[q, at] = (lower + numbers[voter]) / 2
                        break
