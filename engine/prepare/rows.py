"""Editing cells and adding rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import Cells, read_categories, text_series, trimmed, write_cells
from engine.columns import UNSEEN, kind_of, level_codes
from engine.errors import InputError
from engine.files import Sheet
from engine.prepare.entry import first_fault, is_measured, read_like
from engine.prepare.percentages import percentages_among_fractions, rescaled
from engine.words import listing, quoted


def edit_cells(sheet: Sheet, edits: Mapping[int, Mapping[str, Any]]) -> Sheet:
    """New contents by row label and column. A str is read as typed, None is blank, and the rest are values."""
    for label in edits:
        if label not in sheet.frame.index:
            raise InputError(f"The table has no row {label}.")
    for name in dict.fromkeys(name for row in edits.values() for name in row):
        if name not in sheet.frame:
            raise InputError(f"The table has no column {quoted(name)}.")
        sheet = _edit_column(sheet, name, {label: row[name] for label, row in edits.items() if name in row})
    return sheet


def add_rows(sheet: Sheet, rows: Sequence[Mapping[str, Any]]) -> Sheet:
    """Rows added at the end and numbered on. A column that a row does not name is blank."""
    first = int(sheet.frame.index.max()) + 1 if len(sheet.frame) else 1
    labels = pd.RangeIndex(first, first + len(rows))
    index = sheet.frame.index.append(labels)
    grown = replace(sheet, frame=sheet.frame.reindex(index), cells=sheet.cells.reindex(index))
    grown = edit_cells(grown, dict(zip(labels, rows, strict=True)))
    for name in sheet.frame.select_dtypes("integer").columns:
        if _fits_integers(grown.frame[name].iloc[len(sheet.frame) :]):
            grown = grown.with_column(name, grown.frame[name].astype(np.int64))
    return grown


def _edit_column(sheet: Sheet, name: str, entries: Mapping[int, Any]) -> Sheet:
    labels = pd.Index(list(entries))
    cells = trimmed(pa.array([_as_text(entry, sheet) for entry in entries.values()], pa.string()))
    edit = _edit_quantities if is_measured(sheet.frame[name]) else _edit_categories
    column, cells = edit(sheet, name, labels, cells)
    if name not in sheet.cells:
        return sheet.with_column(name, column)
    texts = sheet.cells[name].copy()
    texts.loc[labels] = text_series(cells, labels)
    return sheet.with_column(name, column, texts)


def _as_text(entry: Any, sheet: Sheet) -> str | None:
    if entry is None or isinstance(entry, str):
        return entry
    text: str | None = write_cells(pd.Series([entry]), sheet.conventions.decimal or ".")[0].as_py()
    return text


def _edit_quantities(sheet: Sheet, name: str, labels: "pd.Index[Any]", cells: Cells) -> tuple["pd.Series[Any]", Cells]:
    column = sheet.frame[name]
    kind = kind_of(column)
    conventions = replace(sheet.conventions, decimal=sheet.conventions.decimal or ".")
    readings = read_like(cells, sheet, name)
    if fault := first_fault(cells, readings, kind, conventions):
        at, problem = fault
        raise InputError(f"In row {labels[at]} of {quoted(name)}, {quoted(cells[at].as_py())} {problem}.")
    choice = conventions.choice_for(readings)
    values = readings.values(choice)
    # A cell that follows another convention than its column would make the whole column read differently.
    foreign = readings.readable & np.isnan(readings.by_convention[choice]) if choice else np.zeros(len(cells), bool)
    if (percentages := percentages_among_fractions(cells, sheet, name)).any():
        values = rescaled(values, percentages, -2)
    edited: pd.Series[Any] = pd.Series(values, labels)
    cells = pc.if_else(foreign | percentages, write_cells(edited, conventions.decimal), cells)
    if column.dtype.kind in "iu" and _fits_integers(edited):
        edited = edited.astype(np.int64)
    column = column.astype(np.result_type(column.to_numpy(), edited.to_numpy()))
    column.loc[labels] = edited
    return column, cells


def _edit_categories(sheet: Sheet, name: str, labels: "pd.Index[Any]", cells: Cells) -> tuple["pd.Series[Any]", Cells]:
    column = sheet.frame[name].astype("category")
    given, _ = read_categories(cells)
    fresh = given.categories[level_codes(given.categories, column.cat.categories) == UNSEEN]
    if len(fresh) and column.cat.ordered:
        row = labels[int(np.argmax(given == fresh[0]))]
        known = listing(map(quoted, column.cat.categories), "or", most=10)
        raise InputError(
            f"In row {row}, {quoted(name)} has no place for {quoted(fresh[0])} in its order; choose {known}."
        )
    column = column.cat.add_categories(fresh)
    codes = np.append(level_codes(given.categories, column.cat.categories), -1)[given.codes]
    column.loc[labels] = pd.Categorical.from_codes(codes, column.cat.categories, column.cat.ordered)
    return column, cells


def _fits_integers(values: "pd.Series[Any]") -> bool:
    return bool(((values % 1 == 0) & (values.abs() < 1e15)).all())
