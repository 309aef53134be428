"""The best split of each category column at each node: a branch for every category, or two subsets."""

from typing import NamedTuple

import numpy as np

from engine.compute import TIE, Array, Bools, Floats, Ints, inlined, kernel
from engine.tree.criterion import (
    SQUARED_ERROR,
    Criterion,
    add_up,
    contribution,
    side_score,
    split_information,
    terms_after_move,
    terms_of,
    x_log_x,
)
from engine.tree.nodes import NO_SPLIT, Record
from engine.tree.presort import CLASS_SHIFT, RANK_SHIFT

_MOST_TRIED_IN_FULL = 10  # Up to this many categories, every subset is tried.
_MOST_ORDERINGS = 8
_MOST_SWEEPS = 10
_STRIDE = 32


class Contingency(NamedTuple):
    """Room for a node's sums by category and class. Only the pairs that occur have a cell."""

    first_cell: Ints  # A category's cells run from its own to the next category's.
    cell_classes: Ints
    cell_sums: Floats
    cell_of_class: Ints  # In the category being counted.
    rows: Ints  # By category, as are the next four.
    weights: Floats
    shares: Floats
    order: Ints
    is_left: Bools
    total_sums: Floats  # By class, as are the next two.
    left_sums: Floats
    untried_sums: Floats


class Sides(NamedTuple):
    """The running totals of a split into two subsets."""

    left_terms: float
    right_terms: float
    left_weight: float
    left_rows: int


def make_contingency(categories: int, classes: int, rows: int) -> Contingency:
    room = categories + 2  # For a blank, and for the end of the last category.
    cells = min(rows, room * classes)
    return Contingency(
        first_cell=np.empty(room, np.int64),
        cell_classes=np.empty(cells, np.int64),
        cell_sums=np.empty(cells),
        cell_of_class=np.zeros(classes, np.int64),
        rows=np.empty(room, np.int64),
        weights=np.empty(room),
        shares=np.empty(room),
        order=np.empty(room, np.int64),
        is_left=np.empty(room, bool),
        total_sums=np.empty(classes),
        left_sums=np.empty(classes),
        untried_sums=np.empty(classes),
    )


@kernel
def search_categories(
    entries: Ints,
    columns: Ints,
    nodes: Array,
    criterion: Criterion,
    min_leaf: int,
    multiway: bool,
    table: Contingency,
    splits: Array,
    subsets: Bools,
) -> None:
    """Fill in `splits[column, node]` for these columns. A blank is one more category.

    From a node's start, `subsets[column]` marks which of its categories the best subset holds.
    """
    for at in range(len(nodes)):
        node = nodes[at]
        weight = node["weight"]
        add_up(entries[columns[0], node["start"] : node["end"]], node["answer"], criterion, table.total_sums)
        total_terms = terms_of(table.total_sums, criterion)
        for column in columns:
            own = entries[column, node["start"] : node["end"]]
            split = splits[column, at]
            split["gain"] = NO_SPLIT
            if own[0] >> RANK_SHIFT == own[len(own) - 1] >> RANK_SHIFT:
                continue
            count = _tabulate(own, node["answer"], criterion, table)
            if multiway:
                score, information = _score_multiway(count, weight, criterion, min_leaf, table)
            else:
                subset = subsets[column, node["start"] :]
                score, left_weight = _best_subset(count, node, total_terms, criterion, min_leaf, table, subset)
                information = split_information(left_weight, weight, criterion)
            if score > -np.inf:
                split["gain"] = max(score - side_score(total_terms, weight, criterion), 0.0) / weight
                split["split_information"] = information
                split["categories"] = count


