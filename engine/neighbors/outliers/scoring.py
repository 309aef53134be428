"""Every cell's surprise, and from those each row's oddness."""

from dataclasses import replace

import numpy as np

from engine.columns import CompoundColumn, Encoded, content_order
from engine.compute import Bools, Floats, Ints, Progress, quiet
from engine.neighbors.outliers.compounds import PlaceJudge, TermsJudge, usual_span
from engine.neighbors.outliers.levels import LevelJudge
from engine.neighbors.outliers.peers import Neighbourhoods, PeerSearch
from engine.neighbors.outliers.quantities import QuantityJudge
from engine.neighbors.outliers.surprise import Expectations, Judge
from engine.neighbors.outliers.taming import Taming, straying
from engine.neighbors.outliers.trends import Trends

_FEW_VALUES = 6  # A number with no more is a code or a rating, and is judged as a category.
_LEVEL_WEIGHTS = (0.5, 1.5)  # In the search, against the span of a quantity.
_BITS_A_SPAN = 4
_WILD = 2  # A value that strays so far is left out when its row's neighbours are found.
_AFFORDABLE_CELLS = 5e9  # Rows times reference rows times columns.
_CELLS_A_COMPOUND = 20  # About what comparing two texts costs.
_REFERENCE_ROWS = (2000, 10_000)
_RARE_TOGETHER = 3  # What each other rare value in its row adds to a rare value's surprise.


class Scorer:
    """A table's columns, each with a judge that has been shown the reference rows."""

    def __init__(self, table: Encoded, weights: Floats, progress: Progress = quiet) -> None:
        varies = np.fmax.reduce(table.values, axis=1) > np.fmin.reduce(table.values, axis=1)
        used = np.flatnonzero((weights > 0) & varies).tolist()
        self._emphasis = weights / weights[used].mean() if used else weights
        columns = table.columns
        strays = {at: straying(table.values[at]) for at in used if columns[at].is_measured}
        tamings = {
            at: Taming.of(_present(table.values[at]), columns[at].is_amount)
            for at in strays
            if _is_quantity(table.values[at])
        }
        self._tamed = _tamed(table, used, tamings, strays)
        reference_rows = _reference_rows(table, weights > 0)
        spans = {
            at: usual_span(column, table.values[at, reference_rows])
            for at, column in enumerate(columns)
            if isinstance(column, CompoundColumn)
        }
        search_weights = weights.copy()
        for at in used:
            if at not in tamings:
                search_weights[at] *= 1 / spans[at] if at in spans else _level_weight(table.values[at])
        self.search = PeerSearch(self._tamed, reference_rows, search_weights)
        self._trends = Trends(self.search.reference, (weights > 0) & varies)
        trend = self._trends.predict(self.search.reference.values)

        def judge(at: int) -> Judge:
            if at in spans:
                judge_class = TermsJudge if columns[at].has_terms else PlaceJudge
                return judge_class(table, at, reference_rows, search_weights[at], spans[at])
            if at in tamings:
                return QuantityJudge(table, at, reference_rows, tamings[at], strays[at], trend[at])
            return LevelJudge(table, at, reference_rows, strays.get(at, np.broadcast_to(0.0, len(table))))

        self.judges = [judge(at) for at in used]
        self._calibrate(progress)

    def surprises(self, around: Neighbourhoods) -> Floats:
        """[column, row]"""
        trend = self._trend(around)
        surprises, rarities = np.zeros((2, *trend.shape))
        for judge in self.judges:
            surprises[judge.at], rarities[judge.at] = judge.verdicts(around, trend[judge.at])
        # One rare value is nothing odd, but a row of them is like no other.
        rare_elsewhere = rarities.sum(axis=0) - rarities
        surprises = np.maximum(surprises, rarities * (1 + _RARE_TOGETHER * rare_elsewhere))
        return np.asarray(surprises * self._emphasis[:, None])

    def expectations(self, around: Neighbourhoods) -> Expectations:
        """Arrays by [column, row], which are NaN in a column that is not judged."""
        trend = self._trend(around)
        usual, suggested = np.full((2, *trend.shape), np.nan)
        for judge in self.judges:
            usual[judge.at], suggested[judge.at] = judge.expectations(around, trend[judge.at])
        return Expectations(usual, suggested)

    def _calibrate(self, progress: Progress) -> None:
        def misses(around: Neighbourhoods) -> list[Floats]:
            trend = self._trend(around)
            return [judge.misses(around, trend[judge.at]) for judge in self.judges]

        runs = self.search.each(self.search.reference_rows, misses, progress)
        for judge, own in zip(self.judges, zip(*runs, strict=True), strict=True):
            judge.calibrate(np.hstack(own))

    def _trend(self, around: Neighbourhoods) -> Floats:
        return self._trends.predict(self._tamed.values[:, around.rows])


def oddness(surprises: Floats) -> Floats:
    """The 3-norm of each row's surprises: its worst cell leads, and many lesser ones still add up."""
    largest = np.maximum(surprises.max(axis=0), 1e-300)
    return np.asarray(largest * np.cbrt(((surprises / largest) ** 3).sum(axis=0)))


def _reference_rows(table: Encoded, counted: Bools) -> Ints:
    """As many as every row can be compared with in a few seconds, shuffled by their content."""
    cost = len(table) * (counted * np.where(table.which(lambda column: column.is_compound), _CELLS_A_COMPOUND, 1)).sum()
    return content_order(table.values[counted])[: int(np.clip(_AFFORDABLE_CELLS / cost, *_REFERENCE_ROWS))]


def _tamed(table: Encoded, used: list[int], tamings: dict[int, Taming], strays: dict[int, Floats]) -> Encoded:
    """The table as it is searched: ordered columns about 1 across, with wild values left blank."""
    values = table.values.copy()
    for at in used:
        if at in strays:
            values[at, strays[at] > _WILD] = np.nan
        if at in tamings:
            values[at] = tamings[at].apply(values[at])
        elif table.columns[at].has_direction:
            present = _present(values[at])
            values[at] = (values[at] - present.min()) / (np.ptp(present) or 1)
    return replace(table, values=values)


def _level_weight(values: Floats) -> float:
    """Sharing one of many values says more than sharing one of two."""
    _, counts = np.unique(_present(values), return_counts=True)
    chance_of_sharing = ((counts / counts.sum()) ** 2).sum()
    return float(np.clip(-np.log2(chance_of_sharing) / _BITS_A_SPAN, *_LEVEL_WEIGHTS))


def _is_quantity(values: Floats) -> bool:
    """In a very small table, a few values are all that a quantity can have."""
    present = _present(values)
    return len(np.unique(present)) > min(max(len(present) // 3, 2), _FEW_VALUES)


def _present(values: Floats) -> Floats:
    return np.asarray(values[~np.isnan(values)])
