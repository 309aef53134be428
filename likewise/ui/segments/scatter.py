"""The groups as a scatter plot, and Lloyd's steps played on the same plane."""

import time
from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from engine.compute import Progress
from engine.kmeans import Step, record_steps
from engine.words import brief, counted
from likewise.drawing.palette import ACCENT, colour
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Interactive, Table, Text
from likewise.ui.segments.options import STARTS
from likewise.ui.segments.result import SHOWN_POINTS, Result
from likewise.ui.settings import Choice, Whole, plain
from likewise.ui.tables import SHOWN_ROWS, stored_rows

_PRINCIPAL = ""
_MOST_ITERATIONS_WATCHED = 50
_SECONDS_A_STEP = 0.7


def scatter(result: Result) -> Blocks:
    model, rows, analysis = result.model, result.sample, result.analysis
    table, names = model.prepared.table, result.options.columns.value
    flat = len(names) <= 2
    x = Choice(
        analysis,
        "segments.x",
        "Across",
        names[0] if flat else _PRINCIPAL,
        {_PRINCIPAL: "Principal components"} | plain(names),
        help="Principal components are the two directions in which the rows differ most.",
    )
    y = Choice(analysis, "segments.y", "Up", next((name for name in names if name != x.value), names[0]), plain(names))
    if x.value == _PRINCIPAL:
        (xs, ys), centres = (
            result.principal_plane.positions.T,
            list(result.principal_plane.place(model.groups.centres).T),
        )
        x_axis, y_axis = _principal_axes(result)
    else:
        at = [names.index(each.value) for each in (x, y)]
        xs, ys = (charts.positions(table.columns[each], table.values[each, rows], seed) for seed, each in enumerate(at))
        centres = [charts.positions(table.columns[each], model.encoded_centres.values[each]) for each in at]
        x_axis, y_axis = (charts.column_axis(table.columns[each]) for each in at)
    traces = charts.points_by_class(
        xs, ys, model.labels_[rows].astype(float), result.names, table.index[rows].to_numpy()
    )
    traces.append(_centres(centres[0], centres[1], traces))
    yield Chart("The groups", charts.figure(traces, x_axis, y_axis, 430, dragmode="select"), partial(_selected, result))
    sampled = f"A sample of {SHOWN_POINTS:,} rows is drawn. " if len(table) > SHOWN_POINTS else ""
    yield Text(f"{sampled}The crosses are the centres. In the app, drag across points to list them.", "note")
    yield Controls([x] if x.value == _PRINCIPAL else [x, y])


def watch(result: Result) -> Blocks:
    model, analysis, options = result.model, result.analysis, result.options
    starts = {key: label for key, label in STARTS.items() if key != "labels" or options.from_labels}
    start = Choice(
        analysis,
        "segments.watched",
        "Start to watch",
        "partition" if options.start.value == "best" else options.start.value,
        starts,
    )

    def record(progress: Progress) -> list[Step]:
        labels = analysis.frame[options.labels.value] if start.value == "labels" else None
        own = start.value == options.start.value
        centres = model.groups.start if own else model.beginnings(model.prepared, start.value, labels)[0]
        return record_steps(
            model.prepared.points, centres, result.sample, min(model.max_iter, _MOST_ITERATIONS_WATCHED), progress
        )

    steps = result.remembered("Recording the steps", start.value, record)
    step = Whole(analysis, "segments.step", "Step", 0, 0, len(steps) - 1, slider=True)
    yield Text("k-means takes turns: assign each row to its nearest centre, then move each centre to its group's mean.")
    yield Controls([start, step])
    yield Interactive(partial(_player, result, steps, step))


def _principal_axes(result: Result) -> list[charts.Trace]:
    shares = result.principal_plane.shares
    return [charts.axis(f"component {number} ({share:.0%} of the variance)") for number, share in enumerate(shares, 1)]


def _centres(xs: object, ys: object, points: list[charts.Trace]) -> charts.Trace:
    colours = [colour(group) for group in range(len(np.asarray(xs)))]
    trace = charts.marks("centres", xs, ys, "x", 16, color=colours, line={"width": 2, "color": "#1f2430"})
    # WebGL points would otherwise cover the centres.
    return trace | {"type": points[0]["type"]}


def _selected(result: Result, rows: list[int]) -> Blocks:
    positions = [row - 1 for row in rows if row <= len(result.analysis.frame)]
    yield Text(f"{counted(len(positions), 'row')} selected", "heading")
    whole = (lambda: result.grouped(positions), len(positions))
    yield Table("selected rows", stored_rows(result.grouped(positions[:SHOWN_ROWS])), whole=whole)


def _player(result: Result, steps: list[Step], step: Whole) -> None:
    last = len(steps) - 1
    with st.container(horizontal=True):
        st.button(
            "Back", icon=":material/skip_previous:", disabled=step.value == 0, on_click=step.set, args=(step.value - 1,)
        )
        st.button(
            "Forward",
            icon=":material/skip_next:",
            disabled=step.value == last,
            on_click=step.set,
            args=(step.value + 1,),
        )
        playing = st.button("Play", icon=":material/play_arrow:")
        st.button("Pause", icon=":material/pause:", disabled=not playing)
    words, picture, curve = st.empty(), st.empty(), st.empty()
    inertia, axes = {"inertia": [each.inertia for each in steps]}, (charts.axis("step"), charts.axis("inertia"))
    for at in range(step.value % last, last + 1) if playing else [step.value]:
        words.markdown(_told(steps[at], at))
        picture.plotly_chart(
            _frame(result, steps[: at + 1]), key=f"step:{at * playing}", config={"displayModeBar": False}
        )
        figure = charts.lines(range(len(steps)), inertia, *axes, at, 220)
        curve.plotly_chart(figure, key=f"inertia:{at * playing}", config={"displayModeBar": False})
        if playing:
            step.set(at)
            time.sleep(_SECONDS_A_STEP)
    if playing:
        st.rerun()


def _told(step: Step, number: int) -> str:
    if step.action == "start":
        return "**Step 0.** The centres are placed."
    if step.action == "move":
        done = "Each centre moves to its group's mean."
    else:
        done = (
            f"Rows join their nearest centre: {step.rows_moved:,} changed group."
            if step.rows_moved
            else "No row changes group, so it is finished."
        )
    return f"**Step {number}.** {done} Inertia: {brief(step.inertia)}."


def _frame(result: Result, steps: list[Step]) -> go.Figure:
    plane, labels = result.principal_plane, steps[-1].labels
    rows = result.model.prepared.table.index[result.sample].to_numpy()
    numbers = [f"centre {number + 1}" for number in range(result.model.k)]
    traces = charts.points_by_class(
        plane.positions[:, 0], plane.positions[:, 1], np.where(labels < 0, np.nan, labels), numbers, rows
    )
    path = np.array([plane.place(step.centres) for step in steps])
    # One line for every trail, with a gap after each.
    trails = np.concatenate([path, np.full_like(path[:1], np.nan)]).transpose(2, 1, 0).reshape(2, -1)
    traces.append(
        {
            "type": traces[0]["type"],
            "mode": "lines+markers",
            "x": trails[0],
            "y": trails[1],
            "line": {"color": ACCENT},
            "marker": {"size": 4},
        }
    )
    traces.append(_centres(path[-1, :, 0], path[-1, :, 1], traces))
    x_axis, y_axis = _principal_axes(result)
    return charts.figure(traces, x_axis, y_axis, 400, showlegend=False)
