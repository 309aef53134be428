"""What to call a stored row, and finding one by a part of that."""

from typing import Any

import numpy as np
import pandas as pd

from engine.cells import folded
from engine.columns import Role, column_class, naming_columns
from engine.compute import Bools
from likewise.analysis.state import Analysis
from likewise.analysis.tables import Version

_LONGEST_NAME = 60
_ROWS_FOR_A_TITLE = 1000
_MOST_REPEATS = 0.25


class RowNames:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._version = version = analysis.version
        self._labels = labels = analysis.with_role(Role.LABEL)
        self.columns = analysis.results.quick(
            "naming columns",
            (version.serial, tuple(labels)),
            lambda: naming_columns(version.frame, labels or _titles(version)),
        )

    def name(self, row: int) -> str:
        """Such as `14 Elm Street` or `Order 1461`; with its number where names repeat, or it has none."""
        [own] = self._own_names([row])
        return own if own and not self._names_repeat() else self.in_full(row)

    def in_full(self, row: int) -> str:
        """With its number too, since two rows can share a name."""
        return self.all_in_full([row])[row]

    def all_in_full(self, rows: list[int]) -> dict[int, str]:
        names = zip(rows, self._own_names(rows), strict=True)
        return {row: f"{own} (row {row})" if own else f"row {row}" for row, own in names}

    def find(self, words: str) -> list[int]:
        """The rows whose labels hold every word, accents and case aside. A number first finds the row that has it."""
        key = (self._version.serial, tuple(self._labels), words)
        return self._analysis.results.quick("found rows", key, lambda: self._find(words))

    def _find(self, words: str) -> list[int]:
        frame = self._version.frame
        worded = [name for name, kind in self._version.kinds.items() if not column_class(kind).is_measured]
        names = dict.fromkeys([*self.columns, *(self._labels or worded)])
        searched = [_folded(self._version.sheet.text(name)) for name in names]
        holds_all = np.ones(len(frame), bool)
        for word in folded(words).split():
            holds_all &= np.any([_holds(cells, word) for cells in searched], axis=0)
        digits = words.casefold().removeprefix("row").strip()
        numbered = [int(digits)] if digits.isdecimal() and len(digits) < 10 and 0 < int(digits) <= len(frame) else []
        return list(dict.fromkeys([*numbered, *frame.index[holds_all].tolist()]))

    def _names_repeat(self) -> bool:
        """As a customer's does, in a table of orders."""

        def repeat() -> bool:
            names = self._version.frame[self.columns].iloc[:_ROWS_FOR_A_TITLE].dropna(how="all")
            return bool(names.duplicated().mean() > _MOST_REPEATS)

        return self._analysis.results.quick("names repeat", (self._version.serial, tuple(self.columns)), repeat)

    def _own_names(self, rows: list[int]) -> list[str]:
        texts = self._version.sheet.select(self.columns).take([row - 1 for row in rows]).texts().fillna("")
        return [self._own_name(" ".join(cells)) for cells in texts.to_numpy().tolist()]

    def _own_name(self, text: str) -> str:
        name = " ".join(text.split())
        if name and not any(map(str.isalpha, name)):
            name = f"{self.columns[0]} {name}"
        return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _folded(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    has_accents = cells.str.contains(r"[^\x00-\x7f]", na=False)
    return cells.str.lower().mask(has_accents, cells[has_accents].map(folded))


def _holds(cells: "pd.Series[Any]", word: str) -> Bools:
    return np.asarray(cells.str.contains(word, regex=False, na=False), bool)


def _titles(version: Version) -> list[str]:
    """The text columns that can name rows: short, and different in nearly all of them."""
    rows = version.frame.iloc[:_ROWS_FOR_A_TITLE]
    written = {str(name): rows[name].astype("str") for name in version.declared_for(version.names).kinds}
    return [
        name
        for name, cells in written.items()
        if cells.nunique() > 0.9 * len(rows) and cells.str.len().quantile(0.9) <= _LONGEST_NAME
    ]
