"""Arithmetic that comes out as it would on paper, so that 0.1 and 0.2 make 0.3."""

import numpy as np

from engine.cells import SPREADSHEET_DIGITS
from engine.compute import Floats, Ints

_EXACT_POWERS = 22  # No higher power of ten is exactly a float.


def tidied(values: Floats, digits: int = SPREADSHEET_DIGITS) -> Floats:
    """Rounded to so many significant digits, which takes off the noise that binary fractions leave."""
    with np.errstate(all="ignore"):
        decimals = digits - 1 - np.floor(np.log10(np.abs(values)))
        can_be_rounded = (decimals > 0) & (decimals <= _EXACT_POWERS)
        scale = 10.0 ** np.where(can_be_rounded, decimals, 0)
        return np.where(can_be_rounded, np.rint(values * scale) / scale, values)


def sums(places: Ints, amounts: Floats, size: int) -> Floats | Ints:
    """The total at each place, added up in whole units of the last decimal."""
    for decimals in range(10):
        units = np.rint(amounts * 10**decimals)
        if np.abs(units).sum() < 2**53 and (units / 10**decimals == amounts).all():
            totals = np.bincount(places, units, size)
            return totals / 10**decimals if decimals else totals.astype(np.int64)
    return tidied(np.bincount(places, amounts, size).astype(np.float64), SPREADSHEET_DIGITS - 1)
