"""The new case's fields: a setting for each kind of column."""

import math
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Kind, TagsColumn, commonest_levels
from engine.words import exact
from likewise.analysis.settings import CategoryCell, DateCell, NumberCell, Setting, TagsCell, TextCell

_MOST_OPTIONS = 300
_MOST_TAGS = 2000
_ROWS_FOR_A_STEP = 1000


def empty_cell(kind: Kind, column: "pd.Series[Any]") -> Setting[Any]:
    """With what its column offers, and not yet bound to any choices."""
    return _CELLS[kind](column)


def plain(value: Any) -> Any:
    """A cell as the JSON value that a field holds."""
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return exact(value)
    value = value.item() if hasattr(value, "item") else value
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else value


def written(value: Any, decimal_mark: str) -> str:
    """A field's value as it would be written in the person's file."""
    if value is None or isinstance(value, str):
        return value or ""
    return exact(value).replace(".", decimal_mark)


def _number_cell(column: "pd.Series[Any]") -> Setting[Any]:
    numbers = np.abs(column.iloc[:_ROWS_FOR_A_STEP].to_numpy(float, na_value=0))
    fractions = numbers[numbers % 1 > 0]
    step = 10.0 ** min(-1, math.floor(math.log10(np.median(fractions))) - 2) if len(fractions) else 1.0
    return NumberCell({}, (), None, step)


def _date_cell(column: "pd.Series[Any]") -> Setting[Any]:
    moments = column.dropna()
    return DateCell({}, (), None, has_times=bool((moments != moments.dt.normalize()).any()))


def _category_cell(column: "pd.Series[Any]") -> Setting[Any]:
    return CategoryCell({}, (), None, commonest_levels(column, _MOST_OPTIONS))


def _text_cell(column: "pd.Series[Any]") -> Setting[Any]:
    return TextCell({}, (), None)


def _tags_cell(column: "pd.Series[Any]") -> Setting[Any]:
    tags, _ = TagsColumn.from_cells(column)
    return TagsCell({}, (), None, tags.commonest(_MOST_TAGS), tags.separators)


_CELLS = {
    Kind.NUMBER: _number_cell,
    Kind.DATE: _date_cell,
    Kind.ORDERED: _category_cell,
    Kind.CATEGORY: _category_cell,
    Kind.TEXT: _text_cell,
    Kind.TAGS: _tags_cell,
}
