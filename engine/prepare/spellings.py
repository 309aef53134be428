"""Finding and merging near-duplicate spellings of a category."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.cells import misspelt_categories
from engine.columns import UNSEEN, level_codes
from engine.compute import Ints
from engine.errors import InputError
from engine.files import Sheet
from engine.prepare.entry import is_measured
from engine.words import quoted


def near_duplicates(column: "pd.Series[Any]") -> dict[str, str]:
    """Each rare spelling, and the common one that it probably means."""
    return {} if is_measured(column) else misspelt_categories(pd.Categorical(column))


def merge_spellings(sheet: Sheet, name: str, merges: Mapping[str, str]) -> Sheet:
    """Each old spelling's rows join the new one's category. The cells stay as typed."""
    column = sheet.frame[name].astype("category")
    levels = column.cat.categories
    for old in merges:
        if old not in levels:
            raise InputError(f"{quoted(name)} has no category {quoted(old)}.")
    becomes = pd.Index([merges.get(level, level) for level in levels])
    # A category keeps its own place in the order, not that of a spelling merged into it.
    kept = becomes[(becomes == levels) | ~becomes.isin(levels[becomes == levels])].unique()
    codes = np.append(kept.get_indexer(becomes), -1)[column.cat.codes]
    return sheet.with_column(name, pd.Series(pd.Categorical.from_codes(codes, kept, column.cat.ordered), column.index))


def merged_into(stored: Sheet, name: str, spellings: "pd.Index[Any]") -> Ints:
    """The category that each spelling counts as, or UNSEEN. One that was merged is still in the cells as typed."""
    if name not in stored.cells:
        return np.full(len(spellings), UNSEEN)
    firsts = stored.cells[name].dropna().drop_duplicates()
    codes = stored.frame[name].astype("category").cat.codes[firsts.index]
    return np.append(codes, UNSEEN)[level_codes(spellings, pd.Index(firsts))]


def spelt_like(sheet: Sheet, stored: Sheet, name: str) -> Sheet:
    """A column's categories in the spellings that another table has for them, and merged as they are there."""
    own = sheet.frame[name].cat.categories
    known = stored.frame[name].cat.categories
    places = level_codes(own, known)
    places = np.where(places == UNSEEN, merged_into(stored, name, own), places)
    is_known = places != UNSEEN
    merges = {old: new for old, new in zip(own[is_known], known[places[is_known]], strict=True) if old != new}
    return merge_spellings(sheet, name, merges) if merges else sheet
