"""Finding the rows of column names among titles, export details and units."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from engine.compute import Array
from engine.errors import InputError
from engine.files.grid import Excerpt, Grid
from engine.files.tiers import (
    YEAR,
    can_be_name,
    is_remark,
    is_subheading,
    joined_names,
    with_tiers_above,
    with_tiers_below,
)
from engine.words import counted, listing, quoted, unused_name

_ROWS_SEEN = 120
_MOST_ROWS_ABOVE = 60


@dataclass(frozen=True)
class Header:
    names: list[str]  # Empty where a column has none.
    rows: range  # Empty where the table has no header.
    first_data_row: int
    notes: list[str]


def find_header(grid: Grid, line: int | None) -> Header:
    """In a grid with no empty rows. `line` fixes the header's first line in the file, with 0 for none."""
    unnamed = [""] * len(grid.columns)
    if line == 0:
        return Header(unnamed, range(0), 0, [])
    if line is not None and line not in grid.lines:
        raise InputError(f"Line {line:,} is empty or past the end; choose another header row.")
    start = 0 if line is None else int(np.searchsorted(grid.lines, line))
    head = Excerpt(grid.between(start, start + _ROWS_SEEN))
    row = _top_of_table(head) if line is None else 0
    if line is None and _is_data(head, row):
        note = "The first row looks like data, so the columns were given numbers for names."
        return Header(unnamed, range(0), row, [*_rows_above(grid, row), note])

    tiers = with_tiers_above(head, with_tiers_below(head, row, only_if_needed=line is not None))
    notes = _rows_above(grid, start + tiers.start)
    if len(tiers) > 1:
        notes.append(f"Joined the names on lines {listing(head.grid.lines[tiers].tolist())}.")
    below = tiers.stop
    while below < tiers.stop + 2 and is_subheading(head, below):
        notes.append(f"Skipped line {head.grid.lines[below]:,} under the names: {quoted(' '.join(head.text[below]))}.")
        below += 1
    return Header(joined_names(head, tiers), range(start + tiers.start, start + tiers.stop), start + below, notes)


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


def _rows_above(grid: Grid, count: int) -> list[str]:
    return [f"Skipped {counted(count, 'row')} above the table, from {quoted(' '.join(grid.row(0)))}."] if count else []


def _top_of_table(head: Excerpt) -> int:
    top = 0
    for row in range(1, min(len(head) - 1, _MOST_ROWS_ABOVE)):
        if _outranks(head, row, top):
            top = row
    return top


def _outranks(head: Excerpt, row: int, top: int) -> bool:
    """Whether `row` starts the table, making everything from `top` down to it a preamble."""
    width = head.counts[row]
    widest_above = head.counts[top:row].max()
    only_remarks = all(is_remark(head, above) for above in range(top, row))
    if width <= widest_above and not (only_remarks or head.after_gap[row]):
        return False
    typed = head.typed(row + 1)
    all_names = _holds_only_names(head, row)
    names_typed_columns = bool(all_names and typed.any() and head.filled[row, typed].mean() > 0.5)
    if width > widest_above:
        if _heads(head, top, row):
            return False
        plainly_narrower = widest_above == 1 or head.after_gap[row] or only_remarks
        return bool(plainly_narrower or names_typed_columns or (all_names and 2 * widest_above <= width))
    if not all_names or is_remark(head, row) or width < head.counts[row + 1]:
        return False
    # The row is no wider than some above it, so it needs other signs that those are not the table.
    if only_remarks:
        return bool(names_typed_columns or (head.after_gap[row] and row - top >= head.counts[top]))
    set_apart = not head.after_gap[row + 1] and len(head) - row > row - top
    return names_typed_columns and bool(set_apart)


def _heads(head: Excerpt, top: int, row: int) -> bool:
    """Whether `top` heads the wider data in `row`: with tiers, or but for a name such as a data frame's index."""
    named = head.counts[top]
    if (named == 1 and head.filled[top, 0]) or not _is_data(head, row):
        return False
    lacks_few = _holds_only_names(head, top) and 2 * named >= head.counts[row]
    return bool(lacks_few or len(with_tiers_below(head, top, only_if_needed=True)) > 1)


def _holds_only_names(head: Excerpt, row: int) -> bool:
    values = head.values[row]
    if (head.words[row] | values).sum() < head.counts[row] or values.sum() == 1:
        return False
    return not values.any() or _are_names(head.text[row, values], head.text[row + 1 :, values])


def _is_data(head: Excerpt, row: int) -> bool:
    typed = head.typed(row + 1) & head.filled[row]
    if not typed.any():
        same = head.text[row + 1 :] == head.text[row]
        recurring = same[~same.all(axis=1)].any(axis=0) & head.filled[row]
        return bool(head.counts[row] > 1 and 2 * recurring.sum() > head.counts[row])
    if head.words[row, typed].any() or not head.values[row, typed].any():
        return False
    return not _are_names(head.text[row, typed], head.text[row + 1 :, typed])


def _are_names(values: Array, below: Array) -> bool:
    """Years, dates, times, limits and 1, 2, 3 can be names, when the cells below are of another sort."""
    if len(values) > 2 and any(list(values) == [str(first + step) for step in range(len(values))] for first in (0, 1)):
        return True
    if not all(map(can_be_name, values)):
        return False
    alike_below = np.vectorize(can_be_name, otypes=[bool])(below)
    if not alike_below.any():
        return True
    if len(values) == 1 or not all(map(YEAR.fullmatch, values)):
        return bool(2 * alike_below.sum(axis=0).max() < len(below))
    # Counts and prices can look like years too, but they do not run in order as a header's do.
    steps = _steps(values)
    in_order = min(steps) > 0 or max(steps) < 0 or len(set(values)) < len(values)
    years_below = [cells for cells in below if all(map(YEAR.fullmatch, cells))]
    if 2 * len(years_below) < len(below):
        return in_order
    evenly = set(steps) in ({1}, {-1}) or (len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0)
    return evenly and not any(_steps(cells) == steps for cells in years_below)


def _steps(years: Array) -> list[int]:
    return [int(step) for step in np.diff([int(year[:4]) for year in years])]
