"""Taking a file in: asking about what is ambiguous, and keeping the current work if it is refused."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.errors import AmbiguousError, InputError
from engine.files import NotATableError
from likewise.analysis import PASTED, UPLOADED, Analysis, Upload, is_saved_analysis, open_upload
from likewise.hosting import Intake, NoRoomError, release_free_memory
from likewise.ui import frame, session, warm_up
from likewise.ui.controls import button
from likewise.ui.reading_options import reading_options
from likewise.ui.text import markdown
from likewise.ui.waiting import turn

# Starlette would otherwise spool any upload over 1 MB through a temporary file. Zero means never.
MultiPartParser.spool_max_size = 0


def table_box() -> bool:
    """Whether a table has just been accepted. A saved analysis goes on to the page that it was saved from."""
    label = "Upload a table (CSV, Excel, ods or Parquet) or a saved analysis"
    if not upload_box("table", label, _accept_table, pasting=True):
        return False
    if seen := [page for page in session.workspace().analyses[UPLOADED].pages_seen if page in frame.TITLES]:
        st.switch_page(frame.script_of(seen[-1]))
    return True


def upload_box(name: str, label: str, accept: Callable[[Upload], None], pasting: bool = False) -> bool:
    """Whether a file has just been accepted."""
    intake = _intake(name)
    file = st.file_uploader(label, key=f"file:{name}:{intake.round}")
    if file is not None:
        offer(name, Upload(file.name, file.getvalue()))
        intake.round += 1
        # A new key empties the box, but Streamlit would keep its copies until the session ends.
        file.close()
        if (context := get_script_run_ctx()) and hasattr(context.uploaded_file_mgr, "remove_file"):
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    if pasting:
        _paste_box(name)
    if intake.waiting is None or intake.error:
        return False
    _read(intake, intake.waiting, accept)
    if intake.error:
        st.rerun()
    return True


def offer(name: str, upload: Upload | None) -> None:
    intake = _intake(name)
    intake.waiting = upload
    intake.error = None


def explain_refusal(name: str) -> None:
    """Why the box's last file was not taken, and what can be done about it."""
    intake = _intake(name)
    upload = intake.waiting
    error = intake.error
    if upload is None or error is None:
        return
    if isinstance(error, AmbiguousError):
        st.warning(markdown(f"{upload.name}: {error.question} Which is it?"))
        with st.container(horizontal=True):
            for value, meaning in error.choices.items():
                answered = replace(upload, options={**upload.options, error.option: value})
                button(meaning, partial(offer, name, answered))
    else:
        st.error(markdown(f"{upload.name}: {error}"))
        if upload.raw:
            with st.expander("Try other reading options"):
                reading_options(name, upload, None, partial(offer, name))
    button("Dismiss", partial(offer, name, None), key=f"dismiss:{name}", type="tertiary")


def adopt(analysis: Analysis, change: str) -> None:
    """Make it the person's own table, if there is room for it."""
    if session.visits().budget.is_tight:
        analysis.compact()
    session.admit(analysis)
    session.workspace().adopt(analysis, change)


def _intake(name: str) -> Intake:
    return session.visit().intakes.setdefault(name, Intake())


def _paste_box(name: str) -> None:
    with (
        st.popover("Paste cells instead", type="tertiary", icon=":material/content_paste:"),
        st.form(f"paste:{name}", True, border=False),
    ):
        text = st.text_area("Cells copied from a spreadsheet, with their column names", height=160)
        if st.form_submit_button("Read"):
            offer(name, Upload(PASTED, text.encode(errors="replace")))


def _read(intake: Intake, upload: Upload, accept: Callable[[Upload], None]) -> None:
    with warm_up.notice(), st.spinner("Reading…"), turn(session.visits().budget.is_tight):
        try:
            accept(upload)
            intake.waiting = None
            session.visits().keep_within_budget(session.visit())
        except InputError as error:
            # A traceback would keep the half-read file alive.
            intake.error = error.with_traceback(None)
            error.__cause__ = error.__context__ = None
            if isinstance(error, NotATableError | NoRoomError) or is_saved_analysis(upload.name, upload.raw):
                intake.waiting = Upload(upload.name, b"")  # No reading option would help.
    release_free_memory()


def _accept_table(upload: Upload) -> None:
    workspace = session.workspace()
    workspace.drop_results()
    previous = workspace.analyses.get(UPLOADED)
    analysis = open_upload(upload, session.limits(), previous)
    is_read_again = previous and previous.upload and previous.upload.raw is upload.raw
    adopt(analysis, "reading it again" if is_read_again else f"the upload of {upload.name}")
