"""Giving each column of text its type, a whole column at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.cells import (
    HOURS,
    ROWS_WORTH_THREADS,
    Cells,
    Conventions,
    Readings,
    are_bare_numbers,
    blank_markers,
    bounds,
    code_like,
    filled,
    glimpse,
    look_like_numbers,
    matches,
    misspelt_categories,
    percent_signs,
    plain_numbers,
    plain_numbers_beside,
    read_categories,
    read_dates,
    read_numbers,
    settle,
    stray_words,
)
from engine.columns.kinds import Kind
from engine.compute import Array, Bools, Ints, in_threads
from engine.errors import InputError
from engine.words import counted, listing, quoted

_STRAY_SHARE = 0.05
_MOST_BANDS = 12


@dataclass
class _Draft:
    name: str
    cells: Cells
    lines: Ints
    readings: Readings | None = None  # Of numbers or dates, until the column is finished.
    proven: set[str] = field(default_factory=set)
    finished: Array | pd.Categorical | None = None
    notes: list[str] = field(default_factory=list)

    def place(self, at: int) -> str:
        return f"on line {self.lines[at]:,}"

    def located(self, where: Bools) -> str:
        positions = np.flatnonzero(where)
        shown = [f"{quoted(self.cells[at].as_py())} {self.place(at)}" for at in positions[:3]]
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

    def read_alone(name: str) -> _Draft:
        """Only a column with cells of two meanings waits for the others, so few readings are in memory at once."""
        draft = _draft(name, columns[name], lines, kinds.get(name))
        if not (draft.readings and draft.readings.ambiguous.any()):
            _finish(draft, conventions)
        return draft

    drafts = in_threads(read_alone, columns, worthwhile=len(lines) > ROWS_WORTH_THREADS)
    found = conventions.completed((draft.proven for draft in drafts), fallback)
    for draft in drafts:
        if draft.finished is None:
            _finish(draft, found)
    return {draft.name: draft.finished for draft in drafts}, [note for each in drafts for note in each.notes], found


def holds_values(cells: Cells) -> Bools:
    """Which cells read as a number or a date."""
    return look_like_numbers(cells) | read_dates(cells).readable


def read_values(cells: Cells, kind: Kind) -> Readings:
    """The cells as numbers or as dates."""
    return _READERS[kind].read(cells)


def evidence_in(cells: Cells) -> Readings | None:
    """The readings of a column of numbers or dates, for the conventions that they prove."""
    return _draft("", cells, np.arange(len(cells)), None).readings


def few_strays(strays: Bools, readings: Readings) -> bool:
    """Whether the words among a column's values are few enough to be taken for blanks."""
    values = readings.readable.sum()
    return bool(values and strays.sum() <= max(2, _STRAY_SHARE * values))


def narrowed(values: Array) -> Array:
    """An array that a frame can own: of integers, if every value is a whole number."""
    if values.dtype.kind == "f" and _all_whole(values[:100]) and _all_whole(values):
        return values.astype(np.int64)
    return values if values.flags.writeable else values.copy()


def _draft(name: str, cells: Cells, lines: Ints, wanted: Kind | None) -> _Draft:
    draft = _Draft(name, cells, lines)
    kind, readings = (wanted, None) if wanted else _likely_kind(cells)
    if kind not in _READERS:
        return draft
    readings = readings or read_values(cells, kind)
    strays = stray_words(cells, readings)
    markers = filled(cells) & ~readings.readable & ~strays
    if wanted and strays.any():
        raise InputError(f"{quoted(name)} should hold {kind}s, but has {draft.located(strays)}; correct or clear that.")
    if not wanted and (reason := _READERS[kind].objection(draft, readings, strays)):
        draft.notes.append(f"{quoted(name)} is read as categories, not {kind}s: {reason}.")
        return draft
    draft.readings = readings
    draft.proven = readings.proven
    if strays.any():
        draft.notes.append(f"{quoted(name)} holds {kind}s, so {draft.located(strays)} became blank.")
    if markers.any():
        spellings = listing(map(quoted, cells.filter(markers).unique().to_pylist()), "or")
        draft.notes.append(f"In {quoted(name)}, {spellings} means blank ({counted(markers.sum(), 'cell')}).")
    if readings.remark:
        draft.notes.append(f"{quoted(name)} {readings.remark}.")
    if readings.units and not (readings.remark and readings.units == [HOURS]):
        draft.notes.append(f"{quoted(name)} is in {listing(readings.units)}; the numbers are as written.")
    return draft


