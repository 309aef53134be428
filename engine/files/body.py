"""Telling the data rows under a header from totals, footnotes and repeated headers."""

import numpy as np
import pyarrow.compute as pc

from engine.cells import as_bools, filled
from engine.compute import Bools, Ints
from engine.errors import InputError
from engine.files.footnotes import find_footnotes
from engine.files.grid import Excerpt, Grid
from engine.files.header import Header
from engine.files.totals import find_totals
from engine.words import counted, listing, quoted

_MOST_GAPS = 10


def data_rows(grid: Grid, header: Header, drop_totals: bool | None) -> tuple[Grid, list[str]]:
    """The rows that are cases, and notes on the rest."""
    body = grid.between(header.first_data_row, len(grid))
    empty_rows = int(body.gaps[1:].sum())
    notes: list[str] = []

    def skip(rows: Bools, what: str) -> Grid:
        if not rows.any():
            return body
        notes.append(f"Skipped {what} on {_lines(body.lines[rows])}: {quoted(' '.join(body.row(int(rows.argmax()))))}.")
        return body.take(np.flatnonzero(~rows))

    if len(body) > 1:
        body = skip(find_footnotes(body), "notes below the table")
    if header.rows and len(body.columns) > 1:
        repeats = [_equal_to(body, grid.row(row), exactly=len(header.rows) > 1) for row in header.rows]
        body = skip(np.any(repeats, axis=0), "the repeated header")
        body = skip(_second_table(body), "another table below the first")
    if len(body) > 1 and drop_totals is not False:
        totals = find_totals(body)
        if totals.possible.any() and not drop_totals:
            notes.append(
                f"Kept {counted(totals.possible.sum(), 'row')} that may be totals, "
                f"on {_lines(body.lines[totals.possible])}; the reading options can drop them."
            )
        dropped = totals.proven | totals.possible if drop_totals else totals.proven
        body = skip(totals.footer, "notes below the totals")
        body = skip(dropped[~totals.footer], "totals")
    if header.rows and len(body.columns) > 1:
        notes += _check_widths(body, int(grid.widths[header.rows].max()), sum(map(bool, header.names)))
    if empty_rows:
        notes.append(f"Skipped {counted(empty_rows, 'empty row')}.")
    return body, notes


def _lines(lines: Ints) -> str:
    return f"line{'s' if len(lines) > 1 else ''} {listing(lines.tolist())}"


def _equal_to(body: Grid, row: list[str], exactly: bool) -> Bools:
    """Unless `exactly`, anything may stand where `row` is empty."""
    same = np.ones(len(body), bool)
    for column, cell in zip(body.columns, row, strict=True):
        if (cell or exactly) and same.any():
            same &= as_bools(pc.equal(column, cell)) if cell else ~filled(column)
    return same


def _second_table(body: Grid) -> Bools:
    """Everything from a gap that is followed by new names over the columns of numbers."""
    rest = np.zeros(len(body), bool)
    starts = np.flatnonzero(body.gaps[1:]) + 1
    # With many gaps, the file is merely spaced out.
    for start in starts.tolist() if len(starts) <= min(_MOST_GAPS, len(body) // 3) else []:
        titled = sum(map(bool, body.row(start))) == 1
        if start + titled < len(body) - 1:
            ends = Excerpt(body.take(np.unique([0, start - 1])))
            names = Excerpt(body.between(start + titled, start + titled + 1))
            over_values = (ends.values.all(axis=0) & names.words[0]).sum()
            if not names.values.any() and over_values >= 2 - titled and len(set(names.text[0]) - {""}) > 1:
                rest[start:] = True
                break
    return rest


def _check_widths(body: Grid, header_width: int, named: int) -> list[str]:
    spilled = np.zeros(len(body), bool)
    for column in body.columns[header_width:]:
        spilled |= filled(column)
    if spilled.any():
        at = int(spilled.argmax())
        raise InputError(
            f"Line {body.lines[at]:,} has {body.widths[at]} cells but the header has {header_width}; "
            "name the extra column, or put quotes round any cell that holds the separator."
        )
    short = body.widths < min(named, header_width)
    return [f"Cells missing from the end of {_lines(body.lines[short])} are blank."] if short.any() else []
