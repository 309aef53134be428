"""Finding and merging near-duplicate spellings of a category."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.cells import misspelt_categories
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
