"""The stored rows around the new case's place, in km east and north of it."""

import math
from dataclasses import dataclass

import numpy as np

from engine.columns import PlaceColumn, Target, flattened
from engine.compute import Array, Bools, Floats, sample_rows
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.planes import SHOWN_POINTS

_ROWS_IN_REACH = 100  # So many of the nearest rows are in view, however near the matches are.
_MARGIN = 1.15
_WIDTHS = 3  # A picture can be this many times as wide as it is high.
_SMALLEST_REACH = 0.05  # km


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The arrays are of the rows drawn."""

    east: Floats
    north: Floats
    row_numbers: Array
    is_voter: Bools
    target: Target | None
    reach: float  # The km from the case to the top of the picture.
    within: float | None
    is_sample: bool

    @property
    def scale_bar(self) -> float:
        """A round number of km, between a quarter and two thirds of the reach."""
        longest = self.reach / 1.5
        power = 10.0 ** math.floor(math.log10(longest))
        return max(digit * power for digit in (1, 2, 5) if digit == 1 or digit * power <= longest)


def surroundings(result: NeighborResult, name: str) -> Surroundings:
    """The case's place is not blank."""
    retrieval = result.model.retrieval
    table = retrieval.table
    at = table.names.index(name)
    case = result.answerable_case()
    column = case.columns[at]
    assert isinstance(column, PlaceColumn)
    values = table.values[at]
    rows = np.flatnonzero(~np.isnan(values))
    away = column.kilometres(column, case.values[at])[0, values[rows].astype(np.int64)]
    matches = result.explanation.matches
    is_voter = np.isin(rows, table.index.get_indexer(matches.index[matches["voter"]]))
    within = result.settings.within[name].value
    nearest = np.sort(away)[:_ROWS_IN_REACH]
    fence = min(within or 0, away.max(initial=0))
    reach = _MARGIN * max(away[is_voter].max(initial=0), nearest.max(initial=0), fence, _SMALLEST_REACH)
    in_view = np.flatnonzero(away <= _WIDTHS * reach)
    drawn = np.union1d(in_view[sample_rows(len(in_view), SHOWN_POINTS)], np.flatnonzero(is_voter))
    latitude, longitude = column.degrees(case.values[at])[:, 0]
    east, north = flattened(column.vectors(values[rows[drawn]]), latitude, longitude)
    return Surroundings(
        east=east,
        north=north,
        row_numbers=table.index[rows[drawn]].to_numpy(),
        is_voter=is_voter[drawn],
        target=retrieval.target.take(rows[drawn]) if retrieval.has_target else None,
        reach=float(reach),
        within=within,
        is_sample=len(drawn) < len(in_view),
    )
