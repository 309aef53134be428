"""A table as a tree reads it: places as coordinates, and texts and tags as the terms that each row holds.

A term is a word or a tag, by its position in its column's `terms`. One more, after those, is held by a blank.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.columns import Column, Encoded, Strings, TextColumn, WrittenColumn, with_coordinates
from engine.compute import Array, Floats, Ints
from engine.tree.whole_words import whole_words
from engine.words import BLANK


class HeldTerms(NamedTuple):
    """Row r's terms in column c are terms[starts[slots[c], r] : starts[slots[c], r + 1]]."""

    slots: Ints  # -1 for a column of another kind.
    starts: Ints
    terms: Array


class Splittable(Encoded):
    @cached_property
    def held(self) -> HeldTerms:
        written = [(at, column) for at, column in enumerate(self.columns) if isinstance(column, WrittenColumn)]
        slots = np.full(len(self.columns), -1)
        starts = np.empty((len(written), len(self) + 1), np.int64)
        terms = [np.empty(0, np.int32)]
        for slot, (at, column) in enumerate(written):
            own = terms_held(column, self.values[at])
            slots[at] = slot
            starts[slot] = own.indptr
            starts[slot] += sum(map(len, terms))
            terms.append(own.indices)
        return HeldTerms(slots, starts, np.concatenate(terms, dtype=np.int32))

    @cached_property
    def term_lengths(self) -> dict[int, Ints]:
        """By column. Of terms that split equally well the longest wins, as it is likeliest to mean something."""
        return {
            at: np.array([*map(len, column.terms), 0])
            for at, column in enumerate(self.columns)
            if isinstance(column, WrittenColumn)
        }


def splittable(table: Encoded) -> Splittable:
    if isinstance(table, Splittable):
        return table
    flat = with_coordinates(table)
    return Splittable(tuple(map(_in_whole_words, flat.columns)), flat.values, flat.index)


def terms_held(column: WrittenColumn, values: Floats) -> sparse.csr_array:
    """[value, term]: true or false."""
    blanks = sparse.csr_array(np.isnan(values)[:, None])
    return sparse.hstack([column.term_counts(values).astype(bool), blanks], format="csr")


def blank_term(column: WrittenColumn) -> int:
    return len(column.terms)


def spelled(column: Column, term: int) -> str:
    """A word as it is looked for, or a tag as the table writes it."""
    assert isinstance(column, WrittenColumn)
    if term == blank_term(column):
        return BLANK
    return str(column.terms[term]) if isinstance(column, TextColumn) else column.spelling(term)


def _in_whole_words(column: Column) -> Column:
    if not isinstance(column, TextColumn) or column.stored.split is whole_words:
        return column
    return replace(column, stored=Strings(column.stored.cells, whole_words), new=Strings(column.new.cells, whole_words))
