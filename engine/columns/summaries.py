"""Small pictures of columns: their distributions, and a typical row."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.columns.encoding import column_class, encode_column
from engine.columns.grouping import level_counts
from engine.columns.kinds import Kind, kind_of
from engine.compute import sample_rows
from engine.errors import InputError
from engine.ranking import top_in_order

_SAMPLED_ROWS = 50_000
_ROWS_CONSIDERED = 200
_ODDNESS_OF_A_BLANK = 2


def overview(frame: pd.DataFrame, kinds: Mapping[Hashable, Kind] | None = None) -> pd.DataFrame:
    """A row for each column: its blanks, its bar heights, and its span in words."""
    kinds = kinds or {}
    return pd.DataFrame([_overview(cells, kinds.get(name)) for name, cells in frame.items()], frame.columns)


def typical_row(frame: pd.DataFrame) -> dict[str, Any]:
    """Each column's middle value or commonest category; None for an empty column."""
    row = {}
    for name, cells in frame.iloc[sample_rows(len(frame), _SAMPLED_ROWS)].items():
        present = cells.dropna()
        row[str(name)] = column_class(kind_of(cells)).typical(present) if len(present) else None
    return row


def ordinary_position(frame: pd.DataFrame) -> int:
    """Where a row stands that has few blanks, middling numbers and common categories."""
    rows = sample_rows(len(frame), _ROWS_CONSIDERED)
    oddness = np.zeros(len(rows))
    for _, cells in frame.iloc[rows].items():
        if column_class(kind_of(cells)).is_measured:
            own = 2 * (cells.rank(pct=True) - 0.5).abs()
        else:
            own = 1 - cells.groupby(cells).transform("size") / len(cells)
        oddness += own.to_numpy(np.float64, na_value=_ODDNESS_OF_A_BLANK)
    return int(rows[oddness.argmin()])


def commonest_levels(cells: "pd.Series[Any]", most: int) -> list[Any]:
    """Up to `most` categories, in the column's own order."""
    levels = cells.cat.categories
    if len(levels) <= most:
        return list(levels)
    counts = level_counts(cells.cat.codes.to_numpy(), len(levels))
    return list(levels[top_in_order(counts, most)])


def _overview(cells: "pd.Series[Any]", kind: Kind | None) -> dict[str, Any]:
    try:
        column, values = encode_column(cells, kind)
    except InputError as error:  # The overview is where such a cell is found and mended.
        return {"blanks": int(cells.isna().sum()), "bars": [], "span": str(error)}
    present = values[~np.isnan(values)]
    return {
        "blanks": len(values) - len(present),
        "bars": column.histogram(present).tolist() if len(present) else [],
        "span": column.span(present) if len(present) else "",
    }
