"""Why these rows: the similarity table, each column's part in the distance, and the arithmetic."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Kind, Role
from engine.words import brief, counted, exact
from likewise.drawing.palette import colour
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Code, Table, Text
from likewise.ui.neighbors.result import Result
from likewise.ui.tables import SHOWN_COLUMNS, around

_MOST_BARS = 12
_MOST_COLOURS = 11
_MOST_TERMS = 20


def similarity_table(result: Result) -> Blocks:
    analysis, found = result.analysis, result.explanation
    matches, features = found.matches, result.options.features
    marks = np.where(matches["rank"] == 1, "★ best", np.where(matches["voter"], "✓ used", ""))
    first = {"match": marks, "rank": matches["rank"], "row": matches.index}
    first |= {"similarity": matches["similarity"], "distance": matches["distance"]}

    def listing_of(names: list[str]) -> pd.DataFrame:
        """Each feature is followed by its difference."""
        own = result.rows[[*analysis.with_role(Role.LABEL), *analysis.with_role(Role.TARGET), *names]]
        joined = around(first, own, {f"Δ {name}": found.differences[name] for name in names})
        paired = chain.from_iterable(zip(names, joined.columns[-len(names) :], strict=True))
        return joined[[*joined.columns[: -2 * len(names)], *paired]]

    shown = _heaviest(result)
    frame = listing_of(shown)
    formats = dict.fromkeys([*frame.columns[3:5], *frame.columns[1 - 2 * len(shown) :: 2]], "fixed")
    best = np.flatnonzero(matches["rank"] == 1).tolist()
    yield Table("similar cases", frame, best, formats, (lambda: listing_of(features), len(frame)))
    yield Text(
        "Δ is a column's scaled difference, distance combines them by weight, and similarity 1 is identical.", "note"
    )
    if len(shown) < len(features):
        yield Text(f"The {len(shown)} features with the most weight are shown; the download has them all.", "note")
    if found.voters > len(matches):
        yield Text(
            f"{found.voters:,} rows tie for a place and all are used; the first {len(matches)} are listed.", "note"
        )


def why(result: Result) -> Blocks:
    found = result.explanation
    parts = found.contributions.iloc[:_MOST_BARS]
    largest = parts.sum().nlargest(_MOST_COLOURS).index
    series = {str(name): parts[name] for name in parts.columns[parts.columns.isin(largest)]}
    if len(largest) < parts.shape[1]:
        series["all other columns"] = parts.drop(columns=largest).sum(axis=1)
    yield Text("Each bar is a match's distance from the new case, split by column. Shorter is more similar.")
    yield Chart(
        "Distance by column", charts.bars([f"row {row}" for row in parts.index], series, "distance", stacked=True)
    )
    yield Text("Side by side", "heading")
    names = [*_heaviest(result), *result.analysis.with_role(Role.TARGET)]
    sides = {"column": names, "new case": [exact(result.case.values.get(name, "?")) for name in names]}
    sides |= {f"row {row}": [exact(result.rows[name].loc[row]) for name in names] for row in parts.index[:5]}
    yield Table("side by side", pd.DataFrame(sides))
    yield Text(f"The arithmetic for row {parts.index[0]}", "heading")
    yield Code(arithmetic(result, 0))


def arithmetic(result: Result, place: int) -> str:
    found, settings = result.explanation, result.model.settings
    match, differences = found.matches.iloc[place], found.differences.iloc[place].to_dict()
    weights = {name: settings.weights.get(name, 1) for name in result.options.features}
    counted_names = [name for name, weight in weights.items() if weight and differences[name] == differences[name]]
    lines = [
        f"{name}: {_difference(result, name, result.rows[name].iloc[place], differences[name])}"
        for name in [name for name, weight in weights.items() if weight][:_MOST_TERMS]
    ]
    squared = settings.metric == "euclidean"
    terms = [f"{weights[name]:g} × {differences[name]:.4f}{'²' if squared else ''}" for name in counted_names]
    total = " + ".join(terms[:_MOST_TERMS] + (["…"] if len(terms) > _MOST_TERMS else [])) or "0"
    used, full = sum(weights[name] for name in counted_names), sum(weights.values())
    if settings.missing == "skip" and 0 < used < full:
        total = f"({total}) × {full:g} / {used:g}"
    distance = f"distance = {f'√({total})' if squared else total} = {match['distance']:.4f}"
    return "\n".join([*lines, distance, f"similarity = 1 / (1 + {match['distance']:.4f}) = {match['similarity']:.4f}"])


def estimate(result: Result) -> Blocks:
    """The vote, or the average with each match's adjustments."""
    found, settings, target = result.explanation, result.model.settings, result.target
    if found.tally is not None:
        yield from _vote(result, found.tally)
        return
    voters = found.matches[found.matches["voter"]]
    offers = voters["adjusted" if "adjusted" in voters else "answer"]
    how = {"equal": "", "similarity": ", weighted by similarity", "inverse": ", weighted by 1 / distance"}[
        settings.vote
    ]
    kind = ("adjusted " if "adjusted" in voters else "") + target.name
    yield Text(f"The estimate is the {settings.average} {kind} of the {counted(found.voters, 'nearest row')}{how}.")
    if settings.vote == "equal" and settings.average == "mean" and found.voters <= _MOST_TERMS:
        yield Code(f"({' + '.join(map(brief, offers))}) / {found.voters} = {result.answer_text}")
    own = pd.DataFrame({target.name: voters["answer"]})
    steps = found.adjustments.loc[voters.index].loc[:, lambda each: each.any()]
    after: dict[str, Any] = {f"+ for {name}": column for name, column in steps.items()}
    after |= {"adjusted": offers} if "adjusted" in voters else {}
    frame = around({"row": voters.index, "similarity": voters["similarity"]}, own, after)
    yield Table("estimate", frame, formats={frame.columns[1]: "fixed"} | dict.fromkeys(frame.columns[3:], "brief"))
    if "adjusted" in voters:
        yield Text(
            "Each adjustment is what that column's difference is worth, by a smooth fit to the whole table.", "note"
        )
    else:
        yield Text("To correct each match for how it differs from the new case, see More settings.", "note")


