"""Stored rows and the new case on two columns, with a model's answers behind them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.columns import Column, Encoded, Target
from engine.compute import Array, Bools, Floats, Ints, sample_rows
from engine.decision_map import DecisionMap
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.problem import Problem
from likewise.analysis.settings import Choice
from likewise.analysis.tree import TreeResult

SHOWN_POINTS = 600
_UPRIGHT_NAMES = ("y", "lat", "latitude", "위도", "緯度")
_MOST_OBLONG = 4
_TWINS_CORRELATION = 0.99


@dataclass(frozen=True, eq=False)
class Axis:
    choice: Choice[str]
    column: Column
    positions: Array  # Of the rows drawn.
    case: Array


@dataclass(frozen=True, eq=False)
class Plane:
    x: Axis
    y: Axis
    target: Target
    answers: Floats  # Of the rows drawn.
    row_numbers: Array
    is_sample: bool
    regions: DecisionMap | None = None
    is_voter: Bools | None = None
    outline: pd.DataFrame | None = None  # Of the neighbourhood.
    aspect: float | None = None  # How long a unit of y is drawn, in units of x, for distances to look true.


def positions(column: Column, values: Floats, seed: int | None = None) -> Array:
    """Where encoded values go on an axis. With a seed, the rows of a category are shaken apart."""
    if column.is_measured:
        return column.decode(values).to_numpy()
    return values if seed is None else values + np.random.default_rng(seed).uniform(-0.2, 0.2, len(values))


def measured_features(problem: Problem) -> list[str]:
    return [name for name in problem.compared if problem.traits(name).is_measured]


def plotted_features(problem: Problem) -> list[str]:
    """Those whose values can go along an axis."""
    return [name for name in problem.compared if problem.can_vary(name)]


def neighbour_plane(result: NeighborResult, shaded: bool) -> Plane:
    """`shaded` adds the decision map, which takes two measured features."""
    problem = result.problem
    model = result.model
    found = result.explanation
    table = model.retrieval.table
    is_varied = result.analysis.results.quick(
        "varied", problem.version.serial, lambda: problem.frame.iloc[:2000].nunique() > 10
    )
    offered = set(measured_features(problem) if shaded else plotted_features(problem))
    unknown = set(result.case.unknown)
    names = sorted(
        (name for name in result.ranked_features if name in offered),
        key=lambda name: (name in unknown, not problem.traits(name).is_measured, not is_varied[name]),
    )
    voters = table.index.get_indexer(found.matches.index[found.matches["voter"]])
    rows = np.union1d(sample_rows(len(table), SHOWN_POINTS), voters)
    case = result.answerable_case()
    plane = _plane(problem, "map" if shaded else "plot", names, table, result.target, rows, case)
    plane = replace(plane, is_voter=np.isin(rows, voters))
    if not shaded:
        return plane
    x, y = plane.x.choice.value, plane.y.choice.value
    regions = result.for_case(
        "decision map", (x, y), lambda progress: result.knowing(x, y).decision_map(case, x, y, progress)
    )
    outline = model.neighbourhood(case, x, y, found.radius)
    is_to_scale = plane.x.column.is_amount and plane.y.column.is_amount
    aspect = _aspect(regions, found.scales[x], found.scales[y]) if is_to_scale else None
    return replace(plane, regions=regions, outline=outline, aspect=aspect)


def tree_plane(result: TreeResult) -> Plane:
    """It takes two measured features."""
    problem = result.problem
    model = result.model
    names = [str(name) for name in model.importance().index if problem.traits(str(name)).is_measured]
    table = model.tree.table
    case = problem.encoded_case(table)
    plane = _plane(problem, "tree_map", names, table, model.tree.target, sample_rows(len(table), SHOWN_POINTS), case)
    return replace(plane, regions=model.decision_map(case, plane.x.choice.value, plane.y.choice.value))


def _plane(
    problem: Problem, view: str, names: Sequence[str], table: Encoded, target: Target, rows: Ints, case: Encoded
) -> Plane:
    """`names` in order of preference. A map reads best with longitude across."""
    first = sorted(_opening_pair(names, table), key=lambda name: name.casefold() in _UPRIGHT_NAMES)

    def axis(letter: str, default: str, seed: int) -> Axis:
        choice = Choice(problem.analysis.choices, ("view", f"{view}_{letter}"), default, names)
        at = table.names.index(choice.value)
        column = table.columns[at]
        return Axis(choice, column, positions(column, table.values[at, rows], seed), positions(column, case.values[at]))

    x = axis("x", first[0], seed=0)
    y = axis("y", first[-1], seed=1)
    return Plane(x, y, target, target.values[rows], table.index[rows].to_numpy(), len(table) > SHOWN_POINTS)


def _opening_pair(names: Sequence[str], table: Encoded) -> Sequence[str]:
    """The first, and the next that is not the same thing in other units, which would draw only a line."""
    rows = sample_rows(len(table), SHOWN_POINTS)

    def sampled(name: str) -> "pd.Series[float]":
        return pd.Series(table.values[table.names.index(name), rows])

    first = sampled(names[0])
    with np.errstate(all="ignore"):  # A constant has no correlation.
        for name in names[1:]:
            if not abs(first.corr(sampled(name), min_periods=3)) > _TWINS_CORRELATION:
                return [names[0], name]
    return names[:2]


def _aspect(regions: DecisionMap, x_scale: float, y_scale: float) -> float | None:
    """None where true proportions would leave only a sliver of a picture."""
    width = float(regions.x_edges[-1] - regions.x_edges[0]) / x_scale
    height = float(regions.y_edges[-1] - regions.y_edges[0]) / y_scale
    fits = 0 < width < _MOST_OBLONG * height and height < _MOST_OBLONG * width
    return float(x_scale / y_scale) if fits else None
