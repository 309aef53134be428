"""Giving each column of text its type, a whole column at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.cells import (
    DATE_ORDERS,
    DECIMAL_MARKS,
    Cells,
    Readings,
    blank_markers,
    code_like,
    filled,
    glimpse,
    matches,
    read_categories,
    read_dates,
    read_numbers,
)
from engine.columns.kinds import Kind
from engine.compute import Array, Bools, Ints, in_threads
from engine.errors import AmbiguousError, InputError
from engine.words import counted, exact, listing, quoted

READERS = {Kind.NUMBER: read_numbers, Kind.DATE: read_dates}
_OPTIONS = {Kind.NUMBER: ("decimal", DECIMAL_MARKS), Kind.DATE: ("date_order", DATE_ORDERS)}
_STRAY_SHARE = 0.05
_MOST_BANDS = 12


@dataclass(frozen=True)
class Conventions:
    """What settles a cell with two readings, when its own column does not."""

    decimal: str | None = None
    date_order: str | None = None
    separator: str | None = None


@dataclass
class _Draft:
    name: str
    cells: Cells
    lines: Ints
    kind: Kind = Kind.CATEGORY
    readings: Readings | None = None
    notes: list[str] = field(default_factory=list)

    def located(self, where: Bools) -> str:
        positions = np.flatnonzero(where)
        shown = [f"{quoted(self.cells[at].as_py())} on line {self.lines[at]:,}" for at in positions[:3]]
        return listing(shown + ([f"{len(positions) - 3:,} more"] if len(positions) > 3 else []))


def type_columns(
    columns: Mapping[str, Cells],
    lines: Ints,
    kinds: Mapping[str, Kind],
    conventions: Conventions,
    fallback: Conventions,
) -> tuple[dict[str, Any], list[str], Conventions]:
    """The typed columns, the notes on them, and the conventions that the file turned out to follow.

    A convention that is given outranks one that the file's columns prove, which outranks `fallback`.
    """
    large = len(lines) > 10_000
    drafts = in_threads(lambda name: _draft(name, columns[name], lines, kinds.get(name)), columns, worthwhile=large)
    conventions = replace(
        conventions,
        decimal=conventions.decimal or _file_convention(drafts, Kind.NUMBER) or fallback.decimal,
        date_order=conventions.date_order or _file_convention(drafts, Kind.DATE) or fallback.date_order,
    )
    typed = in_threads(lambda draft: _finish(draft, conventions), drafts, worthwhile=large)
    return (dict(zip(columns, typed, strict=True)), [note for each in drafts for note in each.notes], conventions)


def holds_values(cells: Cells) -> Bools:
    """Which cells read as a number or a date."""
    return read_numbers(cells).readable | read_dates(cells).readable


def _draft(name: str, cells: Cells, lines: Ints, wanted: Kind | None) -> _Draft:
    draft = _Draft(name, cells, lines)
    kind = wanted or _likely_kind(cells)
    if kind not in READERS:
        return draft
    readings = READERS[kind](cells)
    unread = filled(cells) & ~readings.readable
    markers = np.zeros(len(cells), bool)
    markers[unread] = blank_markers(cells.filter(unread))
    strays = unread & ~markers
    if wanted and strays.any():
        raise InputError(f"{quoted(name)} should hold {kind}s, but has {draft.located(strays)}; correct or clear that.")
    if not wanted and (reason := _reason_for_text(draft, kind, readings, strays)):
        draft.notes.append(f"{quoted(name)} is read as categories, not {kind}s: {reason}.")
        return draft
    draft.kind, draft.readings = kind, readings
    if strays.any():
        draft.notes.append(f"{quoted(name)} holds {kind}s, so {draft.located(strays)} became blank.")
    if markers.any():
        spellings = listing(map(quoted, cells.filter(markers).unique().to_pylist()), "or")
        draft.notes.append(f"In {quoted(name)}, {spellings} means blank ({counted(markers.sum(), 'cell')}).")
    if readings.units:
        draft.notes.append(f"{quoted(name)} is in {listing(readings.units)}; the numbers are as written.")
    return draft


def _likely_kind(cells: Cells) -> Kind:
    if cells.null_count == len(cells):
        return Kind.NUMBER
    sample = glimpse(cells)
    sample = sample.filter(~blank_markers(sample))
    if not len(sample):
        sample = glimpse(cells.filter(~blank_markers(cells)))
    if 2 * matches(sample, "[0-9０-９]|-$").sum() > len(sample):
        for kind, read in READERS.items():
            if 2 * read(sample).readable.sum() > len(sample):
                return kind
    return Kind.CATEGORY


def _reason_for_text(draft: _Draft, kind: Kind, readings: Readings, strays: Bools) -> str | None:
    """Why a column that is mostly numbers or dates has to stay text."""
    if kind == Kind.NUMBER and (strays.any() or not readings.proven) and (codes := code_like(draft.cells)).any():
        return f"codes such as {quoted(draft.cells[int(codes.argmax())].as_py())} keep all their digits"
    if len(readings.units) > 1:
        return f"it mixes the units {listing(readings.units)}"
    if readings.units == ["%"]:
        size = np.abs(readings.values())
        if (fractions := (size > 0) & (size < 1) & ~matches(draft.cells, "[%％]")).any():
            return f"it mixes percentages with fractions such as {draft.located(fractions)}"
    if not strays.any():
        return None
    words = draft.cells.filter(strays)
    too_many = len(words) > max(2, _STRAY_SHARE * readings.readable.sum())
    lettered_codes = matches(words, r"^(?:\d+[A-Z]|[A-Z]+-?\d+)$").sum() > 2
    open_ended_band = matches(words, r"^\d+\+$").all() and len(draft.cells.unique()) <= _MOST_BANDS
    if too_many or lettered_codes or open_ended_band or matches(words, r"\n").any():
        return f"it holds {draft.located(strays)}"
    return None


def _file_convention(drafts: list[_Draft], kind: Kind) -> str | None:
    proven = {name for each in drafts if each.readings and each.kind == kind for name in each.readings.proven}
    return proven.pop() if len(proven) == 1 else None


def _finish(draft: _Draft, conventions: Conventions) -> Array | pd.Categorical:
    if draft.readings is None:
        categories, renamed = read_categories(draft.cells)
        if renamed:
            merges = listing((f"{quoted(old)} into {quoted(new)}" for old, new in renamed.items()), most=3)
            draft.notes.append(f"In {quoted(draft.name)}, spellings of one category were merged: {merges}.")
        return categories
    values = draft.readings.values(_column_convention(draft, draft.readings, conventions))
    if draft.kind == Kind.NUMBER and _all_whole(values[:100]) and _all_whole(values):
        return values.astype(np.int64)
    return values if values.flags.writeable else values.copy()


def _all_whole(values: Array) -> bool:
    return bool(((np.abs(values) < 1e15) & (values == np.rint(values))).all())


def _column_convention(draft: _Draft, readings: Readings, conventions: Conventions) -> str | None:
    if not readings.ambiguous.any():
        return None
    if len(readings.proven) == 1:
        return next(iter(readings.proven))
    option, choices = _OPTIONS[draft.kind]
    chosen: str | None = getattr(conventions, option)
    if chosen is None and draft.kind == Kind.NUMBER and _point_is_safe(draft, readings, conventions.separator):
        chosen = "."
    at = int(readings.ambiguous.argmax())
    meanings = {name: exact(pd.Series(values[at : at + 1]).iloc[0]) for name, values in readings.by_convention.items()}
    cell = f"In {quoted(draft.name)}, {quoted(draft.cells[at].as_py())} on line {draft.lines[at]:,}"
    if chosen is None:
        question = f"{cell} could be {' or '.join(meanings.values())}."
        raise AmbiguousError(question, option, {name: f"{choices[name]}: {meanings[name]}" for name in choices})
    if (chosen, conventions.separator) != (".", ","):
        draft.notes.append(f"{cell} is read as {meanings[chosen]}, and others like it the same way.")
    return chosen


def _point_is_safe(draft: _Draft, readings: Readings, separator: str | None) -> bool:
    """Whether 1.234 or 1,234 can be read with a decimal point when nothing in the file proves it.

    Commas between cells imply it, and semicolons are the sign of a country that does otherwise.
    Elsewhere, a mark that the smaller numbers lack groups thousands, and one in every cell does not.
    """
    if readings.proven or separator in (",", ";"):
        return not readings.proven and separator == ","
    groups_thousands = (readings.readable & ~readings.ambiguous).any()
    return bool(matches(draft.cells, ",").any() == groups_thousands)
