"""Columns whose cells are each one of a list of levels: categories, with or without an order."""

from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns.coded import CodedColumn
from engine.columns.column import BARS
from engine.columns.conform import UNSEEN, level_codes
from engine.columns.grouping import level_counts
from engine.columns.kinds import Kind
from engine.compute import Array, Bools, Floats
from engine.errors import InputError
from engine.ranking import top
from engine.words import counted, exact, quoted


class CategoricalColumn(CodedColumn):
    """Encoded as a position in `levels`, or as UNSEEN for a new value that is not among them."""

    typed_dtype = "str"
    has_levels = True

    def encode(self, cells: "pd.Series[Any]") -> Floats:
        codes, distinct = _factorize(cells)
        known = level_codes(pd.Index(distinct), self.levels).astype(np.float64)
        unseen = np.flatnonzero(known == UNSEEN)
        empty = np.array([isinstance(value, str) and not value.strip() for value in distinct[unseen]], bool)
        known[unseen[empty]] = np.nan
        return np.append(known, np.nan)[codes]

    def decode(self, values: Floats) -> "pd.Index[Any]":
        codes = np.nan_to_num(np.round(values), nan=-1).astype(np.int64)
        return pd.CategoricalIndex(pd.Categorical.from_codes(codes, self.levels, ordered=self.has_direction))

    def is_unseen(self, values: Floats) -> Bools:
        return np.asarray(values == UNSEEN)

    def histogram(self, present: Floats) -> Array:
        counts = level_counts(present)
        return counts if len(counts) <= BARS else counts[top(counts, BARS)]

    def span(self, present: Floats) -> str:
        commonest = self.levels[int(level_counts(present).argmax())]
        return f"{counted(len(self.levels), 'category', 'categories')}, most often {exact(commonest)}"


class CategoryColumn(CategoricalColumn):
    """Its levels are those in use, sorted by name, so that no answer depends on the order of the rows."""

    kind = Kind.CATEGORY
    can_be_partly_alike = True

    @classmethod
    def from_cells(cls, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        codes, levels = _stored_codes(cells)
        used = np.flatnonzero(level_counts(codes, len(levels)))
        names = levels.astype(str) if levels.dtype == object else levels
        by_name = used[names[used].argsort()]
        recode = np.full(len(levels) + 1, np.nan)
        recode[by_name] = np.arange(len(by_name))
        return cls(cells.name, levels[by_name]), recode[codes]


class OrderedColumn(CategoricalColumn):
    """Its levels keep their order, used or not, so that a code is a rank."""

    kind = Kind.ORDERED
    has_direction = True

    @classmethod
    def from_cells(cls, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        codes, levels = _stored_codes(cells)
        return cls(cells.name, levels), np.where(codes < 0, np.nan, codes.astype(np.float64))


def _stored_codes(cells: "pd.Series[Any]") -> tuple[Array, "pd.Index[Any]"]:
    """Each cell's position among the levels, with -1 for a blank, and the levels."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.cat.codes.to_numpy(), cells.cat.categories
    return _factorize(cells)


def _factorize(cells: "pd.Series[Any]") -> tuple[Array, "pd.Index[Any]"]:
    try:
        return pd.factorize(cells)
    except TypeError as error:
        raise InputError(f"{quoted(cells.name)} holds lists or records; give one value a cell.") from error
