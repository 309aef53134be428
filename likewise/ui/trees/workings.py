"""Why each node chose its split, and what happens if another is forced."""

from functools import partial

import numpy as np
import streamlit as st

from engine.columns import Kind
from engine.tree import ENTROPY, GINI, Workings, answer_text
from engine.words import counted, exact, listing
from likewise.drawing.tree import boxes
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Code, Controls, Drawing, Interactive, Table, Text
from likewise.ui.settings import Choice, Toggle, Whole, plain
from likewise.ui.tables import SHOWN_ROWS, stored_rows
from likewise.ui.text import markdown
from likewise.ui.trees.formulas import class_formulas, number_formulas
from likewise.ui.trees.result import Result

_TITLES = {
    "gain_ratio": "gain ratio",
    "split_info": "split information",
    "gini": "Gini after",
    "purity": "purity after",
    "gini_gain": "Gini gain",
    "chance_gain": "gain from chance",
}
_MOST_SOLVED = 8


def node_workings(result: Result) -> Blocks:
    choice = result.node_choice("tree.node", "Node", splits_only=False)
    node = result.node_at(choice.key)
    yield Controls([choice], 260)
    workings = result.workings(node)
    yield from _candidates(result, workings)
    if result.tree.target.classifies:
        yield Text(
            "Entropy and Gini impurity measure how mixed the classes are, and purity is 1 − Gini. The remainder is the "
            "entropy left after a split, the gain is what it removes, and the gain ratio discounts many branches.",
            "note",
        )
    names = [str(name) for name in workings.candidates]
    if names and result.tree.nodes["impurity"][node] > 0:
        used = str(result.tree.table.names[result.tree.nodes["column"][node]])
        column = Choice(
            result.analysis, "tree.column", "Work through the column", used if used in names else names[0], plain(names)
        )
        yield Controls([column], 260)
        yield _formulas(result, workings, column.value)
        yield from _threshold_chart(result, workings, column.value)
        yield Interactive(partial(_force_buttons, result, node, column.value))
    show_rows = Toggle(result.analysis, "tree.rows", "Show this node's rows", len(workings.rows) <= 15)
    yield Controls([show_rows])
    if show_rows.value:
        frame, rows = result.analysis.frame, np.sort(workings.rows)
        yield Table(
            f"rows of node {node}",
            stored_rows(frame.iloc[rows[:SHOWN_ROWS]]),
            whole=(lambda: frame.iloc[rows], len(rows)),
        )


def step_by_step(result: Result) -> Blocks:
    if not (splits := result.opened):
        yield Text("The tree makes no split, so there are no steps.")
        return
    step = Whole(result.analysis, "tree.step", "Splits made", 1, 0, len(splits), slider=True)
    yield Controls([step], 260)
    newest = splits[step.value - 1 : step.value] if step.value else []
    yield Drawing(boxes(result.tree, result.top, splits[: step.value], newest))
    if newest:
        yield from _candidates(result, result.workings(newest[0]))
    else:
        yield Text(f"Before any split, every row gets the same answer: {answer_text(result.tree, result.top)}.")


def worked_solution(result: Result) -> Blocks:
    """Every split in the picture, for the report. A small table has every column worked through."""
    for step, node in enumerate(result.opened[:_MOST_SOLVED], 1):
        yield Text(f"Step {step}: {result.node_name(node)}", "heading")
        workings = result.workings(node)
        yield from _candidates(result, workings)
        chosen = result.tree.table.names[result.tree.nodes["column"][node]]
        for name in workings.candidates if len(workings.candidates) <= 4 else [chosen]:
            yield Text(f"Splitting on {name}:")
            yield _formulas(result, workings, str(name))


def _candidates(result: Result, workings: Workings) -> Blocks:
    table, tree, node = workings.table(), result.tree, workings.node
    if tree.target.classifies:
        counts = tree.class_counts(node)
        held = listing(
            f"{counts[at]:,} {exact(tree.target.classes[at])}"
            for at in np.argsort(-counts, kind="stable")
            if counts[at]
        )
    else:
        held = f"mean {answer_text(tree, node)}"
    yield Text(f"Node {node} has {counted(len(workings.rows), 'row')}: {held}. {_reason(result, workings)}")
    shown = table.drop(columns=["chosen", "tied", "split_info"]).rename(columns=_TITLES)
    shown.insert(0, "chosen", np.where(table["chosen"], "★", ""))
    formats = dict.fromkeys(shown.columns[3:], "fixed" if tree.target.classifies else "brief")
    yield Table(f"splits of node {node}", shown, np.flatnonzero(table["chosen"]).tolist(), formats)
    if "chance_gain" in table:
        yield Text(
            "With pruning on, a column with many categories has the gain that it would get by chance taken off.", "note"
        )


def _measure(result: Result) -> str:
    criterion = result.model.plan.criterion
    return {GINI: "Gini gain", ENTROPY: "information gain"}.get(criterion, "gain in variance")


def _reason(result: Result, workings: Workings) -> str:
    tree, node = result.tree, workings.node
    if not tree.children(node):
        if not tree.nodes["impurity"][node]:
            return "They all agree, so it is a leaf."
        stopped = (
            "pruning or the depth limit stops it here"
            if workings.candidates
            else "no column can part them within the leaf size"
        )
        return f"It is a leaf because {stopped}."
    name = tree.table.names[tree.nodes["column"][node]]
    if result.options.forced.get(tree.branches(node)) == name:
        return f"It splits on {name} because you forced it to."
    measure = "gain ratio" if result.model.plan.by_ratio else _measure(result)
    tie = f" {listing(workings.tied)} tie, so the first column wins." if len(workings.tied) > 1 else ""
    return f"It splits on {name}, which has the highest {measure}.{tie}"


def _formulas(result: Result, workings: Workings, name: str) -> Code:
    figures, split = workings.table().iloc[result.options.features.index(name)], workings.candidates[name]
    return Code(
        class_formulas(workings.whole, split, figures)
        if result.tree.target.classifies
        else number_formulas(split, figures)
    )


def _threshold_chart(result: Result, workings: Workings, name: str) -> Blocks:
    if result.analysis.kind(name) in (Kind.NUMBER, Kind.DATE) and len(
        curve := workings.thresholds(result.options.features.index(name))
    ):
        best = curve["threshold"].iloc[int(curve["gain"].round(12).argmax())]
        axes = charts.axis(f"threshold on {name}"), charts.axis(_measure(result))
        yield Chart(
            "Gain against threshold", charts.lines(curve["threshold"], {"gain": curve["gain"]}, *axes, best, 260)
        )
        yield Text(
            "Each threshold lies halfway between neighbouring values. Of equal gains, the lowest threshold wins.",
            "note",
        )


def _force_buttons(result: Result, node: int, name: str) -> None:
    options, tree = result.options, result.tree
    path = tree.branches(node)
    elsewhere = {other: column for other, column in options.forced.items() if other[: len(path)] != path}
    in_use = bool(tree.children(node)) and tree.table.names[tree.nodes["column"][node]] == name
    st.button(
        markdown(f"Split on {name} here instead"),
        disabled=in_use,
        on_click=options.set_forced,
        args=(elsewhere | {path: name},),
        help="Forces this split, grows the tree again below it, and shows how the score changes.",
    )
