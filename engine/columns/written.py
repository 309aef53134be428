"""What text and tags have in common: a cell is a string that holds terms, which are its words or its tags."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns.bags import Bags
from engine.columns.compound import CompoundColumn, Listing
from engine.columns.conform import as_cells
from engine.columns.grams import gram_bags
from engine.compute import Floats, chunks
from engine.errors import InputError
from engine.words import quoted

LONGEST_CELL = 100_000  # Characters.
_CELLS_AT_ONCE = 5000


class Piece(NamedTuple):
    """A part of a cell as it is shown beside another."""

    text: str
    is_shared: bool = False


class Strings(Listing):
    """Each way of cutting them up is worked out when it is first needed."""

    def __init__(self, cells: "pd.Index[Any]", split: Callable[[str], list[str]]) -> None:
        super().__init__(cells)
        self.split = split

    @cached_property
    def terms(self) -> Bags:
        parts = chunks(len(self), _CELLS_AT_ONCE) or [slice(0)]
        return Bags.joined([Bags.of_lists([self.split(cell) for cell in self.cells[part].tolist()]) for part in parts])

    @cached_property
    def grams(self) -> Bags:
        return gram_bags(self.cells.tolist())


@dataclass(frozen=True, eq=False)
class WrittenColumn(CompoundColumn):
    typed_dtype = "str"
    has_terms = True

    stored: Strings
    new: Strings

    def listing(self, cells: "pd.Index[Any]") -> Strings:
        return Strings(cells, self.stored.split)

    def axes(self, values: Floats) -> Floats:
        return np.empty((0, len(values)))

    @property
    def terms(self) -> "pd.Index[Any]":
        """The words or tags of the stored cells, folded and sorted."""
        return self.stored.terms.vocabulary

    @cached_property
    def holders(self) -> Floats:
        """How many of the table's rows hold each of `terms`."""
        return self.stored.terms.holders(self.uses)

    def terms_of(self, cell: str) -> list[str]:
        return self.stored.split(cell)

    def term_counts(self, values: Floats) -> sparse.csr_array:
        """[value, term]. A blank's row is empty, and a new term that is not among `terms` is left out."""
        return self.all_term_counts(values)[:, : len(self.terms)]

    def all_term_counts(self, values: Floats) -> sparse.csr_array:
        """The same, with new terms after the stored ones."""
        return self.rows_of(values, self.stored.terms.counts, self._new_terms)

    @abstractmethod
    def marked(self, cell: str, other: str) -> list[Piece]:
        """`cell` in pieces, which show what it has in common with `other`."""

    @abstractmethod
    def spelling(self, term: int) -> str:
        """One of `terms` as the table writes it."""

    def rows_of(self, values: Floats, stored: sparse.csr_array, new: sparse.csr_array) -> sparse.csr_array:
        """Each value's row, from the matrix of the stored cells or the wider one of the new."""
        (_, old_rows, old_places), (_, new_rows, new_places) = self.located(values)
        if len(new_rows) == len(values):
            return new[new_places]
        found = stored[old_places]
        if len(old_rows) == len(values):
            return found
        found.resize((len(old_rows) + 1, new.shape[1]))  # With an empty row, for the blanks.
        order = np.full(len(values), len(old_rows))
        order[old_rows] = np.arange(len(old_rows))
        order[new_rows] = len(old_rows) + 1 + np.arange(len(new_rows))
        return sparse.vstack([found, new[new_places]], format="csr")[order]

    @cached_property
    def _new_terms(self) -> sparse.csr_array:
        return self.new.terms.restated(self.terms)


def as_strings(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """The cells as trimmed strings, none of them past the limit."""
    try:
        strings = pd.Series(as_cells(cells).to_pandas().array, cells.index, dtype="str", name=cells.name)
    except TypeError as error:
        raise InputError(f"{quoted(cells.name)} holds lists or records; give one text a cell.") from error
    except UnicodeError as error:
        raise InputError(f"{quoted(cells.name)} holds half a character, which is not valid Unicode.") from error
    lengths = strings.str.len().to_numpy(np.float64, na_value=0)
    if lengths.max(initial=0) > LONGEST_CELL:
        at = int(lengths.argmax())
        raise InputError(
            f"{quoted(cells.name)} has {lengths[at]:,.0f} characters in row {cells.index[at]}, "
            f"and the limit for a cell is {LONGEST_CELL:,}; shorten it."
        )
    return strings
