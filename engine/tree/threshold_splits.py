"""The best threshold of each column at each node, in one sweep through its sorted entries."""

import numpy as np

from engine.compute import TIE, Array, Floats, Ints, inlined, kernel
from engine.tree.criterion import (
    ENTROPY,
    GINI,
    Criterion,
    add_up,
    contribution,
    side_score,
    split_information,
    term,
    terms_after_move,
    terms_of,
)
from engine.tree.nodes import BLANK, NO_SPLIT, Record
from engine.tree.presort import CLASS_MASK, CLASS_SHIFT, RANK_SHIFT, ROW_MASK

_NEARLY = 1 - 1e-12
_CLEARLY_LESS = 1000 * TIE  # A split that gains less than another by this share of the impurity cannot tie with it.


@kernel
def search_thresholds(
    entries: Ints,
    columns: Ints,
    nodes: Array,
    criterion: Criterion,
    min_leaf: int,
    contenders_only: bool,
    total_sums: Floats,
    left_sums: Floats,
    left_counts: Ints,
    splits: Array,
    gains: Floats,
) -> None:
    """Fill in `splits[column, node]` for these columns. The sums and `left_counts` are room, by class.

    Unless it is empty, `gains` gets the gain of a threshold after each entry. Unless `left_counts` is empty, columns
    without blanks take a short sweep. With `contenders_only`, that leaves NO_SPLIT where an earlier column clearly
    gains more.
    """
    for at in range(len(nodes)):
        node = nodes[at]
        add_up(entries[columns[0], node["start"] : node["end"]], node["answer"], criterion, total_sums)
        unsplit = side_score(terms_of(total_sums, criterion), node["weight"], criterion)
        contending = -np.inf
        for column in columns:
            own = entries[column, node["start"] : node["end"]]
            split = splits[column, at]
            split["gain"] = NO_SPLIT
            last_rank = own[len(own) - 1] >> RANK_SHIFT
            if own[0] >> RANK_SHIFT == last_rank:
                continue
            if not len(left_counts) or last_rank == BLANK:
                _best_threshold(own, node, unsplit, criterion, min_leaf, total_sums, left_sums, split, gains)
                continue
            for class_code in range(len(left_counts)):
                left_counts[class_code] = 0
            if criterion.impurity == ENTROPY:
                score, place = _entropy_sweep(own, node, contending, criterion, min_leaf, total_sums, left_counts)
            else:
                score, place = _squares_sweep(own, node, contending, criterion, min_leaf, total_sums, left_counts)
            split["last_left"] = place
            _record(split, score - unsplit, place + 1.0, node["weight"], criterion)
            if contenders_only:
                contending = max(contending, score - _CLEARLY_LESS * node["impurity"] * node["weight"])


@inlined
def _best_threshold(
    own: Ints,
    node: Record,
    unsplit: float,
    criterion: Criterion,
    min_leaf: int,
    total_sums: Floats,
    left_sums: Floats,
    split: Record,
    gains: Floats,
) -> None:
    """Blanks, which sort last, are tried on the right, on their own, and then on the left."""
    mean = node["answer"]
    weight = node["weight"]
    slack = TIE * node["impurity"] * weight  # By how much a later threshold has to be better.
    rows = present = len(own)
    while own[present - 1] >> RANK_SHIFT == BLANK:
        present -= 1
    following = own[1:]
    to_beat = -np.inf
    best_left_weight = 0.0

    for blanks_go_left in range(2 if present < rows else 1):
        blanks_on_left = (rows - present) * blanks_go_left
        left_weight = add_up(own[rows - blanks_on_left :], mean, criterion, left_sums)
        left_terms = right_terms = 0.0
        for class_code in range(len(left_sums)):
            left_terms += term(left_sums[class_code], criterion)
            right_terms += term(total_sums[class_code] - left_sums[class_code], criterion)

        # Between these places, both sides have enough rows for a leaf.
        first_place = min_leaf - blanks_on_left - 1
        end_place = min(present, rows - blanks_on_left - min_leaf)
        for place in range(end_place):
            entry = own[place]
            class_code, amount, row_weight = contribution(entry, mean, criterion)
            left_sum = left_sums[class_code]
            left_terms, right_terms = terms_after_move(
                left_terms, right_terms, left_sum, total_sums[class_code], amount, criterion
            )
            left_sums[class_code] = left_sum + amount
            left_weight += row_weight
            left_score = side_score(left_terms, left_weight, criterion)
            score = left_score + side_score(right_terms, weight - left_weight, criterion)

            # With & and |, the loop has a single branch, which is seldom taken.
            value_changes = (entry ^ following[place]) >> RANK_SHIFT != 0
            is_wanted = (score > to_beat) | (len(gains) > 0)
            if is_wanted & value_changes & (place >= first_place):
                if len(gains):
                    gains[place] = max(gains[place], (score - unsplit) / weight)
                if score > to_beat:
                    to_beat = score + slack
                    best_left_weight = left_weight
                    split["last_left"] = place
                    split["blanks_go_left"] = blanks_go_left

    _record(split, to_beat - slack - unsplit, best_left_weight, weight, criterion)


