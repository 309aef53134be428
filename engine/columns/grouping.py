"""An encoded column summed up, whole or by group: counts, means and modes."""

import numpy as np

from engine.compute import Array, Floats, Ints, kernel


def level_counts(codes: Array, levels: int = 0) -> Ints:
    """How often each code occurs. A blank is NaN or -1, and is not counted."""
    shifted = np.fmax(codes, -1).astype(np.int64) + 1
    return np.bincount(shifted, minlength=levels + 1)[1:]


def group_means(values: Floats, labels: Array, k: int) -> Floats:
    """Each group's mean, blanks aside; NaN where a group has only blanks."""
    totals = np.zeros((k, 3))
    readable = np.ascontiguousarray(values).view()
    readable.flags.writeable = False  # One compiled signature serves stored and derived columns.
    _add_up(readable, labels.astype(np.int64, copy=False), totals)
    firsts, offsets, counts = totals.T
    return np.asarray(firsts + offsets / np.where(counts > 0, counts, np.nan))


def group_modes(codes: Floats, labels: Array, k: int) -> tuple[Floats, Floats]:
    """Each group's commonest code, the lowest among equals, and its share of the group."""
    present = ~np.isnan(codes)
    levels = int(np.fmax.reduce(codes, initial=0)) + 1
    pairs = labels[present].astype(np.int64) * levels + codes[present].astype(np.int64)
    distinct, counts = np.unique(pairs, return_counts=True)
    pair_groups, pair_codes = np.divmod(distinct, levels)
    order = np.lexsort((-counts, pair_groups))
    leaders = order[np.diff(pair_groups[order], prepend=-1) > 0]
    groups = pair_groups[leaders]
    modes, shares = np.full((2, k), np.nan)
    modes[groups] = pair_codes[leaders]
    shares[groups] = counts[leaders] / np.bincount(labels, minlength=k)[groups]
    return modes, shares


@kernel
def _add_up(values: Floats, labels: Ints, totals: Floats) -> None:
    """`totals` gets, for each group, its first value, the sum of its offsets from that, and its count."""
    for row in range(len(values)):
        if values[row] == values[row]:
            own = totals[labels[row]]
            if own[2] == 0:
                own[0] = values[row]
            own[1] += values[row] - own[0]
            own[2] += 1
