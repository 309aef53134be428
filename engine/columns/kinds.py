"""The identifiers of the kinds of column, and which of them a column's dtype gives."""

from enum import StrEnum
from typing import Any

import pandas as pd
from pandas.api import types

from engine.columns.storage import plain_cells


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    ORDERED = "ordered category"
    CATEGORY = "category"
    # No dtype gives these, so they are declared.
    TEXT = "text"
    TAGS = "tags"
    PLACE = "place"


def kind_of(column: "pd.Series[Any]") -> Kind:
    column = plain_cells(column)
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return Kind.ORDERED if dtype.ordered else Kind.CATEGORY
    if types.is_bool_dtype(dtype) or types.is_complex_dtype(dtype):
        return Kind.CATEGORY
    if types.is_numeric_dtype(dtype) or types.is_timedelta64_dtype(dtype):
        return Kind.NUMBER
    if types.is_datetime64_any_dtype(dtype):
        return Kind.DATE
    held = types.infer_dtype(column, skipna=True)
    if held in ("integer", "floating", "mixed-integer-float", "decimal"):
        return Kind.NUMBER
    return Kind.DATE if held in ("date", "datetime", "datetime64") else Kind.CATEGORY
