"""The best word or tag of a column at each node, in one pass over the terms of the node's rows.

No table of terms by class is needed: a node's entries come class by class, so a term keeps one running sum.
"""

import numpy as np

from engine.compute import TIE, Array, Floats, Ints, inlined, kernel
from engine.tree.criterion import (
    Criterion,
    add_up,
    contribution,
    side_score,
    split_information,
    terms_after_move,
    terms_of,
)
from engine.tree.nodes import NO_SPLIT, Record
from engine.tree.presort import ROW_MASK
from engine.tree.terms import HeldTerms

# What is known of one term at one node. "Left" is the rows that hold it, and its squares are the criterion's "terms".
TALLY = np.dtype(
    [
        ("rows", np.int64),  # 0 between nodes.
        ("last_class", np.int64),
        ("class_sum", np.float64),  # On the left, of the last class.
        ("weight", np.float64),
        ("left_squares", np.float64),
        ("right_squares", np.float64),
        ("score", np.float64),
    ]
)


@kernel
def search_terms(
    entries: Ints,
    starts: Ints,
    terms: Array,
    lengths: Ints,
    nodes: Array,
    criterion: Criterion,
    min_leaf: int,
    total_sums: Floats,
    tallies: Array,
    met: Ints,
    splits: Array,
    gains: Floats,
) -> None:
    """Fill in `splits[node]` for one column, whose row r holds terms[starts[r] : starts[r + 1]].

    `total_sums` is room by class, and `tallies` and `met` by term. Unless it is empty, `gains` gets each term's gain.
    """
    for at in range(len(nodes)):
        node = nodes[at]
        own = entries[node["start"] : node["end"]]
        add_up(own, node["answer"], criterion, total_sums)
        squares = terms_of(total_sums, criterion)
        unsplit = side_score(squares, node["weight"], criterion)
        count = _tally(own, starts, terms, node["answer"], squares, criterion, total_sums, tallies, met)

        split = splits[at]
        highest = -np.inf
        for term in met[:count]:
            tally = tallies[term]
            tally["score"] = -np.inf
            if min_leaf <= tally["rows"] <= len(own) - min_leaf:
                left_score = side_score(tally["left_squares"], tally["weight"], criterion)
                right_score = side_score(tally["right_squares"], node["weight"] - tally["weight"], criterion)
                tally["score"] = left_score + right_score
                highest = max(highest, tally["score"])
                if len(gains):
                    gains[term] = max(tally["score"] - unsplit, 0.0) / node["weight"]
            tally["rows"] = 0

        split["gain"] = NO_SPLIT
        if highest > -np.inf:
            best = _longest_of_best(met[:count], tallies, lengths, highest - TIE * node["impurity"] * node["weight"])
            split["term"] = best
            split["gain"] = max(tallies[best]["score"] - unsplit, 0.0) / node["weight"]
            split["split_information"] = split_information(tallies[best]["weight"], node["weight"], criterion)


@inlined
def _tally(
    own: Ints,
    starts: Ints,
    terms: Array,
    mean: float,
    squares: float,
    criterion: Criterion,
    total_sums: Floats,
    tallies: Array,
    met: Ints,
) -> int:
    """Move each row to the left of every term that it holds. Lists those terms in `met`, and returns how many."""
    count = 0
    for entry in own:
        class_code, amount, weight = contribution(entry, mean, criterion)
        row = entry & ROW_MASK
        for term in terms[starts[row] : starts[row + 1]]:
            tally = tallies[term]
            if not tally["rows"]:
                met[count] = term
                count += 1
                _reset(tally, squares)
            if tally["last_class"] != class_code:
                tally["last_class"] = class_code
                tally["class_sum"] = 0.0
            tally["left_squares"], tally["right_squares"] = terms_after_move(
                tally["left_squares"],
                tally["right_squares"],
                tally["class_sum"],
                total_sums[class_code],
                amount,
                criterion,
            )
            tally["class_sum"] += amount
            tally["weight"] += weight
            tally["rows"] += 1
    return count


@inlined
def _reset(tally: Record, squares: float) -> None:
    tally["last_class"] = -1
    tally["weight"] = 0.0
    tally["left_squares"] = 0.0
    tally["right_squares"] = squares


@inlined
def _longest_of_best(met: Ints, tallies: Array, lengths: Ints, good_enough: float) -> int:
    """Of equal lengths, the first in alphabetical order."""
    best = -1
    for term in met:
        if tallies[term]["score"] >= good_enough and (best < 0 or (lengths[term], best) > (lengths[best], term)):
            best = term
    return best


@kernel
def send_by_terms(
    entries: Ints, held: HeldTerms, nodes: Array, splits: Array, children: Array, branch_of_row: Array
) -> None:
    """For each node that splits on a term, give each row its branch and each child its number of rows in `end`."""
    for at in range(len(nodes)):
        node = nodes[at]
        slot = held.slots[node["column"]]
        if slot < 0:
            continue
        node["term"] = splits[at]["term"]
        for entry in entries[node["column"], node["start"] : node["end"]]:
            row = entry & ROW_MASK
            branch = 1
            for term in held.terms[held.starts[slot, row] : held.starts[slot, row + 1]]:
                branch &= term != node["term"]
            branch_of_row[row] = branch
            children[node["first_child"] + branch]["end"] += 1
