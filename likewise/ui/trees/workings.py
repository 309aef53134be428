"""Why each node chose its split, and what happens if another is forced."""

from functools import partial

import numpy as np

from engine.tree import Node, Workings
from engine.words import brief, counted, listing, quoted
from likewise.analysis import TreeResult
from likewise.analysis.settings import Choice, Switch, Whole
from likewise.drawing import boxes
from likewise.ui import blocks, charts
from likewise.ui.blocks import Blocks, Chart, Code, Controls, Drawing, Interactive, Table, Text
from likewise.ui.controls import Select, Slider, Toggle, button
from likewise.ui.tables import SHOWN_ROWS, stored_rows
from likewise.ui.trees.formulas import class_formulas, number_formulas
from likewise.ui.trees.sidebar import node_control, node_name

_TITLES = {
    "gain_ratio": "gain ratio",
    "split_info": "split information",
    "gini": "Gini after",
    "purity": "purity after",
    "gini_gain": "Gini gain",
    "chance_gain": "gain from chance",
}
_LEAF_REASONS = {
    "pure": "They all agree, so it is a leaf.",
    "stopped": "It is a leaf because pruning or the depth limit stops it here.",
    "inseparable": "It is a leaf because no column can part them within the leaf size.",
}
_FEW_ROWS = 15
_TERMS_CHARTED = 10
# A report works an exercise through in full, but of a real table only the first splits and their closest rivals.
_MOST_ROWS_IN_AN_EXERCISE = 50
_STEPS_OF_AN_EXERCISE = 8
_STEPS_OF_A_REAL_TABLE = 3
_RIVALS_REPORTED = 8
_MOST_WORKED_THROUGH = 4


def node_workings(result: TreeResult) -> Blocks:
    choices = result.analysis.choices
    control = node_control(result, "node", "Node", splits_only=False)
    node = control.setting.value
    yield Controls([control], 260)
    workings = result.workings(node)
    yield from _candidates(result, workings)
    if result.classifies:
        yield Text(
            "Entropy and Gini impurity measure how mixed the classes are, and purity is 1 − Gini. The remainder is the "
            "entropy left after a split, the gain is what it removes, and the gain ratio discounts many branches.",
            "note",
        )
    names = list(map(str, workings.candidates))
    if names and workings.outcome != "pure":
        column = Choice(choices, ("view", "worked_column"), str(workings.chosen or names[0]), names)
        yield Controls([Select(column, "Work through the column")], 260)
        yield _formulas(result, workings, column.value)
        yield from _threshold_chart(workings, column.value)
        yield from _terms_chart(workings, column.value)
        yield Interactive(partial(_force_button, result, node, column.value, column.value == workings.chosen))
    shows_rows = Switch(choices, ("view", "node_rows"), len(workings.rows) <= _FEW_ROWS)
    yield Controls([Toggle(shows_rows, "Show this node's rows")])
    if shows_rows.value:
        whole = blocks.Whole(partial(result.node_rows, node), len(workings.rows))
        yield Table(f"rows of node {node}", stored_rows(result.node_rows(node, slice(SHOWN_ROWS))), whole=whole)


def step_by_step(result: TreeResult) -> Blocks:
    if not (splits := result.opened):
        yield Text("The tree makes no split, so there are no steps.")
        return
    step = Whole(result.analysis.choices, ("view", "splits_made"), 1, 0, len(splits))
    yield Controls([Slider(step, "Splits made")], 260)
    made = splits[: step.value]
    yield Drawing(boxes(result.model.tree, result.top, made, made[-1:]))
    if made:
        yield from _candidates(result, result.workings(made[-1]))
    else:
        yield Text(f"Before any split, every row gets the same answer: {result.model.node(result.top).answer_text}.")


