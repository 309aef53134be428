"""Free text, compared by the cosine of TF-IDF vectors of character n-grams."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.cells import HANGUL, folded, word_spans, words_in
from engine.columns.bags import MOST_COUNTED, Bags
from engine.columns.column import BARS, NO_LEVELS
from engine.columns.compound import listed
from engine.columns.kinds import Kind
from engine.columns.written import Piece, Strings, WrittenColumn, as_strings
from engine.compute import Array, Bools, Floats, chunks, kernel
from engine.words import counted

# The weight of a term by its count in one text: saying a thing twice is not twice as much.
_FREQUENCY = np.append(0, 1 + np.log(np.arange(1, MOST_COUNTED + 1)))
_SQUARED_FREQUENCY = _FREQUENCY**2
_HANGUL_WORD = re.compile(f"[{HANGUL}]{{2,40}}")
_ENTRIES_AT_ONCE = 500_000  # Weighting takes several times the memory of the result.
_ROUNDING = 1e-12  # A cosine this near to 1 is of equal texts.


class _Rarity(NamedTuple):
    """The inverse document frequency, smoothed as if one more row held every term."""

    holders: Floats  # For each stored term how many rows hold it, and then 0 for any other.
    rows: int

    def of(self, terms: Array | slice, fewer_holders: int = 0) -> Floats:
        holders = self.holders[terms if isinstance(terms, slice) else np.minimum(terms, len(self.holders) - 1)]
        return np.asarray(1 + np.log((1 + self.rows) / (1 + holders - fewer_holders)))


@dataclass(frozen=True, eq=False)
class TextColumn(WrittenColumn):
    kind = Kind.TEXT
    repeats_by_chance = False
    search_cost = 100

    @classmethod
    def from_cells(cls, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        distinct, uses, codes = listed(as_strings(cells))
        return cls(cells.name, NO_LEVELS, Strings(distinct, words_in), uses, Strings(distinct[:0], words_in)), codes

    def read(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        return as_strings(cells)

    # Comparing

    def differences(self, asked: Self, values: Floats, scale: str, leave_out: bool, out: Floats) -> None:
        grams = self._held_grams
        queries = asked.gram_counts(values)
        rarity = self._rarity_without_one if leave_out else self._rarity
        rarities = rarity.of(queries.indices, fewer_holders=leave_out)
        weights = _unit_rows(queries, _FREQUENCY[queries.data] * rarities)
        grams.products(queries, weights * rarities, _FREQUENCY, out)
        if not leave_out:
            _as_differences(out, self._inverse_lengths)
            return
        # Without the row, its grams are rarer, which lengthens every stored vector that has one of them.
        squares = np.empty_like(out)
        grams.products(queries, rarities**2 - rarity.of(queries.indices) ** 2, _SQUARED_FREQUENCY, squares)
        squares += self._squared_lengths_without_one
        out /= np.sqrt(np.maximum(squares, _ROUNDING, out=squares), out=squares)
        _as_differences(out, np.ones(out.shape[1]))

    def paired(self, asked: Self, values: Floats, partners: Floats, scale: str) -> Floats:
        differences = 1 - self.vectors(values, asked).multiply(self.vectors(partners, asked)).sum(axis=1)
        return np.where(differences > _ROUNDING, differences, 0)

    def vectors(self, values: Floats, asked: Self | None = None, dtype: type = np.float64) -> sparse.csr_array:
        """[value, stored gram]: TF-IDF vectors, whose products are the cosines. A blank's is empty."""
        return _tf_idf((asked or self).gram_counts(values), self._rarity, dtype)

    def word_vectors(self, values: Floats, asked: Self | None = None) -> sparse.csr_array:
        """[value, term]: the same of whole words."""
        rarity = _Rarity(np.append(self.holders, 0), int(self.uses.sum()))
        return _tf_idf((asked or self).all_term_counts(values), rarity)

    @property
    def feature_count(self) -> int:
        return len(self.stored.grams.vocabulary) + len(self.terms)

    def features(self, asked: Self, values: Floats) -> sparse.csr_array:
        both = sparse.hstack([self.vectors(values, asked), self.word_vectors(values, asked)], format="csr")
        return both * np.sqrt(0.5)

    def gram_counts(self, values: Floats) -> sparse.csr_array:
        """[value, gram], with new grams after the stored ones."""
        return self.rows_of(values, self.stored.grams.counts, self._new_grams)

    def is_unseen(self, values: Floats) -> Bools:
        """Which texts share no gram with any stored one."""
        counts = self.gram_counts(values)
        is_known = counts.indices < len(self.stored.grams.vocabulary)
        known = np.bincount(_owners(counts), is_known, len(values))
        return np.asarray((known == 0) & ~np.isnan(values))

    @classmethod
    def arithmetic(cls, stored: Any, new: Any, scale: float, difference: float) -> str:
        return f"1 − cosine {1 - difference:.4f} = {difference:.4f}"

    # Showing

    def marked(self, cell: str, other: str) -> list[Piece]:
        wanted = set(words_in(other))
        is_shared = np.zeros(len(cell), bool)
        for start, end in word_spans(cell):
            is_shared[start:end] |= folded(cell[start:end]) in wanted
        # A Korean word carries its endings, so it is shared as far as two words begin alike.
        stems = {word[:length] for word in wanted if _HANGUL_WORD.match(word) for length in range(2, len(word) + 1)}
        for word in _HANGUL_WORD.finditer(cell) if stems else ():
            length = max((at for at in range(len(word[0]) + 1) if word[0][:at] in stems), default=0)
            is_shared[word.start() : word.start() + length] = True
        edges = [0, *(np.flatnonzero(np.diff(is_shared)) + 1).tolist(), len(cell)]
        return [Piece(cell[start:end], bool(is_shared[start:end].any())) for start, end in pairwise(edges)]

    def spelling(self, term: int) -> str:
        word = str(self.terms[term])
        postings = self.stored.terms.postings
        text = self.stored.cells[postings.indices[postings.indptr[term]]]
        written = (text[start:end] for start, end in word_spans(text))
        return next((each.lower() for each in written if folded(each) == word), word)

    def histogram(self, present: Floats) -> Array:
        return np.histogram(self._lengths(present), BARS)[0]

    def span(self, present: Floats) -> str:
        lengths = self._lengths(present)
        return f"{counted(len(self.stored), 'text')} of {lengths.min():,} to {lengths.max():,} characters"

    def _lengths(self, present: Floats) -> Array:
        return np.asarray(self.stored.cells.str.len())[present.astype(np.int64)]

    @cached_property
    def _held_grams(self) -> Bags:
        return self.stored.grams.only(self.uses > 0)

    @cached_property
    def _new_grams(self) -> sparse.csr_array:
        return self.new.grams.restated(self.stored.grams.vocabulary)

    @cached_property
    def _rarity(self) -> _Rarity:
        return _Rarity(np.append(self.stored.grams.holders(self.uses), 0), int(self.uses.sum()))

    @property
    def _rarity_without_one(self) -> _Rarity:
        return self._rarity._replace(rows=self._rarity.rows - 1)

    @cached_property
    def _inverse_lengths(self) -> Floats:
        return np.asarray(np.maximum(_squared_lengths(self.stored.grams, self._rarity), _ROUNDING) ** -0.5)

    @cached_property
    def _squared_lengths_without_one(self) -> Floats:
        return _squared_lengths(self.stored.grams, self._rarity_without_one)


