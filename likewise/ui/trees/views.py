"""Ways to read a tree: its picture, its size, its rules, its map, and files to take away."""

from functools import partial

from engine.errors import InputError
from engine.tree import DIALECTS
from engine.words import counted
from likewise.analysis import TreeResult
from likewise.analysis.planes import SHOWN_POINTS, tree_plane
from likewise.drawing import boxes
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Code, Controls, Downloads, Drawing, Table, Text, Whole
from likewise.ui.case_form import file_answers
from likewise.ui.controls import Select, Stops
from likewise.ui.plane import axis_controls, plane_chart
from likewise.ui.tables import SHOWN_ROWS, error_title, error_words
from likewise.ui.text import file_stem
from likewise.ui.trees.sidebar import node_control

_MOST_SHOWN_AS_SQL = 60
_LONGEST_SQL_SHOWN = 20_000
_MOST_RULES_WRAPPED = 30
_MOST_COLUMNS_RANKED = 20


def drawing(result: TreeResult) -> Drawing:
    path = [] if result.case.is_example else result.path
    return Drawing(boxes(result.model.tree, result.top, result.opened, path))


def picture(result: TreeResult) -> Blocks:
    shown = drawing(result)
    yield shown
    path = "" if result.case.is_example else "The thick line is the new case's path. "
    yield Text(f"{path}Each box gives its node number and its rows.", "note")
    if result.top or any(box.is_folded for box in shown.boxes):
        explanation = "Dashed boxes have more below them. Choose one to go down into it."
        yield Controls([node_control(result, "top_node", "Draw from node", splits_only=True, help=explanation)], 260)


def all_cases(result: TreeResult) -> Blocks:
    target = result.problem.target
    formats = {
        f"predicted {target}": "brief",
        "right on its node's stored rows": "share",
        "error on its node's stored rows": "brief",
    }
    yield from file_answers(result.case, result.answers, formats)
    if score := result.test_score():
        yield Text(f"As a test set: {error_words(score.error, result.classifies)}", "heading")
        yield Text(
            f"The file gives the true {target} of {counted(len(score.actual), 'case')}. "
            f"The naive baseline is {error_words(score.baseline_error, result.classifies)}."
        )
        yield Chart("The test set", charts.score_chart(score))


def size(result: TreeResult) -> Blocks:
    curve = result.pruning_curve()
    leaves = result.leaves()
    yield Text(
        "A larger tree always fits its own rows better. Where the error on held-out rows stops falling, "
        "it has begun to overfit."
    )
    yield Controls([Stops(leaves, "Leaves")], 400)
    series = {"held-out rows (cross-validation)": curve["validation"], "its own rows": curve["training"]}
    x_axis = charts.axis("leaves", type="log" if max(leaves.options) > 30 else "linear")
    y_axis = charts.axis(error_title(result.classifies), tickformat=".0%" if result.classifies else "")
    yield Chart("Error against size", charts.lines(curve["leaves"], series, x_axis, y_axis, leaves.value))
    yield Text("Picking the lowest point of this curve flatters it, so the figure at the top is checked apart.", "note")
    if result.model.min_leaf_ != result.settings.leaf.value:
        yield Text(f"Pruning also found that leaves of at least {result.model.min_leaf_} rows do best.", "note")


def rules(result: TreeResult, most: int = SHOWN_ROWS) -> Blocks:
    leaves = result.model.n_leaves_
    if result.settings.declared.kinds:
        most = min(most, _MOST_RULES_WRAPPED)  # They are long, and a grid would cut off their answers.
    yield Text("A rule for each leaf. Support is the number of stored rows that it covers.")
    if leaves > most:
        yield Text(f"The {most} with the most support are shown; the app's download has all {leaves:,}.", "note")
    yield rules_table(result, most)
    importance = result.model.importance().loc[lambda shares: shares > 0].iloc[:_MOST_COLUMNS_RANKED]
    if len(importance):
        title = "share of the impurity that the splits remove"
        figure = charts.bars(list(importance.index), {"importance": importance}, title, tickformat=".0%")
        yield Text("Column importance", "heading")
        yield Chart("Column importance", figure)
        yield from _telling_terms(result, title)


def _telling_terms(result: TreeResult, title: str) -> Blocks:
    if len(terms := result.term_importance(_MOST_COLUMNS_RANKED)):
        is_one_column = len(result.settings.declared.kinds) == 1
        names = [term if is_one_column else f"{term} ({column})" for column, term in terms.index]
        figure = charts.bars(names, {"importance": terms}, title, tickformat=".1%")
        yield Text("The words and tags that matter most", "heading")
        yield Chart("The words and tags that matter most", figure)


def rules_table(result: TreeResult, most: int) -> Table:
    shown = result.rules(most)
    return Table(
        "rules",
        shown.drop(columns="answer"),
        formats={"accuracy": "share", "error": "brief"},
        whole=Whole(lambda: result.model.rules(), result.model.n_leaves_),
        wraps=len(shown) <= _MOST_RULES_WRAPPED,
    )


def regions(result: TreeResult) -> Blocks:
    plane = tree_plane(result)
    yield Chart("The tree's regions", plane_chart(plane))
    held = " The other columns are held at the new case's values." if len(result.problem.features) > 2 else ""
    sampled = f" A sample of {SHOWN_POINTS} rows is drawn." if plane.is_sample else ""
    yield Text(f"Each region has the colour of the tree's answer there.{held}{sampled}", "note")
    yield axis_controls(plane)


def export(result: TreeResult) -> Blocks:
    stem = f"{file_stem(result.analysis.name)}_tree"
    yield Text("The whole tree as a picture, as Graphviz source, or as a SQL expression that gives the same answers.")
    yield Downloads(
        {"SVG": (f"{stem}.svg", lambda: result.model.to_svg()), "DOT": (f"{stem}.dot", lambda: result.model.to_dot())}
    )
    yield Controls([Select(result.settings.dialect, "Database", DIALECTS)])
    sql = result.sql() if result.model.n_leaves_ <= _MOST_SHOWN_AS_SQL else None
    yield Downloads({"SQL": (f"{stem}.sql", partial(_sql_or_reason, result))})
    if sql and len(sql) <= _LONGEST_SQL_SHOWN:
        yield Code(sql, "sql")


def _sql_or_reason(result: TreeResult) -> str:
    """A large tree's SQL is written only when it is downloaded, and by then the page cannot show a refusal."""
    try:
        return result.sql()
    except InputError as error:
        return f"-- {' '.join(str(error).split())}\n"
