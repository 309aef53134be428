"""Each column's best split of each node: by threshold, by subset, or a branch for every category.

All three criteria score a side from its sums: for classes, the weight of each; for a number, the
total of its offsets from the node's mean.
"""

from typing import NamedTuple

import numpy as np

from engine.compute import TIE, Array, Floats, Ints, inlined, kernel
from engine.tree.nodes import BLANK
from engine.tree.presort import CLASS_MASK, CLASS_SHIFT, RANK_SHIFT, ROW_MASK

GINI, ENTROPY, SQUARED_ERROR = range(3)
_MOST_TRIED_IN_FULL = 10  # Up to this many categories, every subset is tried.
_MOST_ORDERINGS = 8
_MOST_SWEEPS = 10

SPLIT = np.dtype(
    [
        ("gain", np.float64),  # Below 0 where the column cannot split the node.
        ("information", np.float64),  # The entropy of the branch sizes, for the gain ratio.
        ("cut", np.int32),  # The last entry at or below the threshold, or the number of categories.
        ("blanks_go_left", np.int32),
    ]
)


class Goal(NamedTuple):
    criterion: int
    min_leaf: int
    numbers: Floats  # The target by row, for squared error.
    class_weights: Floats  # A single 1 for a number.
    x_log_x: Floats  # For whole x, which saves nearly every logarithm.


class Groups(NamedTuple):
    """Room for a node's categories in one column."""

    firsts: Ints  # A category's sums are at firsts[g] to firsts[g + 1] of `classes` and `sums`.
    rows: Ints
    order: Ints
    classes: Ints
    places: Ints  # Where each class's sum for the current category is.
    weights: Floats
    keys: Floats
    sums: Floats
    left: Array


@inlined
def _x_log_x(x: float, goal: Goal) -> float:
    whole = np.int64(x)
    if whole == x and whole < len(goal.x_log_x):
        return float(goal.x_log_x[np.uint64(whole)])
    return float(x * np.log2(x)) if x > 0 else 0.0


@inlined
def _term(amount: float, goal: Goal) -> float:
    return _x_log_x(amount, goal) if goal.criterion == ENTROPY else amount * amount


@inlined
def _side_score(terms: float, weight: float, goal: Goal) -> float:
    """Minus the side's weighted impurity, apart from a constant."""
    return terms - _x_log_x(weight, goal) if goal.criterion == ENTROPY else terms / weight


@inlined
def _shift(on_left: float, on_right: float, was: float, total: float, amount: float, goal: Goal) -> tuple[float, float]:
    """Both sides' terms once `amount` of a class has moved left, where there `was` some of its `total`."""
    if goal.criterion == SQUARED_ERROR:
        return (was + amount) ** 2, (total - was - amount) ** 2
    if goal.criterion == GINI:
        return on_left + amount * (2 * was + amount), on_right + amount * (amount - 2 * (total - was))
    gained = _x_log_x(was + amount, goal) - _x_log_x(was, goal)
    return on_left + gained, on_right + (_x_log_x(total - was - amount, goal) - _x_log_x(total - was, goal))


@inlined
def _unpack(entry: int, mean: float, goal: Goal) -> tuple[int, float, float]:
    """An entry's class, what it adds to that class's sum, and its weight."""
    if goal.criterion == SQUARED_ERROR:
        return 0, goal.numbers[entry & ROW_MASK] - mean, 1.0
    of_class = (entry >> CLASS_SHIFT) & CLASS_MASK
    return of_class, goal.class_weights[of_class], goal.class_weights[of_class]


@inlined
def _add_up(entries: Ints, mean: float, goal: Goal, sums: Floats) -> float:
    for of_class in range(len(sums)):
        sums[of_class] = 0.0
    total = 0.0
    for entry in entries:
        of_class, amount, weight = _unpack(entry, mean, goal)
        sums[of_class] += amount
        total += weight
    return total


@inlined
def _information(left: float, weight: float, goal: Goal) -> float:
    return (_x_log_x(weight, goal) - _x_log_x(left, goal) - _x_log_x(weight - left, goal)) / weight


@kernel
def summarise(entries: Ints, nodes: Array, goal: Goal, sums: Floats) -> None:
    """Fill in each node's answer, weight, impurity and risk. It arrives holding its parent's answer."""
    for node in nodes:
        own = entries[node["start"] : node["end"]]
        if not len(own):
            continue
        if goal.criterion == SQUARED_ERROR:
            first = goal.numbers[own[0] & ROW_MASK]
            weight = _add_up(own, first, goal, sums)
            node["answer"], node["risk"] = first + sums[0] / weight, 0.0
            for entry in own:
                node["risk"] += (goal.numbers[entry & ROW_MASK] - node["answer"]) ** 2
            node["weight"], node["impurity"] = weight, node["risk"] / weight
            continue
        weight = _add_up(own, 0.0, goal, sums)
        most, terms, present = 0.0, 0.0, 0
        for amount in sums:
            most, terms, present = max(most, amount), terms + _term(amount, goal), present + (amount > 0)
        winner = int(node["answer"])
        if sums[winner] < most * (1 - TIE):
            winner = 0
            while sums[winner] < most * (1 - TIE):
                winner += 1
        impurity = (goal.criterion == GINI) - _side_score(terms, weight, goal) / weight
        node["answer"], node["weight"] = winner, weight
        node["impurity"], node["risk"] = (impurity, weight - sums[winner]) if present > 1 else (0.0, 0.0)


