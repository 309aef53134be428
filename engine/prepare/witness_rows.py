"""The few rows that decide how a file's columns are read.

One 13/02/2024 settles every other date in its column, wherever it stands. A part of a long file that is read
together with the whole file's witnesses is therefore read as it would be within the whole.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from engine.cells import Cells, Readings, distinct
from engine.columns import as_cells, evidence_in, name_key
from engine.compute import Array, Bools, Ints
from engine.files import Sheet
from engine.prepare.entry import is_measured, read_like


def witnesses(cases: Sheet, stored: Sheet) -> Sheet:
    stored_names = {name_key(name): str(name) for name, column in stored.frame.items() if is_measured(column)}
    found: set[int] = set()
    for name, column in cases.frame.items():
        if name not in cases.cells and column.dtype.kind == "M":
            found.update(_first(_has_a_time(column)))
            continue
        cells = as_cells(cases.text(str(name)))
        stored_name = stored_names.get(name_key(name))
        readings = evidence_in(cells) if stored_name is None else read_like(cells, stored, stored_name)
        if readings:
            found.update(_deciding(cells, readings))
    return cases.take(np.array(sorted(found), np.int64))


def together(first: Sheet, second: Sheet) -> Sheet:
    """The rows of both, each once, in the order of their labels."""

    def joined(one: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([one[~one.index.isin(other.index)], other]).sort_index()

    return replace(second, frame=joined(first.frame, second.frame), cells=joined(first.cells, second.cells))


def _deciding(cells: Cells, readings: Readings) -> Iterator[int]:
    one_way, other_way = (~np.isnan(values) for values in readings.by_convention.values())
    yield from _first(one_way & ~other_way)
    yield from _first(other_way & ~one_way)
    yield from _first(readings.ambiguous)
    values = readings.values()
    if values.dtype.kind == "f":
        # Whether 0.15 is 15%, or 3:45 is in minutes, turns on the other ways of writing and on how large they get.
        shapes = _shapes(cells) if readings.units else np.zeros(len(cells))
        sizes = pd.Series(np.abs(values))[readings.readable]
        yield from sizes.groupby(shapes[readings.readable]).idxmax()
        fractional = sizes[sizes % 1 > 0]
        yield from fractional.groupby(shapes[fractional.index]).idxmax()


def _shapes(cells: Cells) -> Array:
    """Equal for cells that differ only in their digits."""
    return distinct(pc.replace_substring_regex(cells, r"\d+", "0"))[1]


def _has_a_time(moments: "pd.Series[Any]") -> Bools:
    """Without one, a column of moments is written as days."""
    return np.asarray(moments > moments.dt.normalize())


def _first(where: Bools) -> Ints:
    return np.flatnonzero(where)[:1]
