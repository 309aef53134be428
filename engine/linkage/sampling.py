"""Samples of pairs, the same every time."""

import numpy as np

from engine.compute import Ints
from engine.linkage.arrays import sorted_by, sorted_set, unordered
from engine.linkage.records import Records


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
    by_value = sorted_by(codes, right)
    first, last = (np.searchsorted(codes[by_value], codes[seekers], side) for side in ("left", "right"))
    has_any = (last > first) & (codes[seekers] >= 0)
    seekers = seekers[has_any]
    others = by_value[random.integers(first[has_any], last[has_any])]
    return sorted_set(unordered(seekers, others)[seekers != others][:most])
