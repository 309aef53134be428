"""The few kinds of chart that the pages use, in one style."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.columns import Column
from engine.ranking import top_in_order
from engine.validation import Score
from engine.words import brief, exact
from likewise.analysis import Array
from likewise.drawing import ACCENT, colour
from likewise.ui.text import chart_text

NEUTRAL = "#808495"  # Legible on a light and on a dark page.
_SYMBOLS = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "pentagon")
_WEBGL_FROM = 1000
_MOST_IN_LEGEND = 24
_MOST_NAMES_ON_AN_AXIS = 30

Trace = dict[str, Any]


def figure(traces: Sequence[Trace], x: Trace, y: Trace, height: int = 340, **layout: Any) -> go.Figure:
    shared = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        "xaxis": {"automargin": True, "zeroline": False} | x,
        "yaxis": {"automargin": True, "zeroline": False} | y,
        "template": "none",
    }
    return go.Figure(list(traces), shared | layout)


def axis(title: object, **options: Any) -> Trace:
    return {"title": {"text": chart_text(title)}, **options}


def named_axis(names: Sequence[object], **options: Any) -> Trace:
    """Names at 0, 1, 2 and so on, so that none is read as a number or a date, or merged with its twin."""
    texts = [chart_text(text if len(text := exact(name)) <= 40 else text[:39] + "…") for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": texts, "showgrid": False, **options}


def column_axis(column: Column) -> Trace:
    has_few_names = not column.is_measured and len(column.levels) <= _MOST_NAMES_ON_AN_AXIS
    return axis(column.name) | (named_axis(list(column.levels)) if has_few_names else {})


def bars(
    names: Sequence[object], series: Mapping[str, Any], title: str, stacked: bool = False, **options: Any
) -> go.Figure:
    """Horizontal bars, a colour for each series. `colours` colours the bars of a single series instead."""
    colours = options.pop("colours", None)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": chart_text(label),
            "x": np.asarray(values, float),
            "y": list(range(len(names))),
            "marker": {"color": colours or colour(code)},
            "hovertext": [
                chart_text(f"{label}, {exact(name)}: {brief(value)}") for name, value in zip(names, values, strict=True)
            ],
            "hoverinfo": "text",
        }
        for code, (label, values) in enumerate(series.items())
    ]
    height = 110 + len(names) * (26 if stacked else max(26, 9 * len(series))) + 22 * (len(series) // 5)
    return figure(
        traces,
        axis(title, **options),
        named_axis(names, autorange="reversed"),
        height,
        barmode="stack" if stacked else "group",
        showlegend=len(series) > 1,
    )


def dots(
    names: Sequence[object], series: Mapping[str, Any], title: str, estimate: float, band: tuple[float, float]
) -> go.Figure:
    """A line of dots for each name, across an estimate and the shaded range around it."""
    places = list(range(len(names)))
    traces = [
        marks(chart_text(label), np.asarray(values, float), places, _SYMBOLS[code], 11, color=colour(code))
        for code, (label, values) in enumerate(series.items())
    ]
    upright = {"yref": "paper", "y0": 0, "y1": 1, "showlegend": True}
    shapes = [upright | {"type": "line", "name": "estimate", "x0": estimate, "x1": estimate, "line": {"color": ACCENT}}]
    if np.isfinite(band).all():
        shading = {"fillcolor": ACCENT, "opacity": 0.12, "line": {"width": 0}, "layer": "below"}
        shapes.append(upright | shading | {"type": "rect", "name": "80% range", "x0": band[0], "x1": band[1]})
    y_axis = named_axis(names, autorange="reversed")
    return figure(traces, axis(title), y_axis, 110 + 26 * len(names), shapes=shapes)


def error_bars(values: Any, low: Any, high: Any) -> Trace:
    return {"array": high - values, "arrayminus": values - low, "color": NEUTRAL}


def lines(
    x: Any, series: Mapping[str, Any], x_axis: Trace, y_axis: Trace, mark: Any = None, height: int = 300
) -> go.Figure:
    """`mark` puts a dotted line at the current value of x."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers" if len(x) <= 60 else "lines",
            "name": chart_text(name),
            "x": np.asarray(x),
            "y": np.asarray(values),
            "line": {"color": colour(code), "dash": "dash" if code else "solid"},
        }
        for code, (name, values) in enumerate(series.items())
    ]
    dotted = {"type": "line", "x0": mark, "x1": mark, "yref": "paper", "y0": 0, "y1": 1}
    shapes = [] if mark is None else [dotted | {"line": {"color": ACCENT, "dash": "dot"}}]
    return figure(traces, x_axis, y_axis, height, shapes=shapes, showlegend=len(series) > 1)


