"""The smallest change to a case that would give it another answer."""

import heapq
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.columns import UNSEEN, Encoded, Spread, WrittenColumn
from engine.compute import Floats
from engine.tree.conditions import AnyCondition, Conditions, narrowed
from engine.tree.description import Node
from engine.tree.nodes import Tree
from engine.tree.term_conditions import TermCondition
from engine.tree.terms import terms_held

_MOST_NODES_TRIED = 50_000
_LEAST_COST = 1e-12  # Of stepping just past a threshold that a value sits on.


@dataclass(frozen=True)
class Change:
    needs: list[str]  # What each changed column has to become, in words.
    example: dict[Hashable, Any]  # The nearest stored values that would do.
    answer: Any


def smallest_change(tree: Tree, case: Encoded) -> Change | None:
    """Smallest by Manhattan distance: each number over its range, and each category, word or tag counting 1."""
    now = tree.answers(case)[0]
    values = case.values[:, 0]
    held = {
        at: frozenset(terms_held(column, case.values[at]).indices.tolist())
        for at, column in enumerate(case.columns)
        if isinstance(column, WrittenColumn)
    }
    ranges = Spread(tree.table.values).extent("range").scale

    def cost(at: int, condition: AnyCondition) -> float:
        if isinstance(condition, TermCondition):
            unmet = condition.unmet(held[at])
            return len(unmet.holds) + len(unmet.lacks)
        value = values[at]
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
            return _described(tree, values, held, node, conditions)
        for child in tree.children(node):
            if tree.sizes[child]:
                below = narrowed(tree, conditions, child)
                heapq.heappush(waiting, (sum(cost(*each) for each in below.items()), child, below))
    return None


def _described(tree: Tree, case: Floats, held: dict[int, frozenset[int]], leaf: int, conditions: Conditions) -> Change:
    needs = []
    example = {}
    for at, condition in conditions.items():
        column = tree.table.columns[at]
        values = np.sort(tree.table.values[at, tree.rows_of(leaf)])
        if isinstance(condition, TermCondition):
            if (unmet := condition.unmet(held[at])) != TermCondition():
                assert isinstance(column, WrittenColumn)
                needs.append(unmet.sentence(column, 5))
                example[column.name] = column.value(_closest_cell(column, values, held[at]))
        elif not condition.holds(case[at]):
            nearest = values[np.nan_to_num(np.abs(values - case[at]), nan=np.inf).argmin()]
            needs.append(condition.sentence(column, 5))
            example[column.name] = column.value(nearest)
    return Change(needs, example, Node(tree, leaf).answer)


def _closest_cell(column: WrittenColumn, values: Floats, held: frozenset[int]) -> float:
    """The one that takes the fewest terms added or removed."""
    theirs = terms_held(column, values)
    shared = theirs[:, sorted(held)].sum(axis=1)
    return float(values[(theirs.sum(axis=1) - 2 * shared).argmin()])
