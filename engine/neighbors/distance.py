"""The rules of distance, turned into the terms that the search kernels add up."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import UNSEEN, Column, Encoded, Spread, column_weights, level_codes
from engine.compute import Floats
from engine.errors import InputError
from engine.neighbors.scan import EQUAL, LEFT_OUT, LOOK_UP, NUMBER, ONE_SIDED, TERM, Query
from engine.neighbors.settings import Settings
from engine.words import quoted


class Distance:
    """Settings bound to a stored table's columns."""

    def __init__(self, table: Encoded, spread: Spread, settings: Settings) -> None:
        self._spread, self._settings = spread, settings
        self.weights = column_weights(table, settings.weights)
        self.squared = settings.metric == "euclidean"
        self._filters = np.array([table.position(name, "same") for name in settings.same], np.int64)
        self._unordered = table.which(lambda column: not column.has_direction)
        self._has_levels = table.which(lambda column: column.has_levels)
        self._counts_above, self._counts_below = np.ones((2, len(table.columns)))
        for name, direction in settings.directions.items():
            at = table.position(name, "directions")
            if self._unordered[at]:
                raise InputError(f"{quoted(name)} has no order, so it cannot have a direction; remove it.")
            (self._counts_above if direction == "more" else self._counts_below)[at] = 0
        self._partial = {}
        for name, pairs in settings.similarities.items():
            at = table.position(name, "similarities")
            self._partial[at] = _partial_differences(table.columns[at], pairs)

    def query(self, cases: Floats, leave_out: bool = False, unweighted: bool = False) -> Query:
        """Terms for each row of `cases`: one a column, then one for each hard filter.

        With `leave_out`, the cases are stored rows, and each is scaled as if the table lacked it.
        """
        scale, skips = self._settings.scale, self._settings.missing == "skip"
        extent = self._spread.extent_without(scale, cases) if leave_out else self._spread.extent(scale)
        weights = np.ones_like(self.weights) if unweighted else self.weights
        all_terms = np.zeros((len(cases), len(weights) + len(self._filters)), TERM)
        terms, filters = all_terms[:, : len(weights)], all_terms[:, len(weights) :]
        above, below = self._counts_above / extent.scale, self._counts_below / extent.scale
        by_equality = self._unordered | (self._has_levels & (cases == UNSEEN))
        measured = np.where(self._counts_above == self._counts_below, NUMBER, ONE_SIDED)
        terms["mode"] = np.where(np.isnan(cases) | (weights == 0), LEFT_OUT, np.where(by_equality, EQUAL, measured))
        terms["column"], terms["weight"], terms["value"] = np.arange(len(weights)), weights, cases
        terms["above"], terms["below"] = above, below
        if not skips:
            farthest = np.fmax(np.fmax((extent.high - cases) * above, (cases - extent.low) * below), 0)
            terms["blank"] = np.where(by_equality, 1, farthest)
        filters["mode"] = np.where(np.isnan(cases[:, self._filters]), LEFT_OUT, EQUAL)
        filters["column"], filters["value"] = self._filters, cases[:, self._filters]
        filters["weight"], filters["blank"] = np.inf, 1
        tables, used = [np.empty(0)], 0
        for at, by_code in self._partial.items():
            for code, gaps in by_code.items():
                asking = (cases[:, at] == code) & (terms["mode"][:, at] == EQUAL)
                terms["mode"][asking, at], terms["look_up"][asking, at] = LOOK_UP, used
                tables.append(gaps)
                used += len(gaps)
        full_weight = float(weights.sum()) if skips else 0.0
        return Query(all_terms, np.concatenate(tables), self.squared and not unweighted, full_weight)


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
            row[other], row[one] = 1 - alike, 0
    return gaps
