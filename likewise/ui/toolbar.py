"""The row under the navigation: the page's title, undo, and the ways to take work away."""

from collections.abc import Callable

import streamlit as st

from likewise.analysis import SUFFIX, Analysis, save, steps
from likewise.ui import links, privacy, scenarios, session
from likewise.ui.controls import button
from likewise.ui.frame import TITLES
from likewise.ui.render import download_button
from likewise.ui.report import report, report_controls
from likewise.ui.story import Story
from likewise.ui.text import file_stem, markdown

_LONGEST_CHANGE = 36


def toolbar(page: str, analysis: Analysis | None, story: Story | None = None) -> None:
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title(TITLES[page], anchor=False, width="content")
            with st.container(key="tools", horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
                _undo_buttons(analysis)
                if analysis:
                    _save_button(analysis)
                if story:
                    _story_buttons(story)
                if analysis and page != "home":
                    with st.popover("Share", type="tertiary", icon=":material/link:"):
                        links.share_panel(analysis)
        privacy.expiry_notice()
        if analysis and (notice := steps.filter_notice(analysis)):
            st.info(markdown(notice), icon=":material/filter_alt:")


def _undo_buttons(analysis: Analysis | None) -> None:
    history = session.workspace().history

    def offer(verb: str, change: str, action: Callable[[], None]) -> None:
        short = change if len(change) <= _LONGEST_CHANGE else change[: _LONGEST_CHANGE - 1] + "…"
        button(f"{verb} {short}", action, key=verb, type="tertiary", icon=f":material/{verb.lower()}:")

    if step := history.to_undo(analysis):
        offer("Undo", step.change, lambda: history.undo(analysis))
    if step := history.to_redo(analysis):
        offer("Redo", step.change, lambda: history.redo(analysis))


def _save_button(analysis: Analysis) -> None:
    download_button(
        "Save analysis",
        lambda: save(analysis),
        file_stem(analysis.name) + SUFFIX,
        mime="application/zip",
        type="tertiary",
        icon=":material/save:",
        help="One file with the table and every setting. Upload it to carry on.",
    )


def _story_buttons(story: Story) -> None:
    scenarios.keep_button(story)
    download_button(
        "Download report",
        lambda: report(type(story)(story.analysis)),
        f"{file_stem(story.analysis.name)}_{story.page}.html",
        mime="text/html",
        type="tertiary",
        icon=":material/description:",
    )
    with st.popover("Edit report", type="tertiary", icon=":material/edit_note:"):
        for control in report_controls(story):
            control.draw()
