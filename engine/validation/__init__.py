"""Held-out folds, scores, leaks, and methods compared on them."""

from engine.validation.comparison import BASELINE, Comparison, Contest, Method, compare
from engine.validation.folds import make_folds, shuffled_cases
from engine.validation.leaks import giveaways
from engine.validation.scores import Score, baseline_error, losses, naive_answer, score_new_cases

__all__ = [
    "BASELINE",
    "Comparison",
    "Contest",
    "Method",
    "Score",
    "baseline_error",
    "compare",
    "giveaways",
    "losses",
    "make_folds",
    "naive_answer",
    "score_new_cases",
    "shuffled_cases",
]
