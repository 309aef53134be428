"""The exercise on a decision tree: by ID3, C4.5 or CART."""

import numpy as np

from engine.errors import InputError
from engine.tree import ALGORITHMS, Workings
from engine.words import brief, exact, listing
from likewise.analysis import Analysis, TreeResult
from likewise.drawing import boxes
from likewise.ui.blocks import Block, Blocks, Code, Drawing, Table, Text
from likewise.ui.teaching.conventions import impurity_of, of_tree, orders
from likewise.ui.teaching.exercise import Exercise, Task, the_table, to_fill_in
from likewise.ui.trees import formulas
from likewise.ui.trees.workings import held_by, reason_for_split

# By impurity, the titles of the figures that choose a split.
_FIGURES = {
    "entropy": {"remainder": "entropy after", "gain": "information gain"},
    "gini": {"gini": "Gini after", "gini_gain": "Gini gain"},
    "variance": {"remainder": "variance after", "gain": "gain"},
}
_RATIO = {"split_info": "split information", "gain_ratio": "gain ratio"}
_MOST_WORKED_THROUGH = 4  # Below the root, with more columns than this only the chosen one is.
_ROOM_FOR_A_TREE = 9
_SPLITS_IN_A_LESSON = 4


def tree(analysis: Analysis) -> Exercise:
    result = TreeResult(analysis)
    problem = result.problem
    nodes = map(result.model.node, range(len(result.model.tree.sizes)))
    if not (splits := [node.number for node in nodes if not node.is_leaf]):
        raise InputError("The tree makes no split, so there is nothing to work out; choose another column to predict.")
    impurity = impurity_of(result.settings)
    below = [block for node in splits[1:] for block in _node(result, node)]
    tasks = [
        Task(
            f"Work out the {formulas.IMPURITIES[impurity]} of {problem.target} over all the rows.",
            [Code(formulas.impurity_formula(result.workings(0).whole, impurity))],
        ),
        Task(
            "For each column, find its best split and fill in the table. Which split does the root take?",
            list(_node(result, 0)),
            [to_fill_in(_candidates(result, 0))],
            lines=6,
        ),
        Task(
            "Do the same in each branch that is not yet a leaf.",
            below or [Text("Every branch of the root is a leaf.")],
            lines=_ROOM_FOR_A_TREE,
        ),
        Task("Draw the tree.", [Drawing(boxes(result.model.tree))], lines=_ROOM_FOR_A_TREE),
        *_new_case(result),
    ]
    answered = problem.version.sheet.take(np.flatnonzero(problem.target_column().notna()))
    given = [the_table(analysis, answered, [*problem.features, str(problem.target)])]
    algorithm = result.settings.algorithm.value
    rules = [*of_tree(result.settings), *orders(problem.version, problem.features if algorithm == "cart" else [])]
    advice = f"It has {len(splits)} splits to work out; for a shorter one, lower the depth."
    return Exercise(ALGORITHMS[algorithm], given, rules, tasks, advice if len(splits) > _SPLITS_IN_A_LESSON else "")


def _candidates(result: TreeResult, node: int) -> Table:
    figures = _FIGURES[impurity_of(result.settings)] | (_RATIO if _is_by_ratio(result) else {})
    table = result.candidates(node)
    table = table[(table["split"] != "") | (node == 0)]
    frame = table[["column", "split", *figures]].rename(columns=figures)
    formats = dict.fromkeys(figures.values(), "fixed" if result.classifies else "brief")
    return Table("splits", frame, np.flatnonzero(table["chosen"]).tolist(), formats)


def _node(result: TreeResult, number: int) -> Blocks:
    node = result.model.node(number)
    workings = result.workings(number)
    impurity = impurity_of(result.settings)
    if number:
        rows = result.node_rows(number).frame.index
        yield Text(f"#{number}: {node.reasons(most=len(rows))}", "heading")
        yield Text(f"Rows {listing(rows, most=len(rows))}: {held_by(result, node)}.")
        yield Code(formulas.impurity_formula(workings.whole, impurity))
    works_all = not number or len(workings.candidates) <= _MOST_WORKED_THROUGH
    for name in workings.candidates if works_all else [workings.chosen]:
        split = workings.candidates[name]
        lines = formulas.gain_formulas(workings.whole, split, impurity, _is_by_ratio(result))
        yield Code("\n".join([f"Splitting on {name}", *_thresholds(workings, str(name)), lines]))
    yield _candidates(result, number)
    yield Text(reason_for_split(workings))


def _thresholds(workings: Workings, name: str) -> list[str]:
    curve = workings.threshold_curve(name)
    if curve is None or len(curve.gains) < 2:
        return []
    tried = "; ".join(
        f"{_threshold_text(at)} gives {gain:.4f}" for at, gain in zip(curve.thresholds, curve.gains, strict=True)
    )
    return [f"gain by threshold: {tried}"]


def _threshold_text(threshold: object) -> str:
    """Halfway between 0.1 and 0.2 is not quite 0.15."""
    return exact(float(f"{threshold:.12g}")) if isinstance(threshold, float) else brief(threshold)


def _new_case(result: TreeResult) -> list[Task]:
    """Only a case of the person's own: the table shows an example's answer."""
    case = result.case
    if case.stored_row and not case.changed:
        return []
    cells = listing((f"{name} {exact(value)}" for name, value in case.values.items()), most=len(case.values))
    stop = result.stop
    way = listing((result.model.node(node).branch_sentence() for node in result.path[1:]), "then", len(result.path))
    answer: list[Block] = [Text(f"{way or 'It stays at the root'}: {stop.answer_text}. {stop.stop_flag}")]
    return [Task(f"What does the tree answer for a new case with {cells}?", answer)]


def _is_by_ratio(result: TreeResult) -> bool:
    return result.settings.algorithm.value == "c45"
