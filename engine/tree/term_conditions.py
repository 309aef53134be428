"""What a text or a list of tags must hold, and must not, for a case to reach a node."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.columns import Column, WrittenColumn, term_phrase
from engine.tree.terms import blank_term, spelled
from engine.words import BLANK, listing, quoted

_FEWEST_HELD_NAMED = 8  # They say far more than the terms that are lacking.


@dataclass(frozen=True)
class TermCondition:
    """Terms are in the order in which the tree asks about them."""

    holds: tuple[int, ...] = ()
    lacks: tuple[int, ...] = ()

    def both(self, other: "TermCondition") -> "TermCondition":
        return TermCondition(self.holds + other.holds, self.lacks + other.lacks)

    @property
    def has_alternatives(self) -> bool:
        """Whether its wording has an "and" or an "or" of its own."""
        return len(self.holds) + len(self.lacks) > 1

    def unmet(self, held: Collection[int]) -> "TermCondition":
        """The part that a cell with these terms does not satisfy."""
        missing = tuple(term for term in self.holds if term not in held)
        return TermCondition(missing, tuple(term for term in self.lacks if term in held))

    def phrase(self, column: Column, most: int = 1000) -> str:
        """Without the column's name: `contains the word “card” but not “lost” or “pin”`."""
        assert isinstance(column, WrittenColumn)
        blank = blank_term(column)
        if blank in self.holds:
            return BLANK
        holds = [spelled(column, term) for term in self.holds]
        # Beyond those that are named, only their number matters.
        lacking = [term for term in self.lacks if term != blank]
        lacks = [spelled(column, term) if place < most else "" for place, term in enumerate(lacking)]
        if holds:
            but = f" but not {listing(map(quoted, lacks), 'or', most)}" if lacks else ""
            return term_phrase(column, holds, most=max(most, _FEWEST_HELD_NAMED)) + but
        parts = ["not blank"] if blank in self.lacks else []
        if lacks:
            parts.append(term_phrase(column, lacks, "or", holds=False, most=most))
        return " and ".join(parts)

    def sentence(self, column: Column, most: int = 1000) -> str:
        assert isinstance(column, WrittenColumn)
        blank = blank_term(column)
        needs_a_verb = blank in self.holds or (blank in self.lacks and not self.holds)
        return f"{column.name} {'is ' if needs_a_verb else ''}{self.phrase(column, most)}"
