"""Finding the row of column names among titles, export details and units."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from engine.cells import UNIT, blank_markers, matches
from engine.columns import holds_values
from engine.compute import Bools
from engine.errors import InputError
from engine.files.grid import Grid
from engine.words import counted, listing, quoted, unused_name

_ROWS_SEEN = 120
_MOST_ROWS_ABOVE = 60
_REMARK = r"(?i)^(?:#|```|(?:exported|generated|created|printed)(?: on| by| at)?$|작성일|出力日)|[:：]$"
_YEAR = re.compile(r"(19|20)\d\d[년年]?")


@dataclass(frozen=True)
class Header:
    names: list[str]  # Empty where a column has none.
    row: int | None
    first_data_row: int
    notes: list[str]


class _Head:
    """The first rows of a grid that has no empty ones, with each cell sorted into value, word or neither."""

    def __init__(self, grid: Grid) -> None:
        top = grid.take(np.arange(min(len(grid), _ROWS_SEEN)))
        cells = pa.concat_arrays(top.columns)

        def by_row(flags: Bools) -> Bools:
            return flags.reshape(-1, len(top)).T

        self.text = np.array(cells.fill_null("").to_pylist(), object).reshape(-1, len(top)).T
        self.filled = self.text != ""
        self.values = by_row(holds_values(cells))
        # An x can mark a blank, but here it is more often a column's name.
        markers = blank_markers(cells) & ~matches(cells, "^[xX]$")
        self.words = self.filled & ~self.values & ~by_row(markers)
        self.units = by_row(matches(cells, rf"(?i)^(?:[(\[].*[)\]]|(?:in )?(?:{UNIT})|[dmy]{{2,4}}[-/.].*)$"))
        self.remarks = by_row(matches(cells, _REMARK))[:, 0]
        self.counts = self.filled.sum(axis=1)
        self.after_gap = np.diff(top.lines, prepend=0) > np.append(1, _line_spans(self.text)[:-1])

    def typed_below(self, row: int) -> Bools:
        """The columns that hold mostly numbers or dates under this row."""
        return np.asarray(self.values[row + 1 :].sum(axis=0) > self.words[row + 1 :].sum(axis=0))


def find_header(grid: Grid, line: int | None) -> Header:
    """`line` fixes the header's line in the file, with 0 for none."""
    if line == 0:
        return Header([""] * len(grid.columns), None, 0, [])
    if line is not None:
        if line not in grid.lines:
            raise InputError(f"Line {line:,} is empty or past the end; choose another header row.")
        start = int(np.searchsorted(grid.lines, line))
        head, row = _Head(grid.take(np.arange(start, len(grid)))), 0
    else:
        start, head = 0, _Head(grid)
        row = _top_of_table(head)
    at = start + row
    notes = [f"Skipped {counted(at, 'row')} above the table, from {_opening(grid.row(0))}."] if at else []
    if line is None and _is_data(head, row):
        notes.append("The first row looks like data, so the columns were given numbers for names.")
        return Header([""] * len(grid.columns), None, at, notes)
    names = list(head.text[row])
    if row and not head.after_gap[row] and head.counts[row - 1] > 1:
        # A name merged over two rows is saved in the upper one.
        names = [name or above for name, above in zip(names, head.text[row - 1], strict=True)]
    if row + 2 < len(head.text) and _is_subheading(head, row + 1):
        notes.append(f"Skipped line {grid.lines[at + 1]:,} under the names: {_opening(grid.row(at + 1))}.")
        return Header(names, at, at + 2, notes)
    return Header(names, at, at + 1, notes)


def distinct_names(names: list[str], named: bool = True) -> tuple[list[str], list[str]]:
    """A different, tidy name for every column, and a note of those that had to be made up."""
    tidy = [" ".join(unicodedata.normalize("NFC", name).split()) for name in names]
    result: list[str] = []
    for position, name in enumerate(tidy, 1):
        if not name or name in result:
            name = unused_name(name or f"column {position}", result + tidy)
        result.append(name)
    changed = [quoted(new) for old, new in zip(tidy, result, strict=True) if old != new]
    return result, ([f"Empty or repeated column names became {listing(changed)}."] if changed and named else [])