def worked_solution(result: TreeResult) -> Blocks:
    """For the report."""
    is_exercise = len(result.problem.frame) <= _MOST_ROWS_IN_AN_EXERCISE
    solved = result.opened[: _STEPS_OF_AN_EXERCISE if is_exercise else _STEPS_OF_A_REAL_TABLE]
    for step, node in enumerate(solved, 1):
        yield Text(f"Step {step}: {node_name(result, node)}", "heading")
        workings = result.workings(node)
        yield from _candidates(result, workings, _RIVALS_REPORTED)
        works_all = is_exercise and len(workings.candidates) <= _MOST_WORKED_THROUGH
        for name in workings.candidates if works_all else [workings.chosen]:
            yield Text(f"Splitting on {name}:")
            yield _formulas(result, workings, str(name))
    if len(solved) < len(result.opened):
        yield Text("“See the working”, in the app, works through any other node.", "note")


def _candidates(result: TreeResult, workings: Workings, most: int | None = None) -> Blocks:
    node = result.model.node(workings.node)
    held = held_by(result, node)
    yield Text(f"Node {node.number} has {counted(node.size, 'row')}: {held}. {reason_for_split(workings)}")
    table = result.candidates(node.number, most)
    shown = table.drop(columns=["chosen", "tied", "split_info"]).rename(columns=_TITLES)
    shown.insert(0, "chosen", np.where(table["chosen"], "★", ""))
    formats = dict.fromkeys(shown.columns[3:], "fixed" if result.classifies else "brief")
    yield Table(f"splits of node {node.number}", shown, np.flatnonzero(table["chosen"]).tolist(), formats)
    if len(table) < len(result.problem.features):
        yield Text(f"The {len(table)} columns with the highest gain are listed.", "note")
    if "chance_gain" in table:
        yield Text(
            "With pruning on, a column with many categories has the gain that it would get by chance taken off.", "note"
        )


def held_by(result: TreeResult, node: Node) -> str:
    if not result.classifies:
        return f"mean {node.answer_text}"
    return listing(f"{count:,} of {quoted(name)}" for name, count in node.class_counts().items())


def reason_for_split(workings: Workings) -> str:
    if workings.outcome in _LEAF_REASONS:
        return _LEAF_REASONS[workings.outcome]
    if workings.outcome == "forced":
        return f"It splits on {workings.chosen} because you forced it to."
    reason = f"It splits on {workings.chosen}, which has the highest {workings.measure}"
    if workings.passed_over:
        verb = "has" if len(workings.passed_over) == 1 else "have"
        reason += (
            f" among the columns with at least the mean gain, {brief(workings.mean_gain)}. "
            f"{listing(workings.passed_over)} {verb} a higher ratio, but too little gain"
        )
    tie = f" {listing(workings.tied)} tie, so the first column wins." if len(workings.tied) > 1 else ""
    return f"{reason}.{tie}"


def _formulas(result: TreeResult, workings: Workings, name: str) -> Code:
    split = workings.candidates[name]
    figures = workings.figures(name)
    return Code(
        class_formulas(workings.whole, split, figures) if result.classifies else number_formulas(split, figures)
    )


def _threshold_chart(workings: Workings, name: str) -> Blocks:
    if curve := workings.threshold_curve(name):
        x_axis = charts.axis(f"threshold on {name}")
        y_axis = charts.axis(workings.gain_name)
        figure = charts.lines(curve.thresholds, {"gain": curve.gains}, x_axis, y_axis, curve.best, 260)
        yield Chart("Gain against threshold", figure)
        yield Text(
            "Each threshold lies halfway between neighbouring values. Of equal gains, the lowest threshold wins.",
            "note",
        )


def _terms_chart(workings: Workings, name: str) -> Blocks:
    if (gains := workings.best_terms(name, _TERMS_CHARTED)) is not None:
        yield Chart("Gain by word or tag", charts.bars(list(gains.index), {"gain": gains}, workings.gain_name))
        yield Text("Every word or tag in these rows is tried; these do best. Of equal gains, the longest wins.", "note")


def _force_button(result: TreeResult, node: int, name: str, is_in_use: bool) -> None:
    button(
        f"Split on {name} here instead",
        partial(result.force, node, name),
        key="force",
        disabled=is_in_use,
        help="Forces this split, grows the tree again below it, and shows how the score changes.",
    )
