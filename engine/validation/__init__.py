"""How rows are held out, the one figure that every method gives on them, leaks, and methods compared."""

from engine.validation.comparison import BASELINE, Comparison, Contest, Method, compare
from engine.validation.gains import Cutoff, Gains
from engine.validation.holdout import Check, Fold, Holdout
from engine.validation.leaks import Leak, LeakKind, find_leaks
from engine.validation.ranges import COVERAGE, FEWEST_GROUPS, FEWEST_ROWS, NoRange
from engine.validation.relevance import by_relevance
from engine.validation.result import Detection, Validation, cross_validate, later_is_worse
from engine.validation.scores import Score, baseline_error, losses, naive_answer, score_new_cases
from engine.validation.suggestions import suggest_groups, suggest_time_order

__all__ = [
    "BASELINE",
    "COVERAGE",
    "FEWEST_GROUPS",
    "FEWEST_ROWS",
    "Check",
    "Comparison",
    "Contest",
    "Cutoff",
    "Detection",
    "Fold",
    "Gains",
    "Holdout",
    "Leak",
    "LeakKind",
    "Method",
    "NoRange",
    "Score",
    "Validation",
    "baseline_error",
    "by_relevance",
    "compare",
    "cross_validate",
    "find_leaks",
    "later_is_worse",
    "losses",
    "naive_answer",
    "score_new_cases",
    "suggest_groups",
    "suggest_time_order",
]
