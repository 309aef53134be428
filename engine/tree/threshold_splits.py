"""The best threshold of each column at each node, in one sweep through its sorted entries."""

import numpy as np

from engine.compute import TIE, Array, Floats, Ints, inlined, kernel
from engine.tree.criterion import (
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
from engine.tree.presort import CLASS_MASK, CLASS_SHIFT, RANK_SHIFT

_NEARLY = 1 - 1e-12
_CLEARLY_LESS = 1000 * TIE  # A split that gains less than another by this share of the impurity cannot tie with it.


@kernel
def search_thresholds(
    entries: Ints,
    columns: Ints,
    nodes: Array,
    criterion: Criterion,
    min_leaf: int,
    total_sums: Floats,
    left_sums: Floats,
    left_counts: Ints,
    splits: Array,
    gains: Floats,
) -> None:
    """Fill in `splits[column, node]` for these columns. The sums and `left_counts` are room, by class.

    Unless it is empty, `gains` gets the gain of a threshold after each entry. Unless `left_counts` is empty, columns
    without blanks take the short sweep, which leaves NO_SPLIT where an earlier one clearly gains more.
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
            if len(left_counts) and last_rank != BLANK:
                score = _short_sweep(
                    own, node, unsplit, contending, criterion, min_leaf, total_sums, left_counts, split
                )
                contending = max(contending, score - _CLEARLY_LESS * node["impurity"] * node["weight"])
            else:
                _best_threshold(own, node, unsplit, criterion, min_leaf, total_sums, left_sums, split, gains)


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
def _short_sweep(
    own: Ints,
    node: Record,
    unsplit: float,
    to_beat: float,
    criterion: Criterion,
    min_leaf: int,
    total_sums: Floats,
    left_counts: Ints,
    split: Record,
) -> float:
    """The same split, sooner, in the usual case: Gini impurity, no blanks, and every row counting as 1.

    It takes only a split that scores above `to_beat`, and returns its score, or else minus infinity.
    """
    weight = node["weight"]
    slack = TIE * node["impurity"] * weight
    following = own[1:]
    best = -np.inf
    best_left_weight = left_weight = left_terms = right_terms = 0.0
    for class_code in range(len(left_counts)):
        left_counts[class_code] = 0
        right_terms += total_sums[class_code] ** 2

    for place in range(len(own) - min_leaf):
        entry = own[place]
        class_code = (entry >> CLASS_SHIFT) & CLASS_MASK
        growth = 2 * left_counts[class_code] + 1  # Of the square of that count.
        left_counts[class_code] += 1
        left_terms += growth
        right_terms += growth - 2 * total_sums[class_code]
        left_weight += 1
        right_weight = weight - left_weight

        # Multiplied out, with room for rounding, this spares nearly every place its two divisions.
        may_win = left_terms * right_weight + right_terms * left_weight > to_beat * _NEARLY * left_weight * right_weight
        if may_win and place >= min_leaf - 1 and (entry ^ following[place]) >> RANK_SHIFT:
            score = left_terms / left_weight + right_terms / right_weight
            if score > to_beat:
                best = to_beat = score + slack
                best_left_weight = left_weight
                split["last_left"] = place

    _record(split, best - slack - unsplit, best_left_weight, weight, criterion)
    return float(best - slack)


@inlined
def _record(split: Record, improvement: float, left_weight: float, weight: float, criterion: Criterion) -> None:
    """`improvement` is the best score less the node's own, and minus infinity if no threshold was allowed."""
    if improvement > -np.inf:
        split["gain"] = max(improvement, 0.0) / weight
        split["split_information"] = split_information(left_weight, weight, criterion)
