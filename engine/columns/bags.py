"""Bags of terms: how often each of some cells holds each gram, word or tag, as a sparse matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.compute import Array, Bools, Floats, Ints, kernel

MOST_COUNTED = np.iinfo(np.uint8).max  # Of one term in one cell.


@dataclass(frozen=True, eq=False)
class Bags:
    vocabulary: "pd.Index[Any]"  # Sorted, so that no sum depends on the order of the rows.
    counts: sparse.csr_array  # [cell, term]

    @classmethod
    def of(cls, terms: Array, owners: Array, cells: int) -> Self:
        """From every use of a term, and which of so many cells it is in."""
        codes, vocabulary = pd.factorize(terms, sort=True)
        places = owners.astype(np.int32, copy=False), codes.astype(np.int32)
        by_term = sparse.csc_array((np.ones(len(codes), np.int32), places), (cells, len(vocabulary)))  # Sums repeats.
        by_term.data = np.minimum(by_term.data, MOST_COUNTED).astype(np.uint8)
        return cls(pd.Index(vocabulary), by_term.tocsr())

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[str]]) -> Self:
        owners = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
        return cls.of(np.array(list(chain.from_iterable(lists)), object), owners, len(lists))

    @classmethod
    def joined(cls, parts: Sequence["Bags"]) -> Self:
        """The cells of each part in turn."""
        vocabulary = pd.Index(np.concatenate([part.vocabulary for part in parts])).unique().sort_values()
        return cls(vocabulary, sparse.vstack([part.restated(vocabulary) for part in parts], format="csr"))

    @cached_property
    def postings(self) -> sparse.csc_array:
        """The same matrix by term: the inverted index."""
        return self.counts.tocsc()

    def restated(self, vocabulary: "pd.Index[Any]") -> sparse.csr_array:
        """The counts under another vocabulary. Terms that it lacks follow its own."""
        places = vocabulary.get_indexer(self.vocabulary).astype(np.int32)
        lacking = np.flatnonzero(places < 0)
        places[lacking] = len(vocabulary) + np.arange(len(lacking))
        counts = self.counts
        shape = counts.shape[0], len(vocabulary) + len(lacking)
        return sparse.csr_array((counts.data, places[counts.indices], counts.indptr), shape)

    def only(self, is_kept: Bools) -> "Bags":
        """With the other cells emptied, if they are enough to make that quicker to search."""
        if 2 * is_kept.sum() >= len(is_kept):
            return self
        kept = self.counts[np.flatnonzero(is_kept)]
        starts = np.append(0, np.cumsum(np.diff(self.counts.indptr) * is_kept)).astype(np.int32)
        return Bags(self.vocabulary, sparse.csr_array((kept.data, kept.indices, starts), self.counts.shape))

    def holders(self, uses: Ints) -> Floats:
        """For each term, how many rows hold it, given how many rows each cell is in."""
        holders = np.zeros(len(self.vocabulary))
        counts = self.counts
        _spread(*_arrays(counts), uses.astype(np.float64), holders)
        return holders

    def sums(self, by_term: Floats, by_count: Floats) -> Floats:
        """For each cell, the sum over its terms of a factor for the term times a factor for its count."""
        sums = np.zeros(self.counts.shape[0])
        _gather(*_arrays(self.counts), self.counts.data, by_term, by_count, sums)
        return sums

    def products(self, queries: sparse.csr_array, factors: Floats, by_count: Floats, out: Floats) -> None:
        """out[query, cell] becomes the same sum over the terms that the two share.

        `factors` has an entry for each entry of `queries`.
        """
        postings = self.postings
        _products(*_arrays(queries), factors, *_arrays(postings), postings.data, by_count, out)


def _arrays(matrix: sparse.csr_array | sparse.csc_array) -> tuple[Array, Array]:
    """Where each line starts, and its entries' places. Unsigned, they spare the kernels a test for each."""
    starts, places = (each.astype(np.int32, copy=False).view(np.uint32) for each in (matrix.indptr, matrix.indices))
    return starts, places


@kernel
def _spread(starts: Array, terms: Array, by_cell: Floats, by_term: Floats) -> None:
    for cell in range(len(by_cell)):
        for at in range(starts[cell], starts[cell + 1]):
            by_term[terms[at]] += by_cell[cell]


@kernel
def _gather(starts: Array, terms: Array, counts: Array, by_term: Floats, by_count: Floats, sums: Floats) -> None:
    for cell in range(len(sums)):
        for at in range(starts[cell], starts[cell + 1]):
            sums[cell] += by_term[terms[at]] * by_count[counts[at]]


@kernel
def _products(
    query_starts: Array,
    query_terms: Array,
    factors: Floats,
    starts: Array,
    cells: Array,
    counts: Array,
    by_count: Floats,
    out: Floats,
) -> None:
    """The queries are rows of terms. `starts`, `cells` and `counts` are the postings of each stored term."""
    for query in range(len(out)):
        sums = out[query]
        sums[:] = 0
        for entry in range(query_starts[query], query_starts[query + 1]):
            term = query_terms[entry]
            if term < len(starts) - 1:
                factor = factors[entry]
                for at in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
                    sums[cells[at]] += factor * by_count[counts[at]]
