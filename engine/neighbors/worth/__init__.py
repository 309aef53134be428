"""What a row's values are worth towards the target: a blend of fits, made once for each fold."""

from engine.neighbors.worth.fitting import MOST_CLASSES, fit_worth, most_classes
from engine.neighbors.worth.lanes import FOLDS
from engine.neighbors.worth.loss import log_chances
from engine.neighbors.worth.model import Worth
from engine.neighbors.worth.state import StateReader, table_digest, worth_from_state, worth_state

__all__ = [
    "FOLDS",
    "MOST_CLASSES",
    "StateReader",
    "Worth",
    "fit_worth",
    "log_chances",
    "most_classes",
    "table_digest",
    "worth_from_state",
    "worth_state",
]
