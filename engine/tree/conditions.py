"""What a case must satisfy to reach a node, merged into one condition for each column."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.columns import Column
from engine.tree.nodes import BLANK, Tree
from engine.tree.term_conditions import TermCondition
from engine.words import exact, listing


@dataclass(frozen=True)
class Condition:
    """A value above `low` and at most `high`, or one of `codes`; or a blank, if `blank`."""

    low: float = -np.inf
    high: float = np.inf
    codes: frozenset[int] | None = None
    blank: bool = True

    def both(self, other: "Condition") -> "Condition":
        codes = other.codes if self.codes is None or other.codes is None else self.codes & other.codes
        return Condition(max(self.low, other.low), min(self.high, other.high), codes, self.blank and other.blank)

    @property
    def only_blank(self) -> bool:
        return self.low == np.inf or self.codes == frozenset()

    @property
    def has_alternatives(self) -> bool:
        """Whether it is worded with an "or"."""
        return not self.only_blank and (1 if self.codes is None else len(self.codes)) + self.blank > 1

    def holds(self, value: float) -> bool:
        if np.isnan(value):
            return self.blank
        return self.low < value <= self.high if self.codes is None else int(value) in self.codes

    def phrase(self, column: Column, most: int = 1000) -> str:
        """Without the column's name, as on a branch: `≤ 30`, or `red or blue`."""
        if self.only_blank:
            return "(blank)"
        if self.codes is not None:
            names = [*map(exact, column.levels[sorted(self.codes)]), *(["(blank)"] if self.blank else [])]
            return listing(names, "or", most)
        limits = [
            f"{sign} {exact(column.value(limit))}"
            for sign, limit in ((">", self.low), ("≤", self.high))
            if np.isfinite(limit)
        ]
        return (" and ".join(limits) or "not blank") + (" or blank" if self.blank else "")

    def sentence(self, column: Column, most: int = 1000) -> str:
        phrase = self.phrase(column, most)
        if not np.isfinite([self.low, self.high]).any() or self.only_blank:
            return f"{column.name} is {phrase}"
        if np.isfinite(self.low) and np.isfinite(self.high):
            low, high = (exact(column.value(limit)) for limit in (self.low, self.high))
            return f"{low} < {column.name} ≤ {high}" + (" or blank" if self.blank else "")
        return f"{column.name} {phrase}"


AnyCondition = Condition | TermCondition


def branch_condition(tree: Tree, child: int) -> tuple[int, AnyCondition]:
    """The column that the child's parent splits, and what sends a case to the child."""
    parent = tree.nodes[tree.nodes["parent"][child]]
    at = int(parent["column"])
    column = tree.table.columns[at]
    branch = child - parent["first_child"]
    if column.has_terms:
        term = (int(parent["term"]),)
        return at, TermCondition(lacks=term) if branch else TermCondition(holds=term)
    threshold = float(parent["threshold"])
    routes = tree.routes[parent["first_route"] : parent["first_route"] + parent["routes"]]
    codes = frozenset(routes["code"][routes["branch"] == branch].tolist())
    blank = BLANK in codes
    if np.isnan(threshold):
        return at, Condition(codes=codes - {BLANK}, blank=blank)
    if column.has_levels:
        ranks = frozenset(rank for rank in range(len(column.levels)) if (rank > threshold) == branch)
        return at, Condition(codes=ranks, blank=blank)
    return at, Condition(low=threshold, blank=blank) if branch else Condition(high=threshold, blank=blank)


Conditions = dict[int, AnyCondition]


def narrowed(tree: Tree, above: Conditions, child: int) -> Conditions:
    at, condition = branch_condition(tree, child)
    earlier: Any = above.get(at)  # Of the same class, since it is on the same column.
    return above | {at: earlier.both(condition) if earlier else condition}


def conditions_of(tree: Tree, node: int) -> Conditions:
    conditions: Conditions = {}
    for step in tree.path(node)[1:]:
        conditions = narrowed(tree, conditions, step)
    return conditions


def leaves_in_order(tree: Tree) -> Iterator[tuple[int, Conditions]]:
    """Every leaf with its conditions, from left to right."""
    waiting: list[tuple[int, Conditions]] = [(0, {})]
    while waiting:
        node, conditions = waiting.pop()
        if children := tree.children(node):
            waiting += [(child, narrowed(tree, conditions, child)) for child in reversed(children)]
        else:
            yield node, conditions


def in_words(tree: Tree, conditions: Conditions, most: int = 1000, joiner: str = " AND ") -> str:
    sentences = []
    for at, condition in conditions.items():
        sentence = condition.sentence(tree.table.columns[at], most)
        sentences.append(f"({sentence})" if condition.has_alternatives and len(conditions) > 1 else sentence)
    return joiner.join(sentences)
