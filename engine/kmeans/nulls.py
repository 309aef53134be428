"""Rows that are like a table's in every way but one: they form no groups."""

from itertools import chain
from statistics import NormalDist

import numpy as np
import pandas as pd

from engine.columns import LONGEST_CELL, Encoded, PlaceColumn, TagsColumn, WrittenColumn
from engine.compute import Floats, Ints, compiled_kernel
from engine.kmeans.axes import mean_place
from engine.kmeans.points import Points
from engine.kmeans.space import Space, signed_exp, signed_log

_FEW_VALUES = 12  # A count or a rating has gaps between its values that are no sign of groups.
_CORRECTIONS = 4
_MOST_CORRECTED_COLUMNS = 100


def even_null(sample: Points) -> Points:
    """The same variance along each principal axis, filled evenly."""
    random = np.random.default_rng(0)
    deviations = np.linalg.svd(sample.dense - sample.dense.mean(axis=0), compute_uv=False) / np.sqrt(sample.rows)
    dense = np.zeros_like(sample.dense)
    dense[:, : len(deviations)] = random.uniform(-1, 1, (sample.rows, len(deviations))) * deviations * np.sqrt(3)
    shuffles = random.permuted(np.indices(sample.slots.shape)[0], axis=0)
    slots, heights = (np.take_along_axis(each, shuffles, axis=0) for each in (sample.slots, sample.heights))
    return Points(dense, slots, heights, sample.width, on_sphere=False)


def shaped_null(sample: Encoded, space: Space, seed: int) -> Points:
    """Each column's own skew and tails, with any valley filled in, and the same rank correlations.

    This is a Gaussian copula over the nearest distributions with one peak. It is drawn before shares or angles
    are taken, since those alone crowd rows into corners. Categories are shuffled, and so are words and tags
    among the cells.
    """
    random = np.random.default_rng(seed)
    values = random.permuted(sample.values, axis=1)
    varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
    measured = np.flatnonzero(varies & space.counted & sample.which(lambda column: column.has_direction))
    if len(measured):
        cells = sample.values[measured]
        cells = np.where(np.isnan(cells), np.nanmean(cells, axis=1, keepdims=True), cells)
        for at, own, ranks in zip(measured.tolist(), cells, _correlated_ranks(cells.T, random).T, strict=True):
            ascending = np.sort(own)
            if space.logged[at]:
                values[at] = signed_exp(_with_one_peak(signed_log(ascending)))[ranks]
            else:
                values[at] = _with_one_peak(ascending)[ranks]
    columns = list(sample.columns)
    for at in space.blocks:
        column = columns[at]
        present = np.flatnonzero(~np.isnan(values[at]))
        if len(present) and isinstance(column, WrittenColumn):
            columns[at], values[at, present] = column.admit(_shuffled_terms(column, values[at, present], random))
        elif len(present) and isinstance(column, PlaceColumn):
            columns[at], values[at, present] = column.admit(_one_town(column, values[at, present], random))
    return space.place(Encoded(tuple(columns), values, sample.index))


def _shuffled_terms(column: WrittenColumn, values: Floats, random: np.random.Generator) -> "pd.Series[str]":
    """Cells as long as these, with the same terms dealt out among them by chance."""
    held = [column.terms_of(cell) or [cell] for cell in column.decode(values)]
    dealt = random.permutation(np.array(list(chain.from_iterable(held)), object))
    hands = np.split(dealt, np.cumsum([len(terms) for terms in held])[:-1])
    gap = column.separators[0] if isinstance(column, TagsColumn) else " "
    return pd.Series([gap.join(hand)[:LONGEST_CELL] for hand in hands], dtype="str", name=column.name)


def _one_town(column: PlaceColumn, values: Floats, random: np.random.Generator) -> "pd.Series[complex]":
    """Places as spread as these, with one peak in each coordinate."""
    degrees = column.degrees(values)
    _, middle = mean_place(column, values)
    degrees[1] = (degrees[1] - middle + 180) % 360 - 180 + middle  # Whole across the date line.
    varies = np.flatnonzero(np.ptp(degrees, axis=1) > 0)
    if len(varies):
        for at, ranks in zip(varies, _correlated_ranks(degrees[varies].T, random).T, strict=True):
            degrees[at] = _with_one_peak(np.sort(degrees[at]))[ranks]
    return pd.Series(degrees[0] + degrees[1] * 1j)


def _correlated_ranks(dense: Floats, random: np.random.Generator) -> Ints:
    """[row, column]: random ranks that give the columns' normal scores the correlations that they have."""
    rows = len(dense)
    quantiles = np.array([NormalDist().inv_cdf((half + 1) / (2 * rows)) for half in range(2 * rows - 1)])
    scores = quantiles[(2 * pd.DataFrame(dense).rank().to_numpy() - 2).astype(np.int64)]
    scores = (scores - scores.mean(axis=0)) / scores.std(axis=0)
    wanted = scores.T @ scores / rows
    ascending = np.sort(scores, axis=0)
    noise = random.normal(size=dense.shape)
    asked = wanted
    ranks = np.empty(dense.shape, np.int64)
    # Ties weaken a correlation, and chance moves it, so each round asks for what the last one lacked.
    for _ in range(_CORRECTIONS if len(wanted) <= _MOST_CORRECTED_COLUMNS else 1):
        variances, axes = np.linalg.eigh(asked)
        mixed = noise @ (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
        np.put_along_axis(ranks, mixed.argsort(axis=0), np.arange(rows)[:, None], axis=0)
        drawn = np.take_along_axis(ascending, ranks, axis=0)
        asked = asked + wanted - drawn.T @ drawn / rows
    return ranks


def _with_one_peak(ascending: Floats) -> Floats:
    """Grenander's estimate: the gaps between values shrink up to the densest place, and grow after it."""
    gaps = np.diff(ascending)
    if np.count_nonzero(gaps) < _FEW_VALUES:
        return ascending
    window = max(len(gaps) // 10, 2)
    peak = int((ascending[window:] - ascending[:-window]).argmin()) + window // 2
    outwards = [gaps[:peak][::-1].copy(), gaps[peak:].copy()]
    for side in outwards:
        _pool_violators(side, np.empty(len(side)), np.empty(len(side), np.int64))
    return np.asarray(ascending[0] + np.concatenate([[0], outwards[0][::-1], outwards[1]]).cumsum())


@compiled_kernel
def _pool_violators(values: Floats, means: Floats, sizes: Ints) -> None:
    """Make `values` rise, by giving each run that falls its mean. The other arrays are room for the runs."""
    runs = 0
    for value in values:
        means[runs], sizes[runs] = value, 1
        runs += 1
        while runs > 1 and means[runs - 2] > means[runs - 1]:
            runs -= 1
            size = sizes[runs - 1] + sizes[runs]
            means[runs - 1] += (means[runs] - means[runs - 1]) * sizes[runs] / size
            sizes[runs - 1] = size
    at = 0
    for run in range(runs):
        for _ in range(sizes[run]):
            values[at] = means[run]
            at += 1
