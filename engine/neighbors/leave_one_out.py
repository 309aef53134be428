"""How sure the answers are, judged by answering stored rows from the others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.compute import Floats, Ints, Progress, quiet
from engine.errors import InputError
from engine.neighbors.retrieval import Retrieval
from engine.validation import Score, naive_answer

COVERAGE = 0.8
FEWEST_ROWS = 20  # With fewer held-out errors, their tenth and ninetieth percentiles mean little.
PRECEDENT_SHARE = 0.95


@dataclass(frozen=True, eq=False)
class Validation:
    score: Score
    rows_with_answers: int
    nearest_distances: Floats
    by_ratio: bool

    @property
    def error(self) -> float:
        return self.score.error

    @property
    def baseline_error(self) -> float:
        return self.score.baseline_error

    @property
    def rows_scored(self) -> int:
        return len(self.score.actual)

    @property
    def precedent_limit(self) -> float:
        """The distance within which nearly every stored row has a neighbour."""
        distances = self.nearest_distances[np.isfinite(self.nearest_distances)]
        return float(np.quantile(distances, PRECEDENT_SHARE)) if len(distances) >= FEWEST_ROWS else np.inf

    def ranges(self, estimates: Floats) -> tuple[Floats, Floats]:
        """Bounds that held 80% of the held-out rows; NaN with too few of them."""
        actual, predicted = self.score.actual, self.score.predicted
        residuals = actual / predicted if self.by_ratio else actual - predicted
        residuals = residuals[~np.isnan(residuals)]
        if len(residuals) < FEWEST_ROWS:
            return estimates * np.nan, estimates * np.nan
        # Weibull's positions count the new case among the errors, which makes the coverage right.
        low, high = np.quantile(residuals, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], method="weibull")
        if self.by_ratio:
            return estimates * low, estimates * high
        floor = 0 if np.nanmin(self.score.target.values) >= 0 else -np.inf
        return np.maximum(estimates + low, floor), np.maximum(estimates + high, floor)


def _scored_rows(retrieval: Retrieval) -> Ints:
    if len(retrieval.base.shuffled) < 2:
        raise InputError("Checking needs at least two rows with an answer; add more rows.")
    return retrieval.base.scored_rows


def validate(retrieval: Retrieval, progress: Progress = quiet) -> Validation:
    rows = _scored_rows(retrieval)
    target = retrieval.target
    answers = retrieval.held_out(rows, progress=progress)
    score = Score(target, target.values[rows], answers.values[:, 0], naive_answer(target))
    by_ratio = retrieval.settings.adjust == "percent"
    return Validation(score, len(retrieval.base.shuffled), answers.best_distances, by_ratio)


def error_by_k(retrieval: Retrieval, most: int, progress: Progress = quiet) -> pd.DataFrame:
    """The leave-one-out error at every k up to `most`, from one search."""
    rows = _scored_rows(retrieval)
    target = retrieval.target
    ks = np.arange(1, min(most, len(retrieval.base.shuffled) - 1) + 1)
    predictions = retrieval.held_out(rows, ks, progress).values
    naive = naive_answer(target)
    errors = [Score(target, target.values[rows], predicted, naive).error for predicted in predictions.T]
    return pd.DataFrame({"k": ks, "error": errors})
