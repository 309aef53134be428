"""The Learn button, and what learning found."""

import streamlit as st

from engine.words import counted
from likewise.analysis import NeighborResult, revising
from likewise.analysis.revising import FEWEST_TO_LEARN, Tuning  # type: ignore[attr-defined]
from likewise.ui.render import errors_shown
from likewise.ui.tables import error_words
from likewise.ui.text import markdown
from likewise.ui.waiting import progress_here

_EXPLANATION = "Chooses the weights, k, the vote and the adjustment. You can edit or undo them."


def learn_button(result: NeighborResult) -> None:
    obstacle = _obstacle(result)
    pressed = st.button(
        "Learn from my data",
        help=_EXPLANATION,
        icon=":material/auto_fix_high:",
        disabled=bool(obstacle),
        width="stretch",
    )
    with progress_here(result.analysis), errors_shown():
        if pressed:
            revising.learn(result)
            st.rerun()
    if obstacle:
        st.caption(obstacle)
    elif tuning := revising.lesson(result):
        st.info(markdown(_in_words(tuning, classifies=not result.problem.estimates)))


def _obstacle(result: NeighborResult) -> str:
    if result.problem.target is None:
        return "Learning needs a column to predict."
    if revising.has_too_few_rows(result):
        return f"Too few rows to learn from: it takes {FEWEST_TO_LEARN} with an answer."
    return ""


def _in_words(tuning: Tuning, classifies: bool) -> str:
    rows = f"{counted(tuning.rows_tested, 'row')} kept out of the learning"
    before = error_words(tuning.error_before, classifies)
    if not tuning.improved:
        learned = error_words(tuning.error_learned, classifies)
        return f"Your settings stay. On {rows}, they were {before}, and the learned ones {learned}."
    if tuning.error_after == tuning.error_before:
        return f"On {rows}, these settings are as good as those before: {before}."
    return f"On {rows}: {before} before, {error_words(tuning.error_after, classifies)} after."