@inlined
def _tabulate(own: Ints, mean: float, criterion: Criterion, table: Contingency) -> int:
    """Sum up each category that the node has, and return how many there are."""
    category = previous_code = -1
    cells = at = 0
    while at < len(own):
        entry = own[at]
        if entry >> RANK_SHIFT != previous_code:
            previous_code = entry >> RANK_SHIFT
            category += 1
            table.first_cell[category] = cells
            table.rows[category] = 0
            table.weights[category] = 0.0
        class_code, _, weight = contribution(entry, mean, criterion)
        # What an earlier category left in cell_of_class is told apart here, which saves clearing it.
        cell = table.cell_of_class[class_code]
        if not (table.first_cell[category] <= cell < cells and table.cell_classes[cell] == class_code):
            cell = table.cell_of_class[class_code] = cells
            table.cell_classes[cell] = class_code
            table.cell_sums[cell] = 0.0
            cells += 1
        # The entries of one category and class come in a run.
        end = _end_of_run(own, at)
        if criterion.impurity == SQUARED_ERROR:
            offsets = 0.0
            for place in range(at, end):
                offsets += contribution(own[np.uint64(place)], mean, criterion)[1]
            table.cell_sums[cell] += offsets
        else:
            table.cell_sums[cell] += (end - at) * weight
        table.weights[category] += (end - at) * weight
        table.rows[category] += end - at
        at = end
    table.first_cell[category + 1] = cells
    return category + 1


@inlined
def _end_of_run(own: Ints, start: int) -> int:
    """The place after the last entry that has this one's category and class: in long strides, and then short."""
    run = own[start] >> CLASS_SHIFT
    end = start + 1
    while end + _STRIDE <= len(own) and own[np.uint64(end + _STRIDE - 1)] >> CLASS_SHIFT == run:
        end += _STRIDE
    while end < len(own) and own[np.uint64(end)] >> CLASS_SHIFT == run:
        end += 1
    return end


@inlined
def _score_multiway(
    count: int, weight: float, criterion: Criterion, min_leaf: int, table: Contingency
) -> tuple[float, float]:
    """The score and the split information of a branch for each category."""
    score = 0.0
    information = x_log_x(weight, criterion) / weight
    for category in range(count):
        if table.rows[category] < min_leaf:
            return -np.inf, 0.0
        sums = table.cell_sums[table.first_cell[category] : table.first_cell[category + 1]]
        score += side_score(terms_of(sums, criterion), table.weights[category], criterion)
        information -= x_log_x(table.weights[category], criterion) / weight
    return score, information


@inlined
def _best_subset(
    count: int, node: Record, total_terms: float, criterion: Criterion, min_leaf: int, table: Contingency, subset: Bools
) -> tuple[float, float]:
    """The best score and its left weight, with the categories on the left marked in `subset`.

    A few categories are tried in every subset. Many are cut along their order by each common class's
    share, which is exact for two classes or a number, and then change sides one by one while that helps.
    """
    all_right = Sides(0.0, total_terms, 0.0, 0)
    if count <= _MOST_TRIED_IN_FULL:
        return _try_every_subset(count, node, all_right, criterion, min_leaf, table, subset)
    best, left_weight = _cut_orderings(count, node, all_right, criterion, min_leaf, table, subset)
    is_exact = len(table.total_sums) <= 2 and min_leaf == 1
    if is_exact or best == -np.inf:
        return best, left_weight
    return _improve(count, node, all_right, criterion, min_leaf, table, subset, best, left_weight)


@inlined
def _try_every_subset(
    count: int, node: Record, sides: Sides, criterion: Criterion, min_leaf: int, table: Contingency, subset: Bools
) -> tuple[float, float]:
    """In the order of the Gray code, where each subset differs from the last by one category."""
    slack = TIE * node["impurity"] * node["weight"]
    best = -np.inf
    best_left_weight = 0.0
    best_step = 0
    _empty_the_left(count, table)
    for step in range(1, 1 << (count - 1)):
        lowest_bit = 0
        while not step >> lowest_bit & 1:
            lowest_bit += 1
        sides = _move(lowest_bit, sides, criterion, table)
        score = _score(sides, node, criterion, min_leaf)
        if score > best + slack:
            best = score
            best_left_weight = sides.left_weight
            best_step = step
    members = best_step ^ (best_step >> 1)
    for category in range(count):
        subset[category] = members >> category & 1
    return best, best_left_weight


