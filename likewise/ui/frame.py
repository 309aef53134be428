"""What surrounds every page: navigation, the choice of table, saving and sharing."""

from contextlib import suppress
from typing import Any

import streamlit as st

from engine.errors import InputError
from likewise.analysis import Analysis
from likewise.examples import EXAMPLES
from likewise.saving import SUFFIX, save
from likewise.ui import links, pins, session, warm_up
from likewise.ui.compare import Compare
from likewise.ui.neighbors.stories import Classify, SimilarCases
from likewise.ui.render import errors_shown, show, show_tabs
from likewise.ui.report import report
from likewise.ui.segments.story import Segments
from likewise.ui.story import Story
from likewise.ui.text import file_stem, markdown
from likewise.ui.trees.story import Trees
from likewise.ui.waiting import show_progress_here

TITLES = {
    "home": "Likewise",
    "data": "Data",
    "similar_cases": "Similar cases",
    "classify": "Classify",
    "segments": "Segments",
    "tree": "Tree",
    "compare": "Compare",
}
STORIES: list[type[Story]] = [SimilarCases, Classify, Segments, Trees, Compare]
_OWN_EXAMPLE = "each page's own example"

# Drawn here, because Streamlit fetches a named icon from Google.
_FAVICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke-width="2.5">'
    '<circle cx="8.5" cy="12" r="7" stroke="#0072B2"/><circle cx="15.5" cy="12" r="7" stroke="#E69F00"/></svg>'
)

# The grid's own CSV button would let a cell run as a formula; ours are under each table.
# A tree scrolls sideways on a narrow screen instead of shrinking past reading.
_STYLE = """<style>
[data-testid="stElementToolbarButton"]:has([aria-label^="Download as CSV"]) { display: none }
[data-testid="stGraphVizChart"] { overflow-x: auto }
@media (max-width: 640px) { [data-testid="stGraphVizChart"] svg { max-width: none !important } }
</style>"""


def script_of(page: str) -> str:
    return "app.py" if page == "home" else f"pages/{page}.py"


def begin(page: str) -> Analysis:
    """Draw the navigation, and return the analysis that this page is about."""
    title = TITLES[page] + (" · Likewise" if page != "home" else "")
    st.set_page_config(title, _FAVICON, "wide", "auto")
    st.html(_STYLE)
    visit = session.visit()
    links.follow_link(visit)
    with st.container(horizontal=True, gap="xsmall"):
        for each, label in TITLES.items():
            st.page_link(script_of(each), label=label, icon=":material/join_inner:" if each == "home" else None)
    key = visit.key_for(page)
    if page != "home":
        visit.last_shown = key
        _table_picker(visit, key)
    return visit.analysis(key)


def finish(page: str, analysis: Analysis) -> None:
    if page != "home":
        links.update_address(analysis, page)
    warm_up.start_once()


def tell(make_story: type[Story]) -> None:
    """A method's whole page."""
    page = make_story.page
    analysis = begin(page)
    with errors_shown():
        try:
            story = make_story(analysis)
        except InputError:
            toolbar(page, analysis)
            raise
        with st.sidebar:
            story.draw_controls()
        _tell(story)
    finish(page, analysis)


def toolbar(page: str, analysis: Analysis, story: Story | None = None) -> None:
    stem = file_stem(analysis.name)
    style: dict[str, Any] = {"type": "tertiary", "on_click": "ignore"}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(TITLES[page], anchor=False, width="stretch")
        st.download_button(
            "Save analysis",
            lambda: save(analysis, settings_in_use(analysis)),
            stem + SUFFIX,
            "application/zip",
            icon=":material/save:",
            help="One file with the table and every setting. Upload it to carry on.",
            **style,
        )
        if story:
            st.download_button(
                "Download report",
                lambda: report(story),
                f"{stem}_{page}.html",
                "text/html",
                icon=":material/description:",
                **style,
            )
            pinned = page in analysis.pins
            st.button(
                "Unpin" if pinned else "Pin",
                type="tertiary",
                icon=":material/keep:",
                on_click=_toggle_pin,
                args=(story,),
                help="Keep this result, to see what a change does to it.",
            )
        if page != "home":
            with st.popover("Share", type="tertiary", icon=":material/link:"):
                links.share_panel(analysis)


def settings_in_use(analysis: Analysis) -> dict[str, Any]:
    """Every page's settings, with the defaults spelled out."""
    settings = dict(analysis.settings)
    for make_story in STORIES:
        with suppress(InputError):
            settings |= {setting.key: setting.value for setting in make_story(analysis).all_settings()}
    return settings


def _tell(story: Story) -> None:
    toolbar(story.page, story.analysis, story)
    show_progress_here()
    # The slots are laid out first: the form has to stay in view when its case has no answer.
    headline, lead, sureness, pinned, inputs, rest = (st.container() for _ in range(6))
    with inputs:
        show(story.inputs)
    with headline, errors_shown():
        with warm_up.notice():
            answer = story.answer()
        st.header(markdown(answer), anchor=False)
        with lead:
            show(story.lead)
        with rest:
            show(story.picture)
        with sureness, errors_shown():
            st.caption(markdown(story.sureness()))
        with pinned:
            show(lambda: pins.differences(story))
        with rest:
            show_tabs(story.page, story.workings() | {"Python": story.python})


def _toggle_pin(story: Story) -> None:
    if story.analysis.pins.pop(story.page, None) is None:
        with suppress(InputError):
            story.analysis.pins[story.page] = pins.snapshot(type(story)(story.analysis))


def _table_picker(visit: session.Visit, shown: str) -> None:
    uploaded = visit.analyses.get(session.UPLOADED)
    names = {session.UPLOADED: f"{uploaded.name} (yours)"} if uploaded else {}
    names |= {key: f"{example.title} (example)" for key, example in EXAMPLES.items()}
    if visit.chosen and not uploaded:
        names[_OWN_EXAMPLE] = _OWN_EXAMPLE.capitalize()

    def choose() -> None:
        visit.chosen = None if st.session_state["table"] == _OWN_EXAMPLE else st.session_state["table"]

    st.session_state["table"] = shown
    st.sidebar.selectbox("Table", list(names), format_func=names.__getitem__, key="table", on_change=choose)
