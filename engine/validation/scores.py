"""Errors on held-out rows, and the baseline that every method has to beat."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Target
from engine.compute import Floats
from engine.errors import InputError
from engine.ranking import top_in_order
from engine.words import quoted

_MOST_CLASSES_SHOWN = 30


def losses(target: Target, actual: Floats, predicted: Floats) -> Floats:
    """1 for each wrong class, or each estimate's distance from the truth."""
    return (actual != predicted).astype(np.float64) if target.classifies else np.abs(actual - predicted)


def naive_answer(target: Target) -> float:
    """The commonest class or the mean."""
    return float(target.class_counts.argmax() if target.classifies else np.nanmean(target.values))


def baseline_error(target: Target) -> float:
    """The naive answer's error on the stored rows."""
    return float(losses(target, target.values[target.known], np.array([naive_answer(target)])).mean())


@dataclass(frozen=True, eq=False)
class Score:
    """Predictions for rows that the model did not see, beside the truth."""

    target: Target
    actual: Floats
    predicted: Floats
    naive: float | Floats  # The baseline's answer, for all rows or for each.

    @property
    def answers(self) -> Floats:
        """A row with no prediction gets the naive one."""
        return np.where(np.isnan(self.predicted), self.naive, self.predicted)

    @property
    def losses(self) -> Floats:
        return losses(self.target, self.actual, self.answers)

    @property
    def error(self) -> float:
        """The share wrong, or the mean absolute error."""
        return float(self.losses.mean())

    @property
    def balanced_error(self) -> float:
        """For classes, the share wrong in each, averaged over those present."""
        return float(pd.Series(self.losses).groupby(self.actual).mean().mean()) if self.target.classifies else np.nan

    @property
    def baseline_error(self) -> float:
        return float(losses(self.target, self.actual, np.full(len(self.actual), self.naive)).mean())

    def pairs(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"actual": self.target.decode(self.actual), "predicted": self.target.decode(self.predicted)}
        )

    def confusion(self) -> pd.DataFrame:
        """Rows counted by actual class (down) and predicted class (across), for the commonest classes."""
        shown = top_in_order(self.target.class_counts, _MOST_CLASSES_SHOWN)
        actual, predicted = (values[:, None] == shown for values in (self.actual, self.predicted))
        counts = np.array([predicted[rows].sum(axis=0) for rows in actual.T])
        names = self.target.classes[shown]
        return pd.DataFrame(counts, names.rename("actual"), names.rename("predicted"))


def score_new_cases(target: Target, truth: Any, predicted: Floats) -> Score:
    """A score on those new cases whose answer is given. A class that the table lacks counts as missed."""
    if np.ndim(truth) != 1 or len(truth) != len(predicted):
        raise InputError(f"The answers must be one column with a value for each of the {len(predicted):,} cases.")
    actual = target.encode(truth)
    given = ~np.isnan(actual)
    if not given.any():
        raise InputError(f"{quoted(target.name)} is blank in every new case, so there is nothing to score.")
    return Score(target, actual[given], predicted[given], naive_answer(target))
