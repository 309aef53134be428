"""Column weights: a weight that is not named is 1."""

from collections.abc import Hashable, Mapping

import numpy as np

from engine.columns.encoding import Encoded
from engine.compute import Bools, Floats
from engine.errors import InputError, between, by_name
from engine.words import quoted

_HEAVIEST = 1e12


def check_weights(weights: Mapping[Hashable, float]) -> None:
    by_name("weights", weights, '{"age": 2}')
    for name, weight in weights.items():
        if not between(weight, 0, _HEAVIEST):
            raise InputError(f"The weight of {quoted(name)} is {weight!r}; give a finite number, 0 or more.")


def column_weights(table: Encoded, named: Mapping[Hashable, float]) -> Floats:
    weights = np.ones(len(table.columns))
    for name, weight in named.items():
        weights[table.position(name, "weights")] = weight
    if not weights.any():
        raise InputError("Every weight is zero, so no row is closer than another; raise at least one.")
    return weights


def all_blank(values: Floats, counted: Bools) -> Bools:
    """Which rows of [column, row] are blank in every column that counts."""
    blank = np.ones(values.shape[1], bool)
    for at in np.flatnonzero(counted):
        blank &= np.isnan(values[at])
    return blank
