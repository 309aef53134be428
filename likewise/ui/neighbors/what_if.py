"""What would change the answer: a weight, one input, or the new case's place on a map."""

import pandas as pd

from engine.words import brief, exact
from likewise.analysis import NeighborResult
from likewise.analysis.planes import SHOWN_POINTS, neighbour_plane
from likewise.analysis.settings import HEAVIEST, Choice
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Table, Text
from likewise.ui.controls import Select
from likewise.ui.plane import axis_controls, plane_chart


def weight_ranges(result: NeighborResult) -> Blocks:
    ranges = result.weight_ranges()
    best = result.problem.row_names.in_full(result.best_rows[0])
    yield Text(f"The best match stays {best} while each weight, moved alone, stays within its range.")
    table = {
        "column": ranges["column"],
        "weight now": ranges["weight"],
        "if lowered, who takes over": ranges["low"].astype(object).combine(ranges["below"], _lowered),
        "if raised, who takes over": ranges["high"].astype(object).combine(ranges["above"], _raised),
    }
    yield Table("weight ranges", pd.DataFrame(table))
    yield Text("In the app, each weight's slider reaches past its range while this is open.", "note")


def neighbours_plot(result: NeighborResult, shaded: bool) -> Blocks:
    """The new case among the stored rows, with its voters ringed; `shaded` adds the decision map."""
    plane = neighbour_plane(result, shaded)
    yield Chart("Decision map" if shaded else "The new case among its neighbours", plane_chart(plane))
    notes = [f"A sample of {SHOWN_POINTS} rows is drawn, with every neighbour."] if plane.is_sample else []
    if shaded:
        notes.append("The shading is the answer that a new case would get there.")
    if len(result.problem.compared) > 2:
        held = "The other columns are held at the new case's values."
        notes.append(held if shaded else "Distance uses every feature, not only these two.")
        yield axis_controls(plane)
    yield Text(" ".join(notes), "note")


def _lowered(limit: float, row: float) -> str:
    return "no change" if pd.isna(row) else f"below {brief(limit)}: row {int(row)}"


def _raised(limit: float, row: float) -> str:
    return "no change" if pd.isna(row) or limit >= HEAVIEST else f"above {brief(limit)}: row {int(row)}"


def sweep(result: NeighborResult) -> Blocks:
    target = result.target
    features = [name for name in result.ranked_features if result.problem.can_vary(name)]
    if not features:
        yield Text("This takes a number, a date or a category among the features.", "note")
        return
    choice = Choice(result.analysis.choices, ("view", "swept"), features[0], features)
    name = choice.value
    yield Controls([Select(choice, "Field to vary")])
    swept = result.sweep(name)
    is_measured = result.problem.traits(name).is_measured
    values = list(swept["value"])
    now = result.case.values[name]
    x_axis = charts.axis(name)
    if not is_measured:
        x_axis |= charts.named_axis(values)
        now = values.index(now) if now in values else None
        values = list(range(len(values)))
    answers = swept["answer"]
    y_axis = charts.axis(target.name)
    if target.classifies:
        codes, classes = pd.factorize(answers, sort=True)
        answers = pd.Series(codes).where(codes >= 0)
        y_axis |= charts.named_axis(list(map(exact, classes)))
    figure = charts.lines(values, {target.name: answers}, x_axis, y_axis, now)
    figure.update_traces(line_shape="hvh", mode="lines" if is_measured else "markers", marker_size=10)
    yield Chart("The answer as one input varies", figure)
