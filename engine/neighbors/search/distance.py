"""The rules of distance, turned into the terms that the search kernels add up."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import UNSEEN, Column, Encoded, Extent, Spread, column_weights, level_codes
from engine.compute import Array, Floats
from engine.errors import InputError
from engine.neighbors.search.terms import EQUAL, LEFT_OUT, LOOK_UP, NUMBER, ONE_SIDED, TERM, Query
from engine.words import quoted


class Distance:
    """The settings that define a distance, bound to a stored table's columns."""

    def __init__(
        self,
        table: Encoded,
        spread: Spread,
        *,
        weights: Mapping[Hashable, float],
        metric: str,
        scale: str,
        missing: str,
        same: Sequence[Hashable],
        directions: Mapping[Hashable, str],
        similarities: Mapping[Hashable, Mapping[tuple[Any, Any], float]],
    ) -> None:
        self.weights = column_weights(table, weights)
        self.squared = metric == "euclidean"
        self._spread = spread
        self._scale = scale
        self._skips_blanks = missing == "skip"
        self._filters = np.array([table.position(name, "same") for name in same], np.int64)
        self._unordered = table.which(lambda column: not column.has_direction)
        self._has_levels = table.which(lambda column: column.has_levels)
        # 1 where a stored value on that side of the query's makes a difference, and 0 where it is fine.
        self._counts_above, self._counts_below = np.ones((2, len(table.columns)))
        for name, direction in directions.items():
            at = table.position(name, "directions")
            if self._unordered[at]:
                raise InputError(f"{quoted(name)} has no order, so it cannot have a direction; remove it.")
            free_side = self._counts_above if direction == "more" else self._counts_below
            free_side[at] = 0
        self._partial = {}
        for name, pairs in similarities.items():
            at = table.position(name, "similarities")
            self._partial[at] = _partial_differences(table.columns[at], pairs)

    def query(self, cases: Floats, leave_out: bool = False) -> Query:
        """Terms for each row of `cases`: one a column, then one for each hard filter.

        With `leave_out`, the cases are stored rows, and each is scaled as if the table lacked it.
        """
        extent = self._spread.extent_without(self._scale, cases) if leave_out else self._spread.extent(self._scale)
        return self._query(cases, self.weights, extent)

    def unweighted_query(self, cases: Floats) -> Query:
        """The same with every weight at 1."""
        return self._query(cases, np.ones_like(self.weights), self._spread.extent(self._scale))

    def _query(self, cases: Floats, weights: Floats, extent: Extent) -> Query:
        columns = len(weights)
        terms = np.zeros((len(cases), columns + len(self._filters)), TERM)
        self._fill_columns(terms[:, :columns], cases, weights, extent)
        self._fill_filters(terms[:, columns:], cases)
        tables = self._fill_look_ups(terms, cases)
        full_weight = float(weights.sum()) if self._skips_blanks else 0.0
        return Query(terms, tables, self.squared, full_weight)

    def _fill_columns(self, terms: Array, cases: Floats, weights: Floats, extent: Extent) -> None:
        above, below = self._counts_above / extent.scale, self._counts_below / extent.scale
        left_out = np.isnan(cases) | (weights == 0)
        by_equality = self._unordered | (self._has_levels & (cases == UNSEEN))
        by_subtraction = np.where(self._counts_above == self._counts_below, NUMBER, ONE_SIDED)
        terms["mode"] = np.where(left_out, LEFT_OUT, np.where(by_equality, EQUAL, by_subtraction))
        terms["column"] = np.arange(len(weights))
        terms["weight"] = weights
        terms["value"] = cases
        terms["above"], terms["below"] = above, below
        if not self._skips_blanks:
            farthest = np.fmax((extent.high - cases) * above, (cases - extent.low) * below)
            terms["blank"] = np.where(by_equality, 1, np.fmax(farthest, 0))

    def _fill_filters(self, terms: Array, cases: Floats) -> None:
        wanted = cases[:, self._filters]
        terms["mode"] = np.where(np.isnan(wanted), LEFT_OUT, EQUAL)
        terms["column"] = self._filters
        terms["value"] = wanted
        terms["weight"] = np.inf
        terms["blank"] = 1

    def _fill_look_ups(self, terms: Array, cases: Floats) -> Floats:
        """Point each category that has a near relative to its table of differences. Returns the tables."""
        tables = [np.empty(0)]
        used = 0
        for at, by_code in self._partial.items():
            for code, gaps in by_code.items():
                asking = (cases[:, at] == code) & (terms["mode"][:, at] == EQUAL)
                terms["mode"][asking, at] = LOOK_UP
                terms["look_up"][asking, at] = used
                tables.append(gaps)
                used += len(gaps)
        return np.concatenate(tables)


def _partial_differences(column: Column, pairs: Mapping[tuple[Any, Any], float]) -> dict[int, Floats]:
    """For each category that has a near relative, its difference from every category."""
    if not column.can_be_partly_alike:
        raise InputError(f"{quoted(column.name)} is not an unordered category, so it takes no similarities.")
    gaps: dict[int, Floats] = {}
    for pair, alike in pairs.items():
        codes = level_codes(pd.Index(pair, dtype=object), column.levels).tolist()
        if UNSEEN in codes:
            raise InputError(
                f"{quoted(column.name)} has no category {quoted(pair[codes.index(UNSEEN)])}; check the spelling."
            )
        for one, other in (codes, codes[::-1]):
            row = gaps.setdefault(one, np.ones(len(column.levels)))
            row[other] = 1 - alike
            row[one] = 0
    return gaps
