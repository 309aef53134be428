"""Bringing 15% and 0.15 to the scale on which a stored column holds them."""

import numpy as np

from engine.cells import Cells, glimpse, percent_signs, write_cells
from engine.compute import Bools, Floats
from engine.files import Sheet

_NEARLY_ALL = 0.9


def percentages_among_fractions(cells: Cells, stored: Sheet, name: str) -> Bools:
    """The cells such as 15%, if the stored column holds such a share as 0.15."""
    signed = percent_signs(cells)
    if not signed.any() or _typed_as_percentages(stored, name):
        return np.zeros(len(cells), bool)
    sizes = _sizes(stored, name)
    return signed & bool(len(sizes) and np.mean(sizes <= 1) >= _NEARLY_ALL)


def fractions_among_percentages(cells: Cells, values: Floats, stored: Sheet, name: str) -> Bools:
    """The cells such as 0.15, if the stored column was typed as 15% and no bare number is above 1."""
    bare = ~percent_signs(cells) & ~np.isnan(values)
    given = np.abs(values[bare])
    if not (given % 1).any() or given.max() > 1 or not _typed_as_percentages(stored, name):
        return np.zeros(len(cells), bool)
    sizes = _sizes(stored, name)
    return bare & bool(len(sizes) and np.median(sizes) > 1)


def rescaled(values: Floats, where: Bools, power: int) -> Floats:
    """Times a power of ten, by moving the decimal point: 0.07 * 100 is not quite 7."""
    result = values.astype(np.float64)
    where = where & ~np.isnan(result)
    result[where] = [float(f"{value * 10.0**power:.15g}") for value in result[where]]
    return result


def _typed_as_percentages(stored: Sheet, name: str) -> bool:
    return name in stored.cells and bool(percent_signs(glimpse(write_cells(stored.cells[name]))).any())


def _sizes(stored: Sheet, name: str) -> Floats:
    sizes = np.abs(stored.frame[name].to_numpy(np.float64, na_value=np.nan))
    return sizes[sizes > 0]
