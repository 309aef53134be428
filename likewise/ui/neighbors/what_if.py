"""What would change the answer: a weight, one input, or the new case's place on a map."""

import numpy as np
import pandas as pd

from engine.compute import sample_rows
from engine.words import brief, exact
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Table, Text
from likewise.ui.neighbors.result import Result
from likewise.ui.plane import SHOWN_POINTS, axis_choices, is_measured, plane
from likewise.ui.settings import Choice, plain


def what_would_change(result: Result) -> Blocks:
    best = result.explanation.matches.index[0]
    ranges = result.for_case(
        "Working out the weights' ranges",
        None,
        lambda progress: result.model.weight_ranges(result.case.encoded(), progress),
    )
    yield Text(f"Row {best} stays the best match while each weight, moved alone, stays within its range.")

    def beyond(limit: float, row: object, word: str) -> str:
        return "no change" if row is None else f"{word} {brief(limit)}: row {row}"

    rows = [
        (
            each["column"],
            each["weight"],
            beyond(each["low"], each["below"], "below"),
            beyond(each["high"], each["above"], "above"),
        )
        for each in ranges.astype(object).where(ranges.notna(), None).to_dict("records")
    ]
    yield Table(
        "weight ranges",
        pd.DataFrame(rows, columns=["column", "weight now", "if lowered, who takes over", "if raised, who takes over"]),
    )
    if result.analysis.target:
        yield from _sweep(result)


def neighbours_plot(result: Result, shaded: bool) -> Blocks:
    """The new case among the stored rows, with its voters ringed; `shaded` adds the decision map."""
    analysis, model, found, case = result.analysis, result.model, result.explanation, result.case.encoded()
    table, weights = model.retrieval.table, result.options.weights
    names = [name for name in weights if not shaded or is_measured(analysis, name)]
    if shaded and len(names) < 2:
        yield Text("A decision map needs two number or date columns among the features.", "note")
        return
    varied = analysis.remember("varied", None, lambda: analysis.frame.iloc[:2000].nunique() > 10)
    names.sort(key=lambda name: (not is_measured(analysis, name), not varied[name]))
    x, y = axis_choices(analysis, "map" if shaded else "plot", names)
    voters = table.index.get_indexer(found.matches.index[found.matches["voter"]])
    rows = np.union1d(sample_rows(len(table), SHOWN_POINTS), voters)
    under = []
    if shaded:
        regions = result.for_case(
            "Drawing the map", (x.value, y.value), lambda progress: model.decision_map(case, x.value, y.value, progress)
        )
        outline = model.neighbourhood(case, x.value, y.value, found.radius)
        under = [charts.regions(regions, result.target), _outline_trace(outline)]
    figure = plane(table, result.target, rows, result.encoded_case, x.value, y.value, under, np.isin(rows, voters))
    if shaded:
        figure.update_layout(xaxis_range=list(regions.x_edges[[0, -1]]), yaxis_range=list(regions.y_edges[[0, -1]]))
    yield Chart("Decision map" if shaded else "The new case among its neighbours", figure)
    notes = [f"A sample of {SHOWN_POINTS} rows is drawn, with every neighbour."] if len(table) > SHOWN_POINTS else []
    notes += ["The shading is the answer that a new case would get there."] if shaded else []
    if len(weights) > 2:
        notes.append(
            "The other columns are held at the new case's values."
            if shaded
            else "Distance uses every feature, not only these two."
        )
        yield Controls([x, y])
    yield Text(" ".join(notes), "note")


def _outline_trace(outline: pd.DataFrame) -> charts.Trace:
    line = {"color": charts.NEUTRAL, "dash": "dash", "width": 1.5}
    style = {"type": "scatter", "mode": "lines", "name": "neighbourhood", "line": line, "hoverinfo": "skip"}
    return {**style, "x": outline["x"], "y": outline["y"]}


def _sweep(result: Result) -> Blocks:
    model, target, features = result.model, result.target, result.options.features
    choice = Choice(result.analysis, "sweep.column", "Input to vary", features[0], plain(features))
    yield Text(f"{target.name} as one input varies", "heading")
    yield Controls([choice])
    swept = result.for_case(
        "Varying the input", choice.value, lambda progress: model.sweep(result.case.encoded(), choice.value, progress)
    )
    column = model.retrieval.table.columns[features.index(choice.value)]
    values, now = list(swept["value"]), result.case.values[choice.value]
    x_axis = charts.axis(choice.value)
    if column.has_levels:
        x_axis |= charts.named_axis(values)
        values, now = list(range(len(values))), values.index(now) if now in values else None
    answers, y_axis = swept["answer"], charts.axis(target.name)
    if target.classifies:
        codes, classes = pd.factorize(answers, sort=True)
        answers, y_axis = (pd.Series(codes).where(codes >= 0), y_axis | charts.named_axis(list(map(exact, classes))))
    figure = charts.lines(values, {target.name: answers}, x_axis, y_axis, now)
    figure.update_traces(line_shape="hvh", mode="markers" if column.has_levels else "lines", marker_size=10)
    yield Chart("The answer as one input varies", figure)