@inlined
def _squares_sweep(
    own: Ints, node: Record, to_beat: float, criterion: Criterion, min_leaf: int, total_sums: Floats, left_counts: Ints
) -> tuple[float, int]:
    """The same split, sooner, where there are no blanks and every row counts as 1: by Gini impurity or squared error.

    It returns the best score above `to_beat`, or else minus infinity, and the place of the last entry on the left.
    """
    weight = node["weight"]
    mean = node["answer"]
    total = total_sums[0]
    slack = TIE * node["impurity"] * weight
    following = own[1:]
    best = -np.inf
    best_place = 0
    left_weight = left_sum = left_terms = 0.0
    right_terms = terms_of(total_sums, criterion)

    for place in range(len(own) - min_leaf):
        entry = own[place]
        if criterion.impurity == GINI:
            class_code = (entry >> CLASS_SHIFT) & CLASS_MASK
            growth = 2 * left_counts[class_code] + 1  # Of the square of that count.
            left_counts[class_code] += 1
            left_terms += growth
            right_terms += growth - 2 * total_sums[class_code]
        else:
            left_sum += criterion.target_values[entry & ROW_MASK] - mean
            left_terms = left_sum**2
            right_terms = (total - left_sum) ** 2
        left_weight += 1
        right_weight = weight - left_weight

        # Multiplied out, with room for rounding, this spares nearly every place its two divisions.
        may_win = left_terms * right_weight + right_terms * left_weight > to_beat * _NEARLY * left_weight * right_weight
        if may_win and place >= min_leaf - 1 and (entry ^ following[place]) >> RANK_SHIFT:
            score = left_terms / left_weight + right_terms / right_weight
            if score > to_beat:
                best = to_beat = score + slack
                best_place = place
    return best - slack, best_place


@inlined
def _entropy_sweep(
    own: Ints, node: Record, to_beat: float, criterion: Criterion, min_leaf: int, total_sums: Floats, left_counts: Ints
) -> tuple[float, int]:
    """The same by entropy. Every count is whole, so every logarithm is looked up."""
    x_log_x = criterion.x_log_x
    slack = TIE * node["impurity"] * node["weight"]
    following = own[1:]
    best = -np.inf
    best_place = 0
    left_terms = 0.0
    right_terms = terms_of(total_sums, criterion)

    for place in range(len(own) - min_leaf):
        entry = own[place]
        class_code = (entry >> CLASS_SHIFT) & CLASS_MASK
        on_left = left_counts[class_code]
        on_right = int(total_sums[class_code]) - on_left
        left_counts[class_code] = on_left + 1
        left_terms += x_log_x[np.uint64(on_left + 1)] - x_log_x[np.uint64(on_left)]
        right_terms += x_log_x[np.uint64(on_right - 1)] - x_log_x[np.uint64(on_right)]
        left_score = left_terms - x_log_x[np.uint64(place + 1)]
        score = left_score + (right_terms - x_log_x[np.uint64(len(own) - place - 1)])
        if score > to_beat and place >= min_leaf - 1 and (entry ^ following[place]) >> RANK_SHIFT:
            best = to_beat = score + slack
            best_place = place
    return best - slack, best_place


@inlined
def _record(split: Record, improvement: float, left_weight: float, weight: float, criterion: Criterion) -> None:
    """`improvement` is the best score less the node's own, and minus infinity if no threshold was allowed."""
    if improvement > -np.inf:
        split["gain"] = max(improvement, 0.0) / weight
        split["split_information"] = split_information(left_weight, weight, criterion)