def _heaviest(result: Result) -> list[str]:
    """The features that there is room to show, in table order."""
    weights = result.options.weights
    kept = set(sorted(weights, key=lambda name: -weights[name].value)[:SHOWN_COLUMNS])
    return [name for name in weights if name in kept]


def _vote(result: Result, tally: pd.DataFrame) -> Blocks:
    shown = tally.iloc[:_MOST_BARS]
    colours = [colour(code) for code in result.target.classes.get_indexer(pd.Index(shown["class"])).tolist()]
    shares = {"share of the vote": shown["share"]}
    yield Chart(
        "The vote", charts.bars(list(shown["class"]), shares, "share of the vote", colours=colours, tickformat=".0%")
    )
    if result.model.settings.vote == "equal":
        tally = tally.drop(columns="weight")
    named = tally.rename(columns={"distance_sum": "sum of distances"})
    yield Table("vote", named, [0], {"share": "share", "weight": "brief", "sum of distances": "fixed"})


def _difference(result: Result, name: str, stored: Any, difference: float) -> str:
    new, kind, scale = result.case.values[name], result.analysis.kind(name), result.explanation.scales[name]
    if difference != difference:
        return "blank, so left out"
    if pd.isna(stored):
        return f"blank in this row, so the worst difference = {difference:.4f}"
    if kind == Kind.NUMBER and np.isfinite(scale) and (difference or stored == new):
        return f"|{exact(stored)} − {exact(new)}|{f' / {brief(scale)}' if scale != 1 else ''} = {difference:.4f}"
    return f"{exact(stored)} against {exact(new)} = {difference:.4f}"
