"""Columns whose cells are more than one number, and are compared by how alike they are: text, tags and places.

Such a column lists its distinct cells, and encodes a cell as its position in the list. New cases get a copy of the
column whose list goes on with their own cells, so a stored code means the same in both.
"""

import hashlib
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns.coded import CodedColumn
from engine.columns.column import Column
from engine.columns.conform import UNSEEN
from engine.columns.grouping import level_counts
from engine.compute import Floats, Ints


class Listing:
    """Distinct cells in sorted order. A kind's subclass keeps what it works out from them."""

    def __init__(self, cells: "pd.Index[Any]") -> None:
        self.cells = cells

    def __len__(self) -> int:
        return len(self.cells)


@dataclass(frozen=True, eq=False)
class CompoundColumn(CodedColumn):
    is_compound = True

    stored: Listing
    uses: Ints  # How many of the table's rows hold each stored cell. Scales come from these alone.
    new: Listing  # The cells of new cases that are not among the stored ones.

    # Reading and encoding

    @abstractmethod
    def read(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        """The cells as they are listed, with a blank wherever there is nothing to compare."""

    @abstractmethod
    def listing(self, cells: "pd.Index[Any]") -> Listing: ...

    def encode(self, cells: "pd.Series[Any]") -> Floats:
        """UNSEEN for a cell that is not stored; `admit` gives it a code."""
        _, codes = self.admit(cells)
        return np.where(codes >= len(self.stored), UNSEEN, codes)

    def admit(self, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        codes, distinct = pd.factorize(self.read(cells), sort=True)
        places = self.stored.cells.get_indexer(distinct).astype(np.float64)
        is_new = places < 0
        places[is_new] = len(self.stored) + np.arange(is_new.sum())
        return replace(self, new=self.listing(distinct[is_new])), np.append(places, np.nan)[codes]

    def decode(self, values: Floats) -> "pd.Index[Any]":
        cells = np.full(len(values), None, object)
        for listing, rows, places in self.located(values):
            cells[rows] = listing.cells[places]
        decoded: pd.Index[Any] = pd.Index(cells, dtype=object)
        return decoded

    def located(self, values: Floats) -> list[tuple[Any, Ints, Ints]]:
        """For the stored cells and then the new: the listing, which of the values are in it, and where."""
        first_new = len(self.stored)
        old = np.flatnonzero((values >= 0) & (values < first_new))
        new = np.flatnonzero(values >= first_new)
        codes = np.nan_to_num(values).astype(np.int64)
        return [(self.stored, old, codes[old]), (self.new, new, codes[new] - first_new)]

    def among(self, values: Floats) -> Self:
        return replace(self, uses=level_counts(values, len(self.stored))[: len(self.stored)])

    @property
    def digest(self) -> str:
        """Of the kind and the stored cells."""
        return hashlib.sha256(ascii([self.kind.value, *self.stored.cells.tolist()]).encode()).hexdigest()

    def reads(self, other: Column) -> bool:
        return isinstance(other, CompoundColumn) and other.stored is self.stored

    # Comparing

    @abstractmethod
    def differences(self, asked: Self, values: Floats, scale: str, leave_out: bool, out: Floats) -> None:
        """Fill out[case, stored cell]. `values` are in the encoding of `asked`, and none is blank.

        With `leave_out` they are stored rows, and each is compared as if the table lacked it.
        """

    @abstractmethod
    def paired(self, asked: Self, values: Floats, partners: Floats, scale: str) -> Floats:
        """Each value's difference from its partner alone. It means nothing where either is blank."""

    def scale(self, scale: str) -> float:
        """What a plain difference is divided by."""
        return 1.0

    # Learning

    @property
    @abstractmethod
    def feature_count(self) -> int: ...

    @abstractmethod
    def features(self, asked: Self, values: Floats) -> sparse.csr_array:
        """[value, feature]: rows of length 1 at most, for a linear fit to read. A blank's is empty."""


def listed(cells: "pd.Series[Any]") -> tuple["pd.Index[Any]", Ints, Floats]:
    """The distinct cells in sorted order, how many rows hold each, and each row's code."""
    codes, distinct = pd.factorize(cells, sort=True)
    return distinct, level_counts(codes, len(distinct)), np.where(codes < 0, np.nan, codes)
