"""What a limit in km leaves of the stored rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.columns import Encoded, PlaceColumn, in_km
from engine.compute import TIE
from engine.words import counted, exact


@dataclass(frozen=True)
class Fence:
    place: str
    limit: float
    rows: int  # Within it.
    nearest: float  # The km to the nearest row, within it or not.

    @classmethod
    def around(cls, table: Encoded, case: Encoded, place: str, limit: float) -> Self | None:
        """None for a case with no place, which is not filtered."""
        at = table.names.index(place)
        column = case.columns[at]
        assert isinstance(column, PlaceColumn)
        if np.isnan(case.values[at, 0]):
            return None
        stored = table.values[at]
        away = column.kilometres(column, case.values[at])[0, stored[~np.isnan(stored)].astype(np.int64)]
        return cls(place, limit, int((away <= limit * (1 + TIE)).sum()), float(away.min(initial=np.inf)))

    def in_words(self) -> str:
        within = f"within {exact(self.limit)} km of the {self.place}"
        if self.rows:
            return f"Only the {counted(self.rows, 'row')} {within} can match."
        return f"No row is {within}" + (
            f"; the nearest is {in_km(self.nearest)} away." if self.nearest < np.inf else "."
        )
