"""Values as the text that reads back to them."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types

from engine.cells.text import Cells
from engine.words import exact


def write_cells(column: "pd.Series[Any]", decimal: str | None = ".") -> Cells:
    """Numbers in full with the given decimal mark, dates with the year first, and a blank as null."""
    if isinstance(column.dtype, pd.StringDtype):
        return pa.chunked_array(pa.array(column, pa.large_string())).cast(pa.string()).combine_chunks()
    if types.is_integer_dtype(column.dtype) or types.is_float_dtype(column.dtype):
        texts = _write_numbers(pa.chunked_array(pa.array(column, from_pandas=True)).combine_chunks())
        return pc.replace_substring(texts, ".", ",") if decimal == "," else texts
    if types.is_datetime64_dtype(column.dtype):
        return _write_dates(column)
    codes, distinct = pd.factorize(column)
    return pa.array(map(exact, distinct), pa.string()).take(pa.array(codes, mask=codes < 0))


def text_series(cells: Cells, index: "pd.Index[Any]", name: str | None = None) -> "pd.Series[str]":
    return pd.Series(pd.array(cells, dtype="str"), index, name=name)


def _write_numbers(numbers: pa.Array) -> Cells:
    texts = numbers.cast(pa.string())
    # Arrow turns to exponents from eleven digits on, where a person would not.
    odd = pc.or_(pc.match_substring(texts, "e"), pc.equal(texts, "-0")).fill_null(False)
    if not odd.true_count:
        return texts
    in_full = map(exact, np.asarray(numbers.filter(odd)))
    return pc.replace_with_mask(texts, odd, pa.array(in_full, pa.string()))


def _write_dates(column: "pd.Series[Any]") -> Cells:
    texts = pa.array(column, from_pandas=True).cast(pa.string())
    whole_seconds = pc.replace_substring_regex(texts, r"\.0+$", "")
    days = pc.replace_substring_regex(whole_seconds, " 00:00:00$", "")
    return whole_seconds if pc.match_substring(days, ":").true_count else days
