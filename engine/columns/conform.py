"""Bringing new cases into the stored table's terms: its column names, kinds and spellings."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import Cells, Conventions, category_keys, trimmed
from engine.columns.inference import type_columns
from engine.columns.kinds import Kind, kind_of
from engine.columns.names import name_key
from engine.columns.storage import plain_cells, plain_frame
from engine.compute import Ints
from engine.errors import InputError
from engine.words import exact, listing, quoted

UNSEEN = -1


def as_frame(table: Any, what: str) -> pd.DataFrame:
    """A DataFrame from a DataFrame or a 2-D array."""
    if not isinstance(table, pd.DataFrame):
        table = _from_rows(table)
    if table is None:
        raise InputError(f"{what} must be a DataFrame or a 2-D array, with a row for each case.")
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()][0]
        raise InputError(f"{what} has two columns named {quoted(repeated)}; rename one.")
    return plain_frame(pd.DataFrame(table))


def _from_rows(rows: Any) -> pd.DataFrame | None:
    """From a 2-D array, a dict of columns or a list of records; None from anything else."""
    try:
        if isinstance(rows, Mapping) or np.ndim(rows) == 2 or isinstance(rows[0], Mapping):
            return pd.DataFrame(rows).infer_objects()
    except (ValueError, TypeError, LookupError):
        pass
    return None


def find_column(name: Hashable, among: Sequence[Hashable]) -> Hashable | None:
    """The name among these that is `name`, whatever its case or spacing."""
    if name in among:
        return name
    alike = [among[at] for at in _positions_by_key(tuple(map(str, among))).get(name_key(name), [])]
    if len(alike) > 1:
        raise InputError(f"{listing(map(quoted, alike))} could each be {quoted(name)}; rename one.")
    return alike[0] if alike else None


@lru_cache(4)
def _positions_by_key(names: tuple[str, ...]) -> dict[str, list[int]]:
    """Kept, because each of a table's names is sought in turn among the same others."""
    positions: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        positions.setdefault(name_key(name), []).append(at)
    return positions


def match_columns(new: Any, names: Sequence[Hashable]) -> pd.DataFrame:
    """The columns of `new` that the stored table has, under its names and in its order."""
    if isinstance(new, pd.Series):
        new = pd.DataFrame([plain_cells(new)]).infer_objects()
    elif isinstance(new, Mapping) and not any(map(np.ndim, new.values())):
        new = pd.DataFrame([new])
    frame = as_frame(new, "The table of new cases")
    unnamed = not isinstance(new, pd.DataFrame) and isinstance(frame.columns, pd.RangeIndex)
    numbered = list(names) == list(range(len(names))) and 0 not in frame.columns
    if unnamed or numbered:
        if frame.shape[1] != len(names):
            raise InputError(f"The new cases have {frame.shape[1]} columns; give the table's {len(names)}.")
        return frame.set_axis(list(names), axis="columns")
    present = list(frame.columns)
    if present == list(names):
        return frame
    wanted = set(names)
    spare = [name for name in present if name not in wanted]
    found = [name if name in frame.columns else find_column(name, spare) for name in names]
    if lacking := [quoted(name) for name, match in zip(names, found, strict=True) if match is None]:
        raise InputError(f"The new cases lack {listing(lacking)}; add each as a column, blank if unknown.")
    return frame[found].set_axis(list(names), axis="columns")


def as_cells(values: "pd.Series[Any] | pd.Index[Any]") -> Cells:
    """Any values as the text that a person would type for them."""
    if isinstance(values.dtype, pd.StringDtype):
        return trimmed(pa.chunked_array(pa.array(values, pa.large_string())).cast(pa.string()).combine_chunks())
    codes, distinct = pd.factorize(values)
    texts = pa.array([exact(value) for value in distinct], pa.string())
    return trimmed(texts.take(pa.array(codes, mask=codes < 0)))


def as_kind(column: "pd.Series[Any]", kind: Kind, conventions: Conventions | None = None) -> "pd.Series[Any]":
    """The column as numbers, dates or categories, with its cells read as they would be in a file."""
    if kind_of(column) == kind:
        return column
    name = str(column.name)
    given = conventions or Conventions(separator=",")
    lines = column.index.to_numpy() if column.index.dtype == np.int64 else np.arange(len(column)) + 1
    typed, _, _ = type_columns({name: as_cells(column)}, lines, {name: kind}, given, Conventions())
    return pd.Series(typed[name], column.index, name=column.name)


def level_codes(values: "pd.Index[Any]", levels: "pd.Index[Any]") -> Ints:
    """Where each value stands among the stored categories, in any spelling, or UNSEEN."""
    codes = levels.astype(object).get_indexer(values.astype(object)).astype(np.int64)
    if (unknown := codes == UNSEEN).any():
        keys = category_keys(as_cells(values[unknown]))
        codes[unknown] = np.asarray(pc.index_in(keys, category_keys(as_cells(levels))).fill_null(UNSEEN))
    return codes
