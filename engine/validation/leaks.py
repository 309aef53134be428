"""Target leakage: columns that alone all but decide the answer."""

import numpy as np

from engine.columns import Column, Encoded, Target
from engine.compute import Bools, Floats, Ints
from engine.validation.scores import losses

_FEWEST_ROWS = 20
_MOST_ROWS = 2000
_GIVEAWAY_ERROR = 0.05


def giveaways(table: Encoded, target: Target, shuffled: Ints) -> Bools:
    """For each column, whether it gives the target away. `shuffled` holds the rows that have an answer."""
    if len(shuffled) < _FEWEST_ROWS:
        return np.zeros(len(table.columns), bool)
    rows = shuffled[:_MOST_ROWS]
    sample = table.take(rows)
    answers = target.take(rows)
    return np.array([_gives_away(*each, answers) for each in zip(sample.columns, sample.values, strict=True)])


def _gives_away(column: Column, values: Floats, target: Target) -> bool:
    """Whether rows that are neighbours in this column alone almost always have the same answer."""
    present = np.count_nonzero(~np.isnan(values))
    order = np.argsort(values, kind="stable")[:present]
    are_neighbours = (np.diff(values[order]) == 0) | column.has_direction
    if are_neighbours.sum() < len(values) / 2:
        return False

    def from_the_last(answers: Floats) -> Floats:
        return losses(target, answers[1:], answers[:-1])

    beside = from_the_last(target.values[order])[are_neighbours]
    anyhow = from_the_last(target.values)
    return bool(beside.mean() < _GIVEAWAY_ERROR * anyhow.mean())
