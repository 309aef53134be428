"""Telling rows that were copied from rows that are alike by chance."""

import numpy as np
import pandas as pd

from engine.columns import Encoded, Target, row_digests
from engine.compute import Array, Floats, Ints

_MOST_CELLS = 500_000
_FEWEST_SAMPLED = 5000
_LEAST_SHARE = 0.01  # Fewer copies than this cannot move a figure.
_FEWEST_DISTINCT = 10
_MOST_COPIES = 20  # Rows that come more often than this on average are a table's few types, which new rows share.


def find_copies(table: Encoded, target: Target, shuffled: Ints) -> Ints | None:
    """A code for each row that its copies share, or None if chance explains the repeats among `shuffled`."""
    sample = shuffled[: max(_FEWEST_SAMPLED, _MOST_CELLS // len(table.columns))]
    features = table.values.take(sample, axis=1)
    fewest = max(3, _LEAST_SHARE * len(sample) ** 2 / max(len(shuffled), 1))
    if _repeats(row_digests(features)) < fewest:
        return None
    whole_rows = np.vstack([features, target.values[sample]])
    if not all(column.repeats_by_chance for column in table.columns) or _exceed_chance(features, fewest):
        digests = row_digests(table.values)
    elif _exceed_chance(whole_rows, fewest) or _come_in_sets(whole_rows):
        digests = row_digests(table.values, target.values)
    else:
        return None
    codes, _ = pd.factorize(digests)
    distinct = np.count_nonzero(np.bincount(codes[shuffled]))
    return codes.astype(np.int64) if distinct >= max(_FEWEST_DISTINCT, len(shuffled) / _MOST_COPIES) else None


def _exceed_chance(values: Floats, fewest: float) -> bool:
    """Whether rows repeat far more than with each column shuffled, and too exactly for related columns to be why.

    Where related columns make rows coincide, many more pairs miss by one cell than match in all.
    """
    cells = np.array([row_digests(column) for column in values])
    cells *= np.random.default_rng(0).integers(2**63, size=(len(cells), 1), dtype=np.uint64) * 2 + 1
    digests = cells.sum(axis=0)
    by_chance = _repeats(np.random.default_rng(0).permuted(cells, axis=1).sum(axis=0))
    if _repeats(digests) < 2 * by_chance + fewest:
        return False
    exact = _pairs(digests)
    one_cell_apart = sum(_pairs(digests - column) - exact for column in cells)
    return one_cell_apart < exact


def _come_in_sets(values: Floats) -> bool:
    """Whether far too many rows come exactly twice, or three times, and so on, as when a file is appended to itself.

    For rows drawn independently from any population, m! times the number seen m times is log-convex in m.
    """
    seen = np.bincount(_counts(row_digests(values)), minlength=_MOST_COPIES + 2)[: _MOST_COPIES + 2]
    noise = 3 * np.sqrt(seen)
    least = np.maximum(seen - noise, 0)
    most = seen + noise + 3
    times = np.arange(2, _MOST_COPIES + 1)
    return bool((times * least[times] ** 2 > (times + 1) * most[times - 1] * most[times + 1]).any())


def _counts(digests: Array) -> Ints:
    return np.unique(digests, return_counts=True)[1]


def _repeats(digests: Array) -> int:
    return len(digests) - len(_counts(digests))


def _pairs(digests: Array) -> int:
    counts = _counts(digests)
    return int((counts * (counts - 1) // 2).sum())
