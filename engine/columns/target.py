"""The column to be predicted: classes to choose among, or a number to estimate."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns.categorical import CategoryColumn
from engine.columns.column import Column
from engine.columns.conform import as_kind
from engine.columns.encoding import column_class
from engine.columns.grouping import level_counts
from engine.columns.kinds import kind_of
from engine.columns.measured import NumberColumn
from engine.columns.storage import plain_cells
from engine.compute import Array, Bools, Floats, Ints
from engine.errors import AbsentError, InputError, one_of
from engine.words import quoted

TASKS = {"classification": True, "classify": True, "regression": False, "estimate": False}
_RARE = 0.4  # Of an even share: with two classes, under a fifth of the rows.


@dataclass(frozen=True, eq=False)
class Target:
    column: Column
    values: Floats  # Class codes in order of name, or the numbers; NaN where the answer is blank.

    @property
    def name(self) -> str:
        return str(self.column.name)

    @property
    def classifies(self) -> bool:
        return self.column.has_levels

    @property
    def classes(self) -> "pd.Index[Any]":
        return self.column.levels

    @cached_property
    def known(self) -> Bools:
        return ~np.isnan(self.values)

    @cached_property
    def class_counts(self) -> Ints:
        return level_counts(self.values, len(self.classes))

    @cached_property
    def is_rare(self) -> Bools:
        """Which classes are so rare that the share of answers that are right says little about them."""
        counts = self.class_counts
        return np.asarray(counts < _RARE * counts.sum() / np.count_nonzero(counts))

    @cached_property
    def mean_and_deviation(self) -> tuple[float, float]:
        """Of a number: its mean, and its mean distance from that."""
        mean = np.nanmean(self.values)
        return float(mean), float(np.nanmean(np.abs(self.values - mean)))

    def require_classes(self) -> None:
        if not self.classifies:
            raise AbsentError(
                f'{quoted(self.name)} is estimated as a number, which has no classes; try task="classify".'
            )

    def class_labels(self) -> Array:
        self.require_classes()
        return self.classes.to_numpy(copy=True)

    def class_code(self, label: Any) -> int:
        self.require_classes()
        [code] = self.encode([label]) if pd.api.types.is_scalar(label) else [np.nan]
        if not code >= 0:
            raise InputError(f"{quoted(self.name)} has no class {quoted(label)}.")
        return int(code)

    def take(self, rows: Ints) -> "Target":
        return Target(self.column, self.values[rows])

    def encode(self, answers: Any) -> Floats:
        """New answers in the target's encoding."""
        return self.column.encode(plain_cells(pd.Series(answers, name=self.name)))

    def decode(self, values: Floats) -> Array:
        """Answers in the target's own terms, blank where there is none."""
        if not self.classifies:
            return values
        codes = np.nan_to_num(values, nan=-1).astype(np.int64)
        classes = self.classes.to_numpy()
        if (codes < 0).any():
            classes = np.append(classes.astype(object), np.array([None]))
        return classes[codes]


def encode_target(y: Any, rows: int, task: str | None = None) -> Target:
    if isinstance(y, Target):
        return y
    if task is not None:
        one_of("task", task, TASKS)
    if isinstance(y, pd.DataFrame | np.ndarray) and y.shape[1:] == (1,):
        y = y.iloc[:, 0] if isinstance(y, pd.DataFrame) else y[:, 0]
    if np.ndim(y) != 1 or len(y) != rows:
        raise InputError(f"The target must be one column with a value for each of the {rows:,} rows.")
    cells = plain_cells(pd.Series(y))
    cells = cells.rename("target") if cells.name is None else cells
    if cells.isna().all():
        raise InputError(f"The target {quoted(cells.name)} is blank in every row; choose another column.")
    classifies = TASKS[task] if task else not is_estimated(cells)
    if classifies:
        return Target(*CategoryColumn.from_cells(cells))
    return Target(*NumberColumn.from_cells(as_kind(cells, NumberColumn.kind)))


def is_estimated(cells: "pd.Series[Any]") -> bool:
    """Whether this target is a number to estimate, which takes more than two different values."""
    return column_class(kind_of(cells)).is_amount and (cells.iloc[:1000].nunique() > 2 or cells.nunique() > 2)
