"""What would change the answer: a weight, or the new case itself."""

import numpy as np
import pandas as pd

from engine.compute import TIE, Floats, Ints, Progress, chunks, in_threads, quiet
from engine.decision_map import DecisionMap, map_answers, padded_range
from engine.errors import InputError
from engine.neighbors.retrieval import NONE_PASS_FILTERS, Retrieval
from engine.neighbors.search import differences


def weight_ranges(retrieval: Retrieval, case: Floats, progress: Progress = quiet) -> pd.DataFrame:
    """For each column, the weights between which the best match stays best, and who takes over beyond."""
    table, distance = retrieval.table, retrieval.distance
    [(best_rows, _)] = retrieval.voters(case, 1, lambda matches: matches.best())
    if best_rows[0] < 0:
        raise InputError(NONE_PASS_FILTERS)
    query, weights = (distance.query(case, unweighted=True)._replace(squared=distance.squared), distance.weights)
    skips, columns = retrieval.settings.missing == "skip", len(weights)

    def lines(rows: Ints) -> tuple[Ints, Floats, Floats, Floats, Floats]:
        """A row's distance, before any root, is (rest + w * own) / (others + w * present)."""
        parts = differences(table.values, query, rows[None, :])[0]
        present = ~np.isnan(table.values[:, rows] + case.T) if skips else np.zeros((columns, 1), bool)
        counted = weights @ present if skips else np.ones(1)
        eligible = np.isfinite(parts[columns:]).all(axis=0) & (counted > 0)
        if retrieval.base.target:
            eligible &= retrieval.base.target.known[rows]
        own = np.where(eligible, parts[:columns], np.nan)
        return (rows, weights @ own - weights[:, None] * own, own, counted - weights[:, None] * present, present * 1.0)

    _, rest, own, others, present = lines(best_rows)

    def crossings(part: slice) -> tuple[Floats, Ints, Floats, Ints]:
        rows, their_rest, their_own, their_others, their_present = lines(np.arange(part.start, part.stop))
        # A rival is closer where a w² + b w + c > 0.
        b = _gap(own * their_others + rest * their_present, their_own * others + their_rest * present)
        c = _gap(rest * their_others, their_rest * others)
        with np.errstate(divide="ignore", invalid="ignore"):
            if skips:
                a = _gap(own * their_present, their_own * present)
                half = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
                roots, rows = np.hstack([c / half, half / a]), np.tile(rows, 2)
                rising = np.tile(2 * a, 2) * roots + np.tile(b, 2)
            else:
                roots, rising = -c / b, b
        now = weights[:, None]
        above = np.where((rising > 0) & (roots >= now * (1 - 1e-6)), roots, np.inf)
        below = np.where((rising < 0) & (roots <= now * (1 + 1e-6)), roots, 0)
        return below.max(axis=1), rows[below.argmax(axis=1)], above.min(axis=1), rows[above.argmin(axis=1)]

    parts = in_threads(crossings, chunks(len(table), max(64, 60_000 // columns)), progress)
    lows, low_rows, highs, high_rows = (np.array(each) for each in zip(*parts, strict=True))
    each = np.arange(columns)
    low, high = lows.max(axis=0), highs.min(axis=0)
    return pd.DataFrame(
        {
            "column": table.names,
            "weight": weights,
            "low": low,
            "high": high,
            "below": np.where(low > 0, table.index[low_rows[lows.argmax(axis=0), each]].astype(object), np.array(None)),
            "above": np.where(
                high < np.inf, table.index[high_rows[highs.argmin(axis=0), each]].astype(object), np.array(None)
            ),
        }
    )


def _gap(first: Floats, second: Floats) -> Floats:
    """first - second, with a tie as exactly zero."""
    gap = first - second
    return np.where(np.abs(gap) <= TIE * np.abs(first), 0, gap)


def sweep(retrieval: Retrieval, case: Floats, at: int, progress: Progress = quiet) -> pd.DataFrame:
    """The answer as one input of the new case runs over its range."""
    values = retrieval.table.columns[at].grid(retrieval.table.values[at], case[0, at])
    cases = np.repeat(case, len(values), axis=0)
    cases[:, at] = values
    answers = retrieval.answers(cases, progress=progress)
    return pd.DataFrame(
        {
            "value": retrieval.table.columns[at].decode(values),
            "answer": retrieval.target.decode(answers.values[:, 0]),
            "share": answers.shares[:, 0],
        }
    )


def decision_map(retrieval: Retrieval, case: Floats, x: int, y: int, progress: Progress = quiet) -> DecisionMap:
    table = retrieval.table
    side = int(np.clip(np.sqrt(3e9 / table.values.size), 20, 90))
    xs, ys = (np.linspace(*padded_range(table, case, at), side + 1) for at in (x, y))
    return map_answers(table, case, x, y, xs, ys, lambda cases: retrieval.answers(cases, progress=progress).values)


def neighbourhood(retrieval: Retrieval, case: Floats, x: int, y: int, radius: float) -> pd.DataFrame:
    """The outline, on two number columns, that every voter lies within. Empty where it is not closed."""
    spread, angles = retrieval.base.spread, np.linspace(0, 2 * np.pi, 121)
    steps = np.array([np.cos(angles), np.sin(angles)]) * (spread.high - spread.low)[[x, y], None]
    probes = np.repeat(case.T, len(angles), axis=1)
    probes[[x, y]] += steps
    columns = [retrieval.table.columns[at] for at in (x, y)]
    if np.isnan(probes[[x, y]]).any() or x == y or not all(column.is_measured for column in columns):
        return pd.DataFrame({"x": [], "y": []})
    reach = differences(probes, retrieval.distance.query(case), np.arange(len(angles))[None, :])[0, [x, y]].sum(axis=0)
    if reach.min() <= 1e-12 * reach.max() or not np.isfinite(radius):
        return pd.DataFrame({"x": [], "y": []})
    outline = case[0, [x, y], None] + steps * radius / (np.sqrt(reach) if retrieval.distance.squared else reach)
    return pd.DataFrame({"x": columns[0].decode(outline[0]), "y": columns[1].decode(outline[1])})
