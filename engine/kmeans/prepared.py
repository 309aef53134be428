"""A table placed in its space, and the rows of it that form the groups."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.columns import CompoundColumn, Encoded, content_order
from engine.compute import Array, Ints
from engine.kmeans.axes import central_cells
from engine.kmeans.fitting import Groups
from engine.kmeans.lloyd import nearest_two
from engine.kmeans.points import Points
from engine.kmeans.space import Space


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Encoded
    space: Space
    points: Points

    @cached_property
    def forming(self) -> Ints:
        """The rows that form the groups. Many rows can lack a text, and would otherwise make a group of nothing."""
        is_blank = self.space.blank_rows(self.table) if self.space.blocks else np.zeros(len(self.table), bool)
        return np.flatnonzero(~is_blank | is_blank.all())

    @property
    def core(self) -> "Prepared":
        """Those rows alone."""
        if len(self.forming) == len(self.table):
            return self
        return Prepared(self.table.take(self.forming), self.space, self.points.take(self.forming))

    @cached_property
    def shuffled(self) -> Ints:
        """Those rows, in an order that depends only on what they hold."""
        order = content_order(self.table.values)
        return order if len(self.forming) == len(order) else order[np.isin(order, self.forming)]

    def with_every_row(self, groups: Groups) -> Groups:
        """The groups of the core, which each other row joins without moving a centre or adding to the inertia."""
        if len(self.forming) == len(self.table):
            return groups
        labels = nearest_two(self.points, groups.centres)[0].astype(np.int64)
        averaged = labels.copy()
        misses = np.zeros(len(labels))
        labels[self.forming] = groups.labels
        averaged[self.forming] = groups.averaged_labels
        misses[self.forming] = groups.misses
        return replace(groups, labels=labels, averaged_labels=averaged, misses=misses)

    def centres(self, labels: Array, k: int) -> Encoded:
        """A row for each group, in the table's terms."""
        plain = self.table.centres(labels, k)
        columns = list(plain.columns)
        values = plain.values.copy()
        for at, column in enumerate(plain.columns):
            if isinstance(column, CompoundColumn) and at in self.space.blocks:
                points = self.points.dense[:, self.space.blocks[at]]
                columns[at], values[at] = central_cells(column, self.table.values[at], points, labels, k)
        return Encoded(tuple(columns), values, plain.index)
