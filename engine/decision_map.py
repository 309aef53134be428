"""A model's answers across two columns, with the others held at one case's values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Encoded
from engine.compute import Floats
from engine.errors import InputError
from engine.words import quoted

_MARGIN = 0.05


@dataclass(frozen=True, eq=False)
class DecisionMap:
    x_edges: "pd.Index[Any]"
    y_edges: "pd.Index[Any]"
    answers: Floats  # [y, x]: class codes or estimates, one for each cell between the edges.


def padded_range(table: Encoded, case: Floats, at: int) -> tuple[float, float]:
    values = np.append(table.values[at], case[0, at])
    if not table.columns[at].is_measured or np.isnan(values).all():
        raise InputError(f"{quoted(table.columns[at].name)} holds no numbers or dates to map; choose another.")
    low, high = np.nanmin(values), np.nanmax(values)
    room = _MARGIN * (high - low or 1)
    return low - room, high + room


def map_answers(
    table: Encoded, case: Floats, x: int, y: int, xs: Floats, ys: Floats, answer: Callable[[Floats], Floats]
) -> DecisionMap:
    """`answer` is asked about the middle of each cell between the edges `xs` and `ys`."""
    across, up = (xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2
    cases = np.repeat(case, len(across) * len(up), axis=0)
    cases[:, x] = np.tile(across, len(up))
    cases[:, y] = np.repeat(up, len(across))
    return DecisionMap(table.columns[x].decode(xs), table.columns[y].decode(ys), answer(cases).reshape(len(up), -1))
