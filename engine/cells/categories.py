"""Categories, with spellings that differ only in case, outer spaces or Unicode form taken as one."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from engine.cells.text import Cells, distinct, normalized, trimmed


def category_keys(texts: Cells) -> Cells:
    """Equal for two spellings of one category."""
    return trimmed(pc.utf8_lower(normalized(texts, "NFKC")))


def read_categories(cells: Cells) -> tuple[pd.Categorical, dict[str, str]]:
    """The column with each category in its commonest spelling, and what the other spellings became."""
    spellings, positions = distinct(cells)
    spellings = normalized(spellings, "NFC")
    alphabetical = np.asarray(pc.rank(spellings, tiebreaker="first"), dtype=np.int64)
    keys, group = distinct(category_keys(spellings).fill_null(""))
    has_rivals = len(keys) < len(spellings)
    uses = np.bincount(positions + 1, minlength=len(spellings) + 1)[1:] if has_rivals else np.ones(len(spellings))

    # Each group is led by its commonest spelling, and the leaders in alphabetical order are the categories.
    preferred = np.lexsort((alphabetical, -uses, group))
    starts_group = np.diff(group[preferred], prepend=-1) > 0
    leaders = preferred[starts_group]
    kept = leaders[np.argsort(alphabetical[leaders])]
    code_of_group = np.empty(len(kept), np.int64)
    code_of_group[group[kept]] = np.arange(len(kept))
    narrowest = np.min_scalar_type(-len(kept) - 2)
    codes = np.append(code_of_group[group], -1).astype(narrowest).take(positions)
    dtype = pd.CategoricalDtype(pd.Index(spellings.take(kept).to_pandas(), dtype="str"))

    merged = np.flatnonzero(leaders[group] != np.arange(len(group)))
    old_spellings = spellings.take(merged).to_pylist()
    new_spellings = spellings.take(leaders[group[merged]]).to_pylist()
    renamed = {old: new for old, new in zip(old_spellings, new_spellings, strict=True) if old != new}
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False), renamed