def _likely_kind(cells: Cells) -> tuple[Kind, Readings | None]:
    """The kind that most of a sample is of; and the column's readings, if they were found on the way."""
    if cells.null_count == len(cells):
        return Kind.NUMBER, None
    sample = glimpse(cells)
    if are_bare_numbers(sample):
        return Kind.NUMBER, plain_numbers(cells, sample) or _beside_rare_markers(cells)
    is_marker = blank_markers(sample)
    markers = sample.filter(is_marker)
    sample = sample.filter(~is_marker)
    if len(sample) and are_bare_numbers(sample):
        return Kind.NUMBER, plain_numbers_beside(markers, cells)
    if not len(sample):
        sample = glimpse(cells.filter(~blank_markers(cells)))
    if 2 * matches(sample, r"\p{Nd}|-$").sum() > len(sample):
        for kind, reader in _READERS.items():
            readings = reader.read(sample)
            if 2 * readings.readable.sum() > len(sample):
                return kind, readings if len(sample) == len(cells) else None
    return Kind.CATEGORY, None


def _beside_rare_markers(cells: Cells) -> Readings | None:
    """Plain numbers, but for a few such as NA that the sample missed."""
    markers = cells.filter(blank_markers(cells))
    return plain_numbers_beside(markers.unique(), cells) if len(markers) else None


def _why_not_numbers(draft: _Draft, readings: Readings, strays: Bools) -> str | None:
    """Why a column that is mostly numbers has to stay text."""
    cells = draft.cells
    if (strays.any() or not readings.proven) and (codes := code_like(cells)).any():
        return f"codes such as {quoted(cells[int(codes.argmax())].as_py())} are kept as written"
    if len(readings.units) > 1:
        return f"it mixes the units {listing(readings.units)}"
    if readings.units == ["%"]:
        size = np.abs(readings.values())
        if (fractions := (size > 0) & (size < 1) & ~percent_signs(cells)).any():
            return f"it mixes percentages with fractions such as {draft.located(fractions)}"
    if (strays.any() or readings.remark) and (bands := _bands(cells, readings, strays)).any():
        return f"it holds bands or ratios such as {quoted(cells[int(bands.argmax())].as_py())}"
    return _why_not_values(draft, readings, strays)


def _bands(cells: Cells, readings: Readings, strays: Bools) -> Bools:
    """The cells that show a column of few values to be bands or ratios: 3+, >3 beside 3, <30 beside >30, 16:9."""
    spellings = len(cells.drop_null().unique())
    if spellings > _MOST_BANDS:
        return np.zeros(len(cells), bool)
    limits = bounds(cells) & readings.readable
    values = readings.values()
    measured = np.unique(values[readings.readable & ~limits])
    repeats_a_step = np.isin(values[limits], measured).any() and _all_whole(measured) and len(cells) >= 3 * spellings
    ranges = strays & matches(cells, r"\d ?(?:[-–~〜]|to) ?\D?\d")
    if limits.any() and (len(measured) < 2 or repeats_a_step or ranges.any()):
        return limits
    return strays & matches(cells, r"^\d+:\d+$" if HOURS in readings.units else r"^\d+\+$")


def _why_not_values(draft: _Draft, readings: Readings, strays: Bools) -> str | None:
    """Whether the words among a column's values are more than slips."""
    if not strays.any():
        return None
    words = draft.cells.filter(strays)
    lettered_codes = matches(words, r"^(?:\d+[A-Z]|[A-Z]+-?\d+)$").sum() > 2
    if not few_strays(strays, readings) or lettered_codes or matches(words, r"\n").any():
        return f"it holds {draft.located(strays)}"
    return None


class _Reader(NamedTuple):
    read: Callable[[Cells], Readings]
    objection: Callable[[_Draft, Readings, Bools], str | None]


# In the order in which they are tried. A kind with no reader stays text.
_READERS = {Kind.NUMBER: _Reader(read_numbers, _why_not_numbers), Kind.DATE: _Reader(read_dates, _why_not_values)}


def _finish(draft: _Draft, conventions: Conventions) -> None:
    if draft.readings is None:
        draft.finished, notes = _categories(draft.name, draft.cells)
    else:
        values, notes = settle(draft.name, draft.cells, draft.readings, conventions, draft.place)
        draft.finished = narrowed(values)
        draft.readings = None
    draft.notes += notes


def _categories(name: str, cells: Cells) -> tuple[pd.Categorical, list[str]]:
    categories, renamed = read_categories(cells)
    notes = []
    if renamed:
        merges = listing((f"{quoted(old)} into {quoted(new)}" for old, new in renamed.items()), most=3)
        notes.append(f"In {quoted(name)}, spellings of one category were merged: {merges}.")
    if misspelt := misspelt_categories(categories):
        guesses = [f"{quoted(rare)} may mean {quoted(common)}" for rare, common in misspelt.items()]
        notes.append(f"In {quoted(name)}, {listing(guesses, most=3)}; they stay apart unless merged.")
    return categories, notes


def _all_whole(values: Array) -> bool:
    is_in_range = values.min(initial=0) > -1e15 and values.max(initial=0) < 1e15  # Not so with a NaN.
    return bool(is_in_range and (values == np.rint(values)).all())
