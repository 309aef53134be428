"""Telling whether two tables' keys name the same thing."""

from typing import Any

import pandas as pd

from engine.cells import category_keys, text_series
from engine.columns import as_cells, name_key
from engine.compute import sample_rows

_SAMPLED_ROWS = 2000
_KEYS_TRIED = 3


def comparable_keys(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> tuple["pd.Series[str]", "pd.Series[str]"]:
    """Both as text, by position, equal whatever their case. 7 is 007 too: a spreadsheet drops such zeros on saving."""
    own_keys = _written(ours)
    their_keys = _written(theirs)
    distinct = their_keys.dropna().drop_duplicates()
    bare = _without_zeros(distinct)
    if bare.equals(distinct):
        return _without_zeros(own_keys), their_keys
    in_full = distinct.set_axis(bare)[~bare.duplicated(keep=False).to_numpy()]
    return own_keys.map(in_full).astype("str").fillna(own_keys), their_keys


def suggest_keys(ours: pd.DataFrame, theirs: pd.DataFrame) -> tuple[str, str]:
    """One of their most varied columns, and that of ours which finds a partner in it for most of its rows."""
    sample = ours.iloc[sample_rows(len(ours), _SAMPLED_ROWS)]
    varied = theirs.nunique().sort_values(ascending=False, kind="stable").index[:_KEYS_TRIED]

    def merit(pair: tuple[str, str]) -> tuple[bool, bool, float]:
        own_keys, their_keys = comparable_keys(sample[pair[0]], offered[pair[1]])
        found = own_keys.isin(their_keys.dropna()).mean()
        is_named_alike = name_key(pair[0]) == name_key(pair[1])
        # Any small number is found among IDs that count up, so it also has to cover a good part of them.
        covered = own_keys[own_keys.isin(their_keys)].nunique() / max(their_keys.nunique(), 1)
        return is_named_alike and found > 0, found > 0, found * covered

    offered = {str(name): theirs[name].drop_duplicates() for name in varied}
    return max(((str(own), their) for their in offered for own in ours.columns), key=merit)


def _written(column: "pd.Series[Any]") -> "pd.Series[str]":
    has_text_levels = isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype == "str"
    cells = as_cells(column.astype("str") if has_text_levels or column.dtype.kind in "iu" else column)
    return text_series(category_keys(cells), pd.RangeIndex(len(column)))


def _without_zeros(keys: "pd.Series[str]") -> "pd.Series[str]":
    return keys.str.replace(r"^0+(\d+)$", r"\1", regex=True)
