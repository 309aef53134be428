"""Fits made side by side, each to its own rows, and which of them answers each stored row."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.compute import Array, Bools, Floats, Ints
from engine.validation import Holdout

FOLDS = 5
_MOST_JUDGED = 20_000
_LEAST_GAIN = 1e-3


@dataclass(frozen=True, eq=False)
class Lanes:
    """A lane is one fit. Whatever is chosen for it is chosen on the rows that the other lanes hold out."""

    trains: Bools  # [row, lane]
    judged_by: Array  # For each row, the lane whose answer for it counts in a choice; -1 for none.

    def __len__(self) -> int:
        return int(self.trains.shape[1])

    def take(self, rows: Ints) -> "Lanes":
        return Lanes(self.trains[rows], self.judged_by[rows])

    @cached_property
    def trained(self) -> list[Ints]:
        return [np.flatnonzero(trains) for trains in self.trains.T]

    @cached_property
    def held_out(self) -> list[Ints]:
        return [np.flatnonzero(self.judged_by[:_MOST_JUDGED] == lane) for lane in range(len(self))]


class Assignment(NamedTuple):
    """For each stored row a lane that never saw it, or -1. The two differ only under an order in time."""

    as_match: Array  # The lane that adjusts it for a new case.
    as_case: Array  # The lane that answers it when it is held out.


def assign_lanes(holdout: Holdout, studied: Ints) -> tuple[Assignment, Lanes]:
    """Under an order, lanes that see only earlier rows do the judging, and `FOLDS` others serve new cases."""
    as_match, as_case = np.full((2, len(holdout.table)), -1, np.int8)
    trains = []
    if holdout.periods is None:
        as_match = as_case
    else:
        rows = holdout.shuffled
        as_match[rows] = (np.arange(len(rows)) if holdout.clusters is None else holdout.clusters[rows]) % FOLDS
        trains = [as_match[studied] != lane for lane in range(as_match.max() + 1)]
    for fold in holdout.folds(FOLDS):
        may_train = np.zeros(len(holdout.table), bool)
        may_train[fold.training] = True
        if holdout.periods is None or may_train[studied].any():
            as_case[fold.tested] = len(trains)
            trains.append(may_train[studied])
    return Assignment(as_match, as_case), Lanes(np.column_stack(trains), as_case[studied])


def best_for_each(losses: Floats) -> Ints:
    """From held-out losses [option, lane], each lane's best option by the losses of the others."""
    return np.asarray((losses.sum(axis=1, keepdims=True) - losses).argmin(axis=0))


def has_stalled(losses: list[list[float]], patience: int) -> bool:
    """Whether the last few rounds of held-out losses [round][lane] brought next to nothing."""
    totals = np.array([sum(each) for each in losses])
    return len(totals) > patience and totals[-patience:].min() >= totals[:-patience].min() * (1 - _LEAST_GAIN)
