"""The top n, with ties going to whichever comes first."""

import numpy as np
from numpy.typing import ArrayLike

from engine.compute import Ints


def top(scores: ArrayLike, most: int | None = None) -> Ints:
    """The positions of the `most` highest scores, highest first. A NaN is no score, and is never listed."""
    values = np.asarray(scores, np.float64)
    candidates = np.flatnonzero(~np.isnan(values))
    if most is not None and 0 < most < len(candidates):
        # Only those that reach the last place need sorting.
        last_place = np.partition(values[candidates], -most)[-most]
        candidates = np.flatnonzero(values >= last_place)
    return candidates[np.argsort(-values[candidates], kind="stable")[:most]]


def top_in_order(scores: ArrayLike, most: int) -> Ints:
    """The same positions as `top`, in their own order."""
    return np.sort(top(scores, most))
