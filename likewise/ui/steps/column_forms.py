"""The forms for the steps that add columns."""

from functools import partial
from typing import Any, NoReturn

import streamlit as st

from engine.errors import InputError
from engine.words import counted, listing
from likewise import BringIn, Compute
from likewise.analysis import Analysis, Step, Upload, read_second_table, steps
from likewise.ui import session
from likewise.ui.steps.fields import Fields, Maker
from likewise.ui.text import markdown
from likewise.ui.uploads import explain_refusal, upload_box

_MOST_COLUMNS_LISTED = 40
_REPEATS = {"refuse": "stop and tell me", "first": "take its first row", "last": "take its last row"}


def compute_form(fields: Fields, step: Any) -> Maker[Step]:
    options = fields.options
    references = options.references()
    first, second = st.columns([1, 2])
    with first:
        name = fields.text("New column's name", step.name if step else "")
    with second:
        formula = fields.text("Formula", step.formula if step else "", "such as price / [floor area]")
    st.caption(markdown(f"Columns: {listing(references, most=_MOST_COLUMNS_LISTED) or 'none holds numbers or dates'}."))
    with st.expander("What a formula can do"):
        signs = {"+ - * / ^ ( )": "arithmetic", "sold - listed": "the days between two dates"}
        st.markdown("\n".join(f"- `{how}`: {what}" for how, what in (signs | options.functions()).items()))
    return partial(Compute, name.strip() or formula.strip().removeprefix("=").strip(), formula)


def bring_in_form(fields: Fields, step: Any) -> Maker[Step]:
    options = fields.options
    analysis = options.analysis
    label = (
        "Another second table, to take this one's place" if step else "The second table (CSV, Excel, ods or Parquet)"
    )
    if upload_box(steps.LOOKUP, label, partial(_accept, analysis)):
        st.rerun()
    explain_refusal(steps.LOOKUP)
    waiting = analysis.second_tables.get(steps.LOOKUP)
    if not waiting and not step:
        return _no_table
    theirs = waiting.sheet if waiting else step.sheet
    if waiting:
        fields = fields.about(waiting.serial)
        st.caption(markdown(" ".join([f"{waiting.name} has {counted(len(theirs.frame), 'row')}.", *waiting.notes[:3]])))
    names = [str(name) for name in theirs.frame.columns]
    key, their_key = options.likely_keys(waiting) if waiting else (step.key, step.their_key)
    with st.grid(3):
        key = fields.one_of("Key in this table", options.names, key)
        their_key = fields.one_of("Key in the second table", names, their_key)
        repeats = fields.one_of("If a key has several rows there", _REPEATS, step and step.repeats)
    others = {name: name for name in names if name != their_key}
    columns = fields.about(their_key).several("Columns to bring in", others, (step and step.columns) or list(others))
    return partial(BringIn, theirs, key, their_key, tuple(columns), repeats)


def _accept(analysis: Analysis, upload: Upload) -> None:
    table = read_second_table(upload, session.limits())
    session.admit(table)
    analysis.keep_second_table(steps.LOOKUP, table)


def _no_table() -> NoReturn:
    raise InputError("Upload the second table first.")
