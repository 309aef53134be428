"""What surrounds every page: finding the visitor's work, navigation, and the choice of table."""

from importlib.resources import files

import streamlit as st

from likewise.analysis import EXAMPLES, UPLOADED, Analysis, Workspace
from likewise.ui import binding, links, session, warm_up

TITLES = {
    "home": "Likewise",
    "data": "Data",
    "similar_cases": "Similar cases",
    "classify": "Classify",
    "segments": "Segments",
    "tree": "Tree",
    "look_alikes": "Look-alikes",
    "compare": "Compare",
}
_OWN_EXAMPLE = "each page's own example"

# Drawn here, because Streamlit fetches a named icon from Google.
_FAVICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke-width="2.5">'
    '<circle cx="8.5" cy="12" r="7" stroke="#0072B2"/><circle cx="15.5" cy="12" r="7" stroke="#E69F00"/></svg>'
)
_STYLE = f"<style>{(files('likewise.ui') / 'templates' / 'page.css').read_text('utf-8')}</style>"


def script_of(page: str) -> str:
    return "app.py" if page == "home" else f"pages/{page}.py"


def begin_home() -> Workspace:
    workspace = _arrive("home")
    binding.begin_page("home")
    return workspace


def begin(page: str) -> Analysis:
    """Draw the navigation, and return the analysis that this page is about."""
    workspace = _arrive(page)
    analysis = workspace.show(page)
    analysis.most_linked_rows = session.visits().budget.linked_rows
    binding.begin_page((page, analysis.serial))
    _table_picker(workspace, workspace.key_for(page))
    return analysis


def finish(page: str, analysis: Analysis | None = None) -> None:
    if analysis:
        links.update_address(analysis, page)
    binding.end_page()
    session.leave()
    warm_up.page_drawn()


def _arrive(page: str) -> Workspace:
    title = TITLES[page] + (" · Likewise" if page != "home" else "")
    st.set_page_config(title, _FAVICON, "wide", "auto")
    warm_up.start_once(page)
    st.html(_STYLE)
    with st.container(key="navigation", horizontal=True, gap="xsmall"):
        for each, label in TITLES.items():
            st.page_link(script_of(each), label=label, icon=":material/join_inner:" if each == "home" else None)
    with st.container(key="tab-token"):
        if session.arrive():
            session.workspace().follow_link("data" if page == "home" else page, st.query_params.to_dict())
        session.remind_tab()
    return session.workspace()


def _table_picker(workspace: Workspace, shown: str) -> None:
    uploaded = workspace.analyses.get(UPLOADED)
    earlier = {f"earlier:{analysis.serial}": analysis for analysis in reversed(workspace.set_aside)}
    names = {UPLOADED: f"{uploaded.name} (yours)"} if uploaded else {}
    names |= {key: f"{analysis.name} (yours, earlier)" for key, analysis in earlier.items()}
    names |= {key: f"{example.title} (example)" for key, example in EXAMPLES.items()}
    if workspace.chosen and not uploaded:
        names[_OWN_EXAMPLE] = _OWN_EXAMPLE.capitalize()

    def choose(key: str) -> None:
        if key in earlier:
            workspace.adopt(earlier[key], "the change of table")
        else:
            workspace.choose(None if key == _OWN_EXAMPLE else key)

    bound = binding.bind("table", shown, choose, appearance=names)
    st.sidebar.selectbox("Table", list(names), list(names).index(shown), names.__getitem__, **bound)
