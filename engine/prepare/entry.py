"""Text that a person types into a form or a cell, read one cell at a time."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.cells import Cells, Conventions, Readings, glimpse, meanings_at, stray_words
from engine.columns import Kind, as_cells, kind_of, reader_of
from engine.errors import InputError
from engine.files import Sheet
from engine.words import quoted


def read_typed(texts: "pd.Series[str]", kind: Kind, conventions: Conventions) -> "pd.Series[Any]":
    """Each text as a value of the kind. The conventions settle one that has two readings."""
    cells = as_cells(texts)
    read = reader_of(kind)
    if read is None:
        return pd.Series(pd.array(cells, dtype="str"), texts.index, name=texts.name)
    readings = read(cells)
    subject = "" if texts.name is None else f" for {quoted(texts.name)}"
    if fault := first_fault(cells, readings, kind, conventions):
        at, problem = fault
        raise InputError(f"{quoted(cells[at].as_py())}{subject} {problem}.")
    return pd.Series(readings.values(conventions.choice_for(readings)), texts.index, name=texts.name)


def first_fault(cells: Cells, readings: Readings, kind: Kind, conventions: Conventions) -> tuple[int, str] | None:
    """The position of the first cell with no reading or with two, and the rest of a sentence about it."""
    for at in np.flatnonzero(stray_words(cells, readings))[:1].tolist():
        return at, f"is not a {kind}; correct or clear it"
    if conventions.choice_for(readings) is None:
        for at in np.flatnonzero(readings.ambiguous)[:1].tolist():
            return at, f"could be {' or '.join(meanings_at(readings, at).values())}; type it as one of those"
    return None


def read_like(cells: Cells, stored: Sheet, name: str) -> Readings:
    """New cells for a stored column of numbers or dates, read beside some of its own, whose unit they may share."""
    read = reader_of(kind_of(stored.frame[name]))
    assert read is not None
    alone = read(cells)
    if name not in stored.cells:
        return alone
    company = glimpse(as_cells(stored.cells[name]))
    return read(pa.concat_arrays([cells, company])).head(len(cells)).or_else(alone)
