"""How much fitting a table can afford. Costs are reckoned from its shape, so no result depends on a clock."""

from dataclasses import dataclass

import numpy as np

from engine.neighbors.worth.boosting import Recipe
from engine.neighbors.worth.training import UNITS

_MOST_ROWS = 120_000
_MOST_CELLS = 1_500_000
_MOST_SCORES = 600_000
_MOST_ADDITIVE_WORK = 400_000
_MOST_TREE_ROWS = 12_000
_MOST_LEAF_VALUES = 120_000  # In one forest.


def most_rows(columns: int, outputs: int) -> int:
    """How many rows are fitted to."""
    return max(2000, min(_MOST_ROWS, _MOST_CELLS // columns, _MOST_SCORES // outputs))


@dataclass(frozen=True)
class Budget:
    """Work is counted in rough nanoseconds of one core, for one lane."""

    rows: int
    columns: int
    outputs: int

    @property
    def additive_rows(self) -> int:
        return min(self.rows, max(2000, int(_MOST_ADDITIVE_WORK / (self.columns + 10) / np.sqrt(self.outputs))))

    @property
    def shallow_trees(self) -> Recipe:
        return self._trees(4, 500, 0.25)

    @property
    def deep_trees(self) -> Recipe:
        return self._trees(6 if self.outputs <= 8 else 5, 700, 0.75)

    @property
    def batch(self) -> int:
        return int(np.clip(self.rows // 40, 64, 256))

    def network_steps(self, inputs: int) -> int:
        a_row = UNITS * (0.2 * self.columns + 1.5 * self.outputs + 3)
        a_step = 15_000 + 0.5 * inputs * UNITS + self.batch * a_row
        return int(np.clip(0.4 * self._work / a_step, 200, 3000))

    @property
    def _work(self) -> float:
        return 2.5e8 + 4e8 * min(self.rows / _MOST_ROWS, 1)

    def _trees(self, depth: int, most: int, share_of_work: float) -> Recipe:
        """Where fewer trees can be afforded, each takes a longer stride."""
        share = min(0.6, _MOST_TREE_ROWS / self.rows)
        tries = min(self.columns, max(3, round(0.4 * self.columns)), max(24, round(2 * np.sqrt(self.columns))))
        a_sampled_row = depth * (tries + self.outputs) + self.columns + 15 * self.outputs
        a_tree = 50_000 + 60 * tries * 2**depth + self.rows * (share * a_sampled_row + 6 + self.outputs)
        affordable = min(share_of_work * self._work / a_tree, _MOST_LEAF_VALUES / 2**depth / self.outputs)
        trees = int(np.clip(affordable, 40, most)) // 10 * 10
        return Recipe(depth, min(0.08 * (most / trees) ** 0.7, 0.4), trees, share, tries)
