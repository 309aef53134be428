"""Each column sorted once, as entries. An entry is one integer: a value's rank, then its row's class, then the row."""

import numpy as np

from engine.columns import Encoded, Target
from engine.compute import Bools, Floats, Ints, Progress, in_threads, kernel, quiet
from engine.errors import InputError
from engine.tree.nodes import BLANK
from engine.words import quoted

CLASS_SHIFT = 26
RANK_SHIFT = 36
ROW_MASK = (1 << CLASS_SHIFT) - 1
CLASS_MASK = (1 << (RANK_SHIFT - CLASS_SHIFT)) - 1
MOST_CLASSES = 1000


def sorted_entries(table: Encoded, target: Target, rows: Ints, progress: Progress = quiet) -> Ints:
    """[column, row]. A category's rank is its code. Texts and tags all have rank 0, and so go by class."""
    if len(target.classes) > MOST_CLASSES:
        raise InputError(
            f"{quoted(target.name)} has {len(target.classes):,} different values and a tree takes "
            f"{MOST_CLASSES:,} classes; choose another target."
        )
    if len(table) > ROW_MASK:
        raise InputError(f"A tree takes at most {ROW_MASK:,} rows; keep fewer.")
    tags = rows | (target.values[rows].astype(np.int64) << CLASS_SHIFT) if target.classifies else rows
    entries = np.empty((len(table.columns), len(rows)), np.int64)

    def sort(at: int) -> None:
        if table.columns[at].has_terms:
            entries[at] = np.sort(tags)
            return
        # As infinity, blanks sort last and leave numpy its fast sort.
        values = np.fmin(table.values[at].take(rows), np.inf)
        if table.columns[at].has_levels:
            entries[at] = (np.minimum(values, BLANK).astype(np.int64) << RANK_SHIFT) | tags
            entries[at].sort()
        else:
            _rank(values, values.argsort(), tags, entries[at])

    in_threads(sort, range(len(entries)), progress, worthwhile=entries.size > 50_000)
    return entries


def without(entries: Ints, rows: Ints, table_rows: int) -> Ints:
    """The entries of all other rows, still sorted."""
    kept = np.ones(table_rows, bool)
    kept[rows] = False
    rest = np.empty((len(entries), entries.shape[1] - len(rows)), np.int64)
    in_threads(lambda at: _filter(entries[at], kept, rest[at]), range(len(entries)), worthwhile=rest.size > 500_000)
    return rest


@kernel
def _rank(values: Floats, order: Ints, tags: Ints, entries: Ints) -> None:
    """Fill in `entries` in sorted order. `tags` holds each row's class and number, already shifted."""
    rank = -1
    previous = np.nan
    for at in range(len(order)):
        value = values[order[at]]
        rank += value != previous
        entries[at] = ((BLANK if value == np.inf else rank) << RANK_SHIFT) | tags[order[at]]
        previous = value


@kernel
def _filter(entries: Ints, kept: Bools, rest: Ints) -> None:
    """Copy to `rest` the entries of the rows that are kept, which exactly fill it."""
    count = 0
    for entry in entries:
        if count < len(rest):
            rest[count] = entry
            count += kept[entry & ROW_MASK]
