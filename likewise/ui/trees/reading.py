"""Ways to read a tree: its picture, its size, its rules, its map, and files to take away."""

import numpy as np

from engine.columns import find_column
from engine.compute import sample_rows
from engine.words import counted
from likewise.drawing.tree import boxes
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Code, Controls, Downloads, Drawing, Table, Text
from likewise.ui.plane import SHOWN_POINTS, axis_choices, is_measured, plane
from likewise.ui.settings import Stops
from likewise.ui.tables import SHOWN_ROWS, error_title, error_words
from likewise.ui.text import file_stem
from likewise.ui.trees.result import Result
from likewise.ui.waiting import remembered

_MOST_SIZES = 60
_MOST_SHOWN_AS_SQL = 60
_LONGEST_SQL_SHOWN = 20_000


def picture(result: Result) -> Blocks:
    shown = boxes(result.tree, result.top, result.opened, result.path)
    yield Drawing(shown)
    yield Text("The thick line is the new case's path. Each box gives its node number and its rows.", "note")
    if result.top or any(box.is_folded for box in shown):
        explanation = "Dashed boxes have more below them. Choose one to go down into it."
        yield Controls([result.node_choice("tree.top", "Draw from node", splits_only=True, help=explanation)], 260)


def all_cases(result: Result) -> Blocks:
    model, target, cases = result.model, result.tree.target, result.case.file
    predicted = f"predicted {target.name}"
    names = {
        "answer": predicted,
        "accuracy": "right in its node",
        "error": "error in its node",
        "support": "rows in its node",
    }
    formats = {predicted: "brief", names["accuracy"]: "share", names["error"]: "brief"}
    yield from result.case.answers_table(lambda rows: model.answers(rows).rename(columns=names), formats)
    if (
        cases is not None
        and (truth := find_column(target.name, list(cases))) is not None
        and cases[truth].notna().any()
    ):
        score = model.score(cases, cases[truth])
        yield Text(f"As a test set: {error_words(score.error, target.classifies)}", "heading")
        yield Text(
            f"The file gives the true {target.name} of {counted(len(score.actual), 'case')}. "
            f"The naive baseline is {error_words(score.baseline_error, target.classifies)}."
        )
        yield Chart("The test set", charts.score_chart(score))


def size(result: Result) -> Blocks:
    options, classifies, now = result.options, result.tree.target.classifies, result.model.n_leaves_
    curve = remembered(result.analysis, "Cross-validating", options.key, options.grown().pruning_curve)
    wanted = np.searchsorted(
        curve["leaves"], [*np.geomspace(1, curve["leaves"].iloc[-1], _MOST_SIZES), now, options.grown().n_leaves_]
    )
    curve = curve.iloc[np.unique(np.minimum(wanted, len(curve) - 1))]
    yield Text(
        "A larger tree always fits its own rows better. Where the error on held-out rows stops falling, "
        "it has begun to overfit."
    )
    sizes = sorted({*curve["leaves"].tolist(), now, options.grown().n_leaves_})
    yield Controls([Stops(result.analysis, options.size_key, "Leaves", now, sizes)], 400)
    series = {"held-out rows (cross-validation)": curve["validation"], "its own rows": curve["training"]}
    x_axis = charts.axis("leaves", type="log" if sizes[-1] > 30 else "linear")
    y_axis = charts.axis(error_title(classifies), tickformat=".0%" if classifies else "")
    yield Chart("Error against size", charts.lines(curve["leaves"], series, x_axis, y_axis, now))
    if result.model.min_leaf_ != options.leaf.value:
        yield Text(f"Pruning also found that leaves of at least {result.model.min_leaf_} rows do best.", "note")


def rules(result: Result) -> Blocks:
    model = result.model
    shown = result.remembered("Writing the rules", None, lambda _: model.rules(SHOWN_ROWS))
    part = (
        f" The {SHOWN_ROWS} with the most support are shown; the download has all {model.n_leaves_:,}."
        if model.n_leaves_ > SHOWN_ROWS
        else ""
    )
    yield Text(f"A rule for each leaf. Support is the number of stored rows that it covers.{part}")
    formats = {"accuracy": "share", "error": "brief"}
    yield Table(
        "rules", shown.drop(columns="answer"), (), formats, (model.rules, model.n_leaves_), wraps=len(shown) <= 30
    )
    importance = model.importance().loc[lambda shares: shares > 0].iloc[:20]
    if len(importance):
        yield Text("Column importance", "heading")
        title = "share of the impurity that the splits remove"
        yield Chart(
            "Column importance",
            charts.bars(list(importance.index), {"importance": importance}, title, tickformat=".0%"),
        )


def regions(result: Result) -> Blocks:
    tree, analysis = result.tree, result.analysis
    names = [str(name) for name in result.model.importance().index if is_measured(analysis, str(name))]
    if len(names) < 2:
        yield Text("A map needs two number or date columns among the features.", "note")
        return
    x, y = axis_choices(analysis, "tree", names)
    found = result.model.decision_map(result.case.encoded(), x.value, y.value)
    rows, under = sample_rows(len(tree.table), SHOWN_POINTS), [charts.regions(found, tree.target)]
    yield Chart(
        "The tree's regions", plane(tree.table, tree.target, rows, result.encoded_case, x.value, y.value, under)
    )
    held = " The other columns are held at the new case's values." if len(tree.table.columns) > 2 else ""
    sampled = f" A sample of {SHOWN_POINTS} rows is drawn." if len(tree.table) > SHOWN_POINTS else ""
    yield Text(f"Each region has the colour of the tree's answer there.{held}{sampled}", "note")
    yield Controls([x, y])


def export(result: Result) -> Blocks:
    model, stem = result.model, file_stem(result.analysis.name)
    yield Text("The whole tree as a picture, as Graphviz source, or as a SQL expression that gives the same answers.")
    formats = {"SVG": model.to_svg, "DOT": model.to_dot, "SQL": model.to_sql}
    yield Downloads({label: (f"{stem}_tree.{label.lower()}", make) for label, make in formats.items()})
    if model.n_leaves_ <= _MOST_SHOWN_AS_SQL and len(sql := model.to_sql()) <= _LONGEST_SQL_SHOWN:
        yield Code(sql, "sql")
