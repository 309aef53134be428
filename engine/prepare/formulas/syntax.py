"""From a formula's text to its tree, by recursive descent.

sum     = product (("+" | "-") product)*
product = signed (("*" | "/") signed)*
signed  = ("+" | "-") signed | power
power   = atom ("^" signed)?
atom    = number | text | column | name "(" sum ("," sum)* ")" | "(" sum ")"
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import InputError
from engine.words import quoted

LONGEST = 500
DEEPEST = 20
_SHOWN_BEFORE = 20

# Beyond ASCII, whatever is not a space or a sign belongs to a name: `\w` would cut Hindi and Thai at their vowels.
_SIGNS = {"×": "*", "÷": "/", "−": "-", "–": "-", ";": ",", "（": "(", "）": ")", "，": ",", "**": "^"}
_LETTER = rf"(?:[A-Za-z_]|[^\x00-\x7f\s“”{''.join(sign for sign in _SIGNS if not sign.isascii())}])"
_NAME = rf"{_LETTER}(?:{_LETTER}|[0-9.])*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{_NAME})"
    r"|\[(?P<column>(?:[^\]]|\]\])*)\]"
    r"|[\"'“](?P<text>[^\"'”]*)[\"'”]"
    rf"|(?P<sign>{'|'.join(map(re.escape, _SIGNS))}|[-+*/^(),])"
    r"|(?P<other>\S)"
)


class Span(NamedTuple):
    start: int
    end: int


class FormulaError(InputError):
    """`span` is the part of `formula` that is at fault."""

    def __init__(self, formula: str, span: Span, problem: str) -> None:
        place = "At the end of the formula" if span.start >= len(formula) else f"At character {span.start + 1}"
        before = formula[: span.start].strip()
        context = f", after {quoted('…' * (len(before) > _SHOWN_BEFORE) + before[-_SHOWN_BEFORE:])}" if before else ""
        super().__init__(f"{place}{context}: {problem}")
        self.formula = formula
        self.span = span

    def pointer(self) -> str:
        """The formula, and under it marks that point at the fault."""
        start, end = self.span
        return re.sub(r"\s", " ", self.formula) + "\n" + " " * start + "^" * max(1, end - start)


@dataclass(frozen=True)
class Literal:
    span: Span
    value: float | str


@dataclass(frozen=True)
class Reference:
    span: Span
    column: str


@dataclass(frozen=True)
class Call:
    """A function, or a sign such as +."""

    span: Span
    name: str
    arguments: tuple["Node", ...]


Node = Literal | Reference | Call


@dataclass(frozen=True)
class Formula:
    text: str
    tree: Node
    references: tuple[Reference, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.column for each in self.references))

    def with_column_renamed(self, old: str, new: str) -> str:
        text = self.text
        for start, end in reversed([each.span for each in self.references if each.column == old]):
            text = text[:start] + reference(new) + text[end:]
        return text


class _Token(NamedTuple):
    kind: str  # The name of a group in `_TOKEN`, a sign itself, or "end".
    text: str
    span: Span


def parse(text: str) -> Formula:
    if not isinstance(text, str) or not text.strip():
        raise InputError("Write a formula, such as price / area.")
    if len(text) > LONGEST:
        raise InputError(f"The formula has {len(text):,} characters and the limit is {LONGEST}; compute it in parts.")
    return _Parser(text).formula()


def reference(column: str) -> str:
    """A column's name as a formula has to write it."""
    return column if re.fullmatch(_NAME, column) else f"[{column.replace(']', ']]')}]"


def _tokens(formula: str) -> Iterator[_Token]:
    # A spreadsheet's formulas begin with an equals sign, and so people type one.
    first = formula.index("=") + 1 if formula.lstrip().startswith("=") else 0
    for found in _TOKEN.finditer(formula, first):
        kind = str(found.lastgroup)
        text = found[kind]
        span = Span(*found.span())
        if kind == "other":
            raise FormulaError(formula, span, _stray_in_words(text))
        yield _Token(_SIGNS.get(text, text) if kind == "sign" else kind, text, span)
    yield _Token("end", "", Span(len(formula), len(formula)))


def _stray_in_words(character: str) -> str:
    if character in "[\"'“":
        return f"this {character} is never closed."
    return f"{quoted(character)} has no meaning here. If it is part of a column's name, put the name in [brackets]."


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._waiting = list(_tokens(text))[::-1]
        self._references: list[Reference] = []
        self._depth = 0

    def formula(self) -> Formula:
        tree = self._sum()
        if self._next.kind != "end":
            raise self._unexpected()
        return Formula(self._text, tree, tuple(self._references))

    @property
    def _next(self) -> _Token:
        return self._waiting[-1]

    def _take(self, *kinds: str) -> _Token | None:
        return self._waiting.pop() if self._next.kind in kinds else None

    def _sum(self) -> Node:
        return self._chain(self._product, "+", "-")

    def _product(self) -> Node:
        return self._chain(self._signed, "*", "/")

    def _chain(self, operand: Callable[[], Node], *signs: str) -> Node:
        left = operand()
        while sign := self._take(*signs):
            left = Call(sign.span, sign.kind, (left, operand()))
        return left

    def _signed(self) -> Node:
        if sign := self._take("+", "-"):
            return Call(sign.span, sign.kind, (self._nested(sign, self._signed),))
        base = self._atom()
        if sign := self._take("^"):
            return Call(sign.span, sign.kind, (base, self._nested(sign, self._signed)))
        return base

    def _atom(self) -> Node:
        if token := self._take("number"):
            if not math.isfinite(float(token.text)):
                raise FormulaError(self._text, token.span, "this number is too large.")
            return Literal(token.span, float(token.text))
        if token := self._take("text"):
            return Literal(token.span, token.text)
        if opening := self._take("("):
            inside = self._nested(opening, self._sum)
            self._close(opening)
            return inside
        if token := self._take("name", "column"):
            if token.kind == "name" and (opening := self._take("(")):
                return Call(token.span, token.text.casefold(), self._arguments(opening))
            self._references.append(Reference(token.span, token.text.replace("]]", "]")))
            return self._references[-1]
        instead = "" if self._next.kind == "end" else f" in place of {quoted(self._next.text)}"
        raise FormulaError(self._text, self._next.span, f"a number, a column or a function has to come{instead}.")

    def _arguments(self, opening: _Token) -> tuple[Node, ...]:
        arguments = [] if self._next.kind == ")" else [self._nested(opening, self._sum)]
        while self._take(","):
            arguments.append(self._nested(opening, self._sum))
        self._close(opening)
        return tuple(arguments)

    def _nested(self, opening: _Token, part: Callable[[], Node]) -> Node:
        if self._depth == DEEPEST:
            raise FormulaError(self._text, opening.span, f"it nests more than {DEEPEST} deep; compute it in parts.")
        self._depth += 1
        node = part()
        self._depth -= 1
        return node

    def _close(self, opening: _Token) -> None:
        if self._next.kind == "end":
            raise FormulaError(self._text, opening.span, "this ( is never closed.")
        if not self._take(")"):
            raise self._unexpected()

    def _unexpected(self) -> FormulaError:
        """For what follows a complete value, where only a sign could."""
        token = self._next
        problems = {
            ")": "this ) closes nothing.",
            ",": "a comma parts a function's values. Write a decimal with a point, as in 2.5.",
        }
        lacking = f"a sign such as + or * has to come before {quoted(token.text)}."
        hint = " Put a column's name in [brackets] if it has spaces." * (token.kind == "name")
        return FormulaError(self._text, token.span, problems.get(token.kind, lacking + hint))
