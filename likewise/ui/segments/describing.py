"""What the groups are like, how many there should be, and who is in them."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from engine.kmeans import go_together, group_rules, typical_and_odd
from engine.words import brief, listing
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Controls, Interactive, Table, Text
from likewise.ui.segments.options import MOST_GROUPS
from likewise.ui.segments.result import Result
from likewise.ui.settings import Whole, in_batches
from likewise.ui.tables import SHOWN_ROWS, around, stored_rows
from likewise.ui.waiting import remembered

_MOST_CHARTED = 20
_DIVERGING = [[0, "#4f9fd1"], [0.5, "#f4f4f4"], [1, "#e8853d"]]


def groups(result: Result) -> Blocks:
    profile, numbers = result.profile, result.options.numbers
    summary = {"group": result.names, "rows": profile.sizes, "share": profile.sizes / profile.sizes.sum()}
    tops = {
        f"top three by {by}": [listing(top, "and") for top in profile.top_three(by, numbers)] for by in ("lift", "mean")
    }
    yield Table(
        "groups",
        pd.DataFrame(summary | (tops if numbers else {})),
        formats={"share": "share"},
        wraps=len(result.names) <= 12,
    )
    if numbers:
        yield Text("Lift is a group's mean over the whole table's: 2 means twice as much as usual.", "note")
        shown = _most_telling(result, numbers)
        means = {name: profile.means[shown].iloc[group] for group, name in enumerate(result.names)}
        yield Text("Each group's means", "heading")
        yield Chart("Each group's means", charts.bars(shown, means, "mean, in the table's units"))
    yield Interactive(lambda: _name_boxes(result))


def profiles(result: Result) -> Blocks:
    profile = result.profile
    if shown := _most_telling(result, list(profile.means.columns)):
        yield Text("Each cell is a group's mean. Orange is above the whole table's, and blue below.")
        cells = profile.deviations[shown].set_axis(result.names).T.assign(**{"whole table": 0.0})
        texts = profile.means[shown].T.assign(whole=profile.overall[shown]).map(brief)
        style: dict[str, Any] = {"colorscale": _DIVERGING, "zmin": -1.5, "zmax": 1.5, "textfont": {"color": "#1f2430"}}
        yield Chart("The groups against the whole", charts.heat_map(cells, texts, **style))
    own = pd.concat([profile.means, profile.others], axis=1)
    yield Table("profiles", around({"group": result.names}, own), formats=dict.fromkeys(profile.means, "brief"))
    yield Text("A rule of thumb for each group", "heading")
    frame, model = result.analysis.frame[result.options.columns.value], result.model
    rules = result.remembered("Finding rules", None, lambda _: group_rules(frame, model.labels_, model.k))
    named = rules.rename(columns={"precision": "of those it picks, in the group", "recall": "of the group, picked"})
    yield Table(
        "group rules",
        around({"group": result.names}, named),
        formats=dict.fromkeys(named.columns[1:], "share"),
        wraps=model.k <= 12,
    )
    if len(result.options.numbers) > 2:
        yield Text("What goes together", "heading")
        amounts = result.analysis.frame[result.options.numbers]
        pairs = result.remembered("Pairing columns", None, lambda _: go_together(amounts, result.is_basket))
        measure = "shares of each row" if result.is_basket else "values"
        yield Text(
            f"Pairs whose {measure} rise and fall together. A correlation of 1 is perfect, and 0 is none.", "note"
        )
        yield Table("what goes together", pairs, formats={"correlation": "brief"})


def members(result: Result) -> Blocks:
    model, choice = result.model, result.group_choice
    yield Controls([choice], 280)
    typical, odd = typical_and_odd(model.groups.misses, model.labels_, choice.value)
    for title, rows in (("Most typical: nearest the centre", typical), ("Oddest: farthest from the centre", odd)):
        yield Text(title, "heading")
        yield Table(title.partition(":")[0].lower(), stored_rows(result.analysis.frame.iloc[rows]))
    yield Text(f"Everyone in {choice.shown()}", "heading")
    everyone = np.flatnonzero(model.labels_ == choice.value)
    whole = (lambda: result.grouped(everyone), len(everyone))
    yield Table(f"group {choice.value + 1}", stored_rows(result.grouped(everyone[:SHOWN_ROWS])), whole=whole)


def choose_k(result: Result) -> Blocks:
    analysis, options, model = result.analysis, result.options, result.model
    most = Whole(analysis, "segments.most", "Try k up to", 10, 2, MOST_GROUPS)
    yield Controls([most])
    key = (options.space_key, most.value, model.seed)
    found = remembered(analysis, "Trying each k", key, lambda progress: model.sweep(most.value, progress))
    if found.has_groups:
        yield Text(f"k = {found.suggested_k} gives the most distinct groups.")
        if found.suggested_k != model.k and not options.from_labels:
            yield Interactive(lambda: _use_k(options.k, found.suggested_k))
    else:
        yield Text(
            "This table shows no real groups: at every k, patternless data divides just as well. "
            "Any groups are only slices.",
            "warning",
        )
    scores, k_axis = found.scores, charts.axis("k", dtick=1 if most.value <= 20 else 5)
    silhouettes = {"this table": scores["silhouette"], "patternless data": scores["noise_silhouette"]}
    yield Text(
        "Silhouette, from -1 to 1, is how much nearer rows are to their own group than to the next. Higher is better.",
        "note",
    )
    yield Chart(
        "Silhouette by k", charts.lines(scores["k"], silhouettes, k_axis, charts.axis("silhouette"), model.k, 260)
    )
    yield Text("Inertia is the sum of squared distances to the centres. It always falls, so look for an elbow.", "note")
    yield Chart(
        "Inertia by k",
        charts.lines(scores["k"], {"inertia": scores["inertia"]}, k_axis, charts.axis("inertia"), model.k, 220),
    )
    yield Text("Davies-Bouldin is the groups' spread over the gaps between them. Lower is better.", "note")
    named = scores.rename(
        columns={"davies_bouldin": "Davies-Bouldin", "noise_silhouette": "silhouette of patternless data"}
    )
    yield Table(
        "scores by k",
        named,
        ([found.suggested_k - 2] if found.has_groups else []),
        dict.fromkeys(named.columns[1:], "brief"),
    )
    if found.rows_in_silhouette < len(analysis.frame):
        yield Text(
            f"Each k was fitted to {found.rows_grouped:,} rows, "
            f"and its silhouette measured on a sample of {found.rows_in_silhouette:,}.",
            "note",
        )
    agreement = result.remembered("Resampling", None, model.stability)
    verdict = "stable" if agreement > 0.8 else "fairly stable" if agreement > 0.6 else "unstable"
    yield Text(
        f"At k = {model.k} the groups are {verdict}: formed again from resampled rows, "
        f"they agree {agreement:.2f} (adjusted Rand index: 1 is identical, 0 is chance)."
    )


def _most_telling(result: Result, names: list[str]) -> list[str]:
    """The columns that differ most between groups, in table order."""
    kept = result.profile.deviations[names].abs().max().nlargest(_MOST_CHARTED).index
    return [name for name in names if name in kept]


def _name_boxes(result: Result) -> None:
    st.subheader("Name the groups", anchor=False)
    with st.grid(3):
        for setting in in_batches(result.analysis, "segments.batch.names", list(result.name_settings)):
            setting.draw()


def _use_k(setting: Whole, k: int) -> None:
    st.button(f"Use k = {k}", on_click=setting.set, args=(k,))