@kernel
def score_thresholds(
    entries: Ints, columns: Ints, nodes: Array, goal: Goal, sums: Floats, splits: Array, curve: Floats
) -> None:
    """Blanks are tried on each side, and on their own. `curve`, if given, gets every threshold's gain."""
    totals, left = sums[0], sums[1]
    for at in range(len(nodes)):
        node = nodes[at]
        mean, weight, slack = node["answer"], node["weight"], TIE * node["impurity"] * node["weight"]
        _add_up(entries[columns[0], node["start"] : node["end"]], mean, goal, totals)
        all_terms = 0.0
        for total in totals:
            all_terms += _term(total, goal)
        unsplit = _side_score(all_terms, weight, goal)
        for column in columns:
            own, split = entries[column, node["start"] : node["end"]], splits[column, at]
            count = present = len(own)
            split["gain"], to_beat, best_left = -1.0, -np.inf, 0.0
            if own[0] >> RANK_SHIFT == own[count - 1] >> RANK_SHIFT:
                continue
            while own[present - 1] >> RANK_SHIFT == BLANK:
                present -= 1
            for blanks_go_left in range(1 + (present < count)):
                ahead = (count - present) * blanks_go_left
                left_weight = _add_up(own[count - ahead :], mean, goal, left)
                on_left = on_right = 0.0
                for of_class in range(len(left)):
                    on_left += _term(left[of_class], goal)
                    on_right += _term(totals[of_class] - left[of_class], goal)
                first, following = goal.min_leaf - ahead - 1, own[1:]
                for place in range(min(present, count - ahead - goal.min_leaf)):
                    entry = own[place]
                    of_class, amount, row_weight = _unpack(entry, mean, goal)
                    was = left[of_class]
                    on_left, on_right = _shift(on_left, on_right, was, totals[of_class], amount, goal)
                    left[of_class] = was + amount
                    left_weight += row_weight
                    score = _side_score(on_left, left_weight, goal) + _side_score(on_right, weight - left_weight, goal)
                    is_cut = ((entry ^ following[place]) >> RANK_SHIFT != 0) & (place >= first)
                    if ((score > to_beat) | (len(curve) > 0)) & is_cut:
                        if len(curve):
                            curve[place] = max(curve[place], (score - unsplit) / weight)
                        if score > to_beat:
                            to_beat, best_left = score + slack, left_weight
                            split["cut"], split["blanks_go_left"] = place, blanks_go_left
            if to_beat > -np.inf:
                split["gain"] = max(to_beat - slack - unsplit, 0.0) / weight
                split["information"] = _information(best_left, weight, goal)


@inlined
def _gather(own: Ints, mean: float, goal: Goal, groups: Groups) -> int:
    """Sum up each category that the node has, and return how many there are."""
    count, used, previous = 0, 0, -1
    for entry in own:
        if entry >> RANK_SHIFT != previous:
            previous = entry >> RANK_SHIFT
            groups.firsts[count], groups.rows[count], groups.weights[count] = used, 0, 0.0
            count += 1
        of_class, amount, weight = _unpack(entry, mean, goal)
        place = groups.places[of_class]
        if not (groups.firsts[count - 1] <= place < used and groups.classes[place] == of_class):
            place = groups.places[of_class] = used
            groups.classes[place], groups.sums[place] = of_class, 0.0
            used += 1
        groups.sums[place] += amount
        groups.rows[count - 1] += 1
        groups.weights[count - 1] += weight
    groups.firsts[count] = used
    return count


@inlined
def _order_by_share(groups: Groups, count: int, of_class: int) -> None:
    """Shell-sort the categories by their share of one class, or by their mean."""
    order, keys = groups.order, groups.keys
    for group in range(count):
        order[group], keys[group] = group, 0.0
        for place in range(groups.firsts[group], groups.firsts[group + 1]):
            if groups.classes[place] == of_class:
                keys[group] = groups.sums[place] / groups.weights[group]
    gap = count
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for at in range(gap, count):
            moving = order[at]
            while at >= gap and (keys[order[at - gap]], order[at - gap]) > (keys[moving], moving):
                order[at] = order[at - gap]
                at -= gap
            order[at] = moving


Tally = tuple[float, float, float, int]  # The terms on each side, and the weight and rows on the left.


