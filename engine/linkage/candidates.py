"""Blocking: the few pairs for each row that are worth comparing, found without looking at all pairs."""

from itertools import combinations

import numpy as np
import pandas as pd

from engine.compute import Ints, Progress, chunks, in_threads
from engine.linkage.arrays import packed, pairs_within, sorted_set, unordered, unpacked
from engine.linkage.fields import Part
from engine.linkage.minhash import WORTH_THREADS, by_signatures
from engine.linkage.records import Records
from engine.linkage.words import WordsField

_FEW_PAIRS = 2000  # So few are all compared.
_KEPT = 2
_KEPT_IN_SHORT_LISTS = 6
_MOST_PAIRS_BY_GRAMS = 15_000_000
_CELLS_AT_ONCE = 1_000_000
_MOST_KEYS = 30
_LARGEST_BLOCK = 6


def candidate_pairs(records: Records, progress: Progress) -> Ints:
    """Packed and sorted, with the earlier row on the left."""
    left, right = records.sides
    if records.all_pairs <= _FEW_PAIRS:
        keys = packed(np.repeat(left, len(right)), np.tile(right, len(left)))
        return np.asarray(keys[np.less(*unpacked(keys))])
    is_short = records.all_pairs <= _MOST_PAIRS_BY_GRAMS
    found = [by_signatures(records, _KEPT_IN_SHORT_LISTS if is_short else _KEPT, progress), *_by_other_fields(records)]
    for field in records.fields if is_short else ():
        if isinstance(field, WordsField) and field.part == Part.NAME:
            found.append(_by_grams(field, left, right))
            if records.split is not None:
                found.append(_by_grams(field, right, left))
    return sorted_set(np.concatenate(found))


def _by_other_fields(records: Records) -> list[Ints]:
    """The rows that are the same but for one or two fields, which finds those whose values are all common."""
    rows = records.on_either_side
    fields = range(len(records.fields))
    whole = records.digests(fields)
    omissions = [*combinations(fields, 1), *combinations(fields[:_MOST_KEYS], 2)]

    def same_but_for(omitted: tuple[int, ...]) -> Ints:
        blocks, _ = pd.factorize((whole - records.digests(omitted))[rows])
        is_small = np.bincount(blocks)[blocks] <= _LARGEST_BLOCK
        ours, theirs = (rows[is_small][side] for side in pairs_within(blocks[is_small]))
        is_wanted = (ours < records.split) & (theirs >= records.split) if records.split else np.ones(len(ours), bool)
        # Where most rows meet another, the fields that are left say too little.
        if len(omitted) > 1 and np.count_nonzero(is_wanted) >= len(rows) / 2:
            return np.zeros(0, np.int64)
        return packed(ours[is_wanted], theirs[is_wanted])

    tried = [each for each in omissions if len(each) < len(fields)][:_MOST_KEYS]
    return in_threads(same_but_for, tried, worthwhile=records.size > WORTH_THREADS)


def _by_grams(field: WordsField, seekers: Ints, others: Ints) -> Ints:
    """Each seeker's nearest by character n-grams, which finds texts that have no whole word in common."""
    seekers, others = (rows[field.codes[rows] >= 0] for rows in (seekers, others))
    if not len(seekers) or not len(others):
        return np.zeros(0, np.int64)
    kept = min(_KEPT_IN_SHORT_LISTS + 1, len(others))
    stored = field.vectors[field.codes[others]].T.tocsr()

    def nearest(part: slice) -> Ints:
        cosines = (field.vectors[field.codes[seekers[part]]] @ stored).toarray()
        theirs = others[np.argpartition(-cosines, kept - 1, axis=1)[:, :kept]].ravel()
        ours = np.repeat(seekers[part], kept)
        return np.asarray(unordered(ours, theirs)[ours != theirs])

    return np.concatenate(in_threads(nearest, chunks(len(seekers), 1 + _CELLS_AT_ONCE // len(others))))
