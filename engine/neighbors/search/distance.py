"""The rules of distance, turned into the terms that the search kernels add up."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.columns import (
    UNSEEN,
    Column,
    CompoundColumn,
    Encoded,
    Extent,
    PlaceColumn,
    Spread,
    column_weights,
    level_codes,
)
from engine.compute import TIE, Array, Floats
from engine.errors import InputError
from engine.neighbors.search.look_ups import LookUps
from engine.neighbors.search.terms import EQUAL, LEFT_OUT, NUMBER, ONE_SIDED, TERM, Query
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
        within: Mapping[Hashable, float],
    ) -> None:
        self.weights = column_weights(table, weights)
        self.squared = metric == "euclidean"
        self._spread = spread
        self._scale = scale
        self._skips_blanks = missing == "skip"
        self._compound = _compound_columns(table)
        self._asked: Sequence[Any] = table.columns
        self._has_blanks = spread.counts < len(table)
        self._within = {}
        for name, limit in within.items():
            at, place = _place_at(table, name)
            self._within[at] = place, limit
        self._filters = np.array([*self._within, *(table.position(name, "same") for name in same)], np.int64)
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

    def about(self, cases: Encoded) -> Self:
        """This distance, able to read the texts, tags and places of these new cases as well as the stored ones."""
        other = copy(self)
        other._asked = cases.columns
        return other

    def among(self, pool: Encoded) -> Self:
        """This distance for a search of some stored rows alone, which then give texts and places their scales."""
        other = copy(self)
        other._compound = _compound_columns(pool)
        return other

    @property
    def scales(self) -> Floats:
        """What each column's plain differences are divided by."""
        scales = self._spread.extent(self._scale).scale
        for at, column in self._compound.items():
            scales[at] = column.scale(self._scale)
        return scales

    def look_up_size(self, cases: Floats) -> int:
        """About how many differences each of these cases adds to a query's tables."""
        counted = [at for at in self._compound if self.weights[at]] + list(self._within)
        return sum(len(self._compound[at].stored) for at in counted if (cases[:, at] != cases[0, at]).any())

    def query(self, cases: Floats, leave_out: bool = False) -> Query:
        """Terms for each row of `cases`: one a column, then one for each hard filter.

        With `leave_out`, the cases are stored rows, and each is scaled as if the table lacked it.
        """
        extent = self._spread.extent_without(self._scale, cases) if leave_out else self._spread.extent(self._scale)
        return self._query(cases, self.weights, extent, leave_out)

    def unweighted_query(self, cases: Floats) -> Query:
        """The same with every weight at 1."""
        return self._query(cases, np.ones_like(self.weights), self._spread.extent(self._scale))

    def paired_query(self, cases: Floats, partners: Floats, weighted: bool = True) -> Query:
        """A quick query that compares each case with one stored row alone, which is its row of `partners`.

        It has no filters, and a text, tags or a place differ from a stored blank by 1.
        """
        weights = self.weights if weighted else np.ones_like(self.weights)
        terms = np.zeros(cases.shape, TERM)
        self._fill_columns(terms, cases, weights, self._spread.extent(self._scale))
        look_ups = LookUps()
        self._look_up_relatives(look_ups, terms, cases)
        for at, column in self._compound.items():
            if weights[at]:
                gaps = column.paired(self._asked[at], cases[:, at], partners[:, at], self._scale)
                look_ups.add_entries(terms[:, at], partners[:, at], gaps)
        return Query(terms, look_ups.tables(), self.squared, 0.0)

    def _query(self, cases: Floats, weights: Floats, extent: Extent, leave_out: bool = False) -> Query:
        columns = len(weights)
        terms = np.zeros((len(cases), columns + len(self._filters)), TERM)
        self._fill_columns(terms[:, :columns], cases, weights, extent)
        self._fill_filters(terms[:, columns:], cases)
        look_ups = LookUps()
        self._look_up_relatives(look_ups, terms, cases)
        for at, column in self._compound.items():
            look_ups.add_tables(terms[:, at], len(column.stored), partial(self._fill_differences, at, leave_out))
        for term, (at, (place, _)) in enumerate(self._within.items(), columns):
            look_ups.add_tables(terms[:, term], len(place.stored), partial(self._fill_too_far, at))
        full_weight = float(weights.sum()) if self._skips_blanks else 0.0
        return Query(terms, look_ups.tables(), self.squared, full_weight)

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

    def _look_up_relatives(self, look_ups: LookUps, terms: Array, cases: Floats) -> None:
        """Point each category that has a near relative to its table of differences."""
        for at, by_code in self._partial.items():
            for code, gaps in by_code.items():
                look_ups.add_table(terms[:, at], (cases[:, at] == code) & (terms["mode"][:, at] == EQUAL), gaps)

    def _fill_differences(self, at: int, leave_out: bool, values: Floats, tables: Floats) -> Floats | None:
        column = self._compound[at]
        column.differences(self._asked[at], values, self._scale, leave_out, tables)
        if self._skips_blanks or not self._has_blanks[at]:
            return None
        return np.asarray(tables.max(axis=1, where=column.uses > 0, initial=0))

    def _fill_too_far(self, at: int, values: Floats, tables: Floats) -> None:
        column, limit = self._within[at]
        np.greater(column.kilometres(self._asked[at], values, tables), limit * (1 + TIE), out=tables)


def _compound_columns(table: Encoded) -> dict[int, CompoundColumn]:
    return {at: column for at, column in enumerate(table.columns) if isinstance(column, CompoundColumn)}


def _place_at(table: Encoded, name: Hashable) -> tuple[int, PlaceColumn]:
    at = table.position(name, "within")
    column = table.columns[at]
    if not isinstance(column, PlaceColumn):
        raise InputError(f"{quoted(name)} is not a place, so it has no km to be within; declare it in places.")
    return at, column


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
