"""How far an error measured on some rows may lie from the error on all such rows: 95% intervals."""

import numpy as np
import pandas as pd

from engine.compute import Floats, Ints

# Student's t at 97.5%, for 1 to 9 degrees of freedom.
_CRITICAL_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)


def critical_t(degrees: int) -> float:
    if degrees <= len(_CRITICAL_T):
        return _CRITICAL_T[degrees - 1]
    return 1.96 + 2.372 / degrees + 3.1 / degrees**2  # Right to 0.002.


def margin(values: Floats, clusters: Ints | None = None) -> float:
    """Half the width of the interval for a mean, where values in one cluster may move together."""
    codes = np.arange(len(values)) if clusters is None else pd.factorize(clusters)[0]
    totals = np.bincount(codes, values - values.mean())
    count = len(totals)
    if count < 2:
        return np.inf
    variance = (totals**2).sum() * count / (count - 1) / len(values) ** 2
    return float(critical_t(count - 1) * np.sqrt(variance))


def error_interval(losses: Floats, classifies: bool, clusterings: list[Ints]) -> tuple[float, float]:
    """By the widest margin: that of independent rows, or of any way in which they cluster."""
    error = float(losses.mean())
    widest = max(margin(losses, clusters) for clusters in [None, *clusterings])
    if not classifies:
        # Errors are skewed to the right, so the interval is even on a log scale, while that is not absurd.
        if 0 < widest < error:
            return error * float(np.exp(-widest / error)), error * float(np.exp(widest / error))
        return max(error - widest, 0), error + widest
    z = 1.96
    if 0 < error < 1 and clusterings:
        effective_rows = min(z**2 * error * (1 - error) / widest**2, len(losses))
    else:
        effective_rows = min([len(losses), *(len(np.unique(clusters)) for clusters in clusterings[:1])])
    if not effective_rows:
        return 0.0, 1.0
    # Wilson's interval, which stays sensible with few mistakes or none.
    pull = z**2 / effective_rows
    centre = (error + pull / 2) / (1 + pull)
    half = float(np.sqrt(pull * error * (1 - error) + pull**2 / 4)) / (1 + pull)
    return min(max(centre - half, 0), error), max(min(centre + half, 1), error)
