"""Small pictures of columns: their distributions, and a typical row."""

from typing import Any

import numpy as np
import pandas as pd

from engine.columns.encoding import describe
from engine.compute import Array, sample_rows
from engine.words import brief, counted, exact

_BARS = 16
_SAMPLED_ROWS = 50_000


def overview(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each column: its blanks, its bar heights, and its span in words."""
    return pd.DataFrame([_overview(column) for _, column in frame.items()], frame.columns)


def typical_row(frame: pd.DataFrame) -> dict[str, Any]:
    """Each column's middle value or commonest category; None for an empty column."""
    row = {}
    for name, column in frame.iloc[sample_rows(len(frame), _SAMPLED_ROWS)].items():
        present = column.dropna()
        if isinstance(column.dtype, pd.CategoricalDtype):
            row[str(name)] = present.mode().iloc[0] if len(present) else None
        else:
            row[str(name)] = present.sort_values().iloc[len(present) // 2] if len(present) else None
    return row


def commonest_levels(column: "pd.Series[Any]", most: int) -> list[Any]:
    """Up to `most` categories, in the column's own order."""
    levels = column.cat.categories
    if len(levels) <= most:
        return list(levels)
    counts = np.bincount(column.cat.codes.to_numpy(np.int64) + 1, minlength=len(levels) + 1)[1:]
    return list(levels[np.sort(np.argsort(-counts, kind="stable")[:most])])


def _overview(cells: "pd.Series[Any]") -> dict[str, Any]:
    column, values = describe(cells)
    present = values[~np.isnan(values)]
    bars: Array = np.zeros(0)
    span = ""
    if len(present) and column.has_levels:
        counts = np.bincount(present.astype(np.int64))
        bars = (counts if len(counts) <= _BARS else np.sort(counts)[::-1])[:_BARS]
        commonest = exact(column.levels[int(counts.argmax())])
        span = f"{counted(len(column.levels), 'category', 'categories')}, most often {commonest}"
    elif len(present):
        low, high = present.min(), present.max()
        bars = np.bincount(((present - low) / (high - low or 1) * (_BARS - 1e-9)).astype(np.int64), minlength=_BARS)
        span = f"{brief(column.value(low))} to {brief(column.value(high))}"
    return {"blanks": len(values) - len(present), "bars": bars.tolist(), "span": span}
