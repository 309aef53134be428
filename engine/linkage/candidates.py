"""Blocking: the few pairs for each row that are worth comparing, found without looking at all pairs.

Each row gets MinHash signatures of its words and values, with the rare ones likelier to be drawn. Rows are sorted by
a few signatures at a time and paired with their neighbours, and each row keeps the pairs that share most signatures.
Short lists also get each row's nearest by character n-grams, which finds texts that have no whole word in common.
"""

import numpy as np
from scipy import sparse

from engine.compute import Array, Ints, Progress, chunks, in_threads, stage
from engine.linkage.arrays import packed, ranks_within, row_sizes, sorted_set, unordered, unpacked
from engine.linkage.fields import Field, Part
from engine.linkage.records import Records
from engine.linkage.words import WordsField

_SIGNATURES = 24
_SORTED_BY = 3
_BITS = 21  # Of each signature in a sorting key.
_REACH = 2  # Neighbours on either side.
_KEPT = 3
_KEPT_IN_SHORT_LISTS = 6
_FEW_PAIRS = 2000  # So few are all compared.
_MOST_PAIRS_BY_GRAMS = 15_000_000
_CELLS_AT_ONCE = 1_000_000


def candidate_pairs(records: Records, progress: Progress) -> Ints:
    """Packed and sorted. In one list the earlier row is on the left."""
    left, right = records.sides
    if records.all_pairs <= _FEW_PAIRS:
        keys = packed(np.repeat(left, len(right)), np.tile(right, len(left)))
        return keys[np.less(*unpacked(keys))]
    is_short = records.all_pairs <= _MOST_PAIRS_BY_GRAMS
    signatures = _signatures(records, stage(progress, 0, 0.5))
    found = [_by_signatures(records, signatures, _KEPT_IN_SHORT_LISTS if is_short else _KEPT, stage(progress, 0.5, 1))]
    if is_short:
        ways = [(left, right)] if records.split is None else [(left, right), (right, left)]
        found += [_by_grams(records.fields[at], *way) for at in records.with_part(Part.NAME) for way in ways]
    return sorted_set(np.concatenate(found))


def random_pairs(records: Records, count: int) -> Ints:
    random = np.random.default_rng(0)
    left, right = (random.choice(rows, count) for rows in records.sides)
    return sorted_set(unordered(left, right)[left != right])


def pairs_sharing(records: Records, at: int, most: int) -> Ints:
    """A random sample of the pairs that have the same value in one field."""
    random = np.random.default_rng(at)
    codes = records.fields[at].codes
    left, right = records.sides
    seekers = random.choice(left, min(len(left), 20 * most), replace=False)
    by_value = right[np.argsort(codes[right], kind="stable")]
    first, last = (np.searchsorted(codes[by_value], codes[seekers], side) for side in ("left", "right"))
    has_any = (last > first) & (codes[seekers] >= 0)
    seekers = seekers[has_any]
    others = by_value[random.integers(first[has_any], last[has_any])]
    return sorted_set(unordered(seekers, others)[seekers != others][:most])


def _signatures(records: Records, progress: Progress) -> Array:
    """[row, signature]: the key that wins each draw. A row that shares no key gets numbers of its own."""
    rows = np.union1d(*records.sides)
    held = []
    for field in records.fields:
        keys = field.keys()
        holders = np.bincount(field.codes[rows] + 1, minlength=keys.shape[0] + 1)[1:] @ keys
        # A key that only one row has, as most typing errors are, can find nothing.
        shared = keys[:, np.flatnonzero(holders > 1)]
        shared.resize(shared.shape[0] + 1, shared.shape[1])
        held.append(shared[field.codes])
    keys = sparse.hstack(held, format="csr")
    rarity = np.log1p(records.size / np.maximum(np.bincount(keys.indices, minlength=keys.shape[1]), 1))
    has_keys = row_sizes(keys) > 0
    signatures = np.repeat(np.arange(records.size, dtype=np.int32)[:, None] + keys.shape[1], _SIGNATURES, axis=1)

    def draw(number: int) -> None:
        arrivals = np.random.default_rng(number).exponential(size=len(rarity)) / rarity**2
        places = np.empty(len(rarity), np.int32)
        places[np.argsort(arrivals)] = np.arange(len(rarity))
        signatures[has_keys, number] = np.minimum.reduceat(places[keys.indices], keys.indptr[:-1][has_keys])

    in_threads(draw, range(_SIGNATURES), progress, keys.nnz > 100_000)
    return signatures


