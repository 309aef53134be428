"""Held-out folds, scores, and methods compared on them."""

from engine.validation.comparison import BASELINE, Comparison, Contest, Method, compare
from engine.validation.scores import (
    Score,
    baseline_error,
    losses,
    make_folds,
    naive_answer,
    score_new_cases,
    shuffled_cases,
)

__all__ = [
    "BASELINE",
    "Comparison",
    "Contest",
    "Method",
    "Score",
    "baseline_error",
    "compare",
    "losses",
    "make_folds",
    "naive_answer",
    "score_new_cases",
    "shuffled_cases",
]
