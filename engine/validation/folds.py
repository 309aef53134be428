"""Which rows are held out: stratified folds that do not depend on the order of the table."""

import numpy as np

from engine.columns import Encoded, Target, content_order
from engine.compute import Ints


def shuffled_cases(table: Encoded, target: Target) -> Ints:
    """The rows that have an answer, in an order that depends only on what they hold."""
    order = content_order(table.values, target.values)
    return order[target.known[order]]


def make_folds(shuffled: Ints, target: Target, most: int) -> list[Ints]:
    """Rows dealt round in order of their answer, so that each fold is a small copy of the whole."""
    dealt = shuffled[np.argsort(target.values[shuffled], kind="stable")]
    count = min(most, len(dealt))
    return [np.sort(dealt[fold::count]) for fold in range(count)]