def heat_map(cells: pd.DataFrame, texts: pd.DataFrame, x_title: str = "", y_title: str = "", **trace: Any) -> go.Figure:
    heat = {
        "type": "heatmap",
        "z": cells.to_numpy(float),
        "text": texts.map(chart_text).to_numpy(),
        "texttemplate": "%{text}",
        "hoverinfo": "skip",
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        **trace,
    }
    x_axis = axis(x_title) | named_axis(list(cells.columns), side="top")
    return figure(
        [heat], x_axis, axis(y_title) | named_axis(list(cells.index), autorange="reversed"), 110 + 30 * len(cells)
    )


def points_by_class(x: Array, y: Array, codes: Array, names: Sequence[object], rows: Array) -> list[Trace]:
    """A colour and a symbol for each class or group. Each point carries its row's number."""
    present, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    listed = present[top_in_order(counts, _MOST_IN_LEGEND)].astype(int)
    traces = [
        points(x, y, rows, codes == code, exact(names[code]), color=colour(code), symbol=_SYMBOLS[code % len(_SYMBOLS)])
        for code in listed
    ]
    if (rest := ~np.isin(codes, listed)).any():
        traces.append(
            points(
                x,
                y,
                rows,
                rest,
                "other rows",
                color=[NEUTRAL if each != each else colour(each) for each in codes[rest]],
            )
        )
    return traces


def marks(name: str, x: Any, y: Any, symbol: str, size: int, **marker: Any) -> Trace:
    style = {"symbol": symbol, "size": size, "color": ACCENT, "line": {"width": 1.5, "color": "white"}} | marker
    return {"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": style, "hoverinfo": "name"}


def score_chart(score: Score) -> go.Figure:
    """A confusion matrix, or estimates against the truth."""
    if score.target.classifies:
        counts = score.confusion()
        blues = [[0, "#eef4fa"], [1, "#4f9fd1"]]
        return heat_map(counts, counts, "predicted", "actual", colorscale=blues, textfont={"color": "#1f2430"})
    ends = [np.min(score.actual), np.max(score.actual)]
    perfect = {"type": "scatter", "mode": "lines", "x": ends, "y": ends, "line": {"color": NEUTRAL, "dash": "dot"}}
    dots = marks(
        "rows", score.actual[:_WEBGL_FROM], score.predicted[:_WEBGL_FROM], "circle", 6, color=colour(0), line={}
    )
    name = score.target.name
    return figure([perfect, dots | {"hoverinfo": "x+y"}], axis(f"actual {name}"), axis("estimated"), showlegend=False)


def points(x: Array, y: Array, rows: Array, shown: Array, name: str, **marker: Any) -> Trace:
    return {
        "type": "scattergl" if len(x) > _WEBGL_FROM else "scatter",
        "mode": "markers",
        "name": chart_text(name),
        "x": x[shown],
        "y": y[shown],
        "customdata": rows[shown].tolist(),
        "hovertemplate": "row %{customdata}",
        "marker": {"size": 11 if len(x) < 60 else 7 if len(x) <= _WEBGL_FROM else 5, "opacity": 0.8, **marker},
    }
