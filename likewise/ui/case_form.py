"""The form for the new case, and the answers for a file of them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from engine.errors import InputError
from engine.words import counted, exact, listing, quoted, shortened
from likewise.analysis import Fact, Facts, NewCase, Upload
from likewise.analysis.row_names import RowNames
from likewise.analysis.row_picker import RowPicker
from likewise.ui import session
from likewise.ui.blocks import Blocks, Interactive, Table, Text, Whole
from likewise.ui.case_fields import field_for, is_wide
from likewise.ui.controls import IN_VIEW, Buttons, Counter, Select, TextBox, button, fold, in_batches
from likewise.ui.render import errors_shown
from likewise.ui.tables import SHOWN_ROWS
from likewise.ui.text import markdown
from likewise.ui.uploads import explain_refusal, upload_box

_SOURCES = {"typed": "Type it", "row": "Start from a row", "file": "Upload a file"}
_FIELD = "new_case.values."
_MOST_FOLDED_AT_ONCE = 80
_LONGEST_TOLD = 300  # Characters of a cell.


def name_of_case(case: NewCase) -> str:
    """To stand in a sentence. A typed case has none."""
    if case.file:
        return case.uploaded.name(case.number.value)
    if not case.stored_row:
        return ""
    name = RowNames(case.analysis).name(case.stored_row)
    if case.is_example:
        return f"the example ({name})"
    return f"{name} as changed" if case.changed else name


def case_in_words(case: NewCase, order: Sequence[str]) -> str:
    """The changed fields first, and then those that matter most."""
    known = case.known_values
    names = [name for name in dict.fromkeys([*case.changed, *order]) if name in known]
    stored = case.values_of_row(case.stored_row) if case.stored_row else {}

    def told(name: str) -> str:
        was = f" (was {shortened(stored[name], _LONGEST_TOLD)})" if stored and name in case.changed else ""
        return f"{name} {shortened(known[name], _LONGEST_TOLD)}{was}"

    cells = listing(map(told, names), most=IN_VIEW + (len(names) == IN_VIEW + 1))
    return f"The case: {cells}." + f" Unknown: {counted(len(case.unknown), 'field')}." * bool(case.unknown)


def facts_of_case(case: NewCase) -> Facts:
    return {_FIELD + name: Fact(name, exact(value)) for name, value in case.known_values.items()}


def is_field(fact_name: str) -> bool:
    return fact_name.startswith(_FIELD)


def case_form(case: NewCase, order: Sequence[str]) -> Blocks:
    """`order` has the case's columns, those that matter most first."""
    yield Interactive(partial(_draw_form, case, order))


def cases_to_rank(case: NewCase) -> Blocks:
    yield Interactive(partial(_draw_rows_or_file, case))


def file_answers(case: NewCase, answers: Callable[[slice], pd.DataFrame], formats: dict[str, str]) -> Blocks:
    """Every uploaded case with its result: the first ones on the page, and all in the download."""
    if case.file is None:
        return
    count = len(case.file.sheet.frame)
    yield Text(f"All {counted(count, 'new case')}", "heading")
    if unread := case.uploaded.unread():
        yield Text(f"A cell cannot be read in case{'s' * (len(unread) > 1)} {listing(unread)}; see flags.", "warning")
    first = slice(SHOWN_ROWS)
    looked_at = [case.number.value - 1] if case.number.value <= SHOWN_ROWS else []
    whole = Whole(lambda: case.uploaded.with_answers(answers(slice(None))), count)
    yield Table("new cases", case.uploaded.listing(answers(first), first), looked_at, formats, whole)
    if count > SHOWN_ROWS:
        yield Text(f"The first {SHOWN_ROWS} are shown; the download has them all.", "note")


def _draw_form(case: NewCase, order: Sequence[str]) -> None:
    with st.container(border=True):
        Buttons(case.source, "New case", _SOURCES).draw()
        # A container for each part, so that one appearing does not make the browser rebuild the fields.
        with st.container():
            if case.source.value == "row":
                _draw_picker(RowPicker(case))
            elif case.source.value == "file":
                _draw_file(case, order)
        if case.source.value != "file":
            _draw_fields(case, order)
            with st.container(horizontal=True, vertical_alignment="center"):
                _draw_state(case)