def _by_signatures(records: Records, signatures: Array, kept: int, progress: Progress) -> Ints:
    left, right = records.sides

    def neighbours(number: int) -> tuple[Ints, Array]:
        keys = np.zeros(records.size, np.int64)
        for next_one in range(number, number + _SORTED_BY):
            keys = keys << _BITS | signatures[:, next_one % _SIGNATURES] & (1 << _BITS) - 1
        leading = keys >> _BITS * (_SORTED_BY - 1)
        ordered = right[np.argsort(keys[right], kind="stable")]
        if records.split is None:
            ours = np.concatenate([ordered[:-step] for step in range(1, _REACH + 1)])
            theirs = np.concatenate([ordered[step:] for step in range(1, _REACH + 1)])
        else:
            places = np.searchsorted(keys[ordered], keys[left])[:, None] + np.arange(-_REACH, _REACH)
            ours = np.repeat(left, 2 * _REACH)
            theirs = ordered[places.clip(0, len(ordered) - 1).ravel()]
        # Between two lists, every row has to get some candidate.
        is_kept = (leading[ours] == leading[theirs]) | (number == 0 and records.split is not None)
        ours, theirs = ours[is_kept], theirs[is_kept]
        shared = np.count_nonzero(signatures[ours] == signatures[theirs], axis=1).astype(np.int8)
        np.maximum.at(most_shared[number], ours, shared)
        np.maximum.at(most_shared[number], theirs, shared)
        return np.asarray(unordered(ours, theirs)), shared

    most_shared = np.zeros((_SIGNATURES, records.size), np.int8)
    passes = in_threads(neighbours, range(_SIGNATURES), progress, records.size > 10_000)
    # The pairs that are far behind both rows' best are dropped before the costly sorting.
    enough = (most_shared.max(axis=0) + 1) // 2
    keys = sorted_set(
        np.concatenate([keys[shared >= np.minimum(*enough[np.array(unpacked(keys))])] for keys, shared in passes])
    )
    ours, theirs = unpacked(keys)
    shared = np.concatenate(
        [
            np.count_nonzero(signatures[ours[part]] == signatures[theirs[part]], axis=1)
            for part in chunks(len(keys), 100_000)
        ]
        or [np.zeros(0, np.int64)]
    )
    ranks = ranks_within(np.concatenate([ours, theirs]), np.tile(shared, 2)).reshape(2, -1)
    return np.asarray(keys[ranks.min(axis=0) < kept])


def _by_grams(field: Field, seekers: Ints, others: Ints) -> Ints:
    assert isinstance(field, WordsField)
    left, right = (rows[field.codes[rows] >= 0] for rows in (seekers, others))
    kept = min(_KEPT_IN_SHORT_LISTS + 1, len(right))
    if not kept or not len(left):
        return np.zeros(0, np.int64)
    stored = field.vectors[field.codes[right]].T.tocsr()

    def nearest(part: slice) -> Ints:
        cosines = (field.vectors[field.codes[left[part]]] @ stored).toarray()
        theirs = right[np.argpartition(-cosines, kept - 1, axis=1)[:, :kept]].ravel()
        ours = np.repeat(left[part], kept)
        return np.asarray(unordered(ours, theirs)[ours != theirs])

    return np.concatenate(in_threads(nearest, chunks(len(left), 1 + _CELLS_AT_ONCE // len(right))))
