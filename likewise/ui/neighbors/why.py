"""Why these rows: each column's part in the distance, and the arithmetic."""

from functools import partial

import pandas as pd

from engine.words import exact
from likewise.analysis import NeighborResult
from likewise.ui import charts
from likewise.ui.blocks import Blocks, Chart, Code, Fold, Table, Text
from likewise.ui.neighbors import in_common
from likewise.ui.tables import SHOWN_COLUMNS

_MOST_BARS = 12
_MOST_COLOURS = 11
_MOST_TERMS = 20
_MOST_SIDE_BY_SIDE = 5


def why(result: NeighborResult) -> Blocks:
    parts, rest = result.contributions(_MOST_BARS, _MOST_COLOURS)
    series = {str(name): part for name, part in parts.items()}
    if rest is not None:
        series["all other columns"] = rest
    yield Text("Each bar is a match's distance from the new case, split by column. Shorter is more similar.")
    rows = result.problem.row_names.all_in_full(list(parts.index))
    yield Chart("Distance by column", charts.bars(list(rows.values()), series, "distance", stacked=True))
    if in_common.has_terms(result):
        yield Fold("What each match shares with the case", partial(in_common.shared_terms, result, _MOST_BARS))
    yield Text("Side by side", "heading")
    names = [*result.telling_features(SHOWN_COLUMNS), *filter(None, [result.problem.target])]
    sides = {"column": names, "new case": [exact(result.case_values.get(name, "?")) for name in names]}
    for row in parts.index[:_MOST_SIDE_BY_SIDE]:
        sides[rows[row]] = [exact(result.rows[name].loc[row]) for name in names]
    yield Table("side by side", pd.DataFrame(sides))
    yield Text(f"The arithmetic for {rows[parts.index[0]]}", "heading")
    yield Code(arithmetic(result, 0))


def arithmetic(result: NeighborResult, place: int) -> str:
    match = result.explanation.matches.iloc[place]
    differences = result.explanation.differences.iloc[place]
    weighted = [name for name, weight in result.weights.items() if weight]
    lines = [f"{name}: {_difference(result, name, place)}" for name in weighted[:_MOST_TERMS]]
    is_squared = result.settings.metric.value == "euclidean"
    terms = result.terms(place)
    products = [f"{weight:g} × {differences[name]:.4f}{'²' * is_squared}" for name, weight in terms.counted.items()]
    total = " + ".join(products[:_MOST_TERMS] + (["…"] if len(products) > _MOST_TERMS else [])) or "0"
    if terms.is_scaled_up:
        total = f"({total}) × {terms.full_weight:g} / {terms.counted_weight:g}"
    lines.append(f"distance = {f'√({total})' if is_squared else total} = {match['distance']:.4f}")
    lines.append(f"similarity = 1 / (1 + {match['distance']:.4f}) = {match['similarity']:.4f}")
    return "\n".join(lines)


def _difference(result: NeighborResult, name: str, place: int) -> str:
    stored = result.rows[name].iloc[place]
    difference = result.explanation.differences[name].iloc[place]
    if pd.isna(difference):
        return "blank, so left out"
    if pd.isna(stored):
        return f"blank in this row, so the worst difference = {difference:.4f}"
    scale = result.explanation.scales[name]
    return result.problem.traits(name).arithmetic(stored, result.case_values[name], scale, difference)
