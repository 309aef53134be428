"""What do you want to find out? From a table to an answer, with no method's name on the way."""

from functools import partial
from typing import Literal

import streamlit as st

from engine.words import counted, listing
from likewise.analysis import Analysis
from likewise.analysis.questions import PAGES, Question, Questions
from likewise.ui import session
from likewise.ui.frame import script_of
from likewise.ui.text import markdown

Width = Literal["content", "stretch"]

_PREVIEWED_ROWS = 3
_PREVIEWED_COLUMNS = 30
_NOTES_IN_VIEW = 3
_MOST_BUTTONS = 10

# The question; what it gives, around some of the table's own columns; and the one thing more that it asks.
_WORDS = {
    Question.ESTIMATE: ("Estimate a number", "A figure and a range for a new case's {}.", "Which number?"),
    Question.PREDICT: ("Predict an outcome", "A new case's likely {}.", "Which outcome?"),
    Question.RANK: ("Rank by an outcome", "Every row in order of its chances for {}.", "Which outcome?"),
    Question.SIMILAR: ("Find similar rows", "The closest to a row or a new case in {}.", ""),
    Question.GROUPS: ("Find groups", "Rows that belong together, described by {}.", ""),
    Question.DUPLICATES: ("Find duplicates", "Rows that are the same thing, going by {}.", ""),
    Question.ODD_ROWS: ("Find odd rows", "Rows to check, for what they have in {}.", ""),
    Question.RULES: ("Find the rules", "If-then rules that explain {}.", "Which column should they explain?"),
}


def preview(analysis: Analysis) -> None:
    rows, columns = analysis.frame.shape
    st.header(markdown(f"{analysis.name}: {counted(rows, 'row')} and {counted(columns, 'column')}"), anchor=False)
    first = analysis.version.sheet.take(slice(_PREVIEWED_ROWS)).select(analysis.version.names[:_PREVIEWED_COLUMNS])
    st.dataframe(first.texts(), hide_index=True, placeholder="", alt="The first rows")
    if notes := analysis.reading.notes if analysis.reading else []:
        more = [f"{counted(len(notes) - _NOTES_IN_VIEW, 'more note')} on the Data page."] * (
            len(notes) > _NOTES_IN_VIEW
        )
        st.info("\n".join(f"- {markdown(note)}" for note in [*notes[:_NOTES_IN_VIEW], *more]))


def ask_in_full(analysis: Analysis) -> None:
    questions = _heading(analysis)
    with st.grid(4, min_column_width=230):
        for question in questions.offered:
            with st.container(gap="xsmall"):
                _question_button(analysis, questions, question, width="stretch")
                st.caption(markdown(_promise(questions, question)))


def ask_briefly(analysis: Analysis) -> None:
    questions = _heading(analysis)
    with st.container(horizontal=True, gap="xsmall"):
        for question in questions.offered:
            _question_button(analysis, questions, question, width="content")


def ask_for_a_column(analysis: Analysis, question: Question, page: str) -> None:
    """In place of an answer, on a page that has no column to predict, or a number where it takes an outcome."""
    questions = Questions(analysis)
    columns = questions.columns(question)
    if (number := analysis.target) and number in questions.columns(Question.ESTIMATE):
        st.header(markdown(f"{number} is a number, so it is estimated on Similar cases"), anchor=False)
        if st.button(markdown(f"Estimate {number}"), type="primary"):
            _go(analysis, Question.ESTIMATE, number)
        st.markdown("This page predicts outcomes, such as yes or no." + " Or choose one:" * bool(columns))
    elif columns:
        st.header("Which column do you want to explain or predict?", anchor=False)
    else:
        st.header("This table has no column that this page could predict", anchor=False)
        st.markdown("It takes a column of outcomes, and another to go by. The Data page sets each column's kind.")
    _column_buttons(analysis, question, columns, page)


def _heading(analysis: Analysis) -> Questions:
    questions = Questions(analysis)
    st.subheader("What do you want to find out?", anchor=False)
    if not questions.offered:
        st.markdown("It takes at least two rows, and a column whose role is feature.")
    return questions


def _promise(questions: Questions, question: Question) -> str:
    if about := questions.columns(question):
        named = listing(about, "or") if len(about) < 3 else f"{about[0]}, {about[1]} or another column"
    else:
        named = listing(questions.going_by(question), most=2)
    return _WORDS[question][1].format(named)


def _question_button(analysis: Analysis, questions: Questions, question: Question, width: Width) -> None:
    title, _, follow_up = _WORDS[question]
    columns = questions.columns(question)
    if len(columns) > 1:
        with st.popover(title, width=width):
            st.markdown(f"**{follow_up}**")
            _column_buttons(analysis, question, columns)
    elif st.button(title, key=f"ask:{question}", width=width):
        _go(analysis, question, columns[0] if columns else None)


def _column_buttons(analysis: Analysis, question: Question, columns: list[str], page: str | None = None) -> None:
    go = partial(_go, analysis, question, page=page)
    with st.container(horizontal=True, gap="xsmall"):
        for name in columns[:_MOST_BUTTONS]:
            is_likeliest = name == analysis.target
            if st.button(markdown(name), f"ask:{question}:{name}", type="primary" if is_likeliest else "secondary"):
                go(name)
    if others := columns[_MOST_BUTTONS:]:
        key = f"ask:{question}:{analysis.serial}:{len(analysis.history.done)}"
        if chosen := st.selectbox("Another column", sorted(others, key=str.casefold), None, key=key, width=320):
            go(chosen)


def _go(analysis: Analysis, question: Question, column: str | None, page: str | None = None) -> None:
    Questions(analysis).ask(question, column)
    session.workspace().keep_showing(analysis)
    st.switch_page(script_of(page or PAGES[question]))
