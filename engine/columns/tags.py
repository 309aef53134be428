"""Lists of tags, such as `drama|comedy` or `nuts, milk`, compared by the share of them that two cells both have."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy import sparse

from engine.cells import folded
from engine.columns.bags import MOST_COUNTED
from engine.columns.column import BARS, NO_LEVELS
from engine.columns.compound import listed
from engine.columns.kinds import Kind
from engine.columns.written import Piece, Strings, WrittenColumn, as_strings
from engine.compute import Array, Bools, Floats
from engine.ranking import top
from engine.words import counted, exact

_SEPARATORS = ("|｜", "\n", ";；", ",，、،")  # The strongest first.
_ANY_SEPARATOR = frozenset("".join(_SEPARATORS) + "/")
_PADDING = " \t\r\n\u00a0\u3000"
_ONCE = np.ones(MOST_COUNTED + 1)  # A tag counts once, however often a cell repeats it.


@dataclass(frozen=True, eq=False)
class TagsColumn(WrittenColumn):
    kind = Kind.TAGS
    search_cost = 5

    separators: str  # Each of these characters ends a tag.

    @classmethod
    def from_cells(cls, cells: "pd.Series[Any]") -> tuple[Self, Floats]:
        strings = as_strings(_joined(cells))
        separators = find_separators(strings)
        distinct, uses, codes = listed(_blank_if_empty(strings, separators))
        split = partial(_folded_tags, separators)
        return cls(
            cells.name, NO_LEVELS, Strings(distinct, split), uses, Strings(distinct[:0], split), separators
        ), codes

    def read(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        return _blank_if_empty(as_strings(_joined(cells)), self.separators)

    def tags_of(self, cell: str) -> dict[str, str]:
        """Each tag as it is written, under its folded form."""
        return {_tag_key(tag): tag for tag in split_tags(self.separators, cell)}

    # Comparing

    def differences(self, asked: Self, values: Floats, scale: str, leave_out: bool, out: Floats) -> None:
        bags = self.stored.terms
        queries = asked.all_term_counts(values)
        bags.products(queries, np.ones(queries.nnz), _ONCE, out)
        in_either = np.add.outer(np.diff(queries.indptr), np.diff(bags.counts.indptr)) - out
        np.divide(in_either - out, in_either, out=out)

    def paired(self, asked: Self, values: Floats, partners: Floats, scale: str) -> Floats:
        own, others = (asked.all_term_counts(each).astype(bool) for each in (values, partners))
        shared = own[:, : len(self.terms)].multiply(others[:, : len(self.terms)]).sum(axis=1)
        in_either = own.sum(axis=1) + others.sum(axis=1) - shared
        return np.asarray((in_either - shared) / np.maximum(in_either, 1))

    @property
    def feature_count(self) -> int:
        return len(self.terms)

    def features(self, asked: Self, values: Floats) -> sparse.csr_array:
        """A tag adds the same whatever else the cell holds, so rows are scaled alike, by the longest."""
        longest = np.diff(self.stored.terms.counts.indptr).max(initial=1)
        return asked.term_counts(values).astype(bool) / np.sqrt(longest)

    def is_unseen(self, values: Floats) -> Bools:
        """Which cells have none of the stored tags."""
        return np.asarray((np.diff(self.term_counts(values).indptr) == 0) & ~np.isnan(values))

    @classmethod
    def arithmetic(cls, stored: Any, new: Any, scale: float, difference: float) -> str:
        return f"1 − shared {1 - difference:.4f} = {difference:.4f}"

    # Showing

    def marked(self, cell: str, other: str) -> list[Piece]:
        own, theirs = self.tags_of(cell), self.tags_of(other)
        tags = [Piece(tag, is_shared=True) for key, tag in own.items() if key in theirs]
        tags += [Piece(tag) for key, tag in own.items() if key not in theirs]
        between = Piece(", " if "," in self.separators else " | ")
        pieces = [piece for tag in tags for piece in (between, tag)][1:]
        if lacking := [tag for key, tag in theirs.items() if key not in own]:
            pieces.append(Piece(f" (lacks {between.text.join(lacking)})"))
        return pieces

    def spelling(self, term: int) -> str:
        postings = self.stored.terms.postings
        cell = self.stored.cells[postings.indices[postings.indptr[term]]]
        return self.tags_of(cell)[self.terms[term]]

    def commonest(self, most: int) -> list[str]:
        return [self.spelling(term) for term in self._by_use[:most].tolist()]

    def histogram(self, present: Floats) -> Array:
        return self.holders[self._by_use[:BARS]].astype(np.int64)

    def span(self, present: Floats) -> str:
        return f"{counted(len(self.terms), 'tag')}, most often {self.commonest(1)[0]}"

    @cached_property
    def _by_use(self) -> Array:
        return top(self.holders)


def find_separators(strings: "pd.Series[Any]") -> str:
    """A mark is part of a tag where some cell has it beside a stronger one, as the comma in `Food, drink|Travel`.

    A slash parts tags only in a column with no other mark.
    """
    separators = ""
    has_stronger = np.zeros(len(strings), bool)
    for marks in _SEPARATORS:
        has_mark = strings.str.contains(f"[{marks}]").to_numpy(bool, na_value=False)
        if not (has_mark & has_stronger).any():
            separators += marks
        has_stronger |= has_mark
    return separators if has_stronger.any() else separators + "/"


def may_have_several(cell: str) -> bool:
    return not _ANY_SEPARATOR.isdisjoint(cell)


def split_tags(separators: str, cell: str) -> list[str]:
    """A cell may also be a list as programs print them: `['a', 'b']`."""
    padding = _PADDING
    if cell[:1] + cell[-1:] in ("[]", "{}"):
        cell = cell[1:-1]
        padding += "'\""
    tags = (piece.strip(padding) for piece in re.split(f"[{separators}]", cell))
    return [tag for tag in tags if tag]


def join_tags(separators: str, tags: Iterable[str]) -> str:
    return (", " if "," in separators else "|").join(tags)


def _tag_key(tag: str) -> str:
    return " ".join(folded(tag).split())


def _folded_tags(separators: str, cell: str) -> list[str]:
    return [_tag_key(tag) for tag in split_tags(separators, cell)]


def _joined(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """With each list or set as one string."""
    if cells.dtype != object:
        return cells
    return cells.map(lambda cell: "|".join(sorted(map(exact, cell))) if is_list_like(cell) else cell)


def _blank_if_empty(strings: "pd.Series[Any]", separators: str) -> "pd.Series[Any]":
    nothing = f"[{separators}{_PADDING}]*|\\[[{separators}{_PADDING}'\"]*\\]|\\{{[{separators}{_PADDING}'\"]*\\}}"
    return strings.mask(strings.str.fullmatch(nothing))
