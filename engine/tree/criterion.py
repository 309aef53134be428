"""How mixed a set of rows is: Gini impurity, entropy, or squared error.

All three are worked out from a side's sums. For classes, those are the weight of each class; for a
number, there is one, the total of its offsets from the node's mean. A side's `terms` add up a function
of each sum, and are updated in constant time as rows cross from one side to the other.
"""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.columns import Target
from engine.compute import TIE, Array, Floats, Ints, inlined, kernel
from engine.tree.nodes import Record
from engine.tree.presort import CLASS_MASK, CLASS_SHIFT, ROW_MASK

GINI, ENTROPY, SQUARED_ERROR = range(3)

# numba's cache notices a change to a kernel's own file or to its arguments' types, and nothing else.
# Kernels in other files inline this one's functions, so a Criterion's type includes a checksum of it.
_EDITION = np.zeros(0, [(f"edition_{zlib.crc32(Path(__file__).read_bytes()):08x}", np.uint8)])


class Criterion(NamedTuple):
    impurity: int  # GINI, ENTROPY or SQUARED_ERROR.
    target_values: Floats  # By row.
    class_weights: Floats  # A single 1 for a number.
    x_log_x: Floats  # For whole x, which saves nearly every logarithm.
    edition: Array


def make_criterion(impurity: int, target: Target, class_weights: Floats, rows: int) -> Criterion:
    whole = np.arange(rows + 1 if impurity == ENTROPY else 1, dtype=np.float64)
    table = whole * np.log2(np.maximum(whole, 1))
    return Criterion(impurity, np.array(target.values), class_weights, table, _EDITION)


@inlined
def x_log_x(x: float, criterion: Criterion) -> float:
    whole = np.int64(x)
    if whole == x and whole < len(criterion.x_log_x):
        return float(criterion.x_log_x[np.uint64(whole)])
    return float(x * np.log2(x)) if x > 0 else 0.0


@inlined
def contribution(entry: int, mean: float, criterion: Criterion) -> tuple[int, float, float]:
    """An entry's class, what it adds to that class's sum, and its weight."""
    if criterion.impurity == SQUARED_ERROR:
        return 0, criterion.target_values[entry & ROW_MASK] - mean, 1.0
    class_code = (entry >> CLASS_SHIFT) & CLASS_MASK
    weight = criterion.class_weights[class_code]
    return class_code, weight, weight


@inlined
def add_up(entries: Ints, mean: float, criterion: Criterion, sums: Floats) -> float:
    """Set `sums` to those of these entries, and return their weight."""
    # The first two cases add up in a register, which is several times as fast as adding up in `sums`.
    if criterion.impurity == SQUARED_ERROR:
        offsets = 0.0
        for entry in entries:
            offsets += criterion.target_values[entry & ROW_MASK] - mean
        sums[0] = offsets
        return float(len(entries))
    if len(sums) == 2:
        in_second = 0
        for at in range(len(entries)):
            in_second += (entries[at] >> CLASS_SHIFT) & 1
        sums[0] = len(entries) - in_second
        sums[1] = in_second
    else:
        for class_code in range(len(sums)):
            sums[class_code] = 0.0
        for entry in entries:
            sums[(entry >> CLASS_SHIFT) & CLASS_MASK] += 1
    total_weight = 0.0
    for class_code in range(len(sums)):
        sums[class_code] *= criterion.class_weights[class_code]
        total_weight += sums[class_code]
    return total_weight


@inlined
def term(amount: float, criterion: Criterion) -> float:
    return x_log_x(amount, criterion) if criterion.impurity == ENTROPY else amount * amount


@inlined
def terms_of(sums: Floats, criterion: Criterion) -> float:
    terms = 0.0
    for amount in sums:
        terms += term(amount, criterion)
    return terms


@inlined
def terms_after_move(
    left_terms: float, right_terms: float, left_sum: float, total_sum: float, amount: float, criterion: Criterion
) -> tuple[float, float]:
    """Both sides' terms once `amount` of a class has moved left. The sums are that class's, before the move."""
    right_sum = total_sum - left_sum
    if criterion.impurity == SQUARED_ERROR:
        return (left_sum + amount) ** 2, (right_sum - amount) ** 2
    if criterion.impurity == GINI:
        return left_terms + amount * (2 * left_sum + amount), right_terms + amount * (amount - 2 * right_sum)
    left_change = x_log_x(left_sum + amount, criterion) - x_log_x(left_sum, criterion)
    right_change = x_log_x(right_sum - amount, criterion) - x_log_x(right_sum, criterion)
    return left_terms + left_change, right_terms + right_change


@inlined
def side_score(terms: float, weight: float, criterion: Criterion) -> float:
    """Minus the side's impurity times its weight, apart from a constant. A split's score is that of its sides."""
    return terms - x_log_x(weight, criterion) if criterion.impurity == ENTROPY else terms / weight


@inlined
def split_information(left_weight: float, weight: float, criterion: Criterion) -> float:
    """The entropy of two branches' weights."""
    right_weight = weight - left_weight
    return (x_log_x(weight, criterion) - x_log_x(left_weight, criterion) - x_log_x(right_weight, criterion)) / weight


@kernel
def summarise(entries: Ints, nodes: Array, criterion: Criterion, sums: Floats) -> None:
    """Fill in each node's answer, weight, impurity and risk. It arrives holding its parent's answer.

    `entries` are those of any one column, and `sums` is room for a sum for each class.
    """
    for node in nodes:
        own = entries[node["start"] : node["end"]]
        if not len(own):
            continue
        if criterion.impurity == SQUARED_ERROR:
            _summarise_numbers(own, node, criterion, sums)
        else:
            _summarise_classes(own, node, criterion, sums)


@inlined
def _summarise_numbers(own: Ints, node: Record, criterion: Criterion, sums: Floats) -> None:
    # Offsets from one of the values keep the mean of equal values exact.
    first = criterion.target_values[own[0] & ROW_MASK]
    weight = add_up(own, first, criterion, sums)
    mean = first + sums[0] / weight
    squared_error = 0.0
    for entry in own:
        squared_error += (criterion.target_values[entry & ROW_MASK] - mean) ** 2
    node["answer"] = mean
    node["weight"] = weight
    node["risk"] = squared_error
    node["impurity"] = squared_error / weight


@inlined
def _summarise_classes(own: Ints, node: Record, criterion: Criterion, sums: Floats) -> None:
    weight = add_up(own, 0.0, criterion, sums)
    largest = 0.0
    classes_present = 0
    for amount in sums:
        largest = max(largest, amount)
        classes_present += amount > 0
    # Of tied classes the parent's answer wins, and then the first.
    enough = largest * (1 - TIE)
    majority = int(node["answer"])
    if sums[majority] < enough:
        majority = 0
        while sums[majority] < enough:
            majority += 1
    node["answer"] = majority
    node["weight"] = weight
    node["impurity"] = node["risk"] = 0.0
    if classes_present > 1:
        constant = 1.0 if criterion.impurity == GINI else 0.0
        node["impurity"] = constant - side_score(terms_of(sums, criterion), weight, criterion) / weight
        node["risk"] = weight - sums[majority]
