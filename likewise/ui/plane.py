"""Stored rows drawn on two columns, with the new case among them."""

import numpy as np
import plotly.graph_objects as go

from engine.columns import Target
from likewise.analysis import Array
from likewise.analysis.planes import Plane
from likewise.drawing import colour
from likewise.ui import charts
from likewise.ui.blocks import Controls
from likewise.ui.charts import Trace
from likewise.ui.controls import Select
from likewise.ui.text import chart_text

_ESTIMATE_COLOURS = "Viridis"


def axis_controls(plane: Plane) -> Controls:
    return Controls([Select(plane.x.choice, "Across"), Select(plane.y.choice, "Up")])


def plane_chart(plane: Plane) -> go.Figure:
    x, y = plane.x, plane.y
    traces = [
        *_regions(plane),
        *_outline(plane),
        *stored_rows(x.positions, y.positions, plane.row_numbers, plane.target, plane.answers),
    ]
    if (ringed := plane.is_voter) is not None:
        traces.append(rings(x.positions[ringed], y.positions[ringed]))
    traces.append(charts.marks("new case", x.case, y.case, "star", 20))
    x_axis = charts.column_axis(x.column)
    y_axis = charts.column_axis(y.column)
    if plane.regions:
        x_axis["range"] = list(plane.regions.x_edges[[0, -1]])
        y_axis["range"] = list(plane.regions.y_edges[[0, -1]])
    if plane.aspect:
        x_axis["constrain"] = "domain"
        y_axis |= {"constrain": "domain", "scaleanchor": "x", "scaleratio": plane.aspect}
    return charts.figure(traces, x_axis, y_axis, 420, coloraxis=colour_bar(plane.target))


def colour_bar(target: Target) -> Trace:
    return {"colorscale": _ESTIMATE_COLOURS, "colorbar": {"title": {"text": chart_text(target.name)}}}


def rings(x: Array, y: Array) -> Trace:
    return charts.marks("neighbours", x, y, "circle-open", 19, color=charts.NEUTRAL, line={"width": 2})


def stored_rows(x: Array, y: Array, row_numbers: Array, target: Target, answers: Array) -> list[Trace]:
    """Coloured by their answers."""
    if target.classifies:
        return charts.points_by_class(x, y, answers, list(target.classes), row_numbers)
    known = ~np.isnan(answers)
    trace = charts.points(x, y, row_numbers, known, "stored rows", color=answers[known], coloraxis="coloraxis")
    return [trace | {"showlegend": False}]


def _regions(plane: Plane) -> list[Trace]:
    if (regions := plane.regions) is None:
        return []
    edges = {"x": regions.x_edges.to_numpy(), "y": regions.y_edges.to_numpy()}
    trace = {"type": "heatmap", **edges, "z": regions.answers, "opacity": 0.22, "hoverinfo": "skip"}
    if not plane.target.classifies:
        return [trace | {"coloraxis": "coloraxis"}]
    count = len(plane.target.classes)
    steps = [[(code + side) / count, colour(code)] for code in range(count) for side in (0, 1)]
    return [trace | {"colorscale": steps, "zmin": -0.5, "zmax": count - 0.5, "showscale": False}]


def _outline(plane: Plane) -> list[Trace]:
    if plane.outline is None:
        return []
    line = {"color": charts.NEUTRAL, "dash": "dash", "width": 1.5}
    style = {"type": "scatter", "mode": "lines", "name": "neighbourhood", "line": line, "hoverinfo": "skip"}
    return [{**style, "x": plane.outline["x"], "y": plane.outline["y"]}]
