"""What the groups are like, and who is in them."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.words import brief, exact, listing, percent
from likewise.analysis import SegmentResult
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Interactive, Table, Text, Whole
from likewise.ui.controls import Select, TextBox, in_batches
from likewise.ui.tables import SHOWN_ROWS, around, stored_rows

_MOST_CHARTED = 20
_MOST_WRAPPED = 12
_MEANS_IN_SUMMARY = 5
_TERMS_LISTED = 5
_TERMS_IN_PROFILE = 2
_LONGEST_TYPICAL = 120
_DIVERGING = [[0, "#4f9fd1"], [0.5, "#f4f4f4"], [1, "#e8853d"]]


def groups(result: SegmentResult) -> Blocks:
    yield groups_table(result)
    yield from _telling_terms(result)
    if alike := result.columns_in_like_units:
        yield Text("Lift is a group's mean over the whole table's: 2 means twice as much as usual.", "note")
        shown = result.most_telling(alike, _MOST_CHARTED)
        means = {title: result.profile.means[shown].iloc[group] for group, title in enumerate(result.titles)}
        yield Text("Each group's means", "heading")
        yield Chart("Each group's means", charts.bars(shown, means, "mean, in the table's units"))
    else:
        yield from _against_the_whole(result)
    yield Interactive(partial(_name_boxes, result))


def groups_table(result: SegmentResult) -> Table:
    """A top three ranks columns against each other, so it takes like units. Other columns get their means."""
    profile = result.profile
    summary: dict[str, Any] = {"group": result.titles, "rows": result.sizes, "share": result.shares}
    alike = result.columns_in_like_units
    for measure in ("lift", "mean") if alike else ():
        summary[f"top three by {measure}"] = list(map(listing, profile.top_three(measure, alike)))
    for name in result.settings.declared.kinds:
        summary[f"most typical {name}"] = [_shortened(cell) for cell in result.model.centers_[name]]
    for name in result.settings.declared.places:
        summary[f"middle of {name}"] = _middles(result, name)
    means = profile.means[[] if alike else result.named_numbers(_MEANS_IN_SUMMARY)]
    frame = around(summary, means.add_prefix("mean "))
    formats = {"share": "share"} | dict.fromkeys(frame.columns[len(summary) :], "brief")
    return Table("groups", frame, formats=formats, wraps=len(result.titles) <= _MOST_WRAPPED)


def profiles(result: SegmentResult) -> Blocks:
    profile = result.profile
    if result.columns_in_like_units:
        yield from _against_the_whole(result)
    own = pd.concat([profile.means, _other_columns(result)], axis=1)
    yield Table("profiles", around({"group": result.titles}, own), formats=dict.fromkeys(profile.means, "brief"))
    yield from _rules(result)
    if len(result.settings.numbers) > 2:
        measure = "shares of each row" if result.settings.is_basket else "values"
        yield Text("What goes together", "heading")
        yield Text(
            f"Pairs whose {measure} rise and fall together. A correlation of 1 is perfect, and 0 is none.", "note"
        )
        yield Table("what goes together", result.pairs(), formats={"correlation": "brief"})


def members(result: SegmentResult) -> Blocks:
    choice = Select(result.group_choice(), "Group", dict(enumerate(result.titles)))
    group = choice.setting.value
    yield Controls([choice], 280)
    typical, odd = result.typical_and_odd(group)
    for name, which, rows in (("most typical", "nearest", typical), ("oddest", "farthest from", odd)):
        yield Text(f"{name.capitalize()}: {which} the centre", "heading")
        own = stored_rows(result.analysis.version.sheet.take(rows))
        yield Table(name, own, whole=Whole(partial(result.grouped, rows), len(rows)))
    yield Text(f"Everyone in {choice.shown()}", "heading")
    everyone = result.members(group)
    whole = Whole(lambda: result.grouped(result.members(group)), len(everyone))
    yield Table(f"group {group + 1}", stored_rows(result.grouped(everyone[:SHOWN_ROWS])), whole=whole)


def _against_the_whole(result: SegmentResult) -> Blocks:
    profile = result.profile
    if shown := result.most_telling(list(profile.means.columns), _MOST_CHARTED):
        yield Text("Each cell is a group's mean. Orange is above the whole table's, and blue below.")
        cells = profile.deviations[shown].set_axis(result.titles).T.assign(**{"whole table": 0.0})
        texts = profile.means[shown].T.assign(whole=profile.overall[shown]).map(brief)
        style: dict[str, Any] = {"colorscale": _DIVERGING, "zmin": -1.5, "zmax": 1.5, "textfont": {"color": "#1f2430"}}
        yield Chart("The groups against the whole", charts.heat_map(cells, texts, **style))


def _other_columns(result: SegmentResult) -> pd.DataFrame:
    """Each group's mean date, or its commonest category with that one's share."""
    profile = result.profile
    columns = {
        name: [f"{exact(day)} (mean)" for day in days.dt.normalize()] for name, days in profile.mean_dates.items()
    }
    for name, values in profile.commonest.items():
        pairs = zip(values, profile.commonest_shares[name], strict=True)
        columns[name] = [f"{exact(value)} ({percent(share)})" if share > 0 else "" for value, share in pairs]
    columns |= {name: _terms_with_shares(result, name, _TERMS_IN_PROFILE) for name in profile.terms}
    columns |= {name: _middles(result, name) for name in profile.places}
    return pd.DataFrame(columns, profile.means.index)


def _telling_terms(result: SegmentResult) -> Blocks:
    if names := list(result.settings.declared.kinds):
        yield Text("What sets each group apart", "heading")
        yield Text("The share of the group's rows that have each word or tag, against that of all other rows.", "note")
        terms = pd.DataFrame({name: _terms_with_shares(result, name, _TERMS_LISTED) for name in names})
        yield Table("telling words", around({"group": result.titles}, terms), wraps=len(terms) <= _MOST_WRAPPED)


def _terms_with_shares(result: SegmentResult, name: Hashable, most: int) -> list[str]:
    listed: list[list[str]] = [[] for _ in result.titles]
    for group, term, share, others in result.profile.terms[name].itertuples(index=False):
        listed[group].append(f"{term} ({percent(share)} against {percent(others)})")
    return [", ".join(own[:most]) for own in listed]


def _middles(result: SegmentResult, name: Hashable) -> list[str]:
    return ["" if pd.isna(north) else f"{north:.4f}, {east:.4f}" for north, east in result.profile.places[name]]


def _shortened(cell: Any) -> str:
    text = "" if pd.isna(cell) else " ".join(cell.split())
    return text if len(text) <= _LONGEST_TYPICAL else text[: _LONGEST_TYPICAL - 1] + "…"


def _rules(result: SegmentResult) -> Blocks:
    titles = {"precision": "of those it picks, in the group", "recall": "of the group, picked"}
    yield Text("A rule of thumb for each group", "heading")
    yield Table(
        "group rules",
        around({"group": result.titles}, result.rules().rename(columns=titles)),
        formats=dict.fromkeys(titles.values(), "share"),
        wraps=len(result.titles) <= _MOST_WRAPPED,
    )


def _name_boxes(result: SegmentResult) -> None:
    st.subheader("Name the groups", anchor=False)
    boxes = [TextBox(name, f"Group {number}") for number, name in enumerate(result.name_settings(), 1)]
    with st.grid(3):
        for box in in_batches(result.analysis, "group names", boxes):
            box.draw()
