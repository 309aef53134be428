"""Tables of purchases: the items that go together."""

import numpy as np
import pandas as pd

from engine.compute import sample_rows
from engine.ranking import top

_SAMPLED_ROWS = 20_000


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
