"""A form that overrides each of the reader's guesses."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.files import DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, ONE_COLUMN, SEPARATORS, Table, sheet_names
from likewise.analysis import Upload
from likewise.ui import session

_AUTOMATIC = "automatic"


def reading_options(name: str, upload: Upload, found: Table | None, on_submit: Callable[[Upload], None]) -> None:
    sheets = found.sheets if found else sheet_names(upload.raw, session.limits())
    choices: dict[str, tuple[str, Mapping[Any, str]]] = {
        "sheet": ("Sheet", {sheet: sheet for sheet in sheets}),
        "encoding": ("Encoding", {} if sheets else ENCODINGS),
        "separator": ("Separator", {} if sheets else SEPARATORS | {" ": "space", ONE_COLUMN: "none (one column)"}),
        "decimal": ("Decimal mark", DECIMAL_MARKS),
        "date_order": ("Date order", DATE_ORDERS),
        "drop_totals": ("Rows that may be totals", {True: "drop them all", False: "keep them all"}),
    }
    options = {}
    with st.form(f"reading:{name}:{upload.serial}", border=False):
        with st.grid(3):
            for option, (label, names) in choices.items():
                if names:
                    guess = getattr(found, option, None)
                    options[option] = _option_box(label, names, upload.options.get(option), guess)
            guessed = _AUTOMATIC + (f": {found.header_row}" if found and found.header_row is not None else "")
            options["header_row"] = st.number_input(
                "Header's line (0 for none)", 0, None, upload.options.get("header_row"), placeholder=guessed
            )
        if st.form_submit_button("Read again"):
            given = {option: value for option, value in options.items() if value is not None}
            on_submit(replace(upload, options=given))
            st.rerun()


def _option_box(label: str, names: Mapping[Any, str], given: Any, guess: Any) -> Any:
    """None leaves it to the reader. An encoding that is not listed can be typed."""
    automatic = f"{_AUTOMATIC}: {names.get(guess, guess)}" if guess and given is None else _AUTOMATIC
    listed = {given: str(given), None: automatic, **names}
    return st.selectbox(
        label,
        list(listed),
        list(listed).index(given),
        lambda key: listed.get(key, key),
        accept_new_options=names is ENCODINGS,
        placeholder=automatic,
    )
