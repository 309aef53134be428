"""Changes to a table. Each returns a new frame, so the old one is there for undo."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import UNSEEN, Conventions, Kind, as_cells, as_kind, kind_of, level_codes
from engine.errors import InputError
from engine.files import Limits, distinct_names
from engine.words import exact, listing, quoted


def with_kind(
    column: "pd.Series[Any]", kind: Kind, order: Sequence[Any] | None = None, conventions: Conventions | None = None
) -> "pd.Series[Any]":
    """An ordered category takes `order`, followed by any values that it leaves out."""
    if kind != Kind.ORDERED:
        return (
            column.cat.as_unordered()
            if kind_of(column) == Kind.ORDERED and kind == Kind.CATEGORY
            else as_kind(column, kind, conventions)
        )
    categories = column if kind_of(column) == Kind.ORDERED else as_kind(column, Kind.CATEGORY).astype("category")
    levels = categories.cat.categories
    if order is None:
        order = list(levels) if isinstance(column.dtype, pd.CategoricalDtype) else sorted(column.dropna().unique())
    first = [code for code in dict.fromkeys(level_codes(pd.Index(order), levels).tolist()) if code != UNSEEN]
    ranked = np.append(first, np.setdiff1d(np.arange(len(levels)), first)).astype(np.int64)
    return categories.cat.reorder_categories(levels[ranked], ordered=True)


def with_cells(frame: pd.DataFrame, cells: Mapping[int, Mapping[str, Any]], conventions: Conventions) -> pd.DataFrame:
    """Typed values by row label and column, each read as its column's kind."""
    frame = frame.copy(deep=False)
    for name in {name for row in cells.values() for name in row}:
        given = pd.Series({label: row[name] for label, row in cells.items() if name in row}, dtype=object)
        typed = pd.Series(as_cells(given).to_pylist(), given.index, "str", name)
        column = frame[name]
        if isinstance(column.dtype, pd.CategoricalDtype):
            column, values = _as_levels(column, typed)
        else:
            values = as_kind(typed, kind_of(column), conventions)
            column = column.astype(np.result_type(column.to_numpy(), values.to_numpy()))
        column.loc[typed.index] = values
        frame[name] = column
    return frame


def with_rows(frame: pd.DataFrame, rows: Sequence[Mapping[str, Any]], conventions: Conventions) -> pd.DataFrame:
    """Rows added at the end and numbered on. A column that a row does not name is blank."""
    labels = range(int(frame.index.max()) + 1, int(frame.index.max()) + 1 + len(rows))
    grown = frame.reindex(frame.index.append(pd.Index(labels)))
    return with_cells(grown, dict(zip(labels, rows, strict=True)), conventions)


def pivoted(frame: pd.DataFrame, who: str, item: str, amount: str | None, limits: Limits) -> pd.DataFrame:
    """A long table of purchases as a row for each buyer and a column for each item, summed or counted."""
    if len({who, item, amount}) < 3:
        raise InputError("The customer, the item and the amount must be different columns; change one.")
    if amount is not None and kind_of(frame[amount]) != Kind.NUMBER:
        raise InputError(f"{quoted(amount)} does not hold numbers; choose another amount.")
    (buyers, buyer_names), (items, item_names) = (
        pd.factorize(frame[name], sort=True, use_na_sentinel=False) for name in (who, item)
    )
    if len(item_names) >= limits.columns:
        raise InputError(f"{quoted(item)} has {len(item_names):,} items, too many for columns; choose a coarser one.")
    limits.check_shape(len(buyer_names), len(item_names))
    amounts = None if amount is None else frame[amount].fillna(0).to_numpy(np.float64)
    totals = np.bincount(buyers * len(item_names) + items, amounts, len(buyer_names) * len(item_names))
    names, _ = distinct_names([who, *map(exact, item_names)])
    wide = pd.DataFrame(totals.reshape(len(buyer_names), -1), columns=names[1:])
    wide.insert(0, who, as_kind(pd.Series(buyer_names, name=who), Kind.CATEGORY))
    return wide


def _as_levels(column: "pd.Series[Any]", typed: "pd.Series[Any]") -> tuple["pd.Series[Any]", "pd.Series[Any]"]:
    """The column with room for any new categories, and the typed values in its spellings."""
    codes, given = pd.factorize(typed)
    levels = column.cat.categories
    fresh = pd.Index(given)[level_codes(pd.Index(given), levels) == UNSEEN]
    if len(fresh) and column.cat.ordered:
        known = listing(map(quoted, levels), "or", most=10)
        raise InputError(f"{quoted(column.name)} has no place for {quoted(fresh[0])} in its order; choose {known}.")
    column = column.cat.add_categories(fresh)
    placed = np.append(level_codes(pd.Index(given), column.cat.categories), -1)[codes]
    return column, pd.Series(pd.Categorical.from_codes(placed, column.cat.categories, column.cat.ordered), typed.index)
