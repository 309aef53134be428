"""How sure the answers are, judged by answering stored rows from the rows that the holdout allows."""

import numpy as np
import pandas as pd

from engine.compute import Progress, quiet
from engine.neighbors.retrieval import Retrieval
from engine.validation import FEWEST_ROWS, Validation

PRECEDENT_SHARE = 0.95


def validate(retrieval: Retrieval, progress: Progress = quiet) -> Validation:
    holdout = retrieval.base.holdout
    holdout.require_rows()
    answers = retrieval.held_out(holdout.scored, progress=progress)
    distances = answers.best_distances[np.isfinite(answers.best_distances)]
    limit = float(np.quantile(distances, PRECEDENT_SHARE)) if len(distances) >= FEWEST_ROWS else np.inf
    return Validation(holdout, answers.values[:, 0], retrieval.settings.adjust == "percent", limit)


def error_by_k(retrieval: Retrieval, most: int, progress: Progress = quiet) -> pd.DataFrame:
    """The held-out error at every k up to `most`, from one search."""
    holdout = retrieval.base.holdout
    holdout.require_rows()
    ks = np.arange(1, min(most, len(holdout.shuffled) - 1) + 1)
    predictions = retrieval.held_out(holdout.scored, ks, progress).values
    return pd.DataFrame({"k": ks, "error": [Validation(holdout, predicted).error for predicted in predictions.T]})
