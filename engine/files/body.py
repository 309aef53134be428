"""Telling the data rows under a header from totals, footnotes and repeated headers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import blank_markers, filled, matches
from engine.columns import holds_values
from engine.compute import Bools, Ints
from engine.errors import InputError
from engine.files.grid import Grid
from engine.files.header import Header
from engine.files.totals import find_totals
from engine.words import counted, listing, quoted

_FOOTNOTE_OPENING = (
    r"(?i)^(?:[*※©†]|# |```|\(?\d\) |(?:sources?|notes?|quellen?|stand)\s?:|(?:generated|exported|printed|end of) "
    r"|(?:주|자료|출처|注|資料|出典|備考)\s?[\d:：)）])"
)
_MOST_GAPS = 10
_SENTENCE = re.compile(r"[(\[]|.*: |(?:\S+\s+){5}")


def data_rows(grid: Grid, header: Header, drop_totals: bool | None) -> tuple[Grid, list[str]]:
    """The rows that are cases, and notes on the rest."""
    body = grid.take(np.arange(header.first_data_row, len(grid)))
    notes: list[str] = []

    def skip(rows: Bools, what: str) -> Grid:
        if not rows.any():
            return body
        notes.append(f"Skipped {what} on {_lines(body.lines[rows])}: {quoted(' '.join(body.row(int(rows.argmax()))))}.")
        return body.take(np.flatnonzero(~rows))

    if len(body):
        body = skip(_footnotes(body), "notes below the table")
    if header.row is not None and len(body.columns) > 1:
        body = skip(_equal_to(body, grid.row(header.row)), "the repeated header")
        body = skip(_second_table(body), "another table below the first")
        _check_widths(body, int(grid.widths[header.row]), sum(map(bool, header.names)), notes)
    if len(body) > 1 and drop_totals is not False:
        labelled, proven = find_totals(body)
        kept = labelled & ~proven
        if kept.any() and not drop_totals:
            notes.append(
                f"Kept {counted(kept.sum(), 'row')} that may be totals, on {_lines(body.lines[kept])}; "
                "the reading options can drop them."
            )
        body = skip(labelled | proven if drop_totals else proven, "totals")
    return body, notes


def _lines(lines: Ints) -> str:
    return f"line{'s' if len(lines) > 1 else ''} {listing(lines.tolist())}"


def _equal_to(body: Grid, row: list[str]) -> Bools:
    same = np.ones(len(body), bool)
    for column, cell in zip(body.columns, row, strict=True):
        if cell and same.any():
            same &= np.asarray(pc.equal(column, cell).fill_null(False), dtype=bool)
    return same


def _second_table(body: Grid) -> Bools:
    """Everything from a gap that is followed by new names over the columns of numbers."""
    rest = np.zeros(len(body), bool)
    gaps = np.flatnonzero(np.diff(body.lines) > 1).tolist()
    # With many gaps, the file is merely spaced out.
    for start in gaps if len(gaps) <= min(_MOST_GAPS, len(body) // 3) else []:
        titled = sum(map(bool, body.row(start + 1))) == 1
        if (names := start + 1 + titled) < len(body) - 1:
            cells = pa.array([cell or None for row in (0, start, names) for cell in body.row(row)], pa.string())
            values, words = holds_values(cells), filled(cells) & ~blank_markers(cells)
            (first, last, named), words = values.reshape(3, -1), words.reshape(3, -1)[2]
            if not named.any() and (first & last & words).sum() >= 2 - titled and len(set(body.row(names)) - {""}) > 1:
                rest[start + 1 :] = True
                break
    return rest


def _check_widths(body: Grid, header_width: int, named: int, notes: list[str]) -> None:
    spilled = np.zeros(len(body), bool)
    for column in body.columns[header_width:]:
        spilled |= filled(column)
    if spilled.any():
        at = int(spilled.argmax())
        raise InputError(
            f"Line {body.lines[at]:,} has {body.widths[at]} cells but the header has {header_width}; "
            "name the extra column, or put quotes round any cell that holds the separator."
        )
    if (short := body.widths < min(named, header_width)).any():
        notes.append(f"Cells missing from the end of {_lines(body.lines[short])} are blank.")


def _footnotes(body: Grid) -> Bools:
    """The last rows, where they hold one remark each in place of a case."""
    notes = np.zeros(len(body), bool)
    tail = body.take(np.arange(max(0, len(body) - 100), len(body)))
    counts = tail.filled_counts()
    if counts.max() == 1:
        notes[-1] = tail.row(len(tail) - 1)[0] == "```"
        return notes
    # A remark's own commas may have cut it into a few cells.
    cut_remarks = matches(tail.columns[0], _FOOTNOTE_OPENING) & (counts < counts.max())
    start = int(np.flatnonzero((counts > 1) & ~cut_remarks)[-1]) + 1
    for at in range(start, len(tail)):
        column, text = next((place, cell) for place, cell in enumerate(tail.row(at)) if cell)
        is_value = holds_values(pa.concat_arrays([tail.columns[column][:start].drop_null(), pa.array([text])]))
        word_under_values = len(is_value) > 1 and is_value[:-1].all() and not is_value[-1]
        set_apart = tail.lines[at] > tail.lines[at - 1] + 1 and counts[at] == 1 and not is_value[-1]
        if column == 0 and (
            re.search(_FOOTNOTE_OPENING, text) or _SENTENCE.match(text) or word_under_values or set_apart
        ):
            notes[len(body) - len(tail) + at :] = True
            break
    return notes
