"""The answer as the new case moves: along one column, or across two."""

import numpy as np
import pandas as pd

from engine.compute import Floats, Progress, quiet
from engine.decision_map import DecisionMap, map_answers, padded_range
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import differences

_OUTLINE_POINTS = 121


def sweep(retrieval: Retrieval, case: Floats, at: int, progress: Progress = quiet) -> pd.DataFrame:
    """The answer as one input of the new case runs over its range."""
    column = retrieval.table.columns[at]
    values = column.grid(retrieval.table.values[at], case[0, at])
    cases = np.repeat(case, len(values), axis=0)
    cases[:, at] = values
    answers = retrieval.answers(cases, progress=progress)
    decoded = retrieval.target.decode(answers.values[:, 0])
    return pd.DataFrame({"value": column.decode(values), "answer": decoded, "share": answers.shares[:, 0]})


def decision_map(retrieval: Retrieval, case: Floats, x: int, y: int, progress: Progress = quiet) -> DecisionMap:
    table = retrieval.table
    side = int(np.clip(np.sqrt(3e9 / table.values.size), 20, 90))
    xs, ys = (np.linspace(*padded_range(table, case, at), side + 1) for at in (x, y))
    return map_answers(table, case, x, y, xs, ys, lambda cases: retrieval.answers(cases, progress=progress).values)


def neighbourhood(retrieval: Retrieval, case: Floats, x: int, y: int, radius: float) -> pd.DataFrame:
    """The outline, on two number columns, that every voter lies within. Empty where it is not closed."""
    no_outline = pd.DataFrame({"x": [], "y": []})
    across, up = (retrieval.table.columns[at] for at in (x, y))
    ranges = (retrieval.spread.high - retrieval.spread.low)[[x, y], None]
    angles = np.linspace(0, 2 * np.pi, _OUTLINE_POINTS)
    steps = np.array([np.cos(angles), np.sin(angles)]) * ranges
    # Made-up rows all round the case. Distance grows in proportion along each step, so one probe finds the radius.
    probes = np.repeat(case.T, len(angles), axis=1)
    probes[[x, y]] += steps
    if np.isnan(probes[[x, y]]).any() or x == y or not (across.is_measured and up.is_measured):
        return no_outline
    parts = differences(probes, retrieval.distance.query(case), np.arange(len(angles))[None, :])[0]
    reach = parts[[x, y]].sum(axis=0)
    if reach.min() <= 1e-12 * reach.max() or not np.isfinite(radius):
        return no_outline
    distances = np.sqrt(reach) if retrieval.distance.squared else reach
    outline = case[0, [x, y], None] + steps * radius / distances
    return pd.DataFrame({"x": across.decode(outline[0]), "y": up.decode(outline[1])})
