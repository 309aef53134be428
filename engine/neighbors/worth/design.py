"""Cells as the fits read them: a place among knots, a bin for the trees, and an input for the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.columns import Column, Encoded
from engine.compute import Array, Bools, Floats, Ints
from engine.neighbors.basis import Basis
from engine.ranking import top_in_order

BINS = 64  # So that the bins on one side of a split fit in the bits of one word. The last holds blanks.
_MOST_KNOTS = 12
_MOST_LEVELS = 2000
_FEWEST_BLANKS = 10
_REACH = 0.25  # How far beyond a column's range the network's lines carry on, as a share of that range.
_LARGEST_INPUT = 12.0


class Cells(NamedTuple):
    """Each array is [column, row]."""

    terms: Array
    shares: Floats  # How far the value lies from its term towards the next.
    bins: Array
    inputs: Array
    sizes: Array  # What the input is fed: a standardised number, or 1 for a category or a blank.

    @property
    def rows(self) -> int:
        return int(self.terms.shape[1])

    def take(self, rows: Ints) -> "Cells":
        return Cells(*(each.take(rows, axis=1) for each in self))


@dataclass(frozen=True, eq=False)
class Design:
    """Each field has an entry for each axis of a column that is used and not constant. Most columns have one."""

    columns: Ints  # Positions in the table.
    bends: Bools  # Whether its values have an order.
    knots: list[Floats]
    bin_centres: list[Floats]
    means: Floats
    deviations: Floats
    knows_blanks: Bools  # Enough rows were blank to tell what a blank is worth.

    @classmethod
    def of(cls, table: Encoded, rows: Ints, used: Bools) -> Self:
        present: dict[tuple[int, int], Floats] = {}
        for at in np.flatnonzero(used).tolist():
            values = table.values[at, rows]
            filled = values[~np.isnan(values)]
            if len(filled) and (np.ptp(filled) or len(filled) < len(rows)):
                present |= {(at, axis): own for axis, own in enumerate(table.columns[at].axes(filled))}
        columns = np.array([at for at, _ in present], np.int64)
        bends = bending(table, columns)
        knot_count = int(np.clip(len(rows) // 15, 3, _MOST_KNOTS))
        tallies = [
            (*np.unique(each, return_counts=True), bent) for each, bent in zip(present.values(), bends, strict=True)
        ]
        blanks = len(rows) - np.array([len(each) for each in present.values()])
        is_compound = table.which(lambda column: column.is_compound)[columns]
        return cls(
            columns=columns,
            bends=bends,
            knots=[
                _spread(values, counts, bent, knot_count if bent else _MOST_LEVELS) for values, counts, bent in tallies
            ],
            bin_centres=[_spread(*tally, BINS - 2) for tally in tallies],
            means=np.array([each.mean() for each in present.values()]),
            deviations=np.array([each.std() or 1.0 for each in present.values()]),
            knows_blanks=(blanks >= min(_FEWEST_BLANKS, len(rows) / 10)) & ~is_compound,
        )

    @cached_property
    def splines(self) -> list[Basis]:
        bases = []
        first = 0
        for column, knots, bends in zip(self.columns.tolist(), self.knots, self.bends.tolist(), strict=True):
            bases.append(Basis(column, first, knots, bends))
            first += bases[-1].size
        return bases

    @property
    def terms(self) -> int:
        """With a spare one that a last blank has no share of, and then the intercept."""
        return sum(basis.size for basis in self.splines) + 2

    @cached_property
    def input_counts(self) -> Ints:
        """A number has an input for its value and one for a blank; a category has one for each bin."""
        return np.where(self.bends, 2, np.array([len(centres) + 2 for centres in self.bin_centres], np.int64))

    def cells(self, values: Floats, columns: Sequence[Column]) -> Cells:
        """`values` is [the table's column, row], as `columns` read it."""
        shape = len(self.columns), values.shape[1]
        cells = Cells(*(np.empty(shape, kind) for kind in (np.uint32, np.float64, np.uint8, np.uint32, np.float32)))
        first_inputs = np.cumsum(self.input_counts) - self.input_counts
        axes = (axis for at in np.unique(self.columns).tolist() for axis in columns[at].axes(values[at]))
        for at, (spline, own) in enumerate(zip(self.splines, axes, strict=True)):
            blank = np.isnan(own)
            cells.terms[at], cells.shares[at] = spline.locate(own)
            below, share = Basis(spline.column, 0, self.bin_centres[at], spline.bends).locate(own)
            cells.bins[at] = np.where(blank, BINS - 1, below + (share > 0.5))
            cells.inputs[at] = first_inputs[at] + (blank if spline.bends else below)
            cells.sizes[at] = np.where(blank, 1, self._standardised(at, own)) if spline.bends else 1
        return cells

    def _standardised(self, at: int, values: Floats) -> Floats:
        low, high = self.knots[at][[0, -1]]
        reach = _REACH * (high - low)
        scores = (np.clip(values, low - reach, high + reach) - self.means[at]) / self.deviations[at]
        return np.asarray(scores / np.hypot(1, scores / _LARGEST_INPUT))


def bending(table: Encoded, columns: Ints) -> Bools:
    """Whether the axes of each of these columns have an order."""
    return table.which(lambda column: column.has_direction or column.is_compound)[columns]


def _spread(distinct: Floats, counts: Ints, bends: bool, most: int) -> Floats:
    """The commonest categories, or numbers spread over the rows from the lowest to the highest."""
    if len(distinct) <= most:
        return distinct
    if not bends:
        return distinct[top_in_order(counts, most)]
    # A value that fills most of a column, such as 0, would otherwise take most of the knots.
    reached = np.cumsum(np.minimum(counts, counts.sum() / most))
    return np.unique(distinct[np.searchsorted(reached, np.linspace(reached[0], reached[-1], most))])
