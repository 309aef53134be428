"""The working for text, tags and places: what each match shares with the new case, and a picture of where they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.words import brief, exact
from likewise.analysis import NeighborResult
from likewise.analysis.in_common import compound_names, marked_cells
from likewise.analysis.planes import SHOWN_POINTS
from likewise.analysis.surroundings import Surroundings, surroundings
from likewise.drawing import colour
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Marked, Text
from likewise.ui.charts import Trace
from likewise.ui.plane import colour_bar, rings, stored_rows

_AT_A_GLANCE = 3  # Matches.
_CIRCLE_POINTS = 121


def picture(result: NeighborResult) -> Blocks:
    """Nothing unless text, tags or a place count for the new case."""
    yield from shared_terms(result, _AT_A_GLANCE)
    for name in compound_names(result):
        if name in result.settings.within:
            yield from _place_picture(result, name)


def best_match_away(result: NeighborResult) -> str:
    """As in `1.25 km`, if a place counts and both have it."""
    places = [name for name in compound_names(result) if name in result.settings.within]
    return str(result.distances_away(places[0]).fillna("").iloc[0]) if len(places) == 1 else ""


def has_terms(result: NeighborResult) -> bool:
    return any(result.problem.traits(name).has_terms for name in compound_names(result))


def shared_terms(result: NeighborResult, most: int) -> Blocks:
    if not has_terms(result):
        return
    problem = result.problem
    matches = result.explanation.matches.iloc[:most]
    names = compound_names(result)
    titles = ["match", *names]
    columns: list[Sequence[Any]] = [list(problem.row_names.all_in_full(list(matches.index)).values())]
    columns += [marked_cells(result, name, most) for name in names]
    if problem.target:
        titles.append(problem.target)
        columns.append([exact(answer) for answer in result.rows[problem.target].iloc[:most]])
    yield Marked("What the matches share with the new case", titles, list(zip(*columns, strict=True)))
    yield Text("What is marked is in the new case too. In a text, parts of words count as well.", "note")


def _place_picture(result: NeighborResult, name: str) -> Blocks:
    around = surroundings(result, name)
    yield Chart(f"The rows around the new case's {name}", _place_chart(around))
    sample = f" A sample of {SHOWN_POINTS} rows is drawn, with every neighbour." * around.is_sample
    yield Text(f"North is up, and distances from the new case are true to the scale bar.{sample}", "note")


def _place_chart(around: Surroundings) -> go.Figure:
    east, north = around.east, around.north
    traces = [
        *_rows(around),
        rings(east[around.is_voter], north[around.is_voter]),
        charts.marks("new case", [0], [0], "star", 20),
        *_fence(around.within),
    ]
    hidden = {"visible": False, "range": [-around.reach, around.reach]}
    colours = colour_bar(around.target) if around.target else {}
    figure = charts.figure(traces, hidden, hidden | {"scaleanchor": "x"}, 420, coloraxis=colours)
    _add_scale_bar(figure, around.scale_bar, -around.reach)
    return figure


def _rows(around: Surroundings) -> list[Trace]:
    if around.target:
        return stored_rows(around.east, around.north, around.row_numbers, around.target, around.target.values)
    every_row = np.ones(len(around.east), bool)
    return [charts.points(around.east, around.north, around.row_numbers, every_row, "stored rows", color=colour(0))]


def _fence(within: float | None) -> list[Trace]:
    if not within:
        return []
    angles = np.linspace(0, 2 * np.pi, _CIRCLE_POINTS)
    line = {"color": charts.NEUTRAL, "dash": "dash", "width": 1.5}
    style = {"type": "scatter", "mode": "lines", "name": f"within {brief(within)} km", "hoverinfo": "skip"}
    return [style | {"x": within * np.cos(angles), "y": within * np.sin(angles), "line": line}]


def _add_scale_bar(figure: go.Figure, length: float, left: float) -> None:
    """Its length is in km and its height on the page, so that it stays true when the picture is resized."""
    line = {"color": charts.NEUTRAL, "width": 4}
    below = -0.03
    figure.update_layout(margin={"b": 40})
    figure.add_shape(type="line", x0=left, x1=left + length, yref="paper", y0=below, y1=below, line=line)
    label = f"{brief(length)} km"
    figure.add_annotation(x=left + length / 2, yref="paper", y=below, yanchor="top", text=label, showarrow=False)
