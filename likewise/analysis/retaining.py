"""Retaining a solved case in the table."""

import pandas as pd

from engine.errors import InputError
from engine.words import exact, listing, quoted
from likewise.analysis import editing
from likewise.analysis.neighbors import NeighborResult

_MOST_CLASSES_NAMED = 8


def row_of_case(result: NeighborResult) -> int | None:
    """The row that the case already is, if it was picked from the table or has been retained."""
    case = result.case
    return (not case.changed and case.stored_row) or result.problem.version.retained.get(case.key)


def retain(result: NeighborResult, truth: str | None, is_new_class: bool = False) -> None:
    """Store the case with its true answer. If it is a row already, that row gets the answer."""
    analysis = result.analysis
    target = str(result.problem.target_column().name)
    if truth is None or not truth.strip():
        raise InputError(f"Give the true {target} first; the estimate is not stored in its place.")
    _check_truth(result, truth, is_new_class)
    if row := row_of_case(result):
        editing.edit_cells(analysis, {row: {target: truth}})
    else:
        editing.add_row(analysis, result.case.cells_to_store() | {target: truth}, result.case.key)


def _check_truth(result: NeighborResult, truth: str, is_new_class: bool) -> None:
    target = result.target
    value = result.case.read(target.name, truth)
    if value is None:
        raise InputError(f"{quoted(truth)} stands for a blank; give the true {target.name}.")
    if not target.classifies or is_new_class:
        return
    if target.column.is_unseen(target.column.encode(pd.Series([value]))).any():
        known = listing(map(exact, target.classes), "or", _MOST_CLASSES_NAMED)
        raise InputError(f"No row has the {target.name} {quoted(truth)}. Choose {known}, or say that it is new.")
