"""Finding a word in a text, or a tag in a list, in SQL. Patterns spell out both cases, so no collation matters."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from engine.columns import TagsColumn, WrittenColumn
from engine.tree.sql.categories import PADDING
from engine.tree.sql.dialects import Dialect
from engine.tree.term_conditions import TermCondition
from engine.tree.terms import blank_term
from engine.tree.whole_words import LETTERS, is_fragment, ways_to_write

_LIST_MARKS = "[]{}'\""
_NO_BREAK_SPACE = "\u00a0"
_OPEN, _SHUT = "\x01\x02"  # Stand-ins for a space, which no tag holds.


class TermReading(ABC):
    def __init__(self, column: WrittenColumn, dialect: Dialect, spellings: "pd.Series[Any] | None") -> None:
        self.caveats: list[str] = []
        self._column = column
        self._dialect = dialect
        self._text = f"COALESCE({dialect.long_text(dialect.name(str(column.name)))}, '')"
        self._cells = column.stored.cells if spellings is None else column.stored.cells.union(spellings.index)

    def test(self, condition: TermCondition) -> str:
        """For one branch of one split, which has a single term."""
        [term] = condition.holds or condition.lacks
        tests = [self._is_blank()] if term == blank_term(self._column) else self._holds(term)
        either = " OR ".join(dict.fromkeys(tests))
        return f"({either})" if condition.holds else f"NOT ({either})"

    @abstractmethod
    def _is_blank(self) -> str: ...

    @abstractmethod
    def _holds(self, term: int) -> list[str]:
        """Tests, any one of which will do."""

    def _between(self, edge: str) -> str:
        return self._dialect.joined([self._dialect.literal(edge), self._text, self._dialect.literal(edge)])


class WordReading(TermReading):
    def __init__(self, column: WrittenColumn, dialect: Dialect, spellings: "pd.Series[Any] | None") -> None:
        super().__init__(column, dialect, spellings)
        self.caveats.append("A word has to be whole, in any case, with the same accents")
        self._is_composed = all(unicodedata.is_normalized("NFC", cell) for cell in self._cells.tolist())

    def _is_blank(self) -> str:
        return f"{self._dialect.trimmed(self._text, PADDING)} = ''"

    def _holds(self, term: int) -> list[str]:
        word = str(self._column.terms[term])
        edge = [] if is_fragment(word) else [f"^{LETTERS}"]
        forms = [word] if self._is_composed else [word, unicodedata.normalize("NFD", word)]
        return [self._dialect.holds(self._between(" "), [*edge, *_any_case(form), *edge]) for form in forms]


class TagReading(TermReading):
    """The list is brought to one separator, with no space beside it, and a tag is looked for between two."""

    def __init__(self, column: TagsColumn, dialect: Dialect, spellings: "pd.Series[Any] | None") -> None:
        super().__init__(column, dialect, spellings)
        self.caveats.append("Case and spaces aside, a tag has to be spelled as the table spells it somewhere")
        self._separator = separator = column.separators[0]
        cells = self._cells.tolist()
        seen = set().union(*cells)
        has_lists = any(cell[:1] + cell[-1:] in ("[]", "{}") for cell in cells)
        spaces = [each for each in PADDING[1:] if each not in column.separators]
        spaces += [each for each in _LIST_MARKS if has_lists and each in seen]
        # Old SQLite limits nesting, so rarer marks are replaced only where the table has them.
        self._replacements = [
            *((each, separator) for each in column.separators[1:] if each.isascii() or each in seen),
            *((each, " ") for each in spaces if each <= _NO_BREAK_SPACE or each in seen),
            *[(" ", _OPEN + _SHUT), (_SHUT + _OPEN, ""), (_OPEN + _SHUT, " ")],  # Leaves one space of a run.
            *[(f" {separator}", separator), (f"{separator} ", separator)],
        ]
        self._list = dialect.replaced(self._between(separator), self._replacements)
        self._spellings: dict[str, set[str]] = {}
        for cell in cells:
            for key, tag in column.tags_of(cell).items():
                self._spellings.setdefault(key, set()).add(tag)

    def _is_blank(self) -> str:
        return f"{self._dialect.replaced(self._list, [(self._separator, '')])} = ''"

    def _holds(self, term: int) -> list[str]:
        key = str(self._column.terms[term])
        listed = (self._as_listed(spelling) for spelling in sorted({key, *self._spellings[key]}))
        return [self._dialect.holds(self._list, _any_case(each)) for each in listed]

    def _as_listed(self, tag: str) -> str:
        listed = self._separator + tag + self._separator
        for old, new in self._replacements:
            listed = listed.replace(old, new)
        return listed


def _any_case(characters: Iterable[str]) -> Sequence[str]:
    lowered = (each.lower() if each in ways_to_write(each.lower()) else each for each in characters)
    return [ways_to_write(each) for each in lowered]
