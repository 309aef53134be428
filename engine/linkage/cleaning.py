"""One row for each group of duplicates: which is kept, and where its blanks can be filled from."""

from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Array, Ints
from engine.errors import InputError, one_of
from engine.linkage.arrays import ranks_within

RULES = ("fullest", "first", "last", "highest", "lowest")


def preference(groups: Ints, is_known: Array, keep: str, by: "pd.Series[Any] | None") -> Ints:
    """Each row's place in its group, with 0 for the one to keep. `is_known` is [column, row]. Ties go to the first."""
    one_of("keep", keep, RULES)
    rows = np.arange(len(groups))
    if keep in ("highest", "lowest"):
        return ranks_within(groups, _merits(by, len(groups), keep))
    return ranks_within(groups, {"fullest": is_known.sum(axis=0), "first": -rows, "last": rows}[keep])


def donors(groups: Ints, places: Ints, is_known: Array) -> Ints:
    """For each kept row, in order, the most preferred row of its group that has a value; or itself if none has."""
    best = np.flatnonzero(ranks_within(groups, is_known * len(groups) - places) == 0)
    donor_of = np.zeros(len(groups), np.int64)
    donor_of[groups[best]] = best
    return np.asarray(donor_of[groups[places == 0]])


def _merits(by: "pd.Series[Any] | None", rows: int, keep: str) -> Array:
    """A blank is never preferred."""
    if by is None or np.ndim(by) != 1 or len(by) != rows:
        raise InputError(f'keep="{keep}" takes by, a value for each row, as in by=X["updated"].')
    try:
        return np.asarray(pd.Series(by).rank(ascending=keep == "highest").fillna(0))
    except TypeError as error:
        raise InputError("The values of by have no order; give numbers or dates.") from error
