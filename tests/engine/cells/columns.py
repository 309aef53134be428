"""One column of text, typed as it would be in a file."""

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.columns import Conventions, type_columns
from tests.engine.sheets import listed


def typed(texts, decimal=None):
    """The values, and the notes on them."""
    cells = {"x": pa.array(texts, pa.string())}
    columns, notes, _ = type_columns(cells, np.arange(len(texts)) + 2, {}, Conventions(decimal), Conventions())
    return listed(pd.Series(columns["x"])), " ".join(notes)
