"""Which sheet of a workbook holds the table, when covers, contents and notes come before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from python_calamine import CalamineSheet

from engine.files.grid import Excerpt, grid_of
from engine.files.sheet_text import as_text

_LONGEST_COVER = 60
_LONGEST_LIST_OF_DETAILS = 12
_COLUMNS_SEEN = 30


@dataclass(frozen=True)
class _Look:
    """How much of a table a sheet is."""

    worth: float  # Its cells, which count for more if there are figures among them.
    outdone_by: float  # How many times its worth a later sheet needs in order to be read instead.


def choose_sheet(sheets: Iterator[CalamineSheet]) -> CalamineSheet:
    """The first that holds a table. Sheets after it are never loaded."""
    chosen = next(sheets)
    look = _look(chosen)
    while np.isfinite(look.outdone_by) and (other := next(sheets, None)) is not None:
        other_look = _look(other)
        if other_look.worth > look.worth * look.outdone_by:
            chosen, look = other, other_look
    return chosen


def _look(sheet: CalamineSheet) -> _Look:
    if sheet.height < 2:
        return _Look(sheet.height / 100, 1)
    columns = list(zip(*sheet.to_python(nrows=(sheet.start or (0, 0))[0] + _LONGEST_COVER), strict=True))[
        :_COLUMNS_SEEN
    ]
    rows = np.arange(len(columns[0]))
    top = Excerpt(grid_of([as_text(column) for column in columns], rows, rows))
    wide = top.counts > 1
    if wide.sum() < 2:
        return _Look(sheet.height / 100, 1)
    least = min(3, wide.sum() - 1)
    has_figures = any(_are_figures(top.text[wide, at], top.values[wide, at], least) for at in range(len(columns)))
    worth = top.counts[wide].sum() * sheet.height / len(top) * (4 if has_figures else 1)
    if sheet.height > _LONGEST_COVER:
        return _Look(worth, np.inf)
    if not has_figures:
        return _Look(worth, 2 if top.counts.max() > 2 else 1)
    lists_details = top.counts.max() == 2 and wide.sum() <= _LONGEST_LIST_OF_DETAILS
    return _Look(worth, 8 if lists_details else np.inf)


def _are_figures(cells: np.ndarray, is_value: np.ndarray, least: int) -> bool:
    """Whether a column has a run of values, other than the 1, 2, 3 of a list of contents."""
    runs = [len(list(run)) for are_values, run in groupby(is_value[cells != ""]) if are_values]
    numbering = [str(number + 1) for number in range(is_value.sum())]
    return max(runs, default=0) >= least and cells[is_value].tolist() != numbering
