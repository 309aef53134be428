"""What a row's other cells say that each of its quantities should be, by ridge regression.

Neighbours alone cannot see that a total is not the sum of its parts, because no neighbour has quite the same parts.
"""

import numpy as np

from engine.columns import Encoded, level_counts
from engine.compute import Bools, Floats
from engine.ranking import top

_RIDGE = 1e-3
_LEVELS_USED = 10
_LEVEL_HEIGHT = 0.5
_ROWS_A_COEFFICIENT = 4
_FITTING_ROUNDS = 3
_FILLING_ROUNDS = 5


class Trends:
    """Every column regressed on all the others at once, by way of the inverse of their covariance."""

    def __init__(self, reference: Encoded, used: Bools) -> None:
        self._ordered = np.flatnonzero(used & reference.which(lambda column: column.has_direction))
        categories = used & reference.which(lambda column: column.has_levels and not column.has_direction)
        self._levels = [
            (at, code)
            for at in np.flatnonzero(categories).tolist()
            for code in top(level_counts(reference.values[at]), _LEVELS_USED).tolist()
        ]
        design = self._design(reference.values)
        is_known = ~np.isnan(design)
        self._means = np.nansum(design, axis=1, keepdims=True) / np.maximum(is_known.sum(axis=1, keepdims=True), 1)
        self._slopes = np.zeros((len(design), len(design)))  # [predicted, predictor]
        if len(reference) < _ROWS_A_COEFFICIENT * len(design):
            return
        for _ in range(1 if is_known.all() else _FITTING_ROUNDS):
            filled = self._filled(design)
            precision = np.linalg.inv(filled @ filled.T / len(reference) + _RIDGE * np.eye(len(design)))
            self._slopes = np.eye(len(design)) - precision / np.diag(precision)[:, None]

    def predict(self, values: Floats) -> Floats:
        """[column, row], less a constant for each column; 0 where the column has no order."""
        predicted = np.zeros(values.shape)
        predicted[self._ordered] = self._slopes[: len(self._ordered)] @ self._filled(self._design(values))
        return predicted

    def _design(self, values: Floats) -> Floats:
        """[predictor, row]: the ordered columns, then an indicator for each common category."""
        indicators = [
            np.where(np.isnan(values[at]), np.nan, _LEVEL_HEIGHT * (values[at] == code)) for at, code in self._levels
        ]
        return np.vstack([values[self._ordered], *indicators])

    def _filled(self, design: Floats) -> Floats:
        """Centred, with each blank set to what the rest of its row suggests, so that it makes no cell look wrong."""
        is_blank = np.isnan(design)
        filled = np.where(is_blank, 0, design - self._means)
        for _ in range(_FILLING_ROUNDS):
            for at in np.flatnonzero(is_blank.any(axis=1)):
                filled[at, is_blank[at]] = self._slopes[at] @ filled[:, is_blank[at]]
        return filled
