"""Candidates by MinHash: rows that share rare words and values, whichever fields they differ in.

Each row gets signatures drawn from its keys, the rare ones likelier. Rows are sorted by a few signatures at a time and
paired with their neighbours, and each row keeps the pairs that share most signatures.
"""

from functools import partial, reduce

import numpy as np
from scipy import sparse

from engine.compute import Array, Bools, Ints, Progress, chunks, in_threads, stage
from engine.linkage.arrays import ranks_within, row_sizes, sorted_by, unordered, unpacked
from engine.linkage.records import Records

_SIGNATURES = 24
_SORTED_BY = 3
_BITS = 21  # Of each signature in a sorting key.
_SORTINGS_AT_ONCE = 4
_REACH = 2  # Neighbours on either side.
WORTH_THREADS = 10_000  # Rows.


def by_signatures(records: Records, kept: int, progress: Progress) -> Ints:
    """Packed pairs, about `kept` for each row."""
    signatures = _signatures(records, stage(progress, 0, 0.5))
    # A byte of each signature is enough to count those that two rows share, and far quicker to look up.
    sketches = signatures.T.astype(np.uint8, order="C")
    sort = partial(_neighbours, records, signatures, sketches)
    keys = np.zeros(0, np.int64)
    shared = np.zeros(0, np.int8)
    for batch in chunks(_SIGNATURES, _SORTINGS_AT_ONCE):
        found = in_threads(sort, range(batch.start, batch.stop), worthwhile=records.size > WORTH_THREADS)
        keys, shared = map(np.concatenate, zip((keys, shared), *found, strict=True))
        del found
        keys, shared = _best(keys, shared, records.size, kept)
        progress(0.5 + batch.stop / _SIGNATURES / 2)
    return keys


def _best(keys: Ints, shared: Array, rows: int, kept: int) -> tuple[Ints, Array]:
    """The pairs that are among the `kept` best of either of their rows."""
    contends = _contenders(keys, shared, rows)
    keys, shared = _each_once(keys[contends], shared[contends])
    ranks = ranks_within(np.concatenate(unpacked(keys), dtype=np.int32), np.tile(shared, 2))
    is_kept = ranks.reshape(2, -1).min(axis=0) < kept
    return keys[is_kept], shared[is_kept]


def _each_once(keys: Ints, shared: Array) -> tuple[Ints, Array]:
    """In order. Any copy of a pair will do, which spares a stable sort."""
    order = np.argsort(keys)
    firsts = order[np.diff(keys[order], prepend=-1) > 0]
    return keys[firsts], shared[firsts]


def _contenders(keys: Ints, shared: Array, rows: int) -> Bools:
    """Those that are far behind both rows' best are dropped before the costly sorting."""
    ours, theirs = unpacked(keys)
    most_shared = np.zeros(rows, np.int8)
    np.maximum.at(most_shared, ours, shared)
    np.maximum.at(most_shared, theirs, shared)
    return np.asarray(3 * shared >= 2 * np.minimum(most_shared[ours], most_shared[theirs]))


def _signatures(records: Records, progress: Progress) -> Array:
    """[signature, row]: the key that wins each draw. A row that shares no key gets a number of its own."""
    keys = _shared_keys(records)
    holders = np.bincount(keys.indices, minlength=keys.shape[1])
    weights = np.log1p(records.size / np.maximum(holders, 1)) ** 2
    has_keys = row_sizes(keys) > 0
    own = keys.shape[1] + np.arange(records.size, dtype=np.int32)
    signatures = np.tile(own, (_SIGNATURES, 1))

    def draw(number: int) -> None:
        arrivals = np.random.default_rng(number).exponential(size=len(weights)) / weights
        places = np.empty(len(weights), np.int32)
        places[np.argsort(arrivals)] = np.arange(len(weights))
        signatures[number, has_keys] = np.minimum.reduceat(places.take(keys.indices), keys.indptr[:-1][has_keys])

    in_threads(draw, range(_SIGNATURES), progress, records.size > WORTH_THREADS)
    return signatures


def _shared_keys(records: Records) -> sparse.csr_array:
    """[row, key]. A key that only one row has, as most typing errors are, can find nothing and is left out."""
    held = []
    for field in records.fields:
        keys = field.keys()
        uses = np.bincount(field.codes[records.on_either_side] + 1, minlength=keys.shape[0] + 1)[1:]
        shared = keys[:, np.flatnonzero(uses @ keys > 1)]
        shared.resize(shared.shape[0] + 1, shared.shape[1])  # An empty last row, for the blanks.
        held.append(shared[field.codes])
    return sparse.hstack(held, format="csr")


def _neighbours(records: Records, signatures: Array, sketches: Array, number: int) -> tuple[Ints, Array]:
    """The pairs that one sorting puts close together, and how many signatures each shares."""
    left, right = records.sides
    keys = np.zeros(records.size, np.int64)
    for next_one in range(number, number + _SORTED_BY):
        keys = (keys << _BITS) | (signatures[next_one % _SIGNATURES] & (2**_BITS - 1))
    ordered = sorted_by(keys, right)
    if records.split is None:
        ours = np.concatenate([ordered[:-step] for step in range(1, _REACH + 1)])
        theirs = np.concatenate([ordered[step:] for step in range(1, _REACH + 1)])
    else:
        places = np.searchsorted(keys[ordered], keys[left])[:, None] + np.arange(-_REACH, _REACH)
        ours = np.repeat(left, 2 * _REACH)
        theirs = ordered[places.clip(0, len(ordered) - 1).ravel()]
    # Between two lists the first sorting keeps every pair, so that each row has some nearest.
    if number > 0 or records.split is None:
        is_kept = signatures[number].take(ours) == signatures[number].take(theirs)
        ours = ours[is_kept]
        theirs = theirs[is_kept]
    are_equal = sketches.take(ours, axis=0) == sketches.take(theirs, axis=0)
    # Eight at a time: multiplying by a 1 in every byte adds a word's bytes up in its highest.
    words = reduce(np.add, are_equal.view(np.uint64).T)
    shared = (words * np.uint64(0x0101010101010101)) >> np.uint64(56)
    return unordered(ours, theirs), shared.astype(np.int8)
