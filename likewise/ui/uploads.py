"""Taking a file in: asking about what is ambiguous, and keeping the current work if it is refused."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.cells import DATE_ORDERS, DECIMAL_MARKS
from engine.errors import AmbiguousError, InputError
from engine.files import CODE_PAGES, ONE_COLUMN, SEPARATORS, Table, read_table, sheet_names
from likewise.analysis import PASTED, Analysis, Upload
from likewise.saving import is_saved_analysis, reopen
from likewise.ui import session
from likewise.ui.text import markdown

# Starlette would otherwise spool any upload over 1 MB through a temporary file. Zero means never.
MultiPartParser.spool_max_size = 0

_AUTOMATIC = "automatic"
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16"} | {
    name: f"{language} ({name})" for name, language in CODE_PAGES.items()
}
_ENCODINGS |= {"cp1250": "Central European (cp1250)", "cp1251": "Cyrillic (cp1251)", "gb18030": "Chinese (gb18030)"}


@dataclass
class _Intake:
    """One upload box's state. A refused file waits here, in case other options would read it."""

    round: int = 0
    waiting: Upload | None = None
    error: InputError | None = None


def upload_box(name: str, label: str, accept: Callable[[Upload], None], pasting: bool = False) -> bool:
    """Whether a file has just been accepted."""
    intake = _intake(name)
    file = st.file_uploader(label, key=f"file:{name}:{intake.round}")
    if file is not None:
        offer(name, Upload(file.name, file.getvalue()))
        intake.round += 1
        # A new key empties the box, but Streamlit would keep its copy until the session ends.
        if (context := get_script_run_ctx()) and hasattr(context.uploaded_file_mgr, "remove_file"):
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    if pasting:
        with (
            st.popover("Paste cells instead", type="tertiary", icon=":material/content_paste:"),
            st.form(f"paste:{name}", True, border=False),
        ):
            text = st.text_area("Cells copied from a spreadsheet, with their column names", height=160)
            if st.form_submit_button("Read"):
                offer(name, Upload(PASTED, text.encode(errors="replace")))
    if intake.waiting and not intake.error:
        try:
            with st.spinner("Reading…"):
                accept(intake.waiting)
        except InputError as error:
            intake.error = error.with_traceback(None)
            st.rerun()
        intake.waiting = None
        return True
    return False


def offer(name: str, upload: Upload | None) -> None:
    intake = _intake(name)
    intake.waiting, intake.error = upload, None


def table_box() -> bool:
    return upload_box(
        "table", "Upload a table (CSV, Excel, ods or Parquet) or a saved analysis", _accept_table, pasting=True
    )


def read_upload(upload: Upload, **more: Any) -> Table:
    return read_table(upload.raw, limits=session.limits(), **upload.options, **more)


def reading_options(name: str, upload: Upload, found: Table | None, on_submit: Callable[[Upload], None]) -> None:
    """A form that overrides each of the reader's guesses."""
    sheets = found.sheets if found else sheet_names(upload.raw, session.limits())
    choices: dict[str, tuple[str, dict[Any, str]]] = {
        "sheet": ("Sheet", {sheet: sheet for sheet in sheets}),
        "encoding": ("Encoding", {} if sheets else _ENCODINGS),
        "separator": ("Separator", {} if sheets else SEPARATORS | {" ": "space", ONE_COLUMN: "none (one column)"}),
        "decimal": ("Decimal mark", DECIMAL_MARKS),
        "date_order": ("Date order", DATE_ORDERS),
        "drop_totals": ("Rows that may be totals", {True: "drop them all", False: "keep them all"}),
    }
    options = {}
    with st.form(f"reading:{name}:{id(upload)}", border=False):
        with st.grid(3):
            for option, (label, names) in choices.items():
                if names:
                    options[option] = _option_box(
                        label, names, upload.options.get(option), getattr(found, option, None)
                    )
            guessed = _AUTOMATIC + (f": {found.header_row}" if found and found.header_row is not None else "")
            options["header_row"] = st.number_input(
                "Header's line (0 for none)", 0, None, upload.options.get("header_row"), placeholder=guessed
            )
        if st.form_submit_button("Read again"):
            on_submit(
                replace(upload, options={option: value for option, value in options.items() if value is not None})
            )
            st.rerun()


def _option_box(label: str, names: dict[Any, str], given: Any, guess: Any) -> Any:
    """None leaves it to the reader. An encoding that is not listed can be typed."""
    automatic = f"{_AUTOMATIC}: {names.get(guess, guess)}" if guess and given is None else _AUTOMATIC
    listed = {given: str(given)} | {None: automatic} | names
    return st.selectbox(
        label,
        list(listed),
        list(listed).index(given),
        lambda key: listed.get(key, key),
        accept_new_options=names is _ENCODINGS,
        placeholder=automatic,
    )


def _intake(name: str) -> _Intake:
    intake: _Intake = st.session_state.setdefault(f"intake:{name}", _Intake())
    return intake


def _accept_table(upload: Upload) -> None:
    visit = session.visit()
    if is_saved_analysis(upload.name, upload.raw):
        visit.adopt(reopen(upload.raw, session.limits()))
        return
    analysis = Analysis.of(upload.name, read_upload(upload))
    analysis.upload = upload
    pa.default_memory_pool().release_unused()  # Arrow would hold on to what the text took.
    previous = visit.analyses.get(session.UPLOADED)
    if previous and (
        list(previous.frame) == list(analysis.frame) or (previous.upload and previous.upload.raw is upload.raw)
    ):
        # The same table read again or corrected keeps its settings.
        analysis.settings, analysis.new_cases, analysis.pins = (previous.settings, previous.new_cases, previous.pins)
    visit.adopt(analysis)


def explain_refusal(name: str) -> None:
    """Why the box's last file was not taken, and what can be done about it."""
    upload, error = _intake(name).waiting, _intake(name).error
    if upload is None or error is None:
        return
    if isinstance(error, AmbiguousError):
        st.warning(markdown(f"{upload.name}: {error.question} Which is it?"))
        with st.container(horizontal=True):
            for value, meaning in error.choices.items():
                answered = replace(upload, options={**upload.options, error.option: value})
                st.button(markdown(meaning), on_click=offer, args=(name, answered))
        return
    st.error(markdown(f"{upload.name}: {error}"))
    if upload.raw and not is_saved_analysis(upload.name, upload.raw):
        with st.expander("Try other reading options"):
            reading_options(name, upload, None, lambda changed: offer(name, changed))
    st.button("Dismiss", key=f"dismiss:{name}", type="tertiary", on_click=offer, args=(name, None))
