"""Running pages without a browser."""

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest, local_script_runner

from likewise.analysis.questions import Questions
from likewise.ui import session
from likewise.ui.compare import Compare
from likewise.ui.frame import script_of
from likewise.ui.neighbors.classify import Classify
from likewise.ui.neighbors.similar_cases import SimilarCases
from likewise.ui.segments.story import Segments
from likewise.ui.trees.story import Trees
from tests.conftest import ROOT

# AppTest would search every installed package for components on each run, and the app uses none of theirs.
BidiComponentManager.discover_and_register_components = lambda *given, **more: None


def _wait_for_the_run(runner, timeout):
    """AppTest would look every millisecond, and take the GIL from the page each time."""
    runner._script_thread.join(timeout)
    if not runner.script_stopped():
        runner.request_stop()
        raise TimeoutError(f"The page was still running after {timeout} s.")


local_script_runner.require_widgets_deltas = _wait_for_the_run

STORIES = [SimilarCases, Classify, Segments, Trees, Compare]


def fit_for(story, analysis):
    """With an outcome as its target, if the story takes no number."""
    if question := story.lacks(analysis):
        analysis.set_target(Questions(analysis).columns(question)[0])
    return analysis


def opened(page, analysis=None, tab=None, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    if analysis:
        visit = session.visits().begin("")
        visit.workspace.adopt(analysis, "opening it")
        analysis.open_parts[page] = tab
        app.session_state["token"] = visit.token
    app.query_params.update(query)
    return checked(app if page == "home" else app.switch_page(script_of(page)))


def checked(app):
    app = app.run()
    assert not app.exception, (app.exception[0].message, app.exception[0].stack_trace)
    return app


def go(app, page):
    return checked(app.switch_page(script_of(page)))


def analysis_of(app):
    workspace = session.visits().find(app.session_state["token"]).workspace
    return workspace.analyses[workspace.chosen or workspace.last_shown]


def headline(app):
    return app.header[0].value.replace("\\", "")


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "") == label)


def press(app, label):
    return checked(labelled(app.button, label).click())


def upload(app, name, raw):
    return checked(app.file_uploader[0].upload(name, raw))


def in_tab(app, page, title):
    analysis_of(app).open_parts[page] = title
    return checked(app)


def unfolded(app, title):
    analysis_of(app).open_parts[title] = True
    return checked(app)


def texts(elements):
    return " ".join(element.value.replace("\\", "") for element in elements)