@inlined
def _flip(group: int, tally: Tally, groups: Groups, sums: Floats, goal: Goal) -> Tally:
    """Move one category to the other side."""
    on_left, on_right, weight, rows = tally
    sign = -1 if groups.left[group] else 1
    groups.left[group] = sign > 0
    for place in range(groups.firsts[group], groups.firsts[group + 1]):
        of_class, amount = groups.classes[place], sign * groups.sums[place]
        on_left, on_right = _shift(on_left, on_right, sums[1, of_class], sums[0, of_class], amount, goal)
        sums[1, of_class] += amount
    return on_left, on_right, weight + sign * groups.weights[group], rows + sign * groups.rows[group]


@inlined
def _subset_score(tally: Tally, node: Array, goal: Goal) -> float:
    on_left, on_right, weight, rows = tally
    if min(rows, node["end"] - node["start"] - rows) < goal.min_leaf:
        return -np.inf
    return _side_score(on_left, weight, goal) + _side_score(on_right, node["weight"] - weight, goal)


@inlined
def _best_subset(
    count: int, node: Array, all_terms: float, groups: Groups, sums: Floats, goal: Goal, best_left: Array
) -> tuple[float, float]:
    """The best score and its left weight, with the categories on the left marked in `best_left`.

    Many categories are cut along their order by each common class's share, which is exact for two
    classes or a number, and then single categories change sides while that helps.
    """
    totals, unranked, slack = sums[0], sums[2], TIE * node["impurity"] * node["weight"]
    exhaustive = count <= _MOST_TRIED_IN_FULL
    orderings = 1 if exhaustive or len(totals) <= 2 else min(len(totals), _MOST_ORDERINGS)
    best, best_weight = -np.inf, 0.0
    for of_class in range(len(totals)):
        unranked[of_class] = totals[of_class]
    for attempt in range(orderings + (not exhaustive)):
        for of_class in range(len(totals)):
            sums[1, of_class] = 0.0
        for group in range(count):
            groups.left[group] = False
        tally: Tally = (0.0, all_terms, 0.0, 0)
        refining, steps = attempt == orderings, count - 1
        if exhaustive:
            steps = (1 << (count - 1)) - 1
        elif refining:
            steps = count * (1 + _MOST_SWEEPS) if best > -np.inf else 0
        else:
            commonest = 0
            for of_class in range(len(totals)):
                commonest = of_class if unranked[of_class] > unranked[commonest] else commonest
            unranked[commonest] = -1.0
            _order_by_share(groups, count, commonest)
        best_step, step, undoing = -1, 0, False
        while step < steps and not (refining and step > max(best_step, count) + count):
            group = step % count if refining else 0 if exhaustive else groups.order[step]
            while exhaustive and not (step + 1) >> group & 1:  # Gray code: each subset differs by one.
                group += 1
            restoring = refining and step < count
            if not restoring or best_left[group]:
                tally = _flip(group, tally, groups, sums, goal)
            score = -np.inf if restoring or undoing else _subset_score(tally, node, goal)
            if score > best + slack:
                best, best_weight, best_step = score, tally[2], step
            undoing = refining and not (restoring or undoing or best_step == step)
            step += not undoing
        for at in range(count if best_step >= 0 else 0):
            if exhaustive:
                best_left[at] = ((best_step + 1) ^ ((best_step + 1) >> 1)) >> at & 1
            elif refining:
                best_left[at] = groups.left[at]
            else:
                best_left[groups.order[at]] = at <= best_step
    return best, best_weight


@kernel
def score_categories(
    entries: Ints,
    columns: Ints,
    nodes: Array,
    goal: Goal,
    multiway: bool,
    groups: Groups,
    sums: Floats,
    splits: Array,
    sides: Array,
) -> None:
    """A blank is one more category. `sides[column]` gets each subset, from its node's start."""
    for at in range(len(nodes)):
        node = nodes[at]
        weight = node["weight"]
        _add_up(entries[columns[0], node["start"] : node["end"]], node["answer"], goal, sums[0])
        all_terms = 0.0
        for total in sums[0]:
            all_terms += _term(total, goal)
        for column in columns:
            own, split = entries[column, node["start"] : node["end"]], splits[column, at]
            split["gain"] = -1.0
            if own[0] >> RANK_SHIFT == own[len(own) - 1] >> RANK_SHIFT:
                continue
            count = _gather(own, node["answer"], goal, groups)
            if multiway:
                score, information = 0.0, _x_log_x(weight, goal) / weight
                for group in range(count):
                    terms = 0.0
                    for place in range(groups.firsts[group], groups.firsts[group + 1]):
                        terms += _term(groups.sums[place], goal)
                    score += (
                        _side_score(terms, groups.weights[group], goal)
                        if groups.rows[group] >= goal.min_leaf
                        else -np.inf
                    )
                    information -= _x_log_x(groups.weights[group], goal) / weight
            else:
                score, left_weight = _best_subset(
                    count, node, all_terms, groups, sums, goal, sides[column, node["start"] :]
                )
                information = _information(left_weight, weight, goal)
            if score > -np.inf:
                split["gain"] = max(score - _side_score(all_terms, weight, goal), 0.0) / weight
                split["information"], split["cut"] = information, count
