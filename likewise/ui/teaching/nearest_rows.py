"""The exercises on similar cases and on k nearest neighbours."""

import numpy as np
import pandas as pd

from engine.words import brief, counted, exact, listing, quoted
from likewise.analysis import Analysis, NeighborResult
from likewise.ui.blocks import Block, Blocks, Chart, Code, Table, Text
from likewise.ui.neighbors import estimate, why
from likewise.ui.tables import around
from likewise.ui.teaching.conventions import of_neighbours, orders
from likewise.ui.teaching.exercise import Exercise, Task, the_table, to_fill_in


def similar_cases(analysis: Analysis) -> Exercise:
    result = NeighborResult(analysis, "similar_cases")
    tasks = [*_divisors(result), _distances(result, ["distance", "similarity", "rank"]), _most_similar(result)]
    if result.problem.target:
        tasks.append(_answer(result))
    return Exercise("Similar cases", list(_given(result)), _rules(result), tasks)


def nearest_neighbours(analysis: Analysis) -> Exercise:
    result = NeighborResult(analysis, "classify")
    tasks = [*_divisors(result), _distances(result, ["distance", "rank"]), _answer(result), *_other_ks(result)]
    return Exercise("k nearest neighbours", list(_given(result)), _rules(result), tasks)


def _compared(result: NeighborResult) -> list[str]:
    return [name for name, weight in result.weights.items() if weight and result.case.values[name] is not None]


def _given(result: NeighborResult) -> Blocks:
    """A row that stands as the case is not in the table, where it would give the answer away."""
    problem = result.problem
    names = _compared(result)
    filters = [name for name in result.settings.same.value if name not in names]
    others = problem.version.sheet.take(np.flatnonzero(problem.frame.index != result.case.stored_row))
    yield the_table(result.analysis, others, [*names, *filters, *filter(None, [problem.target])])
    rows = {"the new case": [result.case.values[name] for name in names]}
    if any(result.weights[name] != 1 for name in names):
        rows["weight"] = [result.weights[name] for name in names]
    cells = pd.DataFrame([list(map(exact, row)) for row in rows.values()], columns=names)
    yield Table("the new case", around({" ": list(rows)}, cells))


def _rules(result: NeighborResult) -> list[str]:
    settings = result.settings
    rules = list(of_neighbours(result))
    if all(result.weights[name] == 1 for name in _compared(result)):
        rules.insert(0, "Every column has weight 1.")
    rules += orders(result.problem.version, _compared(result))
    for name in settings.same.value:
        rules.append(f"Only rows whose {name} is {quoted(result.case.values[name])} can match.")
    for name, side in settings.keywords.get("directions", {}).items():
        rules.append(f"In {name}, a row with {side} than the case differs by 0.")
    for name, pairs in settings.keywords.get("similarities", {}).items():
        rules += [
            f"In {name}, {this} and {that} differ by only {1 - alike:g}." for (this, that), alike in pairs.items()
        ]
    if result.problem.target and result.unanswered_rows:
        rules.append(f"A row with no {result.problem.target} takes no part.")
    return rules


def _divisors(result: NeighborResult) -> list[Task]:
    scaled = [name for name in _compared(result) if result.problem.traits(name).has_direction]
    if not scaled or result.settings.scale.value == "none":
        return []
    scales = result.explanation.scales
    divisors = [brief(scales[name]) if np.isfinite(scales[name]) else "none: it never varies" for name in scaled]
    table = Table("divisors", pd.DataFrame({"column": scaled, "divide differences by": divisors}))
    return [Task("Find what each column's differences are divided by.", [table], [to_fill_in(table)], lines=0)]


def _distances(result: NeighborResult, figures: list[str]) -> Task:
    found = result.every_match()
    matches = found.matches.sort_index()
    differences = found.differences.loc[matches.index, _compared(result)]
    frame = around({"row": matches.index}, differences, {name: matches[name] for name in figures})
    nearest = np.flatnonzero(matches["voter"] if result.page == "classify" else matches["rank"] == 1).tolist()
    table = Table("distances", frame, nearest, dict.fromkeys(frame.columns, "fixed"))
    worked: list[Block] = [Text(f"For row {result.best_rows[0]}:"), Code(why.arithmetic(result, 0))]
    question = f"For each row, work out its difference from the new case in each column, and its {listing(figures)}."
    return Task(question, [table, *worked], [to_fill_in(table)], lines=0)


def _most_similar(result: NeighborResult) -> Task:
    rows = listing(result.problem.row_names.all_in_full(result.best_rows).values(), most=len(result.best_rows))
    similarity = result.explanation.matches["similarity"].iloc[0]
    tie = ", which tie" * (len(result.best_rows) > 1)
    return Task("Which row is most similar to the new case?", [Text(f"It is {rows}{tie}, at {similarity:.4f}.")])


def _answer(result: NeighborResult) -> Task:
    target = result.target.name
    k = result.settings.k.value
    verb = "Estimate" if result.problem.estimates else "Predict"
    working = [block for block in estimate.estimate(result) if _is_for_paper(block)]
    verdict = Text(f"{target}: {estimate.answer_text(result)}", "heading")
    return Task(f"{verb} the new case's {target} from its {counted(k, 'nearest row')}.", [verdict, *working], lines=3)


def _is_for_paper(block: Block) -> bool:
    """A note there points to the app's controls."""
    return not isinstance(block, Chart) and not (isinstance(block, Text) and block.style == "note")


def _other_ks(result: NeighborResult) -> list[Task]:
    k = result.settings.k.value
    rows = len(result.every_match().matches)
    if not (others := [other for other in (1, 3, 5, 7) if other != k and other <= rows][:2]):
        return []
    answers = []
    for other in others:
        found = result.explanation_at(other)
        voters = listing(found.matches.index[found.matches["voter"]], most=rows)
        answers.append(
            Text(f"k = {other}: {brief(found.answer)}, from row{'s' * (found.voters > 1)} {voters}. {found.tie_break}")
        )
    return [Task(f"What is the answer with {listing(f'k = {other}' for other in others)}?", answers)]
