"""`Validation`: how a method, at its settings, does on held-out rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.compute import Floats, Ints, Progress, quiet, stage
from engine.errors import InputError
from engine.validation.calibration import calibration_bands
from engine.validation.holdout import Check, Fold, Holdout
from engine.validation.intervals import error_interval, margin
from engine.validation.ranges import FEWEST_GROUPS, FEWEST_ROWS, NoRange, Widths, bounds, drifts
from engine.validation.scores import Score

_WIDEST_LOG = 50.0
_CLEARLY_WORSE = 1.2  # A little worse is expected, since there are fewer earlier rows than other rows.


class Detection(NamedTuple):
    """How one class fared among the scored rows."""

    label: Any
    rows: int
    found: int
    false_alarms: int


@dataclass(frozen=True, eq=False)
class Validation:
    holdout: Holdout
    predicted: Floats  # Encoded, for each of `holdout.scored`; NaN where the method has no answer.
    by_ratio: bool = False  # Ranges are multiples of the estimate.
    precedent_limit: float = np.inf  # For neighbours, the distance within which nearly every row had a match.
    chances: Floats | None = None  # [row, class], if the method gives them.
    doubts: Floats | None = None  # [row, 2], if ranges are to differ from case to case.

    @cached_property
    def score(self) -> Score:
        holdout = self.holdout
        return Score(holdout.target, holdout.target.values[holdout.scored], self.predicted, holdout.naive)

    @property
    def error(self) -> float:
        return self.score.error

    @property
    def baseline_error(self) -> float:
        return self.score.baseline_error

    @property
    def check(self) -> Check:
        return self.holdout.check

    @property
    def rows_scored(self) -> int:
        return len(self.predicted)

    @property
    def rows_with_answers(self) -> int:
        return len(self.holdout.shuffled)

    @property
    def groups_scored(self) -> int:
        """The groups, or sets of copies, that the scored rows come from; otherwise the rows."""
        clusters = self.holdout.clusters
        return self.rows_scored if clusters is None else len(np.unique(clusters[self.holdout.scored]))

    @cached_property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for `error`. The rows of one group or period count as one piece of evidence."""
        holdout = self.holdout
        keys = (holdout.clusters, holdout.periods)
        clusterings = [key[holdout.scored] for key in keys if key is not None]
        varied = [clusters for clusters in clusterings if np.ptp(clusters)]
        return error_interval(self.score.losses, holdout.target.classifies, varied)

    @property
    def rare(self) -> Detection | None:
        """The rarest class among the scored rows, if it is so rare that the share right says little about it."""
        target = self.holdout.target
        if not target.classifies:
            return None
        present = np.unique(self.score.actual).astype(np.int64)
        rarest = present[target.class_counts[present].argmin()]
        return self._detection(rarest) if target.is_rare[rarest] else None

    def detection(self, label: Any) -> Detection:
        return self._detection(self.holdout.target.class_code(label))

    def calibration(self, label: Any = None) -> pd.DataFrame:
        """Held-out chances in bands, beside how often they came true.

        They are those of one class; by default of the rarer of two, or else of every class together.
        """
        target = self.holdout.target
        target.require_classes()
        if self.chances is None:
            raise InputError("This model's check kept no chances; use Neighbors, on at most 100 classes.")
        codes = np.arange(len(target.classes))
        if label is not None or len(codes) == 2:
            codes = np.array([target.class_counts.argmin() if label is None else target.class_code(label)])
        return calibration_bands(self.chances[:, codes].ravel(), (self.score.actual[:, None] == codes).ravel())

    @cached_property
    def no_range(self) -> NoRange | None:
        """Why `ranges` gives NaN; None if it does not."""
        holdout = self.holdout
        if holdout.target.classifies:
            return NoRange.CLASSES
        answered = np.isfinite(self._residuals)
        if answered.sum() < FEWEST_ROWS or (self.check == Check.COPIES and self.groups_scored < FEWEST_ROWS):
            return NoRange.FEW_ROWS
        if self.groups_scored < FEWEST_GROUPS:
            return NoRange.FEW_GROUPS
        if holdout.times is None or holdout.periods is None:
            return None
        rows = holdout.scored[answered]
        return NoRange.DRIFT if drifts(self._residuals[answered], holdout.times[rows], holdout.periods[rows]) else None

    def ranges(self, estimates: Floats, doubts: Floats | None = None) -> tuple[Floats, Floats]:
        """Bounds round each estimate that held 80% of the held-out rows; wider for a case with more `doubts`."""
        if self.no_range:
            return np.full(len(estimates), np.nan), np.full(len(estimates), np.nan)
        estimates = np.asarray(estimates, np.float64)
        answered = np.isfinite(self._residuals)
        residuals = self._residuals[answered]
        low, high = bounds(residuals)
        if doubts is not None and self.doubts is not None:
            residuals = np.log(residuals) if self.by_ratio else residuals
            widths = Widths.fitted(residuals, self.doubts[answered])
            spans = bounds(residuals / widths.of(self.doubts[answered]))[:, None] * widths.of(doubts)
            # A range always holds its estimate, which a mean of skewed answers might otherwise leave.
            spans = np.array([np.minimum(spans[0], 0), np.maximum(spans[1], 0)])
            low, high = np.exp(np.minimum(spans, _WIDEST_LOG)) if self.by_ratio else spans
        if self.by_ratio:
            return estimates * low, estimates * high
        floor = 0 if np.nanmin(self.holdout.target.values) >= 0 else -np.inf
        return np.maximum(estimates + low, floor), np.maximum(estimates + high, floor)

    @cached_property
    def _residuals(self) -> Floats:
        actual = self.score.actual
        return actual / self.predicted if self.by_ratio else actual - self.predicted

    def _detection(self, code: int) -> Detection:
        is_one = self.score.actual == code
        is_called = self.score.answers == code
        label = self.holdout.target.classes[code]
        return Detection(label, int(is_one.sum()), int((is_one & is_called).sum()), int((is_called & ~is_one).sum()))


def cross_validate(
    holdout: Holdout, most_folds: int, answer: Callable[[Fold, Progress], Floats], progress: Progress = quiet
) -> Floats:
    """The answers for the scored rows. `answer` fits to a fold's training rows, and answers its tested ones."""
    answers = np.full(len(holdout.table), np.nan)
    folds = [fold for fold in holdout.scoring_folds(most_folds) if len(fold.training)]
    for done, fold in enumerate(folds):
        answers[fold.tested] = answer(fold, stage(progress, done / len(folds), (done + 1) / len(folds)))
    progress(1)
    return answers[holdout.scored]


def later_is_worse(later: Validation, ordinary: Validation) -> bool:
    """Whether answering later rows from earlier ones is clearly worse, so that it is the figure to go by."""
    noise = math.hypot(*(margin(each.score.losses, _scored_clusters(each)) for each in (later, ordinary)))
    return bool(later.error > max(_CLEARLY_WORSE * ordinary.error, ordinary.error + noise))


def _scored_clusters(validation: Validation) -> Ints | None:
    holdout = validation.holdout
    return None if holdout.clusters is None else holdout.clusters[holdout.scored]
