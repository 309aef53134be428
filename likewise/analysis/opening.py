"""From a file that has been read to an analysis, with the kinds, orders and roles that suit it."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from engine.columns import (
    Conventions,
    Declared,
    Kind,
    Role,
    RoleReason,
    Suggestion,
    identifiers_like,
    suggest_declared,
    suggest_kind,
    suggest_order,
    suggest_roles,
)
from engine.files import Limits, Sheet, Table, read_cells
from engine.prepare import change_kind
from engine.validation import suggest_groups
from engine.words import listing, quoted
from likewise.analysis.state import Analysis
from likewise.analysis.tables import Upload, Version


def analysis_of(name: str, table: Table, declared: Declared | None = None) -> Analysis:
    """`declared` takes the place of the text, tags and places that would be suggested."""
    sheet = _with_text_categories(Sheet.of(table).numbered())
    notes = list(table.notes)
    recast: dict[str, Kind] = {}
    for column_name in map(str, table.frame):
        column = sheet.frame[column_name]
        if kind := suggest_kind(column):
            sheet = change_kind(sheet, column_name, kind)
            recast[column_name] = kind
            notes.append(f"{quoted(column_name)} holds codes, so they are compared as equal or not.")
        elif order := suggest_order(column):
            sheet = change_kind(sheet, column_name, Kind.ORDERED, order)
            notes.append(f"{quoted(column_name)} is taken as ordered: {listing(order, 'then', most=20)}.")
    declared = declared or suggest_declared(sheet.frame)
    roles = _suggested_roles(sheet.frame, declared)
    version = Version(sheet, roles, is_as_read=True, notes=tuple(notes), declared=declared)
    return Analysis(name, version, reading=_without_rows(table), recast=recast)


def renamed(table: Table, columns: Mapping[str, str | None]) -> Table:
    """`columns` gives, for each name that is wanted, the one that the table has."""
    names = {theirs: ours for ours, theirs in columns.items() if theirs is not None and ours not in table.frame}
    if not names:
        return table
    return replace(table, frame=table.frame.rename(columns=names), cells=table.cells.rename(columns=names))


def cases_sheet(upload: Upload, limits: Limits) -> tuple[Sheet, list[str]]:
    """A file of new cases, with no cell read as a value yet, and the notes on its layout."""
    options = dict(upload.options)
    date_order = options.pop("date_order", None)
    table = read_cells(upload.raw, limits=limits, **options)
    return sheet_of_cases(table, date_order), table.notes


def sheet_of_cases(table: Table, date_order: str | None) -> Sheet:
    return Sheet(table.frame, table.cells, Conventions(table.decimal, date_order, table.separator)).numbered()


def _suggested_roles(frame: pd.DataFrame, declared: Declared) -> dict[str, Suggestion]:
    """As a feature, a customer's ID would let a method learn each customer's answers by heart."""
    suggestions = suggest_roles(frame, declared)
    target = next((name for name, each in suggestions.items() if each.role == Role.TARGET), None)
    if (identifier := suggest_groups(frame, target)) is not None:
        for name in identifiers_like(frame, str(identifier)):
            if suggestions[name].role == Role.FEATURE and not declared.kind_of(name):
                suggestions[name] = Suggestion(Role.LABEL, RoleReason.REPEATING_ID)
    return suggestions


def _with_text_categories(sheet: Sheet) -> Sheet:
    """A Parquet file's categories may be numbers, but those that a person types or saves are text."""
    as_text = {
        str(name): column.cat.rename_categories(str)
        for name, column in sheet.frame.select_dtypes("category").items()
        if column.cat.categories.dtype != "str"
    }
    return replace(sheet, frame=sheet.frame.assign(**as_text)) if as_text else sheet


def _without_rows(table: Table) -> Table:
    return replace(table, frame=pd.DataFrame(), cells=pd.DataFrame(), lines=table.lines[:0].copy())
