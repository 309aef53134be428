"""Which columns of two lists hold the same thing, going by their titles and then their contents."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from rapidfuzz import fuzz

from engine.cells import words_in
from engine.columns import name_key, name_words
from engine.compute import sample_rows
from engine.errors import InputError, by_name
from engine.linkage.spelling import written
from engine.words import quoted

_ROWS_SAMPLED = 3000
_WORDS_READ = 30
_PAIRED_FROM = 0.3
_TITLE_COUNTS = 0.35
_PART_FROM = 0.5  # Of a column's words, to be found in the column that it is a part of.

Pairing = dict[Hashable, list[Hashable]]  # The right columns for each left one.


class Paired(NamedTuple):
    """Columns that are compared as one. Where a side has several, their cells are joined in order."""

    left: list[Hashable]
    right: list[Hashable]

    @property
    def name(self) -> str:
        return " + ".join(map(str, self.left))


def pair_columns(left: pd.DataFrame, right: pd.DataFrame) -> Pairing:
    """A column that holds a part of another, as a surname does of a full name, is paired with it too."""
    titles = {name_key(name): name for name in reversed(right.columns)}
    pairing: Pairing = {}
    name: Hashable
    for name in left.columns:
        if name_key(name) in titles:
            pairing[name] = [titles.pop(name_key(name))]
    if len(pairing) == left.shape[1] == right.shape[1]:
        return pairing
    ours = {name: _Content.of(cells) for name, cells in left.items()}
    theirs = {name: _Content.of(cells) for name, cells in right.items()}
    taken = {name for [name] in pairing.values()}
    likeness = {
        (one, other): ours[one].overlap(theirs[other]) + _TITLE_COUNTS * _title_likeness(one, other)
        for one in ours
        for other in theirs
        if one not in pairing and other not in taken
    }
    for one, other in sorted(likeness, key=lambda pair: -likeness[pair]):
        is_only_choice = left.shape[1] == right.shape[1] == 1
        if (likeness[one, other] >= _PAIRED_FROM or is_only_choice) and one not in pairing and other not in taken:
            pairing[one] = [other]
            taken.add(other)

    wholes = {one: others[0] for one, others in pairing.items()}
    for name in ours:
        if name not in wholes and (whole := _whole_of(ours[name], ours, theirs, wholes)) is not None:
            pairing[name] = [wholes[whole]]
    turned = {other: one for one, other in wholes.items()}
    for name in theirs:
        if name not in taken and (whole := _whole_of(theirs[name], theirs, ours, turned)) is not None:
            pairing[turned[whole]].append(name)
    order: list[Hashable] = list(right.columns)
    return {name: sorted(pairing[name], key=order.index) for name in left.columns if name in pairing}


def checked_pairing(given: Mapping[Hashable, Any], left: pd.DataFrame, right: pd.DataFrame) -> Pairing:
    by_name("columns", given, '{"name": "full name"}')
    pairing = {name: list(others) if isinstance(others, list) else [others] for name, others in given.items()}
    for name, others in pairing.items():
        _check_has(left, name, "left")
        for other in others:
            _check_has(right, other, "right")
    return {name: others for name, others in pairing.items() if others}


def compared_together(pairing: Pairing) -> list[Paired]:
    """Left columns that have the same right ones are parts of one whole."""
    together: dict[tuple[Hashable, ...], list[Hashable]] = {}
    for name, others in pairing.items():
        together.setdefault(tuple(others), []).append(name)
    return [Paired(names, list(others)) for others, names in together.items()]


def joined(frame: pd.DataFrame, names: Sequence[Hashable]) -> "pd.Series[str]":
    """The columns' cells as one text a row."""
    first, *others = (pd.Series(written(frame[name]), dtype="str") for name in names)
    for cells in others:
        first = (first + " " + cells).fillna(first).fillna(cells)
    return first


class _Content(NamedTuple):
    words: Mapping[str, float]  # Each one's share of all the column's words.
    shapes: Mapping[str, float]  # The same of its cells' patterns, such as 99-aa.
    words_a_cell: float

    @classmethod
    def of(cls, cells: "pd.Series[Any]") -> "_Content":
        texts = written(cells.iloc[sample_rows(len(cells), _ROWS_SAMPLED)]).drop_null()
        words = Counter(word for text in texts.to_pylist() for word in words_in(text)[:_WORDS_READ])
        patterns = pc.replace_substring_regex(pc.replace_substring_regex(texts, r"\pL+", "a"), r"\d", "9").to_pylist()
        return cls(_as_shares(words), _as_shares(Counter(patterns)), words.total() / max(1, len(texts)))

    def overlap(self, other: "_Content") -> float:
        """Mostly in their words. Codes may share none, but have the same pattern."""
        return 0.8 * _affinity(self.words, other.words) + 0.25 * _affinity(self.shapes, other.shapes)

    def share_in(self, other: "_Content") -> float:
        return sum(share for word, share in self.words.items() if word in other.words)


def _whole_of(
    part: _Content,
    own: Mapping[Hashable, _Content],
    others: Mapping[Hashable, _Content],
    pairs: Mapping[Hashable, Hashable],
) -> Hashable | None:
    """The paired column on the part's own side whose partner holds the part's words too, and has room for them."""
    shares = {
        name: part.share_in(others[other]) - part.share_in(own[name])
        for name, other in pairs.items()
        if others[other].words_a_cell > own[name].words_a_cell + part.words_a_cell / 2
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best is not None and shares[best] >= _PART_FROM / 2 else None


def _as_shares(counts: Counter[str]) -> dict[str, float]:
    total = counts.total()
    return {item: count / total for item, count in counts.items()}


def _affinity(ours: Mapping[str, float], theirs: Mapping[str, float]) -> float:
    """Bhattacharyya's coefficient: 1 for equal shares, and 0 with nothing in common."""
    return float(np.sqrt([share * theirs[item] for item, share in ours.items() if item in theirs]).sum())


def _title_likeness(one: Hashable, other: Hashable) -> float:
    likeness = fuzz.token_set_ratio(" ".join(name_words(one)), " ".join(name_words(other))) / 100
    return max(0, 2 * likeness - 1)


def _check_has(frame: pd.DataFrame, name: object, side: str) -> None:
    if not isinstance(name, Hashable) or name not in frame.columns:
        raise InputError(f"The {side} table has no column {quoted(str(name))}.")