def _line_spans(text: np.ndarray) -> list[int]:
    return [1 + "".join(row).count("\n") for row in text]


def _opening(row: list[str]) -> str:
    return quoted(" ".join(row))


def _top_of_table(head: _Head) -> int:
    top = 0
    for row in range(1, min(len(head.text) - 1, _MOST_ROWS_ABOVE)):
        if _outranks(head, row, top):
            top = row
    return top


def _outranks(head: _Head, row: int, top: int) -> bool:
    """Whether `row` starts the table, making everything from `top` down to it a preamble."""
    width, widest_above = head.counts[row], head.counts[top:row].max()
    typed = head.typed_below(row)
    all_names = head.words[row].sum() == width
    names_typed_columns = bool(all_names and typed.any() and head.words[row, typed].mean() > 0.5)
    only_remarks = head.remarks[top:row].all()
    if width > widest_above:
        if _lacks_only_a_name(head, top, row):
            return False
        plainly_narrower = widest_above == 1 or head.after_gap[row] or only_remarks
        return bool(plainly_narrower or names_typed_columns or (all_names and 2 * widest_above <= width))
    if not all_names or head.remarks[row] or width < head.counts[row + 1]:
        return False
    # The row is no wider than some above it, so it needs other signs that those are not the table.
    if only_remarks:
        return bool(names_typed_columns or (head.after_gap[row] and row - top >= head.counts[top]))
    set_apart = head.after_gap[row] and not head.after_gap[row + 1] and len(head.text) - row > row - top
    return names_typed_columns and bool(set_apart)


def _lacks_only_a_name(head: _Head, top: int, row: int) -> bool:
    """Whether `top` heads the wider data in `row` but for an unnamed column, such as a data frame's index."""
    named = head.counts[top]
    is_title = named == 1 and head.filled[top, 0]
    all_words = head.words[top].sum() == named
    return bool(all_words and not is_title and 2 * named >= head.counts[row] and _is_data(head, row))


def _is_data(head: _Head, row: int) -> bool:
    typed = head.typed_below(row) & head.filled[row]
    if not typed.any():
        below = head.text[row + 1 :]
        same = below == head.text[row]
        recurring = same[~same.all(axis=1)].any(axis=0) & head.filled[row]
        return bool(head.counts[row] > 1 and 2 * recurring.sum() > head.counts[row])
    if head.words[row, typed].any() or not head.values[row, typed].any():
        return False
    # Years, dates over numbers, and 1, 2, 3 can be names, when the cells below are of another sort.
    cells, below = head.text[row, typed], head.text[row + 1 :, typed]
    counting = len(cells) > 2 and any(
        list(cells) == [str(first + step) for step in range(len(cells))] for first in (0, 1)
    )
    return not counting and not all(
        _is_period(cell) and not any(map(_is_period, column)) for cell, column in zip(cells, below.T, strict=True)
    )


def _is_period(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell) or re.search(r"\d[-/]\d|\d\.\d+\.\d{4}$|^[^\W\d]{3,} \d{4}$|\d[월月]", cell))


def _is_subheading(head: _Head, row: int) -> bool:
    """Whether the row under the names holds units, a second line of names or a ruled line."""
    if len(head.text[row]) > 1 and all(re.fullmatch(r"(:?[-=]+:?)?", cell) for cell in head.text[row]):
        return True
    typed = head.typed_below(row)
    words = head.words[row] & typed
    if head.values[row].any() or not words.any():
        return False
    only_over_values = not typed.all() and not head.words[row, ~typed].any()
    return bool(head.units[row, words].any() or only_over_values or len(set(head.text[row, words])) > 1)
