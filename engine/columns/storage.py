"""Columns as numpy holds them, however they were stored: by Arrow, sparsely, or in another machine's byte order."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa


def plain_frame(frame: pd.DataFrame) -> pd.DataFrame:
    if not _is_native(frame.index.dtype):
        frame = frame.set_axis(pd.Index(_in_native_order(frame.index.to_numpy()), name=frame.index.name))
    if all(map(_is_plain, frame.dtypes)):
        return frame
    columns = [plain_cells(cells).array for _, cells in frame.items()]
    return pd.DataFrame(dict(enumerate(columns)), frame.index).set_axis(frame.columns, axis="columns")


def plain_cells(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    if _is_plain(cells.dtype):
        return cells
    if isinstance(cells.dtype, pd.ArrowDtype):
        values = _from_arrow(pa.array(cells))
    elif isinstance(cells.dtype, pd.SparseDtype):
        values = np.asarray(cells)
    else:
        values = _in_native_order(cells.to_numpy())
    return pd.Series(values, cells.index, name=cells.name)


def _is_plain(dtype: object) -> bool:
    return _is_native(dtype) and not isinstance(dtype, pd.ArrowDtype | pd.SparseDtype)


def _is_native(dtype: object) -> bool:
    return not isinstance(dtype, np.dtype) or dtype.isnative


def _in_native_order(values: Any) -> Any:
    return values.astype(values.dtype.newbyteorder("="))


def _from_arrow(values: Any) -> Any:
    # Beside a blank, whole numbers would become floats, and so would the classes that they name.
    return values.to_pandas(integer_object_nulls=True).array
