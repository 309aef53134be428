"""Telling which of today's groups is which of an earlier grouping's."""

from typing import Any

import numpy as np
import pandas as pd

_LEAST_OVERLAP = 0.25


def same_groups(earlier: Any, later: Any) -> dict[Any, Any]:
    """The earlier group that each later one carries on, given both for the same rows; a blank is no group.

    Pairs are taken in order of their overlap: the share of their union that they have in common.
    """
    shared = pd.crosstab(np.asarray(earlier, object), np.asarray(later, object))
    counts = shared.to_numpy()
    overlaps = counts / (counts.sum(axis=1, keepdims=True) + counts.sum(axis=0) - counts)
    pairs: dict[Any, Any] = {}
    for place in np.argsort(-overlaps, axis=None, kind="stable"):
        row, column = divmod(int(place), overlaps.shape[1])
        is_free = shared.columns[column] not in pairs and shared.index[row] not in pairs.values()
        if is_free and overlaps[row, column] > _LEAST_OVERLAP:
            pairs[shared.columns[column]] = shared.index[row]
    return pairs
