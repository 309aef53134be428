"""Which columns say most about the target, found quickly and with no model."""

import numpy as np

from engine.columns import Column, Encoded, Target
from engine.compute import Floats, Ints, sample_rows
from engine.ranking import top

_FEWEST_ROWS = 40
_MOST_ROWS = 3000
_MOST_CLASSES = 6
_BANDS = 10
_PICKED_IN_TURN = 12
_CONTENDERS = 50


def by_relevance(table: Encoded, target: Target) -> Ints:
    """The columns' positions, the most telling first. With too few rows to tell, they keep their order.

    The first few are picked in turn, each by the variance that it explains of what those before it left over. So a
    column's twin does not follow it to the top.
    """
    answered = np.flatnonzero(target.known)
    if len(answered) < _FEWEST_ROWS:
        return np.arange(len(table.columns))
    rows = answered[sample_rows(len(answered), _MOST_ROWS)]
    # Words and places say too much to be put in bands, and are in a table to be used.
    has_bands = table.which(lambda column: column.is_measured or column.has_levels)
    bands = {at: _bands(table.columns[at], table.values[at, rows]) for at in np.flatnonzero(has_bands).tolist()}
    residuals = _centred_answers(target.take(rows))
    alone = {at: _explained(own, residuals) for at, own in bands.items()}
    waiting = sorted(bands, key=lambda at: -alone[at])
    picked = np.flatnonzero(~has_bands).tolist()
    for _ in range(min(_PICKED_IN_TURN, len(waiting))):
        gains = [_explained(bands[at], residuals) for at in waiting[:_CONTENDERS]]
        if max(gains) <= 0:
            break
        best = waiting.pop(int(np.argmax(gains)))
        picked.append(best)
        residuals = residuals - _band_means(bands[best], residuals)[:, bands[best]]
    return np.array([*picked, *waiting], np.int64)


def _centred_answers(target: Target) -> Floats:
    """[outcome, row]: a number as its rank, so that a few large ones do not decide; a class as 0 or 1."""
    if target.classifies:
        answers = target.values == top(target.class_counts, _MOST_CLASSES)[:, None]
    else:
        answers = np.searchsorted(np.sort(target.values), target.values)[None, :]
    return np.asarray(answers - answers.mean(axis=1, keepdims=True))


def _bands(column: Column, values: Floats) -> Ints:
    """Each row's category or decile, numbered from 0. Blanks are a band of their own."""
    is_blank = np.isnan(values)
    if column.is_measured and len(np.unique(values)) > _BANDS:
        edges = np.quantile(values[~is_blank], np.arange(1, _BANDS) / _BANDS)
        values = np.where(is_blank, np.nan, np.searchsorted(edges, values))
    return np.unique(values, return_inverse=True)[1]


def _band_means(bands: Ints, residuals: Floats) -> Floats:
    """[outcome, band]"""
    return np.array([np.bincount(bands, each) for each in residuals]) / np.bincount(bands)


def _explained(bands: Ints, residuals: Floats) -> float:
    """The sum of squares between the bands, less what so many bands would explain by chance."""
    counts = np.bincount(bands)
    between = (_band_means(bands, residuals) ** 2 * counts).sum()
    by_chance = (len(counts) - 1) * (residuals**2).sum() / (len(bands) - 1)
    return float(between - by_chance)