def _draw_picker(picker: RowPicker) -> None:
    with st.grid(2, min_column_width=220, vertical_alignment="bottom"):
        TextBox(picker.search, "Find a row", help="Type part of its name, or its number, and press Enter.").draw()
        Select(picker.row, "Row", picker.titles()).draw()
    if not picker.found:
        st.caption("No row has those words.")
    elif picker.search.value.strip() and len(picker.found) > 1:
        narrow = " Type more to narrow it down." if picker.has_more else ""
        st.caption(f"{len(picker.found):,} rows have those words; choose one under Row.{narrow}")


def _draw_fields(case: NewCase, order: Sequence[str]) -> None:
    order = case.fields_in(order)
    example = case.field_values if case.is_example else {}
    known = case.known_values

    def placeholder(name: str) -> str:
        if case.is_worked_out(name):
            return "worked out"
        if example.get(name) is not None:
            return f"e.g. {case.written(example[name])}"
        return "unknown" if name not in known or case.is_example else "blank"

    def draw(names: Sequence[str]) -> None:
        fields = [field_for(case, case.cells[name], name, name, placeholder(name)) for name in names]
        for field in filter(is_wide, fields):
            field.draw()
        fields = [field for field in fields if not is_wide(field)]
        with st.grid(5, min_column_width=135, vertical_alignment="bottom"):
            for field in in_batches(case.analysis, "case", fields, _MOST_FOLDED_AT_ONCE):
                field.draw()

    draw(order[:IN_VIEW])
    if (rest := order[IN_VIEW:]) and (opened := fold(case.analysis, counted(len(rest), "more field"))):
        with opened:
            draw(rest)


def _draw_state(case: NewCase) -> None:
    """What the answer is about, since fields can be folded away."""
    if case.is_example and case.stored_row:
        example = RowNames(case.analysis).in_full(case.stored_row)
        st.caption(markdown(f"Until you fill in a field, {example} is the example."), width="content")
        button("Start from it", partial(case.start_from, case.stored_row), type="tertiary", icon=":material/edit:")
    elif case.stored_row and case.changed:
        st.caption(markdown(f"Changed: {listing(case.changed)}."), width="content")
        button("Put its own values back", case.start_again, type="tertiary", icon=":material/replay:")
    elif case.changed:
        if case.unknown:
            filled = f"{len(case.columns) - len(case.unknown)} of {len(case.columns)} fields"
            st.caption(f"Going by {filled}. The rest are unknown.", width="content")
        button("Clear the form", case.start_again, type="tertiary", icon=":material/replay:")


def _draw_file(case: NewCase, order: Sequence[str]) -> None:
    _draw_upload(case)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=170):
            Counter(case.number, "Case to look at").draw()
        # The headline gives the reason where a case has no values.
        with suppress(InputError):
            waiting = "" if case.file else "No file yet. "
            st.caption(markdown(waiting + case_in_words(case, order)))


def _draw_rows_or_file(case: NewCase) -> None:
    stored = "row" if case.source.value == "row" else "typed"
    Buttons(case.source, "Rank", {stored: "The table's rows", "file": "A file of new cases"}).draw()
    if case.source.value == "file":
        _draw_upload(case)


def _draw_upload(case: NewCase) -> None:
    if upload_box("cases", "A file with a row for each new case", partial(_accept, case)):
        st.rerun()
    explain_refusal("cases")
    with errors_shown():
        _file_notes(case)


def _accept(case: NewCase, upload: Upload) -> None:
    case.uploaded.upload(upload, session.limits(), session.admit)


def _file_notes(case: NewCase) -> None:
    if case.file and case.file.name:
        st.caption(markdown(" ".join([f"From {case.file.name}.", *case.uploaded.notes])))
    if absent := case.uploaded.absent_columns:
        st.warning(markdown(f"The file has no {listing(map(quoted, absent), 'or')}, so every case is blank there."))
