"""The groups as a scatter plot."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import plotly.graph_objects as go

from engine.words import counted, percent
from likewise.analysis import SegmentResult
from likewise.analysis.segment_pictures import PRINCIPAL, SHOWN_POINTS, Scatter, SegmentPictures
from likewise.drawing import ACCENT, colour
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Table, Text, Whole
from likewise.ui.controls import Select
from likewise.ui.tables import SHOWN_ROWS, stored_rows


def scatter(result: SegmentResult) -> Blocks:
    pictures = SegmentPictures(result)
    figure = scatter_chart(pictures, pictures.scatter(), result.titles, dragmode="select")
    yield Chart("The groups", figure, partial(_selected, result))
    sampled = f"A sample of {SHOWN_POINTS:,} rows is drawn. " if len(result.analysis.frame) > SHOWN_POINTS else ""
    yield Text(f"{sampled}The crosses are the centres. In the app, drag across points to list them.", "note")
    explanation = "Principal components are the two directions in which the rows differ most."
    across = Select(pictures.x, "Across", {PRINCIPAL: "Principal components"}, help=explanation)
    if pictures.y.options:
        yield Controls([across] if pictures.x.value == PRINCIPAL else [across, Select(pictures.y, "Up")])


def subjects(result: SegmentResult) -> Blocks:
    """For groups of texts or tags, which a plane of two components shows poorly."""
    colours = list(map(colour, range(len(result.titles))))
    figure = charts.bars(
        result.titles, {"share": result.shares}, "share of the rows", colours=colours, tickformat=".0%"
    )
    yield Chart("The groups by size", figure)


def scatter_chart(pictures: SegmentPictures, shown: Scatter, names: Sequence[str], **layout: Any) -> go.Figure:
    traces = charts.points_by_class(shown.x, shown.y, shown.groups, names, shown.row_numbers)
    # WebGL points would cover any trace that is not WebGL too.
    on_top = {"type": traces[0]["type"]}
    if shown.trails is not None:
        x, y = shown.trails
        traces.append(
            {"mode": "lines+markers", "x": x, "y": y, "line": {"color": ACCENT}, "marker": {"size": 4}} | on_top
        )
    style = {"color": list(map(colour, shown.centre_groups)), "line": {"width": 2, "color": "#1f2430"}}
    centres = charts.marks("centres", shown.centres_x, shown.centres_y, "x", 16, **style) | on_top
    if shown.centre_names:
        centres |= {"mode": "markers+text", "text": shown.centre_names, "textposition": "top right"}
        centres |= {"textfont": {"size": 16}}
    traces.append(centres)
    if shown.columns:
        x_axis, y_axis = map(charts.column_axis, shown.columns)
        y_axis |= {"scaleanchor": "x", "scaleratio": shown.aspect} if shown.aspect else {}
    else:
        shares = enumerate(pictures.principal_plane.shares, 1)
        x_axis, y_axis = (charts.axis(f"component {at} ({percent(share)} of the variance)") for at, share in shares)
    return charts.figure(traces, x_axis, y_axis, 430, **layout)


def _selected(result: SegmentResult, rows: list[int]) -> Blocks:
    positions = [row - 1 for row in rows]
    yield Text(f"{counted(len(positions), 'row')} selected", "heading")
    whole = Whole(partial(result.grouped, positions), len(positions))
    yield Table("selected rows", stored_rows(result.grouped(positions[:SHOWN_ROWS])), whole=whole)
