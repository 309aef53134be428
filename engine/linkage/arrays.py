"""Steps over many pairs at once. A set of pairs is two arrays of positions, or one of packed keys."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA
from scipy import sparse

from engine.compute import Array, Floats, Ints, chunks

_ENTRIES_AT_ONCE = 500_000


def packed(left: Array, right: Array) -> Ints:
    return np.asarray(left.astype(np.int64) << 32 | right)


def unpacked(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF


def unordered(left: Array, right: Array) -> Ints:
    return packed(np.minimum(left, right), np.maximum(left, right))


def sorted_set(keys: Ints) -> Ints:
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) > 0]


def sorted_by(keys: Array, rows: Ints) -> Ints:
    """The rows in order of their keys, the earlier first among equals. Two plain sorts outrun a stable one."""
    ordered = rows[np.argsort(keys[rows])]
    ordered_keys = keys[ordered]
    runs = np.cumsum(np.diff(ordered_keys, prepend=ordered_keys[:1]) != 0)
    return _by_small_keys(runs, ordered)


def _by_small_keys(keys: Array, rows: Ints) -> Ints:
    """The same for a key beside each row, if the keys fit in 32 bits."""
    return unpacked(np.sort(packed(keys, rows)))[1]


def once_each(work: Callable[[Ints, Ints], Array], left: Array, right: Array) -> Array:
    """`work` on every pair, with the pairs that repeat worked out once."""
    positions, keys = pd.factorize(packed(left, right))
    return np.asarray(work(*unpacked(keys))[..., positions])


def places_in_runs(keys: Array) -> Ints:
    """For sorted keys, how many equal ones come before each."""
    places = np.arange(len(keys))
    starts = np.where(np.diff(keys, prepend=keys[:1] - 1) != 0, places, 0)
    places -= np.maximum.accumulate(starts, out=starts)
    return places


def ranks_within(owners: Array, scores: Array) -> Ints:
    """Each score's place among its owner's, with 0 for the highest and ties going to the earlier."""
    order = np.argsort(-scores, kind="stable")
    order = order[_by_small_keys(owners[order], np.arange(len(order)))]
    ranks = np.empty(len(order), np.int64)
    ranks[order] = places_in_runs(owners[order])
    return ranks


def crossed(left_sizes: Array, right_sizes: Array) -> tuple[Ints, Ints, Ints]:
    """Every item of each left run with every item of its right run: the run, and the two items' positions."""
    runs = np.repeat(np.arange(len(left_sizes)), left_sizes * right_sizes)
    left_places, right_places = np.divmod(places_in_runs(runs), right_sizes[runs])
    left_starts = np.cumsum(left_sizes) - left_sizes
    right_starts = np.cumsum(right_sizes) - right_sizes
    return runs, left_starts[runs] + left_places, right_starts[runs] + right_places


def pairs_within(groups: Ints) -> tuple[Ints, Ints]:
    """Every pair of rows that share a group, one group after another, with the earlier row on the left."""
    sizes = np.bincount(groups)
    members = np.flatnonzero(sizes[groups] > 1)
    members = members[np.argsort(groups[members], kind="stable")]
    _, ours, theirs = crossed(sizes[sizes > 1], sizes[sizes > 1])
    return members[ours[ours < theirs]], members[theirs[ours < theirs]]


def incidence(owners: Array, items: Array, shape: tuple[int, int]) -> sparse.csr_array:
    """[owner, item]: true where the owner has the item."""
    return sparse.csr_array((np.ones(len(owners), bool), (owners.astype(np.int32), items.astype(np.int32))), shape)


def row_sizes(matrix: sparse.csr_array) -> Array:
    return np.asarray(np.diff(matrix.indptr))


def row_owners(matrix: sparse.csr_array) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), row_sizes(matrix))


def row_products(matrix: sparse.csr_array, left: Array, right: Array) -> Floats:
    """A few at a time, so that long texts take no more memory than short ones."""
    products = np.empty(len(left))
    for part in chunks(len(left), 1 + _ENTRIES_AT_ONCE * matrix.shape[0] // max(1, matrix.nnz)):
        products[part] = matrix[left[part]].multiply(matrix[right[part]]).sum(axis=1)
    return products


def edits(left: Any, right: Any, *, most: int) -> Array:
    """Keystrokes between texts, with two letters swapped as one. Any more than `most` count as `most` + 1."""
    return np.asarray(process.cpdist(left, right, scorer=OSA.distance, score_cutoff=most))
