"""Columns whose cells are encoded as positions in a list, and so are summed up by counting."""

from typing import Any

import numpy as np
import pandas as pd

from engine.columns.column import Column
from engine.columns.grouping import group_modes, level_counts
from engine.compute import Array, Floats
from engine.ranking import top_in_order

_MOST_IN_GRID = 30


class CodedColumn(Column):
    @classmethod
    def typical(cls, present: "pd.Series[Any]") -> Any:
        return present.mode().iloc[0]

    def centres(self, values: Floats, labels: Array, k: int) -> Floats:
        return group_modes(values, labels, k)[0]

    def grid(self, values: Floats, extra: float) -> Floats:
        counts = level_counts(values)
        common = top_in_order(counts, _MOST_IN_GRID)
        return common[counts[common] > 0].astype(np.float64)
