"""The steps that formed the groups: played on the page, and listed in the report."""

import time
from functools import partial

import pandas as pd
import streamlit as st

from engine.kmeans import Step, centre_name
from engine.words import brief
from likewise.analysis import SegmentResult
from likewise.analysis.segment_pictures import SegmentPictures
from likewise.analysis.textbook import suits_an_exercise
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Controls, Fold, Interactive, Table, Text
from likewise.ui.controls import Select, Slider, button
from likewise.ui.render import show
from likewise.ui.segments.scatter import scatter_chart
from likewise.ui.segments.sidebar import STARTS
from likewise.ui.segments.step_tables import step_tables
from likewise.ui.waiting import give_up_turn

_SECONDS_A_STEP = 0.7
_MOST_ROWS_LISTED = 30
_MOST_STEPS_LISTED = 40
_TURNS = "k-means takes turns: assign each row to its nearest centre, then move each centre to its group's mean."
_SEARCH = (
    " The Best start then adds centres where the groups fit worst, drops the least useful, "
    "and keeps the change if the inertia falls."
)
_ACTIONS = {
    "start": "The centres are placed.",
    "move": "Each centre moves to its group's mean.",
    "add": "Centres are added where the groups fit worst.",
    "drop": "The least useful centres are dropped.",
}


def watch(result: SegmentResult) -> Blocks:
    pictures = SegmentPictures(result)
    yield Text(_TURNS + (_SEARCH if pictures.start.value == "best" else ""))
    yield Controls([Select(pictures.start, "Start to watch", STARTS), Slider(pictures.step(), "Step")])
    yield Interactive(partial(_player, result, pictures))


def listed(result: SegmentResult) -> Blocks:
    start = result.settings.start.value
    steps = SegmentPictures(result).steps(start)[1:]
    yield Text(_TURNS + (_SEARCH if start == "best" else ""))
    columns = {
        "step": range(1, len(steps) + 1),
        "action": [step.action for step in steps],
        "rows that changed group": [step.rows_moved for step in steps],
        "inertia": [step.inertia for step in steps],
    }
    if len(result.analysis.frame) <= _MOST_ROWS_LISTED:
        columns["each row's group"] = [" ".join(str(label + 1 or "–") for label in step.labels) for step in steps]
    yield Table("steps", pd.DataFrame(columns).iloc[:_MOST_STEPS_LISTED], formats={"inertia": "fixed"})
    if len(steps) > _MOST_STEPS_LISTED:
        yield Text(f"The first {_MOST_STEPS_LISTED} of {len(steps)} steps are listed.", "note")


def _player(result: SegmentResult, pictures: SegmentPictures) -> None:
    steps = pictures.steps(pictures.start.value)
    step = pictures.step()
    now = step.value
    last = step.most
    with st.container(horizontal=True):
        button("Back", partial(step.set, now - 1), icon=":material/skip_previous:", disabled=now == 0)
        button("Forward", partial(step.set, now + 1), icon=":material/skip_next:", disabled=now == last)
        is_playing = st.button("Play", icon=":material/play_arrow:")
        st.button("Pause", icon=":material/pause:", disabled=not is_playing)
    words, picture = st.empty(), st.empty()
    tables = st.container()
    curve = st.empty()
    inertia = {"inertia": [each.inertia for each in steps]}
    centres = range(1 + max(each.numbers.max() for each in steps))
    config = {"displayModeBar": False}
    for at in range(now % last, last + 1) if is_playing else [now]:
        words.markdown(f"**Step {at}.** {_told(steps[at], is_last=at == last)}")
        places = dict(zip(steps[at].numbers, steps[at].places, strict=True))
        names = [f"centre {centre_name(places.get(number, number))}" for number in centres]
        figure = scatter_chart(pictures, pictures.at_step(at), names, showlegend=False)
        picture.plotly_chart(figure, key=f"step:{at * is_playing}", config=config)
        figure = charts.lines(range(len(steps)), inertia, charts.axis("step"), charts.axis("inertia"), at, 220)
        curve.plotly_chart(figure, key=f"inertia:{at * is_playing}", config=config)
        if is_playing:
            step.set(at)
            give_up_turn()
            time.sleep(_SECONDS_A_STEP)
    if is_playing:
        st.rerun()
    with tables:
        show(partial(_tables, result, pictures))


def _tables(result: SegmentResult, pictures: SegmentPictures) -> Blocks:
    step = pictures.step()

    def view() -> Blocks:
        table = pictures.step_table(pictures.start.value, step.value)
        is_own_start = pictures.start.value == result.settings.start.value
        return step_tables(result.analysis, table, result.model.k if is_own_start else None)

    if suits_an_exercise(result.analysis):
        yield from view()
    else:
        yield Fold("This step's centres and distances", view)


def _told(step: Step, is_last: bool) -> str:
    if step.action != "assign":
        done = _ACTIONS[step.action]
    elif step.rows_moved:
        among = " in a sample" if step.on_sample else ""
        done = f"Rows join their nearest centre: {step.rows_moved:,} changed group{among}."
    else:
        done = "No row changes group" + (", so it is finished." if is_last else ".")
    return done if pd.isna(step.inertia) else f"{done} Inertia: {brief(step.inertia)}."
