"""How sure the answers are, judged by answering stored rows from the rows that the holdout allows."""

import numpy as np
import pandas as pd

from engine.compute import Array, Ints, Progress, quiet, stage
from engine.neighbors.held_out import ask_held_out
from engine.neighbors.poll import Answers, Poll
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.worth import MOST_CLASSES
from engine.validation import FEWEST_ROWS, Validation

PRECEDENT_SHARE = 0.95


def validate(retrieval: Retrieval, progress: Progress = quiet, thins_crowds: bool = False) -> Validation:
    holdout = retrieval.base.holdout
    holdout.require_rows()
    checker = retrieval.for_checking(stage(progress, 0, 0.9))
    searching = progress if checker is retrieval else stage(progress, 0.9, 1)
    *fields, chances = ask_held_out(checker, holdout.scored, checker.settings.k, with_chances, searching, thins_crowds)
    answers = Answers(*fields)
    distances = answers.best_distances[np.isfinite(answers.best_distances)]
    return Validation(
        holdout,
        answers.values[:, 0],
        by_ratio=checker.by_ratio and retrieval.by_ratio,
        precedent_limit=float(np.quantile(distances, PRECEDENT_SHARE)) if len(distances) >= FEWEST_ROWS else np.inf,
        chances=chances if chances.size else None,
        doubts=answers.doubts if checker.is_learned and checker.by_ratio == retrieval.by_ratio else None,
    )


def with_chances(poll: Poll, own_rows: Ints | None) -> list[Array]:
    """The fields of `Answers`, then the chances: none for a number, or for very many classes."""
    has_chances = poll.target and 0 < len(poll.target.classes) <= MOST_CLASSES
    return [*poll.answers(), poll.chances()[:, 0] if has_chances else np.empty((len(poll.matches.sizes), 0))]


def error_by_k(retrieval: Retrieval, most: int, progress: Progress = quiet) -> pd.DataFrame:
    """The held-out error at every k up to `most`, from one search."""
    holdout = retrieval.base.holdout
    holdout.require_rows()
    ks = np.arange(1, min(most, len(holdout.shuffled) - 1) + 1)
    checker = retrieval.for_checking()
    [predictions] = ask_held_out(checker, holdout.scored, int(ks[-1]), lambda poll, _: poll.decisions(ks)[:1], progress)
    return pd.DataFrame({"k": ks, "error": [Validation(holdout, predicted).error for predicted in predictions.T]})
