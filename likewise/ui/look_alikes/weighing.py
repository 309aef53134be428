"""What each column's agreement was found to be worth, and how the pairs' scores lie."""

from typing import Any

import pandas as pd

from engine.words import listing, quoted
from likewise.analysis.look_alikes.pairs import PairResult
from likewise.drawing import ACCENT, colour
from likewise.ui.blocks import Blocks, Chart, Table, Text
from likewise.ui.charts import NEUTRAL, axis, figure

_PARTS = {"name": ", names the row", "own": ", the row's own", "contact": ", may be shared", "other": ""}


def how_it_weighs(result: PairResult[Any]) -> Blocks:
    yield from worth_of_columns(result)
    yield from scores(result)


def worth_of_columns(result: PairResult[Any]) -> Blocks:
    columns = result.found.columns
    yield Text(
        "Evidence is counted in bits: each one doubles the odds that two rows are one thing. "
        "Sharing a rare value is worth more than sharing a common one, and a blank is worth nothing."
    )
    table = {
        "column": columns["column"],
        "compared as": columns["compared_as"] + columns["part"].map(_PARTS),
        "a rare value shared": (columns["if_rare"] * columns["weight"]).round(1),
        "the commonest shared": (columns["if_common"] * columns["weight"]).round(1),
        "different values": (columns["if_different"] * columns["weight"]).round(1),
        "placeholders": [listing(map(quoted, values), most=3) for values in columns["placeholders"]],
    }
    yield Table("evidence by column", pd.DataFrame(table))
    if names := list(columns["column"][columns["part"] == "name"]):
        yield Text(
            f"Where {quoted(names[0])} has another word or number, that outweighs the rest: a household shares an "
            "address, and a product's variants a description. Only what is a row's own can make up for it.",
            "note",
        )
    elif set(columns["part"]) == {"other"}:
        yield Text(
            "No column names the rows, so they count as one only if they are the same, or nearly, "
            "more often than chance would make them.",
            "note",
        )


def scores(result: PairResult[Any]) -> Blocks:
    counts = result.score_counts()
    if counts.empty:
        return
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": counts["score"],
            "y": counts[name],
            "width": counts["width"],
            "marker": {"color": ink},
        }
        for name, ink in (("same", colour(0)), ("different", NEUTRAL))
    ]
    chart = figure(traces, axis("score"), axis("pairs", tickformat=",d"), 280, barmode="stack", showlegend=True)
    chart.add_vline(result.found.score_needed, line={"color": ACCENT, "dash": "dash"}, annotation_text="cut-off")
    yield Chart("scores of the pairs", chart)
