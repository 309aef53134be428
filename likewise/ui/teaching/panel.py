"""What a method's page has for teachers: the switch, the conventions, and the exercise to download."""

import streamlit as st

from likewise.analysis import Analysis
from likewise.analysis.settings import Words
from likewise.analysis.textbook import TextbookSwitch, by_hand, suits_an_exercise
from likewise.ui.blocks import Blocks, Text
from likewise.ui.controls import TextBox, Toggle, fold
from likewise.ui.render import download_button, errors_shown
from likewise.ui.teaching import kmeans, nearest_rows, trees
from likewise.ui.teaching.conventions import conventions
from likewise.ui.text import file_stem, markdown

EXERCISES = {
    "similar_cases": nearest_rows.similar_cases,
    "classify": nearest_rows.nearest_neighbours,
    "segments": kmeans.kmeans,
    "tree": trees.tree,
}
_PAGES = (*EXERCISES, "compare")
_SWITCH_HELP = (
    "Sets every page to the plain method: nothing is learned or pruned, and k-means takes the numbers as they are. "
    "Turn it off to get your settings back."
)


def draw_switch(analysis: Analysis, page: str) -> None:
    if page in _PAGES:
        Toggle(TextbookSwitch.of(analysis), "Textbook", help=_SWITCH_HELP).draw()


def conventions_note(analysis: Analysis, page: str) -> Blocks:
    """Under the answer while the switch is on. Otherwise they are folded away in the sidebar."""
    if page in _PAGES and TextbookSwitch.of(analysis).value:
        yield Text(" ".join(["Textbook conventions:", *conventions(analysis, page)]), "note")


def draw_conventions(analysis: Analysis, page: str) -> None:
    if page in _PAGES and not TextbookSwitch.of(analysis).value and (opened := fold(analysis, "Conventions in use")):
        with opened, errors_shown():
            st.caption("\n".join(f"- {markdown(sentence)}" for sentence in conventions(analysis, page)))


def draw_exercise(analysis: Analysis, page: str) -> None:
    """For a large table it is offered only with the switch on, and then says how to get a smaller one."""
    is_textbook = TextbookSwitch.of(analysis).value
    is_offered = page in EXERCISES and (is_textbook or suits_an_exercise(analysis))
    if is_offered and (opened := fold(analysis, "Exercise sheet")):
        with opened, errors_shown():
            _draw_downloads(analysis, page, is_textbook)


def _draw_downloads(analysis: Analysis, page: str, is_textbook: bool) -> None:
    exercise = EXERCISES[page](by_hand(analysis))
    settings = "this page's settings" if is_textbook else "the settings that the Textbook switch gives this page"
    st.caption(markdown(f"{exercise.method} to work by hand, under {settings}. {exercise.advice}"))
    title = Words(analysis.choices, ("report", "exercise", page), "")
    TextBox(title, "Title of the sheet").draw()
    stem = file_stem(f"{file_stem(analysis.name)}_{exercise.method}")
    download_button("Download the sheet", lambda: exercise.sheet(title.value), f"{stem}_sheet.html", mime="text/html")
    download_button("Download the key", lambda: exercise.key(title.value), f"{stem}_key.html", mime="text/html")
