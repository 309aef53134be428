"""How surprising a cell is beside its peers. An ordinary cell scores about 1, whatever its kind."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.columns import Encoded
from engine.compute import Floats, Ints
from engine.neighbors.outliers.peers import Neighbourhoods
from engine.words import brief, exact, quoted

STRAY_WEIGHT = 4
CLOSEST = 3


class Verdicts(NamedTuple):
    """For one column, an entry a row."""

    surprise: Floats
    rarity: Floats  # From 0 to 1: how far its value is a rare one that its closest neighbours lack.


class Expectations(NamedTuple):
    """For one column, an entry a row, in the column's encoding."""

    usual: Floats  # What its neighbours have.
    suggested: Floats  # What the row's other cells point to, where that says more than `usual`; or else NaN.


class Judge(ABC):
    """Judges one column. It is first shown the reference rows, to learn how large a miss is ordinary."""

    def __init__(self, table: Encoded, at: int, reference_rows: Ints) -> None:
        self.at = at
        self._column = table.columns[at]
        self._values: Floats = table.values[at]
        self._reference_values = self._values[reference_rows]

    @abstractmethod
    def misses(self, around: Neighbourhoods, trend: Floats) -> Floats:
        """[way of measuring, row]: how far each cell is from its peers', or NaN. `trend` is from `Trends`."""

    @abstractmethod
    def calibrate(self, misses: Floats) -> None:
        """Take in the misses of the reference rows."""

    @abstractmethod
    def verdicts(self, around: Neighbourhoods, trend: Floats) -> Verdicts: ...

    @abstractmethod
    def expectations(self, around: Neighbourhoods, trend: Floats) -> Expectations: ...

    def clauses(self, rows: Ints, expected: Expectations) -> list[str]:
        """What is odd about each row's cell, in words that follow the column's name."""
        in_full, in_brief = (exact, brief) if self._column.is_measured else (quoted, quoted)
        clauses = []
        for own, usual, suggested in zip(*map(self._column.decode, (self._values[rows], *expected)), strict=True):
            if not pd.isna(suggested):
                contrast = f"where its other cells suggest about {brief(suggested)}"
            elif pd.isna(usual) or usual == own:
                contrast = "which is unusual for a row like it"
            else:
                contrast = f"where its neighbours typically have {in_brief(usual)}"
            clauses.append(f"is {in_full(own)}, {contrast}")
        return clauses


def ordinary_misses(of_peers: Floats, typical: float) -> Floats:
    """Half the column's typical miss and half the peers' own, as rows differ more where they are sparse.

    The largest of the peers' is set aside, since it may be an error too.
    """
    local = (of_peers.sum(axis=1) - of_peers.max(axis=1)) / max(of_peers.shape[1] - 1, 1)
    return np.asarray((local + typical) / 2)
