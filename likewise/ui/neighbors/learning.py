"""The switch between learned settings and the textbook's."""

import streamlit as st

from likewise.analysis import NeighborResult
from likewise.analysis.learning import LEARNED, TEXTBOOK
from likewise.ui.controls import Buttons, button
from likewise.ui.tables import error_words
from likewise.ui.text import markdown

_EXPLANATION = (
    "Learned takes the weights and k from your table, and adjusts each match for how it differs from the new case. "
    "Textbook is the plain method. Each keeps its own settings."
)


def mode_control(result: NeighborResult) -> Buttons:
    return Buttons(result.learning.mode, "Settings", {LEARNED: "Learned", TEXTBOOK: "Textbook"}, help=_EXPLANATION)


def draw_mode(result: NeighborResult) -> None:
    learning = result.learning
    if learning.obstacle == "no target":
        st.caption("Textbook settings. Learning needs a column to predict.")
        return
    if learning.obstacle:
        st.caption(f"Textbook settings. Too few rows to learn from: it takes {learning.fewest_rows} with an answer.")
        return
    mode_control(result).draw()
    if result.settings.has_moved:
        button("Back to the learned settings", result.settings.forget_moves, type="tertiary", icon=":material/replay:")
    elif result.is_learned and (tuning := result.learning.learned().tuning_) and not tuning.improved:
        classifies = not result.problem.estimates
        learned, plain = (error_words(error, classifies) for error in (tuning.error_learned, tuning.error_before))
        st.caption(markdown(f"Learning did no better ({learned}, against {plain}), so the plain settings stay."))