def _squared_lengths(bags: Bags, rarity: _Rarity) -> Floats:
    return bags.sums(rarity.of(slice(None)) ** 2, _SQUARED_FREQUENCY)


def _tf_idf(counts: sparse.csr_array, rarity: _Rarity, dtype: type = np.float64) -> sparse.csr_array:
    """Terms that the table never held count in a row's length, and are then left out."""
    rarities = rarity.of(slice(None))
    weights: Array = np.empty(counts.nnz, dtype)
    for rows in chunks(counts.shape[0], 1 + _ENTRIES_AT_ONCE * counts.shape[0] // max(counts.nnz, 1)):
        part = counts[rows] if counts.nnz > _ENTRIES_AT_ONCE else counts
        own = _FREQUENCY[part.data] * rarities[np.minimum(part.indices, len(rarities) - 1)]
        first = counts.indptr[rows.start]
        weights[first : first + part.nnz] = _unit_rows(part, own)
    vectors = sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape)
    stored_terms = len(rarity.holders) - 1
    return vectors if counts.shape[1] == stored_terms else vectors[:, :stored_terms]


def _unit_rows(matrix: sparse.csr_array, weights: Floats) -> Floats:
    """Weights for the matrix's entries, scaled so that each row has length 1."""
    owners = _owners(matrix)
    return np.asarray(weights / np.sqrt(np.bincount(owners, weights**2))[owners])


def _owners(matrix: sparse.csr_array) -> Array:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


@kernel
def _as_differences(products: Floats, inverse_lengths: Floats) -> None:
    """From [query, cell] products with unit queries to 1 less the cosine, in place."""
    for query in range(len(products)):
        row = products[query]
        for cell in range(len(row)):
            difference = 1 - row[cell] * inverse_lengths[cell]
            row[cell] = difference if difference > _ROUNDING else 0.0
