"""The `groups` and `order` that a caller gives, checked and turned into numbers."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from engine.columns import Kind, as_kind, column_class, encode, kind_of
from engine.compute import Floats
from engine.errors import InputError


def group_codes(groups: Any, rows: int) -> Floats:
    """A code for each row's group, whatever the order of the rows; NaN for a blank."""
    cells = _as_column("groups", groups, rows, 'X["customer"]')
    try:
        codes, _ = pd.factorize(cells, sort=True)
    except TypeError as error:
        raise InputError("groups takes one name or number for each row, not lists or mixed kinds.") from error
    if (codes < 0).all():
        raise InputError("groups is blank in every row; give a column that says which rows belong together.")
    return np.where(codes < 0, np.nan, codes)


def order_times(order: Any, rows: int) -> Floats:
    """A number for each row that rises with time; NaN for a blank."""
    cells = _as_column("order", order, rows, 'X["date"]').rename("order")
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.start_time
    if not column_class(kind_of(cells)).has_direction:
        try:
            cells = as_kind(cells, Kind.DATE)
        except InputError as error:
            raise InputError("order takes dates or numbers, which say which rows are later.") from error
    return np.asarray(encode(cells.to_frame()).values[0])


def _as_column(setting: str, cells: Any, rows: int, example: str) -> "pd.Series[Any]":
    if isinstance(cells, pd.DataFrame | np.ndarray) and cells.shape[1:] == (1,):
        cells = pd.DataFrame(cells).iloc[:, 0]
    is_column = is_list_like(cells, allow_sets=False) and hasattr(cells, "__len__") and not isinstance(cells, dict)
    if not is_column or getattr(cells, "ndim", 1) != 1 or len(cells) != rows:
        raise InputError(f"{setting} takes a value for each of the {rows:,} rows, as in {setting}={example}.")
    return pd.Series(cells.to_flat_index() if isinstance(cells, pd.Index) else cells)
