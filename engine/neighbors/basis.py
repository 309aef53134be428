"""The terms of an additive fit: a linear spline for a column with an order, and indicators for a category."""

from dataclasses import dataclass

import numpy as np

from engine.columns import Encoded
from engine.compute import Floats, Ints
from engine.ranking import top_in_order

_MOST_TERMS = 600


@dataclass(frozen=True)
class Basis:
    """One column's terms: one for each knot or common category, then rare categories, then blanks."""

    column: int
    first: int
    knots: Floats
    bends: bool

    @property
    def size(self) -> int:
        return len(self.knots) + 2

    def locate(self, values: Floats) -> tuple[Ints, Floats]:
        """The term that each value starts from, and how far it lies towards the next."""
        if self.bends:
            position = np.interp(values, self.knots, np.arange(len(self.knots)))
        else:
            near = np.minimum(np.searchsorted(self.knots, values), len(self.knots) - 1)
            position = np.where(self.knots[near] == values, near, len(self.knots)).astype(np.float64)
        position[np.isnan(values)] = len(self.knots) + 1
        whole = position.astype(np.int64)
        return self.first + whole, position - whole

    def evaluate(self, values: Floats, coefficients: Floats, fits: Ints) -> Floats:
        """The fitted curve at each value. `coefficients` is [fit, term], and `fits` says which is each value's."""
        term, share = self.locate(values)
        return np.asarray(coefficients[fits, term] * (1 - share) + coefficients[fits, term + 1] * share)


def choose_bases(table: Encoded, rows: Ints, columns: Ints) -> list[Basis]:
    allowance = max(2, _MOST_TERMS // len(columns) - 2)
    knot_count = int(np.clip(len(rows) // 15, 2, min(10, allowance)))
    bases = []
    first = 0
    for at in columns.tolist():
        values = table.values[at, rows]
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        bends = table.columns[at].has_direction
        if len(distinct) < 2 or table.columns[at].is_compound:
            continue
        if not bends:
            knots = distinct[top_in_order(counts, min(100, 3 * allowance))]
        elif len(distinct) <= knot_count:
            knots = distinct
        else:
            knots = np.unique(np.nanquantile(values, np.linspace(0, 1, knot_count), method="nearest"))
        bases.append(Basis(at, first, knots, bends))
        first += bases[-1].size
    return bases
