"""A column read under two rival conventions, such as a decimal point and a decimal comma."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.cells.text import Cells, blank_markers, filled
from engine.compute import Array, Bools


@dataclass(frozen=True)
class Readings:
    by_convention: dict[str, Array]  # NaN or NaT where a cell does not fit the convention.
    units: list[str] = field(default_factory=list)
    remark: str | None = None  # What a person should know of the reading, to follow the column's name.

    @cached_property
    def _fits(self) -> dict[str, Bools]:
        return {name: ~np.isnan(values) for name, values in self.by_convention.items()}

    @cached_property
    def readable(self) -> Bools:
        first, second = self._fits.values()
        return first | second

    @cached_property
    def ambiguous(self) -> Bools:
        """Cells that fit both conventions and mean something different in each."""
        first, second = self.by_convention.values()
        fits_first, fits_second = self._fits.values()
        return np.asarray(fits_first & fits_second & (first != second))

    @cached_property
    def proven(self) -> set[str]:
        """The conventions that some cell fits to the exclusion of the other."""
        first, second = self._fits.values()
        fits_only_one = first ^ second
        return {name for name, fits in self._fits.items() if (fits & fits_only_one).any()}

    def values(self, convention: str | None = None) -> Array:
        """Each cell in the only way that it can be read, or else by `convention`."""
        first, second = sorted(self.by_convention, key=lambda name: name != convention)
        if second not in self.proven:
            return self.by_convention[first]
        if not self._fits[first].any():
            return self.by_convention[second]
        return np.where(self._fits[first], self.by_convention[first], self.by_convention[second])


def stray_words(cells: Cells, readings: Readings) -> Bools:
    """The cells that hold neither a value nor a way of saying that there is none."""
    strays = filled(cells) & ~readings.readable
    if strays.any():
        strays[strays] = ~blank_markers(cells.filter(strays))
    return strays
