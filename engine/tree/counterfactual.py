"""The smallest change to a case that would give it another answer."""

import heapq
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.columns import UNSEEN, Spread
from engine.compute import Floats
from engine.tree.conditions import Condition, Conditions, narrowed
from engine.tree.description import Node
from engine.tree.nodes import Tree

_MOST_NODES_TRIED = 50_000
_LEAST_COST = 1e-12  # Of stepping just past a threshold that a value sits on.


@dataclass(frozen=True)
class Change:
    needs: list[str]  # What each changed column has to become, in words.
    example: dict[Hashable, Any]  # The nearest stored values that would do.
    answer: Any


def smallest_change(tree: Tree, case: Floats) -> Change | None:
    """Smallest by Manhattan distance, each number over its range and each category counting 1."""
    now = tree.answers(case.T)[0]
    ranges = Spread(tree.table.values).extent("range").scale

    def cost(at: int, condition: Condition) -> float:
        value = case[0, at]
        column = tree.table.columns[at]
        if condition.holds(value):
            return 0.0
        if np.isnan(value) or condition.only_blank or not column.has_direction:
            return 1.0
        if condition.codes is not None:
            steps = min(abs(code - value) for code in condition.codes)
            return 1.0 if value == UNSEEN else float(steps / ranges[at])
        distance = max(condition.low - value, value - condition.high)
        return max(float(distance / ranges[at]), _LEAST_COST)

    # A node costs no more than any leaf under it, so the first other answer reached is the nearest.
    waiting: list[tuple[float, int, Conditions]] = [(0.0, 0, {})]
    for _ in range(_MOST_NODES_TRIED):
        if not waiting:
            break
        _, node, conditions = heapq.heappop(waiting)
        if not tree.children(node) and tree.nodes["answer"][node] != now:
            return _described(tree, case[0], node, conditions)
        for child in tree.children(node):
            if tree.sizes[child]:
                below = narrowed(tree, conditions, child)
                heapq.heappush(waiting, (sum(cost(*each) for each in below.items()), child, below))
    return None


def _described(tree: Tree, case: Floats, leaf: int, conditions: Conditions) -> Change:
    needs = []
    example = {}
    for at, condition in conditions.items():
        if not condition.holds(case[at]):
            column = tree.table.columns[at]
            values = np.sort(tree.table.values[at, tree.rows_of(leaf)])
            nearest = values[np.nan_to_num(np.abs(values - case[at]), nan=np.inf).argmin()]
            needs.append(condition.sentence(column, 5))
            example[column.name] = column.value(nearest)
    return Change(needs, example, Node(tree, leaf).answer)
