"""Groups summed up in the table's own units."""

import numpy as np
import pandas as pd

from engine.columns import Encoded
from engine.compute import Array, Floats, Ints, in_threads, kernel


def group_means(values: Floats, labels: Array, k: int) -> Floats:
    """Each group's mean of one column, blanks aside; NaN where a group has only blanks."""
    totals = np.zeros((k, 3))
    _add_up(values, labels.astype(np.int64, copy=False), totals)
    return np.asarray(totals[:, 0] + totals[:, 1] / np.where(totals[:, 2] > 0, totals[:, 2], np.nan))


def commonest(codes: Floats, labels: Array, k: int) -> tuple[Floats, Floats]:
    """Each group's commonest category, the first by name among equals, and its share of the group."""
    present = ~np.isnan(codes)
    levels = int(np.fmax.reduce(codes, initial=0)) + 1
    pairs, counts = np.unique(
        labels[present].astype(np.int64) * levels + codes[present].astype(np.int64), return_counts=True
    )
    order = np.lexsort((-counts, pairs // levels))
    leaders = order[np.diff(pairs[order] // levels, prepend=-1) > 0]
    groups, (modes, shares) = pairs[leaders] // levels, np.full((2, k), np.nan)
    modes[groups], shares[groups] = (
        pairs[leaders] % levels,
        counts[leaders] / np.bincount(labels, minlength=k)[groups],
    )
    return modes, shares


def centres_in_units(table: Encoded, labels: Array, k: int) -> Encoded:
    """A row for each group: its means, and its commonest categories."""

    def summary(at: int) -> Floats:
        if table.columns[at].has_levels:
            return commonest(table.values[at], labels, k)[0]
        return group_means(table.values[at], labels, k)

    summaries = in_threads(summary, range(len(table.columns)), worthwhile=len(table) > 50_000)
    return Encoded(table.columns, np.array(summaries), pd.RangeIndex(k))


@kernel
def _add_up(values: Floats, labels: Ints, totals: Floats) -> None:
    """Each group's first value, the sum of its offsets from that, and its count."""
    for row in range(len(values)):
        if values[row] == values[row]:
            own = totals[labels[row]]
            if own[2] == 0:
                own[0] = values[row]
            own[1] += values[row] - own[0]
            own[2] += 1
