"""Rare categories that are a slip of the keys away from a common one."""

import re

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from engine.columns import Column, level_counts
from engine.compute import Floats, Ints
from engine.ranking import top
from engine.words import exact

_SHORTEST = 3
_LONG = 8  # From this length a name can have two slips.
_TIMES_COMMONER = 10
_MOST_SLIPS_ALIKE = 3  # Rows. More of one spelling are a category of their own.
_MOST_COMMON = 500
_MOST_RARE = 20_000


def intended_levels(column: Column, values: Floats) -> Ints:
    """For each level, the one that it seems to be a misspelling of, or -1."""
    counts = level_counts(values, len(column.levels))
    common = top(np.where(counts >= _TIMES_COMMONER, counts, np.nan), _MOST_COMMON)
    rare = np.flatnonzero((counts > 0) & (counts <= _MOST_SLIPS_ALIKE))
    intended = np.full(len(counts), -1)
    if not len(common) or not 0 < len(rare) <= _MOST_RARE:
        return intended
    common_names, rare_names = ([exact(name).casefold() for name in column.levels[each]] for each in (common, rare))
    lengths = np.array([len(name) for name in common_names])
    allowed = (lengths >= _SHORTEST).astype(int) + (lengths >= _LONG)
    # Where common values are that close to each other, as codes are, closeness is no sign of a slip.
    is_distinctive = (_edits(common_names, common_names) <= allowed).sum(axis=0) == 1
    is_close = (_edits(rare_names, common_names) <= allowed) & is_distinctive & (lengths >= _SHORTEST)
    is_close &= counts[common] >= _TIMES_COMMONER * counts[rare, None]
    for at in np.flatnonzero(is_close.any(axis=1)):
        twin = int(is_close[at].argmax())
        if re.findall(r"\d+", rare_names[at]) == re.findall(r"\d+", common_names[twin]):  # Another number is meant.
            intended[rare[at]] = common[twin]
    return intended


def _edits(names: list[str], others: list[str]) -> Ints:
    """[name, other]: letters added, dropped, changed or swapped, counted up to 3."""
    return cdist(names, others, scorer=OSA.distance, score_cutoff=2, dtype=np.int8)
