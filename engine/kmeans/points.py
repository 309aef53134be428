"""Rows as points in the space that k-means works in."""

from typing import NamedTuple

import numpy as np

from engine.compute import Array, Floats, Ints


class Points(NamedTuple):
    """Rows in scaled units. A centre has the dense coordinates, then one for each category."""

    dense: Floats  # [row, column]
    slots: Array  # [row, category column]: the coordinate that the row's category sets,
    heights: Floats  # and to what; 0 for a blank.
    width: int
    on_sphere: bool  # For the cosine metric, rows and centres have length 1.

    @property
    def rows(self) -> int:
        return len(self.dense)

    def take(self, rows: Ints) -> "Points":
        return self._replace(dense=self.dense[rows], slots=self.slots[rows], heights=self.heights[rows])

    def inertia(self, squares: Floats) -> float:
        """The sum of squared distances, or on the sphere of 1 - cosine."""
        return float(squares.sum()) / (2 if self.on_sphere else 1)

    def coordinates(self, rows: Ints) -> Floats:
        spelled_out = np.zeros((len(rows), self.width))
        spelled_out[np.arange(len(rows))[:, None], self.slots[rows]] = self.heights[rows]
        spelled_out[:, : self.dense.shape[1]] = self.dense[rows]
        return spelled_out


def group_centres(points: Points, rows: Ints, labels: Ints, k: int) -> Floats:
    """The mean of the given rows for each label."""
    sums = np.zeros((k, points.width))
    np.add.at(sums[:, : points.dense.shape[1]], labels, points.dense[rows])
    np.add.at(sums, (labels[:, None], points.slots[rows]), points.heights[rows])
    sizes = np.linalg.norm(sums, axis=1) if points.on_sphere else np.bincount(labels, minlength=k)
    return np.asarray(sums / np.where(sizes > 0, sizes, 1)[:, None])
