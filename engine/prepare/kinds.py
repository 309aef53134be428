"""Changing a column's kind, always from its cells as typed, so that changing it back loses nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.cells import read_categories, settle, stray_words
from engine.columns import UNSEEN, Kind, as_cells, column_class, few_strays, kind_of, level_codes, narrowed, read_values
from engine.errors import AmbiguousError, InputError
from engine.files import Sheet
from engine.words import counted, quoted


def change_kind(sheet: Sheet, name: str, kind: Kind, order: Sequence[Any] | None = None) -> Sheet:
    """An ordered category takes `order`, followed by any values that it leaves out."""
    wanted = column_class(kind)
    if wanted.is_measured:
        unchanged = kind == kind_of(sheet.frame[name])
        return sheet if unchanged else sheet.with_column(name, _as_quantities(sheet, name, kind))
    return sheet.with_column(
        name, _as_ordered(sheet, name, order) if wanted.has_direction else _as_categories(sheet, name)
    )


def _as_quantities(sheet: Sheet, name: str, kind: Kind) -> "pd.Series[Any]":
    labels = sheet.frame.index
    cells = as_cells(sheet.text(name))
    readings = read_values(cells, kind)
    strays = stray_words(cells, readings)
    if strays.any() and not few_strays(strays, readings):
        at = int(strays.argmax())
        others = f" and {counted(strays.sum() - 1, 'more cell')} like it" if strays.sum() > 1 else ""
        raise InputError(
            f"{quoted(name)} cannot hold {kind}s while it has {quoted(cells[at].as_py())} in row {labels[at]}{others}; "
            "correct or clear that first."
        )
    try:
        values, _ = settle(name, cells, readings, sheet.conventions, lambda at: f"in row {labels[at]}")
    except AmbiguousError as error:
        raise InputError(f"{error.question} Type one such cell so that it can be read in only one way.") from error
    return pd.Series(narrowed(values), labels)


def _as_categories(sheet: Sheet, name: str) -> "pd.Series[Any]":
    column = sheet.frame[name]
    if isinstance(column.dtype, pd.CategoricalDtype):  # Its values, since spellings may have been merged.
        return column.cat.as_unordered()
    return pd.Series(read_categories(as_cells(sheet.text(name)))[0], column.index)


def _as_ordered(sheet: Sheet, name: str, order: Sequence[Any] | None) -> "pd.Series[Any]":
    column = sheet.frame[name]
    categories = _as_categories(sheet, name)
    levels = categories.cat.categories
    if order is None and isinstance(column.dtype, pd.CategoricalDtype):
        return categories.cat.as_ordered()
    if order is not None:
        wanted = level_codes(pd.Index(order), levels)
    else:  # Numbers and dates keep the order of their values, which is not that of their text.
        wanted = np.asarray(categories.cat.codes, np.int64)[column.reset_index(drop=True).sort_values().index]
    first = pd.unique(wanted[wanted != UNSEEN])
    ranked = np.append(first, np.setdiff1d(np.arange(len(levels)), first)).astype(np.int64)
    return categories.cat.reorder_categories(levels[ranked], ordered=True)
