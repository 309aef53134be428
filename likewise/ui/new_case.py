"""The new case: typed into a form, picked from the table, or one of an uploaded file's."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from engine.columns import Encoded, Kind, commonest_levels, find_column, match_columns, typical_row
from engine.files import beside
from engine.words import counted, exact
from likewise.analysis import Analysis, Upload, Version, numbered
from likewise.ui.blocks import Blocks, Interactive, Table, Text
from likewise.ui.render import errors_shown
from likewise.ui.settings import CategoryCell, Choice, DateCell, NumberCell, Setting, Whole, in_batches
from likewise.ui.tables import SHOWN_ROWS, around
from likewise.ui.text import markdown
from likewise.ui.uploads import explain_refusal, read_upload, upload_box

_SOURCES = {"typed": "Type it", "row": "Pick a row", "file": "Upload a file"}
_MOST_OPTIONS = 300


class NewCase:
    def __init__(self, analysis: Analysis, columns: list[str]) -> None:
        self._analysis, self._columns = analysis, columns
        self.source = Choice(analysis, "cases.from", "New case", "typed", _SOURCES, buttons=True)
        self.row = Whole(analysis, "cases.row", "Row", 1, 1, len(analysis.frame))
        self.file = analysis.new_cases.frame if analysis.new_cases and self.source.value == "file" else None
        self.number = Whole(
            analysis, "cases.number", "Case to look at", 1, 1, 1 if self.file is None else len(self.file)
        )
        self.cells = {name: self._cell(name) for name in columns}

    @property
    def all_settings(self) -> list[Setting]:
        return [self.source, self.row, *self.cells.values()]

    @property
    def stored_row(self) -> int | None:
        return int(self.row.value) if self.source.value == "row" else None

    @property
    def title(self) -> str:
        if self.file is not None:
            return f"Case {self.number.value}"
        return f"Row {self.stored_row}" if self.stored_row else "The new case"

    @cached_property
    def key(self) -> str:
        if self.file is not None and self._analysis.new_cases:
            return repr((self._columns, self._analysis.new_cases.serial, self.number.value))
        return repr((self._columns, self.stored_row or [cell.value for cell in self.cells.values()]))

    @property
    def frame(self) -> pd.DataFrame:
        """One row. Until a file is uploaded, the typed case stands in for it."""
        return self._analysis.remember("case", self.key, self._frame)

    @cached_property
    def values(self) -> dict[str, Any]:
        """As plain Python values, which read back as the same case."""
        return dict(zip(self._columns, map(_plain, self.frame.astype(object).iloc[0]), strict=True))

    def encoded(self) -> Encoded:
        """Against the features. Every model of them takes this without converting it again."""
        return self._analysis.remember("encoded case", self.key, lambda: self._analysis.encoded().conform(self.frame))

    def whole_row(self) -> dict[str, Any]:
        """The values, with an uploaded case's other columns too, such as its name."""
        if self.file is None:
            return self.values
        found = {str(name): find_column(name, list(self.file)) for name in self._analysis.frame}
        return {name: _plain(self.file[own].loc[self.number.value]) for name, own in found.items() if own is not None}

    def described(self) -> dict[str, str]:
        return {f"New case: {name}": exact(value) for name, value in self.values.items()}

    def form(self) -> Blocks:
        yield Interactive(self._draw)

    def answers_table(self, answer: Callable[[pd.DataFrame], pd.DataFrame], formats: dict[str, Any]) -> Blocks:
        """Every uploaded case with its result: the first ones on the page, and all in the download."""
        if (cases := self.file) is None:
            return
        shown = cases.iloc[:SHOWN_ROWS]
        yield Text(f"All {counted(len(cases), 'new case')}", "heading")
        # A case's name stays beside its answer, and the inputs go last.
        naming = [name for name in shown if find_column(name, self._columns) is None]
        frame = beside(around({"case": shown.index}, shown[naming]), answer(shown))
        frame = beside(frame, shown.drop(columns=naming))
        looked_at = [self.number.value - 1] if self.number.value <= len(shown) else []
        whole = (lambda: beside(cases, answer(cases)), len(cases))
        yield Table("new cases", frame, looked_at, formats, whole)
        if len(shown) < len(cases):
            yield Text(f"The first {len(shown)} are shown; the download has them all.", "note")

    def _frame(self) -> pd.DataFrame:
        if self.stored_row:
            return self._analysis.frame.loc[[self.stored_row], self._columns]
        if self.file is not None:
            return match_columns(self.file.loc[[self.number.value]], self._columns)
        dtypes = {Kind.NUMBER: "float64", Kind.DATE: "datetime64[us]"}
        cells = {
            name: pd.Series([cell.value], dtype=dtypes.get(self._analysis.kind(name), "str"))
            for name, cell in self.cells.items()
        }
        return pd.DataFrame(cells)

    def _draw(self) -> None:
        with st.container(border=True):
            self.source.draw()
            if self.source.value == "typed":
                with st.grid(5, min_column_width=135, vertical_alignment="bottom"):
                    for cell in in_batches(self._analysis, "cases.batch", list(self.cells.values())):
                        cell.draw()
                return
            if self.source.value == "file" and upload_box("cases", "A file with a row for each new case", self._accept):
                st.rerun()
            explain_refusal("cases")
            with st.container(horizontal=True, vertical_alignment="bottom"), errors_shown():
                with st.container(width=170):
                    (self.row if self.stored_row else self.number).draw()
                cells = ", ".join(f"{name} {exact(value)}" for name, value in list(self.values.items())[:20])
                st.caption(
                    markdown(
                        cells if self.stored_row or self.file is not None else f"Until then, the typed case: {cells}"
                    )
                )
            if self.file is not None and (cases := self._analysis.new_cases) and cases.change:
                st.caption(markdown(cases.change))

    def _accept(self, upload: Upload) -> None:
        analysis = self._analysis
        stored = replace(analysis.reading, frame=analysis.frame)
        table = read_upload(upload, like=stored)
        match_columns(table.frame, self._columns)
        analysis.new_cases = Version(numbered(table.frame), {}, " ".join([f"From {upload.name}.", *table.notes]))

    def _cell(self, name: str) -> Setting:
        analysis, kind = self._analysis, self._analysis.kind(name)
        typical = _plain(analysis.remember("typical", None, lambda: typical_row(analysis.frame))[name])
        if kind == Kind.NUMBER:
            whole = not typical or typical == round(typical)
            step = 1.0 if whole else 10.0 ** min(-1, math.floor(math.log10(abs(typical))) - 2)
            return NumberCell(analysis, f"case.{name}", name, typical, step)
        if kind == Kind.DATE:
            return DateCell(analysis, f"case.{name}", name, typical)
        options = analysis.remember(
            f"levels {name}", None, lambda: commonest_levels(analysis.frame[name], _MOST_OPTIONS)
        )
        return CategoryCell(analysis, f"case.{name}", name, typical, options)


def _plain(value: Any) -> Any:
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return exact(value)
    value = value.item() if hasattr(value, "item") else value
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
