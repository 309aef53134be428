"""Tables of purchases: noticing one with a row for each purchase, and the items that go together."""

import numpy as np
import pandas as pd

from engine.columns import column_class, kind_of, name_words
from engine.compute import sample_rows
from engine.ranking import top

_SAMPLED_ROWS = 20_000
_BUYER_WORDS = {"customer", "client", "user", "member", "buyer", "shopper", "account", "kunde", "id"}


def long_layout(frame: pd.DataFrame) -> tuple[str, str] | None:
    """The customer and item columns, if the table seems to have a row for each purchase."""
    if not 2 <= frame.shape[1] <= 6 or len(frame) < 12:
        return None
    counts = frame.nunique()
    repeated = [str(name) for name in counts.index[top(counts)] if 3 <= counts[name] <= len(frame) / 2]
    buyers = [name for name in repeated if _BUYER_WORDS & set(name_words(name)) or name.startswith(("고객", "顧客"))]
    unordered = [name for name in repeated if not column_class(kind_of(frame[name])).has_direction]
    items = [name for name in unordered if name not in buyers[:1]]
    return (buyers[0], items[0]) if buyers and items else None


def go_together(amounts: pd.DataFrame, by_share: bool, most: int = 15) -> pd.DataFrame:
    """The pairs of columns that correlate most. Shares keep big buyers from tying every pair together."""
    rows = amounts.iloc[sample_rows(len(amounts), _SAMPLED_ROWS)].astype(np.float64)
    if by_share:
        rows = rows.div(rows.abs().sum(axis=1), axis=0)
    centred = (rows - rows.mean()).fillna(0).to_numpy()
    centred = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    first, second = np.triu_indices(rows.shape[1], 1)
    correlations = (centred.T @ centred)[first, second]
    best = top(np.where(correlations > 0, correlations, np.nan), most)
    return pd.DataFrame(
        {"item": rows.columns[first[best]], "goes with": rows.columns[second[best]], "correlation": correlations[best]}
    )
