"""Stored rows drawn on two columns, with the new case among them."""

from collections.abc import Sequence

import plotly.graph_objects as go

from engine.columns import Encoded, Kind, Target
from engine.compute import Bools, Floats, Ints
from likewise.analysis import Analysis
from likewise.ui import charts
from likewise.ui.charts import Trace
from likewise.ui.settings import Choice, plain

SHOWN_POINTS = 600


def is_measured(analysis: Analysis, name: str) -> bool:
    return analysis.kind(name) in (Kind.NUMBER, Kind.DATE)


def axis_choices(analysis: Analysis, key: str, names: Sequence[str]) -> tuple[Choice, Choice]:
    """`names` in order of preference. A map reads best with longitude across."""
    first = sorted(names[:2], key=lambda name: name.casefold() in ("y", "lat", "latitude", "위도", "緯度"))
    options = plain(names)
    return Choice(analysis, f"{key}.x", "Across", first[0], options), Choice(
        analysis, f"{key}.y", "Up", first[-1], options
    )


def plane(
    table: Encoded,
    target: Target,
    rows: Ints,
    case: Floats,
    x: str,
    y: str,
    under: Sequence[Trace] = (),
    ringed: Bools | None = None,
) -> go.Figure:
    """`ringed` marks some of `rows`."""
    at = [table.names.index(name) for name in (x, y)]
    columns = [table.columns[each] for each in at]
    xs, ys = (
        charts.positions(table.columns[each], table.values[each, rows], seed=seed) for seed, each in enumerate(at)
    )
    traces = [*under, *charts.points_by_answer(xs, ys, target, target.values[rows], table.index[rows].to_numpy())]
    if ringed is not None:
        ring = {"color": charts.NEUTRAL, "line": {"width": 2}}
        traces.append(charts.marks("neighbours", xs[ringed], ys[ringed], "circle-open", 19, **ring))
    case_x, case_y = (charts.positions(table.columns[each], case[:, each]) for each in at)
    traces.append(charts.marks("new case", case_x, case_y, "star", 20))
    return charts.figure(
        traces, charts.column_axis(columns[0]), charts.column_axis(columns[1]), 420, **charts.estimate_colours(target)
    )
