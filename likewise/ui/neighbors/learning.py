"""Whether the settings are learned, in the sidebar. The Textbook switch is the way to the plain method."""

from functools import partial

import streamlit as st

from likewise.analysis import Fact, Facts, NeighborResult
from likewise.analysis.learning import LEARNED
from likewise.analysis.textbook import TextbookSwitch
from likewise.ui.controls import button
from likewise.ui.tables import error_words
from likewise.ui.text import markdown

_EXPLANATION = "Takes the weights and k from your table, and adjusts each match for how it differs from the new case."


def mode_facts(result: NeighborResult) -> Facts:
    return {result.learning.mode.name: Fact("Settings", "Learned")} if result.is_learned else {}


def draw_mode(result: NeighborResult) -> None:
    learning = result.learning
    if result.is_learned:
        _draw_learned(result)
    elif TextbookSwitch.of(result.analysis).value:
        return
    elif learning.obstacle == "no target":
        st.caption("Plain settings. Learning needs a column to predict.")
    elif learning.obstacle:
        st.caption(f"Plain settings. Too few rows to learn from: it takes {learning.fewest_rows} with an answer.")
    else:
        learn = partial(learning.mode.set, LEARNED)
        button("Learn the settings", learn, type="tertiary", icon=":material/school:", help=_EXPLANATION)


def _draw_learned(result: NeighborResult) -> None:
    tuning = result.learning.learned().tuning_
    if result.settings.has_moved:
        button("Back to the learned settings", result.settings.forget_moves, type="tertiary", icon=":material/replay:")
    elif tuning and not tuning.improved:
        classifies = not result.problem.estimates
        learned, plain = (error_words(error, classifies) for error in (tuning.error_learned, tuning.error_before))
        st.caption(markdown(f"Learning did no better ({learned}, against {plain}), so the plain settings stay."))
    else:
        st.caption("These settings were learned from the table.", help=_EXPLANATION)
