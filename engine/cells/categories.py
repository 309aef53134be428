"""Categories, with spellings that differ only in case, outer spaces or Unicode form taken as one."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from engine.cells.text import Cells, trimmed


def category_keys(texts: Cells) -> Cells:
    """Equal for two spellings of one category."""
    return trimmed(pc.utf8_lower(pc.utf8_normalize(texts, "NFKC")))


def read_categories(cells: Cells) -> tuple[pd.Categorical, dict[str, str]]:
    """The column with each category in its commonest spelling, and what the other spellings became."""
    encoded = cells.dictionary_encode()
    spellings = pc.utf8_normalize(encoded.dictionary, "NFC")
    positions = np.asarray(encoded.indices.fill_null(len(spellings)))
    uses = np.bincount(positions, minlength=len(spellings) + 1)[:-1]
    alphabetical = np.asarray(pc.rank(spellings, tiebreaker="first"), dtype=np.int64)
    group = np.asarray(category_keys(spellings).fill_null("").dictionary_encode().indices)
    preferred = np.lexsort((alphabetical, -uses, group))
    leaders = preferred[np.diff(group[preferred], prepend=-1) > 0]
    kept = leaders[np.argsort(alphabetical[leaders])]
    code_of_group = np.empty(len(kept), np.int64)
    code_of_group[group[kept]] = np.arange(len(kept))
    codes = np.append(code_of_group[group], -1).astype(np.min_scalar_type(-len(kept) - 2)).take(positions)
    dtype = pd.CategoricalDtype(pd.Index(spellings.take(kept).to_pandas(), dtype="str"))
    others = np.flatnonzero(leaders[group] != np.arange(len(group)))
    renamed = zip(spellings.take(others).to_pylist(), spellings.take(leaders[group[others]]).to_pylist(), strict=True)
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False), {
        old: new for old, new in renamed if old != new
    }
