"""The form for the new case, and the answers for a file of them."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.errors import InputError
from engine.words import counted, exact, listing, quoted
from likewise.analysis import Fact, Facts, NewCase, Upload
from likewise.analysis.settings import CategoryCell, DateCell, NumberCell, Setting
from likewise.ui import session
from likewise.ui.blocks import Blocks, Interactive, Table, Text, Whole
from likewise.ui.controls import Buttons, Control, Counter, in_batches
from likewise.ui.render import errors_shown
from likewise.ui.tables import SHOWN_ROWS
from likewise.ui.text import markdown
from likewise.ui.uploads import explain_refusal, upload_box

_SOURCES = {"typed": "Type it", "row": "Pick a row", "file": "Upload a file"}
_MOST_CELLS_TOLD = 20


@dataclass
class _NumberField(Control[NumberCell]):
    def draw(self) -> None:
        value = None if self.setting.value is None else float(self.setting.value)
        bound = self._bind(value, can_be_cleared=True)
        st.number_input(value=None, step=self.setting.step, format="%g", placeholder="blank", **bound)


@dataclass
class _DateField(Control[DateCell]):
    def draw(self) -> None:
        day = None if self.setting.value is None else datetime.datetime.fromisoformat(self.setting.value).date()
        bound = self._bind(day, lambda picked: picked and picked.isoformat(), can_be_cleared=True)
        st.date_input(value=None, min_value=datetime.date.min, max_value=datetime.date.max, **bound)


@dataclass
class _CategoryField(Control[CategoryCell]):
    def draw(self) -> None:
        value = self.setting.value
        options = list(dict.fromkeys([*self.setting.options, *([] if value is None else [value])]))
        bound = self._bind(value, can_be_cleared=True)
        st.selectbox(options=options, index=None, accept_new_options=True, placeholder="blank", **bound)


@dataclass
class _WrittenField(Control[Setting[Any]]):
    """For what the browser's own fields would misread or cut short: decimal commas, and times of day."""

    text: str
    read: Callable[[str], Any]

    def draw(self) -> None:
        st.text_input(value=self.text, placeholder="blank", **self._bind(self.text, self.read))


def title_of(case: NewCase) -> str:
    if case.file:
        return f"Case {case.number.value}"
    return f"Row {case.stored_row}" if case.stored_row else "The new case"


def facts_of_case(case: NewCase) -> Facts:
    return {case.cells[name].name: Fact(f"New case: {name}", exact(value)) for name, value in case.values.items()}


def case_form(case: NewCase) -> Blocks:
    yield Interactive(partial(_draw_form, case))


def file_answers(case: NewCase, answers: Callable[[slice], pd.DataFrame], formats: dict[str, str]) -> Blocks:
    """Every uploaded case with its result: the first ones on the page, and all in the download."""
    if case.file is None:
        return
    count = len(case.file.sheet.frame)
    yield Text(f"All {counted(count, 'new case')}", "heading")
    if unread := case.unread_cases():
        yield Text(f"A cell cannot be read in case{'s' * (len(unread) > 1)} {listing(unread)}; see flags.", "warning")
    first = slice(SHOWN_ROWS)
    looked_at = [case.number.value - 1] if case.number.value <= SHOWN_ROWS else []
    whole = Whole(lambda: case.file_with(answers(slice(None))), count)
    yield Table("new cases", case.file_listing(answers(first), first), looked_at, formats, whole)
    if count > SHOWN_ROWS:
        yield Text(f"The first {SHOWN_ROWS} are shown; the download has them all.", "note")


def _draw_form(case: NewCase) -> None:
    with st.container(border=True):
        Buttons(case.source, "New case", _SOURCES).draw()
        if case.source.value == "typed":
            with st.grid(5, min_column_width=135, vertical_alignment="bottom"):
                for field in in_batches(case.analysis, "case", [_field(case, name) for name in case.columns]):
                    field.draw()
            return
        if case.source.value == "file":
            if upload_box("cases", "A file with a row for each new case", partial(_accept, case)):
                st.rerun()
            explain_refusal("cases")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            with st.container(width=170):
                (Counter(case.row, "Row") if case.stored_row else Counter(case.number, "Case to look at")).draw()
            # The headline gives the reason where a case has no values.
            with suppress(InputError):
                st.caption(markdown(_cells_in_words(case)))
        with errors_shown():
            _file_notes(case)


def _accept(case: NewCase, upload: Upload) -> None:
    case.upload(upload, session.limits(), session.admit)


def _cells_in_words(case: NewCase) -> str:
    cells = ", ".join(f"{name} {exact(value)}" for name, value in list(case.values.items())[:_MOST_CELLS_TOLD])
    return cells if case.stored_row or case.file else f"Until then, the typed case: {cells}"


def _file_notes(case: NewCase) -> None:
    if case.file and case.file.name:
        st.caption(markdown(" ".join([f"From {case.file.name}.", *case.file_notes])))
    if absent := case.absent_columns:
        st.warning(markdown(f"The file has no {listing(map(quoted, absent), 'or')}, so every case is blank there."))


def _field(case: NewCase, name: str) -> Control[Any]:
    cell = case.cells[name]
    match cell:
        case CategoryCell():
            return _CategoryField(cell, name)
        case NumberCell() if case.decimal_mark == ".":
            return _NumberField(cell, name)
        case DateCell(has_times=False):
            return _DateField(cell, name)
    return _WrittenField(cell, name, case.written(name), partial(case.read, name))
