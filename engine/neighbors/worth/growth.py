"""Growing one oblivious tree from histograms of the loss's slopes and curvatures."""

from typing import NamedTuple

import numpy as np

from engine.compute import Array, Floats, Ints, compiled_kernel, inlined
from engine.neighbors.worth.forest import Forest

SLOTS = 32  # A split is sought among so many runs of a column's bins.


class Growth(NamedTuple):
    """What one tree is grown from."""

    bins: Array  # [column, row], for the tree's own sample of rows.
    slopes: Floats  # [row, output]
    curvatures: Floats
    mixes: Floats  # [level, output]: a level's split is sought for one random mix of the outputs.
    candidates: Ints  # [level, try]: the columns to try.
    slots: Array  # [column, bin]: the order in which a column's bins may be cut.
    luck: Floats  # [level, try]: what a column's gain is multiplied by.
    ridge: float
    rate: float


def grow(growth: Growth, forest: Forest, tree: int) -> None:
    rows = len(growth.slopes)
    leaves, outputs = forest.leaves.shape[1:]
    scratch = np.zeros(rows, np.uint32), np.empty((rows, 2)), np.empty((SLOTS, leaves // 2, 2))
    slopes, curvatures = totals = np.zeros((2, leaves, outputs))
    _grow(growth, *scratch, forest.columns[tree], forest.masks[tree], totals)
    forest.leaves[tree] = -growth.rate * slopes / (curvatures + growth.ridge)


@compiled_kernel
def _grow(
    growth: Growth, nodes: Array, pulls: Floats, histogram: Floats, columns: Ints, masks: Array, totals: Floats
) -> None:
    """Fills in each level's column and mask, and then each leaf's total slopes and curvatures."""
    outputs = totals.shape[2]
    for level in range(len(columns)):
        for row in range(len(nodes) if outputs > 1 or not level else 0):
            slope = curvature = 0.0
            for output in range(outputs):
                slope += growth.slopes[row, output] * growth.mixes[level, output]
                curvature += growth.curvatures[row, output] * growth.mixes[level, output] ** 2
            pulls[row, 0], pulls[row, 1] = slope, curvature
        best_gain = 0.0
        best_cut = SLOTS
        for at, column in enumerate(growth.candidates[level]):
            gain, cut = _best_cut(
                growth.bins[column], growth.slots[column], nodes, pulls, histogram, 1 << level, growth.ridge
            )
            if gain * growth.luck[level, at] > best_gain:
                best_gain = gain * growth.luck[level, at]
                best_cut = cut
                columns[level] = column
        for each, slot in enumerate(growth.slots[columns[level]]):
            masks[level] |= np.uint64(slot > best_cut) << np.uint64(each)
        bins, mask = growth.bins[columns[level]], masks[level]
        for row in range(len(nodes)):
            nodes[row] = 2 * nodes[row] + np.uint32(mask >> np.uint64(bins[row]) & np.uint64(1))
    for row in range(len(nodes)):
        for output in range(outputs):
            totals[0, nodes[row], output] += growth.slopes[row, output]
            totals[1, nodes[row], output] += growth.curvatures[row, output]


@inlined
def _best_cut(
    bins: Array, slots: Array, nodes: Array, pulls: Floats, histogram: Floats, width: int, ridge: float
) -> tuple[float, int]:
    """The last slot on the left of the cut that gains most over all the level's nodes, and that gain."""
    last = 0
    for slot in slots:
        last = max(last, slot)
    for slot in range(last + 1):
        for node in range(width):
            histogram[slot, node, 0] = histogram[slot, node, 1] = 0.0
    for row in range(len(nodes)):
        slot, node = slots[bins[row]], nodes[row]
        histogram[slot, node, 0] += pulls[row, 0]
        histogram[slot, node, 1] += pulls[row, 1]
    for slot in range(last):
        for node in range(width):
            histogram[slot + 1, node, 0] += histogram[slot, node, 0]
            histogram[slot + 1, node, 1] += histogram[slot, node, 1]
    best = whole = 0.0
    best_cut = 0
    for node in range(width):
        whole += histogram[last, node, 0] ** 2 / (histogram[last, node, 1] + ridge)
    for cut in range(last):
        fit = 0.0
        for node in range(width):
            left, left_weight = histogram[cut, node, 0], histogram[cut, node, 1] + ridge
            right = histogram[last, node, 0] - left
            right_weight = histogram[last, node, 1] - histogram[cut, node, 1] + ridge
            fit += (left * left * right_weight + right * right * left_weight) / (left_weight * right_weight)
        if fit - whole > best:
            best = fit - whole
            best_cut = cut
    return best, best_cut
