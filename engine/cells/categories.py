"""Categories, with spellings that differ only in case, outer spaces or Unicode form taken as one."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from engine.cells.text import Cells, distinct, normalized, trimmed
from engine.compute import Array, Ints


def category_keys(texts: Cells) -> Cells:
    """Equal for two spellings of one category."""
    return trimmed(pc.utf8_lower(normalized(texts, "NFKC")))


def read_categories(cells: Cells) -> tuple[pd.Categorical, dict[str, str]]:
    """The column with each category in its commonest spelling, and what the other spellings became."""
    spellings, positions = distinct(cells)
    spellings = normalized(spellings, "NFC")
    alphabetical = np.asarray(pc.sort_indices(spellings), dtype=np.int64)
    leaders = _leaders(spellings, positions, alphabetical)
    is_leader = leaders == np.arange(len(leaders))

    kept = alphabetical[is_leader[alphabetical]]
    code_of_leader = np.empty(len(spellings), np.int64)
    code_of_leader[kept] = np.arange(len(kept))
    narrowest = np.min_scalar_type(-len(kept) - 2)
    codes = np.append(code_of_leader[leaders], -1).astype(narrowest).take(positions)
    dtype = pd.CategoricalDtype(pd.Index(spellings.take(kept).to_pandas(), dtype="str"))

    merged = np.flatnonzero(~is_leader)
    old_spellings = spellings.take(merged).to_pylist()
    new_spellings = spellings.take(leaders[merged]).to_pylist()
    renamed = {old: new for old, new in zip(old_spellings, new_spellings, strict=True) if old != new}
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False), renamed


def _leaders(spellings: Cells, positions: Array, alphabetical: Ints) -> Ints:
    """For each spelling, the commonest of its category; of equals, the first in the alphabet."""
    keys, key_of = distinct(category_keys(spellings).fill_null(""))
    if len(keys) == len(spellings):
        return np.arange(len(spellings))
    uses = np.bincount(positions + 1, minlength=len(spellings) + 1)[1:]
    preferred = alphabetical[np.argsort(-uses[alphabetical], kind="stable")]
    first_places = np.full(len(keys), len(spellings))
    np.minimum.at(first_places, key_of[preferred], np.arange(len(spellings)))
    return np.asarray(preferred[first_places[key_of]])
