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
from engine.tree.presort import RANK_SHIFT


@kernel
def search_thresholds(
    entries: Ints,
    columns: Ints,
    nodes: Array,
    criterion: Criterion,
    min_leaf: int,
    total_sums: Floats,
    left_sums: Floats,
    splits: Array,
    gains: Floats,
) -> None:
    """Fill in `splits[column, node]` for these columns. The two arrays of sums are room, by class.

    Unless it is empty, `gains` gets the gain of a threshold after each entry.
    """
    for at in range(len(nodes)):
        node = nodes[at]
        add_up(entries[columns[0], node["start"] : node["end"]], node["answer"], criterion, total_sums)
        unsplit = side_score(terms_of(total_sums, criterion), node["weight"], criterion)
        for column in columns:
            own = entries[column, node["start"] : node["end"]]
            split = splits[column, at]
            split["gain"] = NO_SPLIT
            if own[0] >> RANK_SHIFT != own[len(own) - 1] >> RANK_SHIFT:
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

    if to_beat > -np.inf:
        split["gain"] = max(to_beat - slack - unsplit, 0.0) / weight
        split["split_information"] = split_information(best_left_weight, weight, criterion)