@inlined
def _cut_orderings(
    count: int, node: Record, all_right: Sides, criterion: Criterion, min_leaf: int, table: Contingency, subset: Bools
) -> tuple[float, float]:
    slack = TIE * node["impurity"] * node["weight"]
    best = -np.inf
    best_left_weight = 0.0
    classes = len(table.total_sums)
    for class_code in range(classes):
        table.untried_sums[class_code] = table.total_sums[class_code]
    for _ in range(1 if classes <= 2 else min(classes, _MOST_ORDERINGS)):
        _order_by_share(count, _take_commonest(table.untried_sums), table)
        _empty_the_left(count, table)
        sides = all_right
        last_left = -1
        for place in range(count - 1):
            sides = _move(table.order[place], sides, criterion, table)
            score = _score(sides, node, criterion, min_leaf)
            if score > best + slack:
                best = score
                best_left_weight = sides.left_weight
                last_left = place
        if last_left >= 0:
            for place in range(count):
                subset[table.order[place]] = place <= last_left
    return best, best_left_weight


@inlined
def _improve(
    count: int,
    node: Record,
    sides: Sides,
    criterion: Criterion,
    min_leaf: int,
    table: Contingency,
    subset: Bools,
    best: float,
    best_left_weight: float,
) -> tuple[float, float]:
    """Hill climbing from `subset`: go round the categories until a whole round has moved none."""
    slack = TIE * node["impurity"] * node["weight"]
    _empty_the_left(count, table)
    for category in range(count):
        if subset[category]:
            sides = _move(category, sides, criterion, table)
    last_gain = 0
    for step in range(count * _MOST_SWEEPS):
        if step > last_gain + count:
            break
        category = step % count
        sides = _move(category, sides, criterion, table)
        score = _score(sides, node, criterion, min_leaf)
        if score > best + slack:
            best = score
            best_left_weight = sides.left_weight
            subset[category] = table.is_left[category]
            last_gain = step
        else:
            sides = _move(category, sides, criterion, table)
    return best, best_left_weight


@inlined
def _empty_the_left(count: int, table: Contingency) -> None:
    for class_code in range(len(table.left_sums)):
        table.left_sums[class_code] = 0.0
    for category in range(count):
        table.is_left[category] = False


@inlined
def _move(category: int, sides: Sides, criterion: Criterion, table: Contingency) -> Sides:
    """Move one category to the other side."""
    sign = -1 if table.is_left[category] else 1
    table.is_left[category] = sign > 0
    left_terms = sides.left_terms
    right_terms = sides.right_terms
    for cell in range(table.first_cell[category], table.first_cell[category + 1]):
        class_code = table.cell_classes[cell]
        amount = sign * table.cell_sums[cell]
        left_terms, right_terms = terms_after_move(
            left_terms, right_terms, table.left_sums[class_code], table.total_sums[class_code], amount, criterion
        )
        table.left_sums[class_code] += amount
    left_weight = sides.left_weight + sign * table.weights[category]
    return Sides(left_terms, right_terms, left_weight, sides.left_rows + sign * table.rows[category])


@inlined
def _score(sides: Sides, node: Record, criterion: Criterion, min_leaf: int) -> float:
    right_rows = node["end"] - node["start"] - sides.left_rows
    if min(sides.left_rows, right_rows) < min_leaf:
        return -np.inf
    left_score = side_score(sides.left_terms, sides.left_weight, criterion)
    return left_score + side_score(sides.right_terms, node["weight"] - sides.left_weight, criterion)


@inlined
def _take_commonest(sums: Floats) -> int:
    """The class with the largest sum, which is then struck out."""
    commonest = 0
    for class_code in range(len(sums)):
        if sums[class_code] > sums[commonest]:
            commonest = class_code
    sums[commonest] = -1.0
    return commonest


@inlined
def _order_by_share(count: int, class_code: int, table: Contingency) -> None:
    """Shell-sort the categories by their share of one class, or by their mean."""
    order = table.order
    shares = table.shares
    for category in range(count):
        order[category] = category
        shares[category] = 0.0
        for cell in range(table.first_cell[category], table.first_cell[category + 1]):
            if table.cell_classes[cell] == class_code:
                shares[category] = table.cell_sums[cell] / table.weights[category]
    gap = count
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for place in range(gap, count):
            moving = order[place]
            while place >= gap and (shares[order[place - gap]], order[place - gap]) > (shares[moving], moving):
                order[place] = order[place - gap]
                place -= gap
            order[place] = moving
