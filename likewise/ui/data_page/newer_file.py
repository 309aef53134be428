"""Running the same analysis on a newer file."""

from dataclasses import replace
from functools import partial

import streamlit as st

from engine.words import quoted
from likewise.analysis import Analysis, MissingColumnsError, Upload, use_newer_file
from likewise.ui import session, uploads
from likewise.ui.controls import button, fold
from likewise.ui.text import markdown

_TITLE = "Use a newer file"
_BOX = "newer"
_WITHOUT = "\0without"  # No column can have this name.


def newer_file_form(analysis: Analysis) -> None:
    opened = fold(analysis, _TITLE)
    if opened is None:
        uploads.offer(_BOX, None)
        return
    with opened:
        st.caption(
            "The same reading options, steps, roles and settings are used on it, and groups keep their names. "
            "Cells that you edited and rows that you added by hand are not replayed. It can be undone."
        )
        if uploads.upload_box(_BOX, "The newer file", partial(_accept, analysis)):
            st.rerun()
        intake = session.visit().intakes[_BOX]
        if intake.waiting and isinstance(intake.error, MissingColumnsError):
            _mapping_form(intake.waiting, intake.error)
        else:
            uploads.explain_refusal(_BOX)
            if intake.waiting and intake.waiting.columns:
                button("Match the columns again", partial(uploads.offer, _BOX, replace(intake.waiting, columns={})))


def _accept(analysis: Analysis, upload: Upload) -> None:
    newer = use_newer_file(analysis, upload, session.limits())
    uploads.adopt(newer, f"using {upload.name}")


def _mapping_form(upload: Upload, error: MissingColumnsError) -> None:
    needed = [name for name in error.missing if name in error.needed]
    st.warning(markdown(f"{upload.name}: {error} Nothing has changed yet."))
    if needed and not error.spare:
        st.error(markdown(f"A step needs {quoted(needed[0])}. Add it to the file, or change that step first."))
    else:
        with st.form(f"mapping:{upload.serial}", border=False):
            with st.grid(3):
                columns = {name: _column_box(name, error) for name in error.missing}
            if st.form_submit_button("Use the file", type="primary"):
                uploads.offer(_BOX, replace(upload, columns=columns))
                st.rerun()
    button("Dismiss", partial(uploads.offer, _BOX, None), key=f"dismiss:{_BOX}", type="tertiary")


def _column_box(name: str, error: MissingColumnsError) -> str | None:
    names = {} if name in error.needed else {_WITHOUT: "(go on without it)"}
    names |= {each: each for each in error.spare}
    start = list(names).index(error.guesses[name]) if name in error.guesses else 0
    chosen = st.selectbox(markdown(f"{quoted(name)} is now"), list(names), start, names.__getitem__)
    return None if chosen == _WITHOUT else chosen
