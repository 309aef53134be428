"""An exercise, and its two HTML files: the sheet with room for the answers, and the key with the working."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from engine.errors import InputError
from engine.files import Sheet
from likewise.analysis import Analysis
from likewise.analysis.row_names import RowNames
from likewise.ui.blocks import Block, Table
from likewise.ui.report import TEMPLATES
from likewise.ui.tables import around

_MOST_COLUMNS = 10


@dataclass(frozen=True)
class Task:
    question: str
    answer: Sequence[Block]
    grids: Sequence[Table] = ()  # To fill in on the sheet.
    lines: int = 2  # Of room to write in, under them.


@dataclass(frozen=True)
class Exercise:
    method: str
    given: Sequence[Block]
    rules: Sequence[str]
    tasks: Sequence[Task]
    advice: str = ""  # For the teacher, and on neither file.

    def sheet(self, title: str) -> str:
        return self._html(title, is_key=False)

    def key(self, title: str) -> str:
        return self._html(title, is_key=True)

    def _html(self, title: str, is_key: bool) -> str:
        return TEMPLATES.get_template("exercise.html").render(
            exercise=self, title=title.strip() or f"{self.method} by hand", is_key=is_key
        )


def to_fill_in(table: Table, kept: int = 1) -> Table:
    """With only its titles and its first columns, and no row marked."""
    emptied = table.frame.assign(**dict.fromkeys(table.frame.columns[kept:], ""))
    return replace(table, frame=emptied, highlighted=(), formats={})


def the_table(analysis: Analysis, sheet: Sheet, names: list[str]) -> Table:
    """These columns with their cells as typed, after each row's number and any name."""
    if len(names) > _MOST_COLUMNS:
        raise InputError(
            f"An exercise takes at most {_MOST_COLUMNS} columns, and {len(names)} are in use; "
            "on the Data page, ignore some."
        )
    naming = [name for name in RowNames(analysis).columns if name in sheet.frame and name not in names]
    cells: pd.DataFrame = sheet.select([*naming, *names]).texts()
    return Table("the table", around({"row": cells.index}, cells))
