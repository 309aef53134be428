"""A step of k-means as a textbook prints it: the centres, each row's distance from each, and the nearest."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Encoded
from engine.compute import Floats, Ints
from engine.kmeans.lloyd import squared_distances
from engine.kmeans.scores import distances_from_squares
from engine.kmeans.space import Axis, Space
from engine.kmeans.steps import Step


def centre_name(place: int) -> str:
    """A to Z and then A2, because a group's number goes by its size, which is known only at the end."""
    turn, letter = divmod(place, len(ascii_uppercase))
    return ascii_uppercase[letter] + (str(turn + 1) if turn else "")


@dataclass(frozen=True, eq=False)
class StepTable:
    """For the first of the rows that the step was recorded for, whose positions are `rows`."""

    table: Encoded
    space: Space
    step: Step
    rows: Ints

    @property
    def action(self) -> str:
        return self.step.action

    @cached_property
    def axes(self) -> dict[str, Axis]:
        return self.space.axes(self.table.columns)

    @property
    def groups(self) -> dict[str, int]:
        """By each centre's name, the group that it ends as."""
        return {centre_name(place): int(number) for place, number in enumerate(self.step.numbers[self._order])}

    @property
    def centres(self) -> pd.DataFrame:
        return self._in_table_units(self.step.centres[self._order], list(self.groups))

    @property
    def points(self) -> pd.DataFrame:
        """The rows along the same axes as the centres."""
        return self._in_table_units(self.space.points.coordinates(self.rows), self._labels)

    @property
    def distances(self) -> pd.DataFrame:
        points = self.space.points.take(self.rows)
        squares = squared_distances(points, self.step.centres[self._order])
        return pd.DataFrame(distances_from_squares(points, squares).T, self._labels, list(self.groups))

    @property
    def members(self) -> "pd.Series[str]":
        """The centre that each row belongs to; blank before the first assignment."""
        names = {number: name for name, number in self.groups.items()}
        return pd.Series(self.step.labels[: len(self.rows)], self._labels).map(names).astype("str")

    @property
    def _order(self) -> Ints:
        return np.argsort(self.step.places)

    @property
    def _labels(self) -> "pd.Index[Any]":
        return self.table.index[self.rows]

    def _in_table_units(self, coordinates: Floats, labels: Any) -> pd.DataFrame:
        return pd.DataFrame({title: axis.values(coordinates) for title, axis in self.axes.items()}, labels)
