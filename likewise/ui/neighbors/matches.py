"""The matches: the similarity table, how close the best is, and the short form of both for a client."""

from itertools import chain

import numpy as np
import pandas as pd

from engine.files import Sheet
from engine.words import counted, percent
from likewise.analysis import Array, NeighborResult
from likewise.analysis.settings import Switch
from likewise.ui.blocks import Blocks, Interactive, Table, Text, Whole
from likewise.ui.controls import Toggle
from likewise.ui.tables import SHOWN_COLUMNS, around

_AT_A_GLANCE = 6
_MATCHES_HANDED_OVER = 5
_FIELDS_HANDED_OVER = 4
_FEW_ROWS = 20
_CLOSENESS = ((0.8, "very close"), (0.45, "close"), (0.15, "fairly close"), (0.05, "not close"), (0, "far off"))


def similarity_table(result: NeighborResult) -> Blocks:
    found = result.explanation
    features = result.ranked_compared
    is_wide = len(features) > _AT_A_GLANCE
    in_full = Switch(result.analysis.choices, ("view", "every_column"), False)
    if is_wide and not in_full.value:
        frame = _glance(result)
        measures = [frame.columns[2]]
        note = "Similarity 1 is identical. These are the columns that matter most."
    else:
        shown = features[:SHOWN_COLUMNS]
        frame = _listing(result, shown).frame
        measures = [*frame.columns[3:5], *frame.columns[1 - 2 * len(shown) :: 2]]
        note = "Δ is a column's scaled difference, distance combines them by weight, and similarity 1 is identical."
        note += f" The first {len(shown)} features are shown; the download has them all." * (shown != features)
    whole = Whole(lambda: _listing(result, features), len(frame))
    formats = dict.fromkeys(result.problem.version.calculated, "brief") | dict.fromkeys(measures, "fixed")
    yield Table("similar cases", frame, range(len(result.best_rows)), formats, whole)
    if found.voters > len(frame):
        note += f" {found.voters:,} rows tie for a place and all are used; the first {len(frame)} are listed."
    yield Text(note, "note")
    if is_wide:
        yield Interactive(Toggle(in_full, "Show every column, with its difference").draw)


def handed_over(result: NeighborResult, case_name: str) -> Table:
    """The case above its closest matches, in a few columns."""
    names = [*filter(None, [result.problem.target]), *result.telling_features(_FIELDS_HANDED_OVER)]
    rows = result.matched_rows(names).take(slice(_MATCHES_HANDED_OVER))
    own = rows.texts()
    values = result.case_values
    case = pd.DataFrame({name: [result.case.written(values.get(name))] for name in names})
    calculated = [name for name in result.problem.version.calculated if name in names]
    for name in calculated:
        own[name] = rows.frame[name]
        case[name] = pd.Series([values.get(name)], dtype=float)
    similarities = result.explanation.matches["similarity"].iloc[: len(own)]
    before = {
        "row": [case_name, *result.problem.row_names.all_in_full(list(own.index)).values()],
        "similarity": [np.nan, *similarities],
    }
    formats = dict.fromkeys(calculated, "brief") | {"similarity": "fixed"}
    return Table("closest rows", around(before, pd.concat([case, own])), [1], formats)


def how_close(result: NeighborResult) -> str:
    """To follow a similarity."""
    closeness = result.closeness()
    if not closeness.distance:
        return "an exact match"
    return next(words for least, words in _CLOSENESS if closeness.rank >= least) + " for this table"


def closeness_in_figures(result: NeighborResult) -> str:
    closeness = result.closeness()
    if not closeness.distance or not closeness.rows:
        return ""
    is_above_the_middle = closeness.farther >= closeness.nearer
    count = closeness.farther if is_above_the_middle else closeness.nearer
    if closeness.rows < _FEW_ROWS:
        share = f"{count} of {counted(closeness.rows, 'stored row')}"
    else:
        share = f"{percent(count / closeness.rows)} of stored rows"
    return f"For {share}, the best match is {'less close than that' if is_above_the_middle else 'closer'}."


def _marks(result: NeighborResult) -> Array:
    matches = result.explanation.matches
    return np.where(matches["rank"] == 1, "★ best", np.where(matches["voter"], "✓ used", ""))


def _glance(result: NeighborResult) -> pd.DataFrame:
    problem = result.problem
    matches = result.explanation.matches
    naming = [name for name in problem.row_names.columns if name in problem.version.kinds]
    names = [*naming, *filter(None, [problem.target]), *result.telling_features(_AT_A_GLANCE)]
    first = {"match": _marks(result), "row": matches.index, "similarity": matches["similarity"]}
    return result.matched_rows(list(dict.fromkeys(names))).beside(pd.DataFrame(first), before=True).frame


def _listing(result: NeighborResult, names: list[str]) -> Sheet:
    """Five columns on each match, its labels and target, and each of these features followed by its difference."""
    problem = result.problem
    found = result.explanation
    matches = found.matches
    first = {"match": _marks(result), "rank": matches["rank"], "row": matches.index}
    first |= {"similarity": matches["similarity"], "distance": matches["distance"]}
    own = result.matched_rows([*problem.labels, *filter(None, [problem.target]), *names])
    joined = own.beside(pd.DataFrame(first), before=True).beside(found.differences[names].add_prefix("Δ "))
    columns = list(joined.frame.columns)
    paired = chain.from_iterable(zip(names, columns[-len(names) :], strict=True))
    return joined.select([*columns[: -2 * len(names)], *paired])
