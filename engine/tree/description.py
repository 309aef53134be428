"""`Node`: what there is to say about one node of a tree."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.ranking import top
from engine.tree.conditions import Conditions, branch_condition, conditions_of, in_words
from engine.tree.nodes import Tree
from engine.validation import losses
from engine.words import brief, exact, quoted


@dataclass(frozen=True)
class Node:
    tree: Tree
    number: int

    @property
    def size(self) -> int:
        """How many stored rows reach it."""
        return int(self.tree.sizes[self.number])

    @property
    def is_leaf(self) -> bool:
        return not self.tree.children(self.number)

    @property
    def is_pure(self) -> bool:
        """Whether all its rows have the same answer."""
        return not self.tree.nodes["impurity"][self.number]

    @property
    def parent(self) -> "Node":
        """The root is its own parent."""
        return Node(self.tree, max(int(self.tree.nodes["parent"][self.number]), 0))

    @property
    def split_column(self) -> Hashable | None:
        """The name of the column that it splits, or None for a leaf."""
        return None if self.is_leaf else self.tree.table.names[self.tree.nodes["column"][self.number]]

    @property
    def encoded_answer(self) -> float:
        """The code of its class, or its mean."""
        return float(self.tree.nodes["answer"][self.number])

    @property
    def answer(self) -> Any:
        return self.tree.target.decode(np.array([self.encoded_answer]))[0]

    @property
    def answer_text(self) -> str:
        return exact(self.answer) if self.tree.target.classifies else brief(self.answer)

    @property
    def error(self) -> float:
        """The share of its rows that its answer gets wrong, or their mean absolute error."""
        truth = self.tree.target.values[self.tree.rows_of(self.number)]
        if not len(truth):
            return np.nan
        return float(losses(self.tree.target, truth, np.array([self.encoded_answer])).mean())

    @property
    def z_score(self) -> float:
        """For a number: how many of the target's standard deviations its mean lies above the root's."""
        root = self.tree.nodes[0]
        deviation = np.sqrt(root["impurity"])
        return float((self.encoded_answer - root["answer"]) / deviation) if deviation else 0.0

    @property
    def stop_flag(self) -> str:
        """A warning for a case that stops here, short of a leaf with rows."""
        if self.is_leaf and self.size:
            return ""
        split = self.parent if self.is_leaf else self
        name = quoted(split.split_column)
        return f"No row at node {split.number} has the new case's {name}, so the answer is that node's own."

    def class_counts(self) -> dict[Any, int]:
        """The rows of each class that it holds, commonest first."""
        counts = self.tree.class_counts(self.number)
        present = top(counts, int(np.count_nonzero(counts)))
        return dict(zip(self.tree.target.classes[present], counts[present].tolist(), strict=True))

    @property
    def question(self) -> str:
        """What a split asks, as in its box: `age?`, or `note contains the word “refund”?`."""
        if self.asks_about_a_term:
            return f"{Node(self.tree, self.tree.children(self.number)[0]).branch_sentence()}?"
        return f"{self.split_column}?"

    @property
    def reply(self) -> str:
        """The reply to its parent's question that leads here."""
        if self.number and self.parent.asks_about_a_term:
            return "yes" if self.number == self.tree.children(self.parent.number)[0] else "no"
        return self.branch_phrase()

    @property
    def asks_about_a_term(self) -> bool:
        """Whether it splits on a word or a tag, whose holders take the first branch."""
        return not self.is_leaf and self.tree.table.columns[self.tree.nodes["column"][self.number]].has_terms

    def branch_phrase(self, most: int = 4) -> str:
        """What leads here from its parent, without the column's name: `≤ 30`. At most so many categories are named."""
        if not self.number:
            return ""
        at, condition = branch_condition(self.tree, self.number)
        return condition.phrase(self.tree.table.columns[at], most)

    def branch_sentence(self, most: int = 3) -> str:
        """The same with the column's name: `age ≤ 30`."""
        if not self.number:
            return ""
        at, condition = branch_condition(self.tree, self.number)
        return condition.sentence(self.tree.table.columns[at], most)

    def rule(self, most: int = 1000, conditions: Conditions | None = None) -> str:
        """IF its reasons THEN its answer. `conditions` saves finding its own again."""
        own = conditions_of(self.tree, self.number) if conditions is None else conditions
        return f"IF {in_words(self.tree, own, most) or 'anything'} THEN {self.tree.target.name} = {self.answer_text}"

    def reasons(self, most: int = 3, joiner: str = " and ") -> str:
        """Everything that a case satisfies on its way here from the root."""
        return in_words(self.tree, conditions_of(self.tree, self.number), most, joiner)
