"""Oblivious trees, in which all the nodes of a level ask the same question."""

from typing import NamedTuple

import numpy as np

from engine.compute import Array, Floats, Ints, compiled_kernel, inlined

_BLOCK = 512


class Forest(NamedTuple):
    """A row's leaf has a bit for each level, the first level's highest: whether its bin is in that level's mask."""

    columns: Array  # [tree, level]
    masks: Array  # [tree, level]
    leaves: Array  # [tree, leaf, output], in float32

    @classmethod
    def blank(cls, trees: int, depth: int, outputs: int) -> "Forest":
        columns = np.zeros((trees, depth), np.int64)
        return cls(columns, np.zeros((trees, depth), np.uint64), np.zeros((trees, 2**depth, outputs), np.float32))

    def take(self, trees: slice) -> "Forest":
        return Forest(*(each[trees] for each in self))

    def add_to(self, scores: Floats, bins: Array) -> None:
        """`scores` is [row, output], and `bins` [column, row]."""
        _add_leaves(self.columns, self.masks, self.leaves, bins, np.empty(_BLOCK, np.uint64), scores)

    def add_effects(self, effects: Floats, bins: Array, background: Array, mix: Floats) -> None:
        """Credit each step down a tree to its column: the change in a mix of the outputs, averaged over `background`.

        `effects` is [column, row].
        """
        leaves = np.einsum("tlo,o->tl", self.leaves, mix)
        _add_steps(self.columns, self.masks, leaves, bins, background, np.empty((2, 2 * leaves.shape[1])), effects)


@inlined
def _side(mask: np.uint64, bin_: np.uint8) -> np.uint64:
    return mask >> np.uint64(bin_) & np.uint64(1)


@compiled_kernel
def _add_leaves(columns: Ints, masks: Array, leaves: Array, bins: Array, found: Array, scores: Floats) -> None:
    for start in range(0, len(scores), len(found)):
        block = scores[start : start + len(found)]
        for tree in range(len(columns)):
            found[:] = 0
            for level in range(columns.shape[1]):
                own, mask = bins[columns[tree, level], start : start + len(block)], masks[tree, level]
                for row in range(len(block)):
                    found[row] = found[row] << np.uint64(1) | _side(mask, own[row])
            if block.shape[1] == 1:
                for row in range(len(block)):
                    block[row, 0] += leaves[tree, found[row], 0]
            else:
                for row in range(len(block)):
                    for output in range(block.shape[1]):
                        block[row, output] += leaves[tree, found[row], output]


@compiled_kernel
def _add_steps(
    columns: Ints, masks: Array, leaves: Floats, bins: Array, background: Array, scratch: Floats, effects: Floats
) -> None:
    """Node 1 is the root, and node n's children are 2n and 2n + 1."""
    means, counts = scratch[0], scratch[1]
    width = leaves.shape[1]
    for tree in range(len(columns)):
        for leaf in range(width):
            means[width + leaf], counts[width + leaf] = leaves[tree, leaf], 1e-3
        for row in range(background.shape[1]):
            node = np.uint64(1)
            for level, column in enumerate(columns[tree]):
                node = node << np.uint64(1) | _side(masks[tree, level], background[column, row])
            counts[node] += 1
        for parent in range(width - 1, 0, -1):
            left, right = 2 * parent, 2 * parent + 1
            counts[parent] = counts[left] + counts[right]
            means[parent] = (means[left] * counts[left] + means[right] * counts[right]) / counts[parent]
        for row in range(bins.shape[1]):
            node = np.uint64(1)
            for level, column in enumerate(columns[tree]):
                child = node << np.uint64(1) | _side(masks[tree, level], bins[column, row])
                effects[column, row] += means[child] - means[node]
                node = child
