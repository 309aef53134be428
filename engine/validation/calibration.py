"""Whether chances mean what they say: of the cases given 30%, about 30% should happen."""

import numpy as np
import pandas as pd

from engine.compute import Bools, Floats, Ints
from engine.validation.intervals import error_interval

# Finer at the ends, where the chances of a rare class lie.
_EDGES = np.array([0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98])
_FEWEST_IN_A_BAND = 20


def calibration_bands(chances: Floats, happened: Bools) -> pd.DataFrame:
    """For each band of chances: their mean, the share that happened with its 95% interval, and the rows."""
    given = ~np.isnan(chances)
    chances = chances[given]
    outcomes = happened[given] * 1.0
    bands = np.searchsorted(_EDGES, chances.round(9), side="right")
    bands = _joined(np.bincount(bands))[bands]
    rows = []
    for band in np.unique(bands):
        inside = outcomes[bands == band]
        rows.append((chances[bands == band].mean(), inside.mean(), len(inside), *error_interval(inside, True, [])))
    return pd.DataFrame(rows, columns=["chance", "happened", "rows", "low", "high"])


def _joined(counts: Ints) -> Ints:
    """A new number for each band, so that one with too few rows joins the next, or the last the one before."""
    numbers = np.zeros(len(counts), np.int64)
    number = gathered = 0
    for band, count in enumerate(counts):
        if gathered >= _FEWEST_IN_A_BAND and counts[band:].sum() >= _FEWEST_IN_A_BAND:
            number += 1
            gathered = 0
        numbers[band] = number
        gathered += count
    return numbers
