"""A method's whole page: its story, laid out."""

from functools import partial

import streamlit as st

from engine.errors import InputError
from likewise.ui import frame, pins, warm_up
from likewise.ui.python_tab import python_lines
from likewise.ui.render import errors_shown, show, show_tabs
from likewise.ui.story import Story, target_control
from likewise.ui.text import markdown
from likewise.ui.toolbar import toolbar
from likewise.ui.waiting import page_run, show_progress_here


@page_run()
def tell(make_story: type[Story]) -> None:
    page = make_story.page
    analysis = frame.begin(page)
    tools = st.container()
    show_progress_here(analysis)
    try:
        story = make_story(analysis)
    except InputError as error:
        with tools:
            toolbar(page, analysis)
        st.error(markdown(error))
        with st.sidebar:
            target_control(analysis).draw()
    else:
        with tools:
            toolbar(page, analysis, story)
        with st.sidebar, errors_shown():
            story.draw_controls()
        _tell(story)
    frame.finish(page, analysis)


def _tell(story: Story) -> None:
    # The slots are laid out first: the form has to stay in view when its case has no answer.
    warnings, headline, lead, sureness, pinned, inputs, picture, cases, workings = (st.container() for _ in range(9))
    with warnings:
        show(story.warnings, tell_errors=False)
    with inputs:
        show(story.inputs)
    with headline:
        has_answer = _headline(story)
    if has_answer:
        with lead:
            show(story.lead)
        with picture:
            show(story.picture)
        with sureness, errors_shown():
            st.caption(markdown(story.sureness()))
        with pinned:
            show(partial(pins.differences, story))
    with cases:
        show(story.all_cases, tell_errors=has_answer)
    with workings, errors_shown():
        python = {"Python": partial(python_lines, story)}
        if views := (story.workings() | python if has_answer else story.workings_without_the_case()):
            show_tabs(story.analysis, story.page, views)


def _headline(story: Story) -> bool:
    with errors_shown():
        with warm_up.notice():
            answer = story.answer()
        st.header(markdown(answer), anchor=False)
        return True
    return False
