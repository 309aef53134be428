"""The settings that a tree is grown by. ID3, C4.5 and CART differ in nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.columns import Column, Target
from engine.compute import Floats

# The styles of split. Those up to SUBSET have two branches.
THRESHOLD, TERM, SUBSET, EVERY_CATEGORY, PRESENT_CATEGORIES = range(5)

# Past this many categories, a node has no branches for those that it lacks; they stop at it instead.
_MOST_WITH_EMPTY_BRANCHES = 12


@dataclass(frozen=True)
class Plan:
    multiway: bool  # A branch for each category, as opposed to two subsets.
    by_ratio: bool  # Columns are ranked by gain ratio, as opposed to gain.
    criterion: int
    max_depth: int | None
    min_leaf: int
    balance: bool
    discounts_chance: bool
    forced: Mapping[tuple[int, ...], int]  # The column to split, by the branches that lead to a node.

    def style(self, column: Column) -> int:
        if column.has_terms:
            return TERM
        if column.splits_at_threshold(self.multiway):
            return THRESHOLD
        if not self.multiway:
            return SUBSET
        return EVERY_CATEGORY if len(column.levels) <= _MOST_WITH_EMPTY_BRANCHES else PRESENT_CATEGORIES

    def class_weights(self, target: Target) -> Floats:
        """The weight of a row of each class; a single 1 for a number."""
        if not (self.balance and target.classifies):
            return np.ones(max(len(target.classes), 1))
        counts = target.class_counts
        weight_of_a_class = counts.sum() / np.count_nonzero(counts)
        return np.asarray(weight_of_a_class / np.maximum(counts, 1))
