"""Coordinates for the columns whose cells are more than one number: texts, tags and places."""

from abc import ABC, abstractmethod
from functools import cache
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import EARTH_KM, CompoundColumn, PlaceColumn, TextColumn, content_order, is_function_word
from engine.compute import Floats, Ints, chunks
from engine.ranking import top_in_order
from engine.tree import is_fragment

_TEXT_AXES = (8, 32)  # In a small table, the later ones would hold only noise.
_TAG_AXES = 48
_SPARE_AXES = 16
_POWER_ROUNDS = 4
_MOST_FEATURES = 30_000
_MOST_CHARACTERS = 2_000_000  # Of the rows that the axes are fitted to.
_MOST_ROWS = 20_000
_PARTS_OF_A_SAMPLE = 4  # Rows are placed in runs so much smaller.
_LONE_FEATURE = 0.25  # What only one row has can join it to no other.
_PUNCTUATION = '.,;:!?¿¡()"“”«»'
_NOTHING = 1e-9


class Axes(ABC):
    """A blank lies at the mean of the stored rows, as a blank number does."""

    width: int

    @abstractmethod
    def place(self, asked: Any, values: Floats) -> Floats:
        """[value, axis]. `asked` is the column that can read the values."""


class PlaceAxes(Axes):
    """A point in space, so that the date line and the poles part nothing."""

    width = 3

    def __init__(self, column: PlaceColumn, values: Floats, scale: str, weight: float) -> None:
        points = EARTH_KM * column.vectors(np.sort(values[~np.isnan(values)])).T
        self._mean = points.mean(axis=0) if len(points) else np.zeros(self.width)
        deviation = np.linalg.norm(points - self._mean) / np.sqrt(max(len(points), 1))
        is_standard = scale == "standard" and column.extent > 0
        self._factor = np.sqrt(weight) / (deviation if is_standard else column.scale(scale))

    def place(self, asked: PlaceColumn, values: Floats) -> Floats:
        return np.asarray(np.nan_to_num(EARTH_KM * asked.vectors(values).T - self._mean) * self._factor)


class TermAxes(Axes):
    """Latent semantic analysis: a cell's direction among the leading singular vectors of the table's terms.

    Two cells with nothing in common are about as far apart as two different categories.
    """

    def __init__(self, column: CompoundColumn, values: Floats, weight: float) -> None:
        self._height = np.sqrt(weight / 2)
        cells, uses = np.unique(_sample(column, values), return_counts=True)
        rows = max(int(uses.sum()), 1)
        self._placed_at_once = 1 + _rows_at_once(column) // _PARTS_OF_A_SAMPLE
        self._column, features = self._reader(column, cells, uses)
        holders = features.astype(bool).T @ uses
        self._kept = top_in_order(np.where(holders > 0, holders, np.nan), _MOST_FEATURES)
        self._emphasis = self._emphasis_of(holders[self._kept], rows)
        vectors = self._unit_vectors(features)
        self._directions = _singular_vectors(vectors.multiply(np.sqrt(uses)[:, None]).tocsr(), self._most_axes(rows))
        self.width = self._directions.shape[1]
        projected = vectors @ self._directions
        self._origin = self._origin_given(uses @ projected / rows)
        self._mean = uses @ self._directions_of(projected) / rows

    def place(self, asked: CompoundColumn, values: Floats) -> Floats:
        cells, places = np.unique(values, return_inverse=True)
        projected = np.empty((len(cells), self.width))
        for part in chunks(len(cells), self._placed_at_once):
            projected[part] = self._unit_vectors(self._features(asked, cells[part])) @ self._directions
        points = self._directions_of(projected)
        points[np.linalg.norm(projected, axis=1) <= _NOTHING] = self._mean
        return points[places]

    def _reader(self, column: CompoundColumn, cells: Floats, uses: Ints) -> tuple[CompoundColumn, sparse.csr_array]:
        """The column that turns cells into features, and those of the sampled cells."""
        return column, column.features(column, cells)

    def _features(self, asked: CompoundColumn, cells: Floats) -> sparse.csr_array:
        return self._column.features(asked, cells)

    def _emphasis_of(self, holders: Floats, rows: int) -> Floats:
        return np.ones(len(holders))

    def _most_axes(self, rows: int) -> int:
        return _TAG_AXES

    def _origin_given(self, mean: Floats) -> Floats:
        return np.zeros(len(mean))

    def _unit_vectors(self, features: sparse.csr_array) -> sparse.csr_array:
        weighted = features[:, self._kept].multiply(self._emphasis).tocsr()
        lengths = np.sqrt(weighted.multiply(weighted).sum(axis=1))
        return weighted.multiply(1 / np.maximum(lengths, _NOTHING)[:, None]).tocsr()

    def _directions_of(self, projected: Floats) -> Floats:
        offsets = projected - self._origin
        lengths = np.linalg.norm(offsets, axis=1, keepdims=True)
        return np.asarray(offsets * self._height / np.where(lengths > _NOTHING, lengths, np.inf))


