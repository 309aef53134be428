"""The table as the Data page shows it: a summary of each column, and a window on the rows."""

import numpy as np
import pandas as pd

from engine.columns import overview
from engine.compute import Ints
from engine.files import xlsx_refusal
from likewise.analysis.settings import Choice, Switch, Whole
from likewise.analysis.state import Analysis

_SHOWN_CELLS = 6000
_ROWS_ABOVE_A_NEW_ONE = 4


def column_summaries(analysis: Analysis) -> pd.DataFrame:
    version = analysis.version
    kinds = version.declared_for(version.names).kinds
    return analysis.results.quick("overview", version.serial, lambda: overview(version.frame, kinds))


def excel_refusal(analysis: Analysis) -> str | None:
    """Why the table or its new cases cannot go into a workbook, if they cannot."""
    file = analysis.cases_file
    sheets = [analysis.version.sheet, *([file.sheet] if file else [])]
    key = (analysis.version.serial, file and file.serial)
    return analysis.results.quick("excel", key, lambda: next(filter(None, map(xlsx_refusal, sheets)), None))


class RowWindow:
    """Some hundreds of rows, in the file's order or sorted by value over the whole table."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        choices = analysis.choices
        rows, columns = analysis.frame.shape
        self.size = max(10, min(500, _SHOWN_CELLS // columns))
        self.sort_by = Choice(choices, ("view", "sort_by"), "", ["", *analysis.version.names])
        self.descending = Switch(choices, ("view", "descending"), False)
        self.first = Whole(choices, ("view", "first_row"), 1, 1, rows)

    def texts(self) -> pd.DataFrame:
        """The cells as typed."""
        start = self.first.value - 1
        shown = slice(start, start + self.size)
        return self._analysis.version.sheet.take(self._order()[shown] if self.sort_by.value else shown).texts()

    def show_last_row(self, rows_in_view: int) -> None:
        rows = len(self._analysis.frame)
        self.sort_by.reset()
        self.first.set(1 if rows <= rows_in_view else rows - _ROWS_ABOVE_A_NEW_ONE)

    def _order(self) -> Ints:
        name = self.sort_by.value
        descending = self.descending.value
        column = self._analysis.frame[name]

        def sort() -> Ints:
            ordered = column.reset_index(drop=True).sort_values(ascending=not descending, kind="stable")
            return ordered.index.to_numpy(np.int64)

        return self._analysis.results.quick("row order", (self._analysis.version.serial, name, descending), sort)
