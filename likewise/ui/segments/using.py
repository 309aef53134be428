"""Putting the groups to work: the table with its groups, new rows assigned, and the group as a target."""

import pandas as pd
import streamlit as st

from engine.files import beside
from engine.words import unused_name
from likewise.ui import session
from likewise.ui.blocks import Blocks, Interactive, Table, Text
from likewise.ui.new_case import NewCase
from likewise.ui.segments.result import Result
from likewise.ui.tables import SHOWN_ROWS, stored_rows


def grouped_table(result: Result) -> Blocks:
    frame, options = result.analysis.frame, result.options

    def with_labels(positions: slice) -> pd.DataFrame:
        rows = result.grouped(positions)
        if not options.from_labels:
            return rows
        name, labels = options.labels.value, frame[options.labels.value]
        filled = {
            f"{name}, {how}": result.model.fill_labels(labels, overwrite)[positions]
            for how, overwrite in (("blanks filled", False), ("by group", True))
        }
        return beside(rows, pd.DataFrame(filled))

    shown = f"The first {SHOWN_ROWS} rows are shown; the download has all {len(frame):,}, with their groups."
    yield Text(shown if len(frame) > SHOWN_ROWS else "Your table, with each row's group added at the end.")
    whole = (lambda: with_labels(slice(None)), len(frame))
    yield Table("table with groups", stored_rows(with_labels(slice(SHOWN_ROWS))), whole=whole)
    yield Interactive(lambda: _target_buttons(result))


def assign(result: Result) -> Blocks:
    model, case = result.model, NewCase(result.analysis, result.options.columns.value)
    yield from case.form()
    [group] = model.predict(case.frame)
    yield Text(f"{case.title} belongs to group {result.names[group]}", "heading")
    distances = pd.DataFrame({"group": result.names, "distance to its centre": model.distances(case.frame).iloc[0]})
    yield Table("distances to the centres", distances, [group], {"distance to its centre": "fixed"})
    titles = {group: f"distance to {group + 1}" for group in range(model.k)}

    def assigned(cases: pd.DataFrame) -> pd.DataFrame:
        return beside(result.group_columns(model.predict(cases)), model.distances(cases).rename(columns=titles))

    yield from case.answers_table(assigned, dict.fromkeys(titles.values(), "fixed"))


def _target_buttons(result: Result) -> None:
    st.markdown("Add the group to the table as the column to predict, and then:")
    with st.container(horizontal=True):
        for label, page in (("Explain the groups with a tree", "tree"), ("Classify by group", "classify")):
            if st.button(label):
                _make_target(result)
                st.switch_page(f"pages/{page}.py")


def _make_target(result: Result) -> None:
    analysis = result.analysis
    name = unused_name("segment", analysis.frame)
    groups = pd.Categorical.from_codes(result.model.labels_, pd.Index(result.names, dtype="str"))
    # A new target would change what is suggested here, so the settings are fixed as they stand.
    for setting in result.options.general:
        setting.set(setting.value)
    analysis.edit(analysis.frame.assign(**{name: groups}), f"adding the column {name}")
    analysis.settings["target"] = name
    session.visit().choose(analysis)
