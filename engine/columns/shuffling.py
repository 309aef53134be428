"""An order of the rows that is as good as random, and depends only on what they hold."""

import numpy as np

from engine.compute import Array, Floats, Ints

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # An odd number with well-spread bits.


def row_digests(*tables: Floats) -> Array:
    """64 bits for each row, equal for equal rows. Each table is [column, row], or one column."""
    digest = np.zeros(tables[0].shape[-1], np.uint64)
    for table in tables:
        for values in np.atleast_2d(table):
            digest ^= np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
            digest ^= digest >> np.uint64(31)
            digest *= _MIXER
            digest ^= digest >> np.uint64(29)
    return digest


def content_order(*tables: Floats) -> Ints:
    """The rows shuffled by their content alone, so that folds and samples ignore the order of a file."""
    digest = row_digests(*tables)
    # Copies of a row get keys of their own, or a sample would take all of them or none.
    order = np.argsort(digest)
    ranked = digest[order]
    places = np.arange(len(order))
    first_copies = np.where(ranked != np.roll(ranked, 1), places, 0)
    copy_number = places - np.maximum.accumulate(first_copies)
    if copy_number.any():
        order = order[np.argsort(ranked + copy_number.astype(np.uint64) * _MIXER)]
    return order