class TextAxes(TermAxes):
    """All texts share their common words, which must not be what the groups form round."""

    def _reader(self, column: CompoundColumn, cells: Floats, uses: Ints) -> tuple[CompoundColumn, sparse.csr_array]:
        """A column of the sample alone, so that the whole table's n-grams are never in memory at once."""
        gists, codes = TextColumn.from_cells(_gists(column.decode(cells)))
        gists = gists.among(np.repeat(codes, uses))
        return gists, gists.features(gists, codes)

    def _features(self, asked: CompoundColumn, cells: Floats) -> sparse.csr_array:
        return self._column.features(*self._column.admit(_gists(asked.decode(cells))))

    def _emphasis_of(self, holders: Floats, rows: int) -> Floats:
        return np.asarray(np.sqrt(np.log((1 + rows) / holders)) * np.where(holders > 1, 1, _LONE_FEATURE))

    def _most_axes(self, rows: int) -> int:
        return int(np.clip(np.sqrt(rows), *_TEXT_AXES))

    def _origin_given(self, mean: Floats) -> Floats:
        return mean


def axes_of(column: CompoundColumn, values: Floats, scale: str, weight: float) -> Axes:
    if isinstance(column, PlaceColumn):
        return PlaceAxes(column, values, scale, weight)
    return (TextAxes if isinstance(column, TextColumn) else TermAxes)(column, values, weight)


def central_cells(column: CompoundColumn, values: Floats, points: Floats, labels: Ints, k: int) -> tuple[Any, Floats]:
    """A cell to stand for each group, with the column that reads them: its mean place, or its most typical text."""
    members = [np.flatnonzero((labels == group) & ~np.isnan(values)) for group in range(k)]
    if isinstance(column, PlaceColumn):
        means = [mean_place(column, values[rows]) for rows in members]
        return column.admit(pd.Series([north + east * 1j for north, east in means]))

    def most_typical(rows: Ints) -> float:
        misses = np.linalg.norm(points[rows] - points[rows].mean(axis=0), axis=1)
        return float(values[rows][misses <= misses.min() + _NOTHING].min())

    return column, np.array([most_typical(rows) if len(rows) else np.nan for rows in members])


def mean_place(column: PlaceColumn, values: Floats) -> tuple[float, float]:
    """Its latitude and longitude, to a tenth of a metre; NaN where all are blank."""
    x, y, z = np.nansum(column.vectors(values), axis=1) if np.isfinite(values).any() else np.full(3, np.nan)
    north, east = np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]).round(6) + 0.0
    return north, east


def _gists(texts: "pd.Index[Any]") -> "pd.Series[str]":
    """Without their function words, unless they have no others."""

    @cache
    def is_filler(written: str) -> bool:
        word = written.strip(_PUNCTUATION)
        # Between two spaces, Japanese or Korean has its meaning and its grammar together.
        return not any(map(is_fragment, word.replace("'", "").replace("’", ""))) and is_function_word(word)

    return pd.Series([text and (" ".join(filterfalse(is_filler, text.split())) or text) for text in texts], dtype="str")


def _sample(column: CompoundColumn, values: Floats) -> Floats:
    present = values[~np.isnan(values)]
    return np.asarray(present[content_order(present)[: _rows_at_once(column)]])


def _rows_at_once(column: CompoundColumn) -> int:
    usual_length = np.mean(column.stored.cells.str.len()) if len(column.stored) else 1
    return int(min(_MOST_ROWS, 1 + _MOST_CHARACTERS / usual_length))


def _singular_vectors(rows: sparse.csr_array, most: int) -> Floats:
    """[feature, axis]: the leading ones, by Halko, Martinsson and Tropp's randomised range finder."""
    if not rows.nnz:
        return np.zeros((rows.shape[1], 1))
    span = np.random.default_rng(0).normal(size=(rows.shape[0], min(most + _SPARE_AXES, *rows.shape)))
    for _ in range(_POWER_ROUNDS):
        span, _ = np.linalg.qr(rows @ (rows.T @ span))
    reduced = rows.T @ span
    variances, mixes = np.linalg.eigh(reduced.T @ reduced)
    leading = np.flatnonzero(variances > _NOTHING * variances.max())[::-1][:most]
    return np.asarray(reduced @ mixes[:, leading] / np.sqrt(variances[leading]))
