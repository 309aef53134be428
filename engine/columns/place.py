"""A latitude and a longitude taken together, and compared by great-circle distance."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns.column import BARS, NO_LEVELS
from engine.columns.compound import CompoundColumn, Listing, listed
from engine.columns.conform import as_kind
from engine.columns.kinds import Kind
from engine.columns.sphere import district_keys, farthest_pair, kilometres, kilometres_between, unit_vectors
from engine.compute import Array, Bools, Floats, Ints
from engine.errors import InputError
from engine.words import counted, exact, quoted

HALVES = {"latitude": (-90, 90), "longitude": (-180, 360)}  # In degrees.
_MOST_FOR_DISTRICTS = 50_000


class Points(Listing):
    """A cell is the complex number latitude + longitude j, so that it sorts and hashes as one value."""

    @cached_property
    def degrees(self) -> Floats:
        cells = self.cells.to_numpy(np.complex128)
        return np.array([cells.real, cells.imag])

    @cached_property
    def vectors(self) -> Floats:
        return unit_vectors(*self.degrees)

    @cached_property
    def middle(self) -> tuple[float, float]:
        x, y, z = self.vectors.sum(axis=1)
        return float(np.degrees(np.arctan2(z, np.hypot(x, y)))), float(np.degrees(np.arctan2(y, x)))


@dataclass(frozen=True, eq=False)
class PlaceColumn(CompoundColumn):
    kind = Kind.PLACE
    search_cost = 10
    typed_dtype = "float64"

    stored: Points
    new: Points
    pair: tuple[Hashable, Hashable]  # The columns of the latitude and the longitude.

    @classmethod
    def from_cells(cls, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        raise InputError(f'A place is two columns; give them as in places={{"at": ({quoted(cells.name)}, "lon")}}.')

    @classmethod
    def from_pair(cls, name: Hashable, frame: pd.DataFrame, pair: tuple[Hashable, Hashable]) -> tuple[Self, Floats]:
        distinct, uses, codes = listed(_as_points(frame, pair))
        return cls(name, NO_LEVELS, Points(distinct), uses, Points(distinct[:0]), pair), codes

    @property
    def sources(self) -> tuple[Hashable, ...]:
        return self.pair

    def cells_in(self, frame: pd.DataFrame) -> "pd.Series[Any]":
        return _as_points(frame, self.pair)

    def read(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        return cells

    def listing(self, cells: "pd.Index[Any]") -> Points:
        return Points(cells)

    def decode(self, values: Floats) -> "pd.Index[Any]":
        written = [
            None if np.isnan(north) else f"{exact(north)}, {exact(east)}" for north, east in self.degrees(values).T
        ]
        return pd.Index(written, dtype=object)

    def degrees(self, values: Floats) -> Floats:
        """[latitude and longitude, value]; NaN for a blank."""
        degrees = np.full((2, len(values)), np.nan)
        for listing, rows, places in self.located(values):
            degrees[:, rows] = listing.degrees[:, places]
        return degrees

    def vectors(self, values: Floats) -> Floats:
        """[axis, value]: points on the unit sphere; NaN for a blank."""
        return unit_vectors(*self.degrees(values))

    # Comparing

    @property
    def extent(self) -> float:
        """The km between the two stored places that are farthest apart."""
        return self._farthest[0]

    def scale(self, scale: str) -> float:
        """What km are divided by. Infinite where every row is in one place, which then adds 0."""
        return _divisor(self.extent, scale)

    def kilometres(self, asked: Self, values: Floats, out: Floats | None = None) -> Floats:
        """[case, stored cell]"""
        return kilometres(asked.vectors(values), self.stored.vectors, out)

    def kilometres_between(self, values: Floats, partners: Floats) -> Floats:
        return kilometres_between(self.vectors(values), self.vectors(partners))

    def differences(self, asked: Self, values: Floats, scale: str, leave_out: bool, out: Floats) -> None:
        scales = np.full(len(values), self.scale(scale))
        for end, extent in self._extents_without_ends.items() if leave_out else ():
            scales[values == end] = _divisor(extent, scale)
        self.kilometres(asked, values, out)
        out /= scales[:, None]

    def paired(self, asked: Self, values: Floats, partners: Floats, scale: str) -> Floats:
        return asked.kilometres_between(values, partners) / self.scale(scale)

    @property
    def feature_count(self) -> int:
        return len(self._districts)

    def features(self, asked: Self, values: Floats) -> sparse.csr_array:
        """The districts that each place lies in, large and small."""
        rows = np.flatnonzero(~np.isnan(values))
        keys = district_keys(asked.vectors(values[rows]), self.extent)
        districts = self._districts.get_indexer(pd.Index(keys.ravel())).reshape(keys.shape)
        is_known = districts >= 0
        places = np.broadcast_to(rows, keys.shape)[is_known], districts[is_known]
        sizes = np.full(is_known.sum(), len(keys) ** -0.5)
        return sparse.csr_array((sizes, places), (len(values), self.feature_count))

    def axes(self, values: Floats) -> Floats:
        """North and east of the stored places' middle, so that the date line is no edge, and the two diagonals."""
        latitudes, longitudes = self.degrees(values)
        latitude, longitude = self.stored.middle
        north = latitudes - latitude
        east = ((longitudes - longitude + 180) % 360 - 180) * np.cos(np.radians(latitude))
        return np.array([north, east, north + east, north - east])

    def is_outside(self, values: Floats, low: float, high: float) -> Bools:
        """Which places are farther from an end of the table than its other end is."""
        ends = self.stored.vectors[:, self._farthest[1]]
        return np.asarray((kilometres(ends, self.vectors(values)) > self.extent * (1 + 1e-9)).any(axis=0))

    @classmethod
    def arithmetic(cls, stored: Any, new: Any, scale: float, difference: float) -> str:
        if not np.isfinite(scale):
            return super().arithmetic(stored, new, scale, difference)
        divided = f" / {in_km(scale)}" if scale != 1 else ""
        return f"{in_km(difference * scale)}{divided} = {difference:.4f}"

    # Showing

    def distances_in_words(self, origin: float, values: Floats) -> list[str | None]:
        """As in `1.25 km`; None where either is blank."""
        distances = self.kilometres_between(np.full(len(values), origin), values)
        return [None if np.isnan(distance) else in_km(distance) for distance in distances]

    def histogram(self, present: Floats) -> Array:
        return np.histogram(self.degrees(present)[0], BARS)[0]

    def span(self, present: Floats) -> str:
        return f"{counted(len(self.stored), 'place')}, up to {in_km(self.extent)} apart"

    @cached_property
    def _districts(self) -> "pd.Index[Any]":
        held = np.flatnonzero(self.uses)
        spread = held[:: 1 + len(held) // _MOST_FOR_DISTRICTS]
        return pd.Index(np.unique(district_keys(self.stored.vectors[:, spread], self.extent)))

    @cached_property
    def _farthest(self) -> tuple[float, Ints]:
        return self._farthest_among(self.uses > 0)

    @cached_property
    def _extents_without_ends(self) -> dict[int, float]:
        """Only a row that is alone at one end of the table changes the extent by leaving."""
        codes = np.arange(len(self.stored))
        ends = [end for end in self._farthest[1].tolist() if self.uses[end] == 1]
        return {end: self._farthest_among((self.uses > 0) & (codes != end))[0] for end in ends}

    def _farthest_among(self, is_held: Bools) -> tuple[float, Ints]:
        held = np.flatnonzero(is_held)
        extent, ends = farthest_pair(self.stored.vectors[:, held])
        return extent, held[ends]


def in_km(distance: float) -> str:
    return f"{distance:,.{1 if distance >= 100 else 2 if distance >= 0.1 else 3}f} km"


def _divisor(extent: float, scale: str) -> float:
    if extent == 0:
        return np.inf
    return 1.0 if scale == "none" else extent


def _as_points(frame: pd.DataFrame, pair: tuple[Hashable, Hashable]) -> "pd.Series[Any]":
    """Blank unless both are given. A place that can be written in two ways is written in one."""
    north, east = (_degrees(frame[name], half) for name, half in zip(pair, HALVES, strict=True))
    is_blank = np.isnan(north + east)
    east = np.where(east > 180, np.round(east - 360, 12), np.where(east == -180, 180, east))
    east[np.abs(north) == 90] = 0
    return pd.Series(np.where(is_blank, np.nan, north + 0.0 + (east + 0.0) * 1j), frame.index)


def _degrees(cells: "pd.Series[Any]", what: str) -> Floats:
    least, most = HALVES[what]
    degrees: Floats = as_kind(cells, Kind.NUMBER).to_numpy(np.float64, na_value=np.nan)
    if (is_wrong := (degrees < least) | (degrees > most)).any():
        at = int(is_wrong.argmax())
        raise InputError(
            f"{quoted(cells.name)} is {exact(degrees[at])} in row {cells.index[at]}, but a {what} lies between "
            f"{least} and {most} degrees; correct it, or check which column is which."
        )
    return degrees
