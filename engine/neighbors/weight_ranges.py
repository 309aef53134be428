"""How far each weight can move before another row becomes the best match, solved for exactly."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.compute import TIE, Array, Bools, Floats, Ints, Progress, chunks, in_threads, quiet
from engine.errors import InputError
from engine.neighbors.retrieval import NONE_PASS_FILTERS, Retrieval
from engine.neighbors.search import differences


class _Curves(NamedTuple):
    """[column, row]. At weight w, a row's distance before any root is (rest + w * own) / (others + w * present)."""

    rest: Floats
    own: Floats
    others: Floats
    present: Floats


class _Limits(NamedTuple):
    """For each column, the nearest weights at which a rival takes over, and that rival's position."""

    low: Floats
    low_rival: Ints
    high: Floats
    high_rival: Ints


def weight_ranges(retrieval: Retrieval, case: Floats, progress: Progress = quiet) -> pd.DataFrame:
    """For each column, the weights between which the best match stays best, and who takes over beyond."""
    table = retrieval.table
    weights = retrieval.distance.weights
    best_rows, _ = retrieval.voters(case, 1).best()
    if best_rows[0] < 0:
        raise InputError(NONE_PASS_FILTERS)
    query = retrieval.distance.unweighted_query(case)
    skips = retrieval.settings.missing == "skip"
    columns = len(weights)

    def curves(rows: Ints) -> _Curves:
        parts = differences(table.values, query, rows[None, :])[0]
        present = ~np.isnan(table.values[:, rows] + case.T) if skips else np.zeros((columns, 1), bool)
        counted = weights @ present if skips else np.ones(1)
        eligible = np.isfinite(parts[columns:]).all(axis=0) & (counted > 0)
        if retrieval.has_target:
            eligible &= retrieval.target.known[rows]
        own = np.where(eligible, parts[:columns], np.nan)
        rest = weights @ own - weights[:, None] * own
        others = counted - weights[:, None] * present
        return _Curves(rest, own, others, present * 1.0)

    best = curves(best_rows)

    def limits(part: slice) -> _Limits:
        rows = np.arange(part.start, part.stop)
        roots, slopes = _crossings(best, curves(rows), skips)
        rivals = np.resize(rows, roots.shape[1])
        now = weights[:, None]
        above = np.where((slopes > 0) & (roots >= now * (1 - 1e-6)), roots, np.inf)
        below = np.where((slopes < 0) & (roots <= now * (1 + 1e-6)), roots, 0)
        return _Limits(below.max(axis=1), rivals[below.argmax(axis=1)], above.min(axis=1), rivals[above.argmin(axis=1)])

    def labels(rivals: Array, parts: Array, exists: Bools) -> Array:
        rows = rivals[parts, np.arange(columns)]
        return np.where(exists, table.index[rows].astype(object), np.array(None))

    by_part = in_threads(limits, chunks(len(table), max(64, 60_000 // columns)), progress)
    lows, low_rivals, highs, high_rivals = map(np.array, zip(*by_part, strict=True))
    low, high = lows.max(axis=0), highs.min(axis=0)
    below = labels(low_rivals, lows.argmax(axis=0), low > 0)
    above = labels(high_rivals, highs.argmin(axis=0), high < np.inf)
    return pd.DataFrame(
        {"column": table.names, "weight": weights, "low": low, "high": high, "below": below, "above": above}
    )


def _crossings(best: _Curves, rival: _Curves, skips: bool) -> tuple[Floats, Floats]:
    """The weights at which each rival draws level, and the slope of its lead there.

    A rival is closer where a w² + b w + c > 0. Only when blanks are skipped is there an a, and so a second root.
    """
    b = _gap(best.own * rival.others + best.rest * rival.present, rival.own * best.others + rival.rest * best.present)
    c = _gap(best.rest * rival.others, rival.rest * best.others)
    with np.errstate(divide="ignore", invalid="ignore"):
        if not skips:
            return -c / b, b
        a = _gap(best.own * rival.present, rival.own * best.present)
        half = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        roots = np.hstack([c / half, half / a])
        return roots, np.tile(2 * a, 2) * roots + np.tile(b, 2)


def _gap(first: Floats, second: Floats) -> Floats:
    """first - second, with a tie as exactly zero."""
    gap = first - second
    return np.where(np.abs(gap) <= TIE * np.abs(first), 0, gap)
