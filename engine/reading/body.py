"""Telling the data rows under a header from totals, footnotes and repeated headers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.compute import Bools, Floats, Ints
from engine.errors import InputError
from engine.reading.cells import Cells, Grid, filled, glimpse, matches
from engine.reading.column_typing import holds_values
from engine.reading.header import Header
from engine.reading.numbers import read_numbers
from engine.words import counted, listing, quoted

_TOTAL_WORD = (
    r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt(?:ergebnis)?"
    r"|somme|total général|[합총소누] ?계|총 ?합계?|[合総小累][ 　]?計"
)
_TOTAL_LABEL = rf"(?i)^(?:(?:.* )?(?:{_TOTAL_WORD})(?: .*)?|[계計]|average|mean|mittelwert|평 ?균|平均):?$"
_FOOTNOTE_OPENING = (
    r"(?i)^(?:[*※©†]|# |```|\(?\d\) |(?:sources?|notes?|quellen?|stand)\s?:|(?:generated|exported|printed|end of) "
    r"|(?:주|자료|출처|注|資料|出典|備考)\s?[\d:：)）])"
)
_SENTENCE = re.compile(r"[(\[]|.*: |(?:\S+\s+){5}")
_MOST_CHECKED_TOTALS = 1000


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
        _check_widths(body, int(grid.widths[header.row]), sum(map(bool, header.names)), notes)
    if len(body) > 1 and drop_totals is not False:
        labelled, proven = _totals(body)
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
    start = int(np.flatnonzero((counts > (2 if counts.max() > 4 else 1)) & ~cut_remarks)[-1]) + 1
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


def _totals(body: Grid) -> tuple[Bools, Bools]:
    """Rows labelled like totals, and rows that the arithmetic or their place proves to be totals."""
    labelled, leading, seen = (np.zeros(len(body), bool) for _ in range(3))
    for column in body.columns[:4]:
        # A total's label is a word, so a long column of numbers can only have one at either end.
        found = _total_labels(column) if _has_words(column) else _total_labels_at_ends(column)
        # A word that a third of the rows carry is a category, as in a column of men, women and total.
        if found.sum() <= max(3, len(body) // 3 - 1):
            labelled |= found
            leading |= found & ~seen
        seen |= filled(column)
    last = len(body) - 1
    unlabelled_last = len(body) > 3 and not body.row(last)[0] and body.columns[0].null_count == 1
    suspects = np.flatnonzero(leading)[-_MOST_CHECKED_TOTALS:].tolist()
    proven = np.zeros(len(body), bool)
    if labelled.all() or not (suspects or unlabelled_last):
        return labelled & ~labelled.all(), proven
    numbers = np.array([read_numbers(column).values(mark) for column in body.columns for mark in ".,"])
    cases = ~labelled
    for previous, row in zip([-1, *suspects], suspects, strict=False):
        spans = [slice(previous + 1, row), slice(0, row), slice(row + 1, None)]
        proven[row] = any(_summarises(numbers[:, row], numbers[:, span][:, cases[span]]) for span in spans)
        if not cases[row:].any():
            always_filled = [filled(column)[cases].all() for column in body.columns]
            gaps = any(full and not cell for full, cell in zip(always_filled, body.row(row), strict=True))
            proven[row] |= gaps or bool(
                re.fullmatch(rf"(?i)(?:{_TOTAL_WORD}):?", next(filter(None, body.row(row))))
                and _exceeds(numbers[:, row], numbers[:, cases])
            )
    if unlabelled_last and not labelled[last]:
        above = numbers[:, :last][:, cases[:last]]
        proven[last] = _summarises(numbers[:, last], above, sums_only=True) and _exceeds(numbers[:, last], above)
    return labelled, proven


def _has_words(column: Cells) -> bool:
    return bool(matches(glimpse(column), r"[^ -@]").any())


def _total_labels(column: Cells) -> Bools:
    spellings = column.dictionary_encode()
    return np.asarray(
        np.append(matches(spellings.dictionary, _TOTAL_LABEL), False)[np.asarray(spellings.indices.fill_null(-1))]
    )


def _total_labels_at_ends(column: Cells) -> Bools:
    found = np.zeros(len(column), bool)
    found[:1] = _total_labels(column[:1])
    found[-100:] = _total_labels(column[-100:])
    return found


def _summarises(row: Floats, cases: Floats, sums_only: bool = False) -> bool:
    """Whether most numbers in the row are the sum or the mean of their column, give or take rounding."""
    counts = (~np.isnan(cases)).sum(axis=1)
    compared = ~np.isnan(row) & (counts > 0) & (row != 0)
    if not compared.any():
        return False
    sums = np.nansum(cases[compared], axis=1)
    agrees = np.isclose(row[compared], sums, rtol=0.002)
    if not sums_only:
        agrees |= np.isclose(row[compared], sums / counts[compared], rtol=0.01)
    return bool(agrees.mean() >= 0.5)


def _exceeds(row: Floats, cases: Floats) -> bool:
    """Whether the row is above every case in most of its numbers, as even a rough total is."""
    highest = np.fmax.reduce(cases, axis=1, initial=-np.inf)
    compared = ~np.isnan(row) & np.isfinite(highest)
    return bool(compared.any() and (row[compared] > highest[compared]).mean() >= 0.5)
