"""The levels of agreement between two cells, and what is believed of each before the table is looked at."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from engine.compute import Array, Bools, Floats


class Level(IntEnum):
    """From the closest agreement to none."""

    SAME = 0
    TYPING_ERROR = 1
    SWAPPED = 2  # The cell is in another column.
    ABBREVIATED = 3
    SAME_CODE = 4  # The texts share a rare model number.
    WORDS_LEFT_OUT = 5
    NEAR = 6  # Two real words that are spelt alike, or two amounts within a few percent.
    RELATED_CODE = 7  # They share a model number, but with another ending or beside another colour.
    ALIKE = 8
    PARTLY_ALIKE = 9
    FAINTLY_ALIKE = 10
    ALIKE_BUT_FOR_NUMBERS = 11
    OTHER_WORD = 12  # A word or two have been replaced, as between a red chair and a blue one.
    OTHER_NUMBER = 13  # The same with a number, as between a 40-inch set and a 60-inch one.
    DIFFERENT = 14
    BLANK = 15  # Or a placeholder, on either side.


class Belief(NamedTuple):
    """Fellegi and Sunter's two chances of a level, to start from."""

    m: float  # Among pairs that are one thing.
    u: float  # Among other pairs. It counts only in a table too small to show it.
    strangers: float = 0  # How many other things a row is taken to meet at this level, however large the table.


def among(levels: Array, *wanted: Level) -> Bools:
    is_wanted = np.zeros(len(Level), bool)
    is_wanted[list(wanted)] = True
    return np.asarray(is_wanted[levels])


def counts_by_level(levels: Array, weights: Floats) -> Floats:
    """From [field, pair] to [field, level]."""
    return np.array([np.bincount(of_field, weights, len(Level)) for of_field in levels], np.float64)
