"""Saying that a cell holds some words or tags."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.columns.column import Column
from engine.columns.kinds import Kind
from engine.words import listing, quoted


class Wording(NamedTuple):
    noun: str
    holds: str
    lacks: str


_WORDINGS = {
    Kind.TEXT: Wording("word", "contains", "does not contain"),
    Kind.TAGS: Wording("tag", "has", "does not have"),
}


def term_wording(column: Column) -> Wording:
    return _WORDINGS[column.kind]


def term_phrase(column: Column, terms: Sequence[str], last: str = "and", holds: bool = True, most: int = 1000) -> str:
    """Such as `has the tags “a” and “b”`, or `does not contain the word “a” or “b”`."""
    wording = term_wording(column)
    noun = f"{wording.noun}s" if len(terms) > 1 and last == "and" else wording.noun
    return f"{wording.holds if holds else wording.lacks} the {noun} {listing(map(quoted, terms), last, most)}"
