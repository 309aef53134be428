"""A method's whole page: its story, laid out."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from likewise.analysis import Analysis
from likewise.ui import frame, scenarios, warm_up
from likewise.ui.asking import ask_for_a_column
from likewise.ui.python_tab import python_lines
from likewise.ui.render import errors_shown, show, show_tabs
from likewise.ui.story import Story, target_control
from likewise.ui.teaching import panel
from likewise.ui.text import markdown
from likewise.ui.toolbar import toolbar
from likewise.ui.waiting import page_run, show_progress_here


def tell(story: type[Story]) -> None:
    tell_one_of(story.page, lambda _: story)


@page_run()
def tell_one_of(page: str, choose: Callable[[Analysis], type[Story]]) -> None:
    analysis = frame.begin(page)
    tools = st.container()
    with warm_up.notice():
        show_progress_here(analysis)
        story = _story(choose(analysis), analysis)
        with tools:
            toolbar(page, analysis, story)
        with st.sidebar, errors_shown():
            _draw_sidebar(page, analysis, story)
        if story:
            _tell(story)
    frame.finish(page, analysis)


def _draw_sidebar(page: str, analysis: Analysis, story: Story | None) -> None:
    panel.draw_switch(analysis, page)
    if story is None:
        target_control(analysis).draw()
        return
    panel.draw_exercise(analysis, page)
    story.draw_controls()
    panel.draw_conventions(analysis, page)


def _story(make: type[Story], analysis: Analysis) -> Story | None:
    """None where the page says instead what stands in the way."""
    with errors_shown():
        if (question := make.lacks(analysis)) is None:
            return make(analysis)
        ask_for_a_column(analysis, question, make.page)
    return None


def _tell(story: Story) -> None:
    # The slots are laid out first: the form has to stay in view when its case has no answer.
    meanwhile, warnings, headline, lead, sureness, inputs, compared = (st.container() for _ in range(7))
    picture = st.container(key="picture")
    cases, workings = st.container(), st.container()
    with warnings:
        if job := story.job_control():
            job.draw()
        show(story.warnings, tell_errors=False)
    with inputs:
        show(story.inputs)
    with meanwhile:
        show(story.meanwhile, tell_errors=False)
    with headline:
        has_answer = _headline(story)
    if has_answer:
        with lead:
            show(story.lead)
        with picture:
            show(story.picture)
        with sureness, errors_shown():
            for likely in story.likely_range().values():
                headline.markdown(f"**{likely.label}: {markdown(likely.text)}**")
            st.caption(markdown(story.sureness()))
            show(partial(panel.conventions_note, story.analysis, story.page))
    with compared:
        show(partial(scenarios.side_by_side, story), tell_errors=has_answer)
    with cases:
        show(story.all_cases, tell_errors=has_answer)
    with workings, errors_shown():
        if has_answer and (views := story.workings()):
            show_tabs(story.analysis, story.page, views | {"Python": partial(python_lines, story)})


def _headline(story: Story) -> bool:
    with errors_shown():
        st.header(markdown(story.answer()), anchor=False)
        return True
    return False
