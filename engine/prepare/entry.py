"""Text that a person types into a form or a cell, read one cell at a time."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.cells import HOURS, Cells, Conventions, Readings, matches, meanings_at, stray_words
from engine.columns import Kind, as_cells, column_class, kind_of, read_values
from engine.compute import sample_rows
from engine.files import Sheet
from engine.words import listing

_COMPANY = 300
_BARE = r"^[-+]?[\d.,]+$"


def is_measured(column: "pd.Series[Any]") -> bool:
    return column_class(kind_of(column)).is_measured


def first_fault(cells: Cells, readings: Readings, kind: Kind, conventions: Conventions) -> tuple[int, str] | None:
    """The position of the first cell with no reading or with two, and the rest of a sentence about it."""
    for at in np.flatnonzero(stray_words(cells, readings))[:1].tolist():
        return at, f"is not a {kind}"
    if conventions.choice_for(readings) is None:
        for at in np.flatnonzero(readings.ambiguous)[:1].tolist():
            return at, f"could be {' or '.join(meanings_at(readings, at).values())}; type it as one of those"
    return None


def read_like(cells: Cells, stored: Sheet, name: str) -> Readings:
    """New cells for a stored column of numbers or dates, read beside some of its own, whose unit they may share."""
    kind = kind_of(stored.frame[name])
    if name not in stored.cells:
        return read_values(cells, kind)
    rows = sample_rows(len(stored.frame), _COMPANY)
    company = as_cells(stored.cells[name].iloc[rows])
    together = read_values(pa.concat_arrays([cells, company]), kind)
    new = {choice: values[: len(cells)] for choice, values in together.by_convention.items()}
    if HOURS in together.units:
        # Beside 1h 30m the stored 45 min are read as hours, but the table holds them as 45.
        held = stored.frame[name].iloc[rows].to_numpy(np.float64, na_value=np.nan)
        hours = together.values(stored.conventions.decimal)[len(cells) :]
        known = (np.abs(hours) > 0) & (np.abs(held) > 0) & ~matches(company, _BARE)
        an_hour = float(f"{np.median(held[known] / hours[known]):.12g}") if known.any() else 1
        scale = np.where(matches(cells, _BARE), 1, an_hour)
        new = {choice: values * scale for choice, values in new.items()}
    own_units = read_values(company, kind).units if len(together.units) > 1 else together.units
    foreign = [unit for unit in together.units if unit not in own_units]
    remark = f"is in {listing(own_units)} in the table, but here has {listing(foreign)}, which is not converted"
    return Readings(new, together.units, remark if own_units and foreign else None)
