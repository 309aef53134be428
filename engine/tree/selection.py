"""Which column a node splits: the one with the highest gain, or C4.5's highest gain ratio."""

import numpy as np

from engine.compute import TIE, Array, Bools, Floats
from engine.tree.plan import Plan

_CATEGORIES_FREE_OF_CHANCE = 3


class Selection:
    """The columns' best splits of some nodes, set against each other. Arrays are by [column, node]."""

    def __init__(self, nodes: Array, splits: Array, plan: Plan) -> None:
        self._plan = plan
        self._slack = TIE * nodes["impurity"]
        self.possible: Bools = splits["gain"] >= 0
        self.gains: Floats = np.where(splits["gain"] > self._slack, splits["gain"], 0)
        self.chance_gains: Floats = np.zeros(splits.shape)
        if plan.discounts_chance:
            self.chance_gains = _chance_gains(nodes, splits)
            self.gains -= self.chance_gains
        self.merits = self.gains
        self.eligible = self.possible
        if plan.by_ratio:
            self.merits = self.gains / np.where(self.possible, splits["split_information"], 1)
            # Quinlan's rule. Without it, peeling off a few rows wins by its tiny split information.
            self.eligible = self.possible & (np.maximum(self.gains, 0) >= self.mean_gains() - self._slack)

    def mean_gains(self) -> Floats:
        """For each node, over the columns that can split it. A gain that chance explains counts as 0."""
        total = np.maximum(self.gains, 0).sum(axis=0, where=self.possible)
        return np.asarray(total / np.maximum(self.possible.sum(axis=0), 1))

    def best(self) -> Bools:
        """The splits that are tied for first place."""
        highest = self.merits.max(axis=0, initial=-np.inf, where=self.eligible)
        slack = TIE * np.abs(highest) if self._plan.by_ratio else self._slack
        return np.asarray(self.eligible & (self.merits >= highest - slack))


def _chance_gains(nodes: Array, splits: Array) -> Floats:
    """About what a split gains from luck alone by having many categories."""
    extra_categories = np.maximum(splits["categories"] - _CATEGORIES_FREE_OF_CHANCE, 0)
    rows = nodes["end"] - nodes["start"]
    return np.asarray(2 / 3 * extra_categories * nodes["impurity"] / rows)
