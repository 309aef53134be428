"""The list of steps, and the one form that is open."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

import streamlit as st

from engine.errors import InputError
from engine.words import quoted
from likewise import RFM, BringIn, Compute, Pivot, Summarise
from likewise.analysis import Analysis, FormulaError, Step, StepOptions, next_step_options, steps
from likewise.ui import session, uploads
from likewise.ui.controls import button
from likewise.ui.steps.column_forms import bring_in_form, compute_form
from likewise.ui.steps.fields import Fields, Maker
from likewise.ui.steps.filter_form import filter_form
from likewise.ui.steps.summary_forms import pivot_form, summary_form
from likewise.ui.text import markdown

_OPEN = "step form"
_HELP = "Steps shape the table for every page. Your file stays as it is, and a step can be changed or removed later."

_numbers = count()


@dataclass(frozen=True)
class _Form:
    title: str
    icon: str
    draw: Callable[[Fields, Any], Maker[Step]]  # Given the step to change, or None.


_KEEP = _Form("Keep rows", "filter_alt", filter_form)
_SUMMARISE = _Form("Summarise", "functions", summary_form)
_FORMS: dict[type[Step], _Form] = {
    Summarise: _SUMMARISE,
    RFM: _SUMMARISE,
    Pivot: _Form("Pivot", "pivot_table_chart", pivot_form),
    Compute: _Form("Compute a column", "calculate", compute_form),
    BringIn: _Form("Bring in columns", "join_left", bring_in_form),
}


@dataclass(frozen=True)
class _Opened:
    form: _Form
    at: int | None  # The position of the step that is being changed.
    steps: tuple[int, ...]  # Those of the analysis when it was opened, by identity.
    number: int = field(default_factory=_numbers.__next__)


def step_panel(analysis: Analysis) -> None:
    st.subheader("Steps", anchor=False, help=_HELP)
    opened: _Opened | None = analysis.open_parts.get(_OPEN)
    if opened and opened.steps != _identities(analysis):  # As after an undo.
        _close(analysis)
        opened = None
    for at in range(len(analysis.version.stages)):
        if opened and opened.at == at:
            _draw_form(analysis, opened)
        else:
            _draw_line(analysis, at)
    if opened and opened.at is None:
        _draw_form(analysis, opened)
        return
    _offer_summary(analysis)
    with st.container(horizontal=True):
        for form in dict.fromkeys([_KEEP, *_FORMS.values()]):
            button(
                form.title, partial(_open, analysis, form, None), f"open:{form.title}", icon=f":material/{form.icon}:"
            )


def _draw_line(analysis: Analysis, at: int) -> None:
    stage = analysis.version.stages[at]
    plan = stage.plan
    form = _FORMS.get(type(stage.step), _KEEP)
    remove = f"remove step:{at}"
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{at + 1}.** {markdown(plan.describe())}", width="stretch")
            st.badge(stage.counts(), color="gray")
            button("Change", partial(_open, analysis, form, at), f"change step:{at}", type="tertiary")
            take_away = session.callback(remove, partial(steps.remove_step, analysis, at, session.limits()))
            loss = "Your changes by hand to its result go with it. Undo brings both back." if plan.amendments else None
            st.button("Remove", remove, loss, on_click=take_away, type="tertiary")
        if stage.notes:
            st.caption(markdown(" ".join(stage.notes)))
        if steps.is_left_behind(analysis.version, at):
            st.caption("The summary below leaves this behind. Work something out from it there, or remove this step.")
        if reason := session.refusal(remove):
            st.error(markdown(reason))


def _offer_summary(analysis: Analysis) -> None:
    options = next_step_options(analysis)
    rfm = options.likely_rfm()
    pivot = options.likely_pivot()
    if not (likely := rfm or pivot):
        return
    add = partial(steps.add_step, analysis, limits=session.limits(), admit=session.admit)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(markdown(f"This looks like a log of purchases. To compare each {quoted(likely.customer)}:"))
        if rfm:
            button("Get recency, frequency and amount", partial(add, rfm), type="primary")
        if pivot:
            style = "tertiary" if rfm else "primary"
            button(f"Get a column for each {pivot.item}", partial(add, pivot), "suggested pivot", type=style)


def _draw_form(analysis: Analysis, opened: _Opened) -> None:
    stages = analysis.version.stages
    is_new = opened.at is None
    with st.container(border=True):
        st.markdown(f"**{opened.form.title}**")
        at = _position(analysis, opened) if opened.at is None else opened.at
        options = StepOptions(analysis, at)
        fields = Fields(options, f"{opened.number}:{at}:{analysis.version.serial}")
        make = opened.form.draw(fields, None if is_new else stages[at].step)
        refusal = st.container()
        with st.container(horizontal=True):
            is_confirmed = st.button("Add this step" if is_new else "Apply the change", type="primary")
            button("Cancel", partial(_close, analysis), "cancel step", type="tertiary")
        if not is_confirmed:
            return
        try:
            if is_new:
                steps.add_step(analysis, make(), session.limits(), at, session.admit)
            else:
                steps.change_step(analysis, at, make(), session.limits(), session.admit)
        except InputError as error:
            refusal.error(markdown(error))
            if isinstance(error, FormulaError):
                refusal.code(error.pointer(), None)
        else:
            _close(analysis)
            st.rerun()


def _position(analysis: Analysis, opened: _Opened) -> int:
    """A summary leaves the long table's columns behind, so a step on those has to come before it."""
    stages = analysis.version.stages
    places = {len(stages): "The table as it is now"}
    if opened.form not in (_SUMMARISE, _FORMS[Pivot]):
        places |= {at: f"The rows before step {at + 1}" for at, stage in enumerate(stages) if stage.reshapes}
    if len(places) == 1:
        return len(stages)
    key = f"step:{opened.number}:position"
    return st.radio("Work on", list(places), format_func=places.__getitem__, key=key, horizontal=True)


def _open(analysis: Analysis, form: _Form, at: int | None) -> None:
    _close(analysis)
    analysis.open_parts[_OPEN] = _Opened(form, at, _identities(analysis))


def _close(analysis: Analysis) -> None:
    analysis.open_parts.pop(_OPEN, None)
    analysis.keep_second_table(steps.LOOKUP, None)
    uploads.offer(steps.LOOKUP, None)


def _identities(analysis: Analysis) -> tuple[int, ...]:
    return tuple(id(stage.step) for stage in analysis.version.stages)
