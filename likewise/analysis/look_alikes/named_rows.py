"""Finding the stored rows that a list of names or IDs stands for."""

from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.columns import UNSEEN, Role, find_column, level_codes
from engine.files import Sheet
from likewise.analysis.row_names import RowNames
from likewise.analysis.state import Analysis

_MOST_COLUMNS_TRIED = 5


class Named(NamedTuple):
    rows: list[int]
    unknown: list[str]  # The names that no row has.


def rows_named_in(analysis: Analysis, listed: Sheet) -> Named:
    """By all the labels and names whose headings it shares, or else by whichever of its columns finds most."""
    stored = analysis.version.sheet
    naming = RowNames(analysis).columns
    keys = list(dict.fromkeys([*analysis.with_role(Role.LABEL), *naming]))
    headings = list(listed.frame)
    shared = {name: str(own) for name in keys if (own := find_column(name, headings)) is not None}
    if shared:
        return _agreeing([stored.text(name) for name in shared], [listed.text(own) for own in shared.values()])
    ours = [stored.text(name) for name in keys[:_MOST_COLUMNS_TRIED]]
    if len(naming) > 1:
        ours.append(_joined([stored.text(name) for name in naming]))
    found = [
        _by_content(own, listed.text(str(heading))) for own, heading in product(ours, headings[:_MOST_COLUMNS_TRIED])
    ]
    return max(found, key=lambda each: len(each.rows), default=Named([], []))


def _by_content(ours: "pd.Series[str]", theirs: "pd.Series[str]") -> Named:
    """In a list with no heading, the first name has been taken for one."""
    heading = str(theirs.name)
    found = _agreeing([ours], [pd.Series([heading, *theirs], dtype="str")])
    return found._replace(unknown=[name for name in found.unknown if name != heading])


def _agreeing(ours: "list[pd.Series[str]]", theirs: "list[pd.Series[str]]") -> Named:
    """Case and outer spaces aside. A row whose cells are all blank has no name."""
    levels = [pd.Index(cells.dropna().str.casefold().unique()) for cells in theirs]

    def codes(columns: "list[pd.Series[str]]") -> pd.MultiIndex:
        found = [level_codes(pd.Index(cells.str.casefold()), own) for cells, own in zip(columns, levels, strict=True)]
        return pd.MultiIndex.from_arrays(found)

    our_codes = codes(ours)
    their_codes = codes(theirs)
    is_named = our_codes.isin(their_codes) & (our_codes.to_frame() != UNSEEN).any(axis="columns").to_numpy()
    unknown = _joined(theirs)[~their_codes.isin(our_codes[is_named])]
    return Named((np.flatnonzero(is_named) + 1).tolist(), [name for name in unknown if name])


def _joined(columns: "list[pd.Series[str]]") -> "pd.Series[str]":
    return reduce(lambda words, cells: words + " " + cells, (cells.fillna("") for cells in columns)).str.strip()
