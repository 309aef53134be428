"""A query as the kernels take it: a term for each column, which says how to compare it with stored cells."""

from typing import NamedTuple

import numpy as np

from engine.compute import Array, Floats

# A term's modes. The kernels in `scan.py` are compiled with these values, so add a new one at the end.
LEFT_OUT, NUMBER, ONE_SIDED, EQUAL, LOOK_UP = range(5)

# How one column of one query is compared with stored cells.
TERM = np.dtype(
    [
        ("mode", np.int64),
        ("column", np.int64),
        ("weight", np.float64),  # Infinite for a hard filter.
        ("value", np.float64),
        ("above", np.float64),  # The difference for each unit that a stored value is above the query's.
        ("below", np.float64),
        ("blank", np.float64),  # The difference from a stored blank.
        ("look_up", np.int64),  # Where the differences from each stored code start in `Query.tables`.
    ]
)


class Query(NamedTuple):
    terms: Array  # [query, term]
    tables: Floats
    squared: bool
    full_weight: float  # Above 0, stored blanks are skipped and the rest scaled up to this.
