"""What some examples have in common that the other rows lack."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.columns import (
    Column,
    Encoded,
    PlaceColumn,
    TextColumn,
    WrittenColumn,
    is_function_word,
    level_counts,
    term_phrase,
)
from engine.compute import Bools, Floats
from engine.ranking import top, top_in_order
from engine.words import brief, exact, listing, quoted

_MOST_EXAMPLES = 0.6  # A trait is common to at least this share of them,
_LEAST_LEAD = 0.2  # and that is so much more than its share of the other rows,
_STANDARD_ERRORS = 2  # by more than chance would give.
_TRIMMED = 0.1  # Of the examples, at each end of a range.
_MOST_LEVELS_NAMED = 3
_WORD_DOUBT = 2  # Of so many words, some common one leads by luck, so the other rows count double.
_MOST_CENTRES = 50


class _Trait(NamedTuple):
    phrase: str  # It follows the column's name.
    in_examples: Bools
    in_others: Bools


def common_ground(examples: Encoded, others: Encoded, used: Bools) -> pd.DataFrame:
    """A row for each column in which the examples are alike, the most telling first."""
    found = []
    for at in np.flatnonzero(used).tolist():
        column = examples.columns[at]
        trait = _trait(column, examples.values[at], others.values[at])
        found.append((column.name, trait.phrase, trait.in_examples.mean(), trait.in_others.sum() / max(len(others), 1)))
    table = pd.DataFrame(found, columns=["column", "trait", "examples", "others"])
    leads = table["examples"] - table["others"]
    chance = np.sqrt(table["others"] * (1 - table["others"]) / len(examples))
    is_telling = (table["examples"] >= _MOST_EXAMPLES) & (leads >= np.maximum(_LEAST_LEAD, _STANDARD_ERRORS * chance))
    return table.iloc[top(leads.where(is_telling))].reset_index(drop=True)


def _trait(column: Column, own: Floats, others: Floats) -> _Trait:
    if isinstance(column, WrittenColumn):
        return _terms(column, own, others)
    if isinstance(column, PlaceColumn):
        return _district(column, own, others)
    return (_range if column.is_measured else _levels)(column, own, others)


def _terms(column: WrittenColumn, own: Floats, others: Floats) -> _Trait:
    """The words or tags, any of which marks out the most examples and the fewest other rows."""
    in_examples, in_others = (column.term_counts(each).astype(bool) for each in (own, others))
    trait = _Trait("", np.zeros(len(own), bool), np.zeros(len(others), bool))
    is_text = isinstance(column, TextColumn)
    chosen: list[int] = []
    for _ in range(_MOST_LEVELS_NAMED):
        gained = in_examples[~trait.in_examples].sum(axis=0)
        leads = gained / len(own) - _WORD_DOUBT * in_others[~trait.in_others].sum(axis=0) / max(len(others), 1)
        leading = top(np.where((gained >= min(2, len(own))) & (leads > _TRIMMED), leads, np.nan)).tolist()
        best = [term for term in leading if not (is_text and is_function_word(column.terms[term]))][:1]
        if not best:
            break
        chosen += best
        phrase = term_phrase(column, [column.spelling(term) for term in chosen], "or")
        trait = _Trait(phrase, in_examples[:, chosen].sum(axis=1) > 0, in_others[:, chosen].sum(axis=1) > 0)
    return trait


def _district(column: PlaceColumn, own: Floats, others: Floats) -> _Trait:
    """The smallest circle round one of the examples that holds most of them."""
    present = own[~np.isnan(own)]

    def kilometres(centre: float, values: Floats) -> Floats:
        return column.paired(column, np.full(len(values), centre), values, "none")

    centres = np.unique(present)[:: 1 + len(present) // _MOST_CENTRES]
    radii = [np.quantile(kilometres(centre, present), 1 - 2 * _TRIMMED, method="higher") for centre in centres]
    centre = centres[np.argmin(radii)]
    radius = min(radii)
    phrase = f"is within {brief(radius)} km of {column.value(centre)}"
    return _Trait(phrase, kilometres(centre, own) <= radius, kilometres(centre, others) <= radius)


def _range(column: Column, own: Floats, others: Floats) -> _Trait:
    ascending = np.sort(own[~np.isnan(own)])
    trimmed = int(_TRIMMED * len(ascending))
    # Of the ranges that leave out so many examples, the one that takes in the fewest other rows.
    lows = ascending[: 2 * trimmed + 1]
    highs = ascending[len(ascending) - 2 * trimmed - 1 :]
    rest = np.sort(others)
    best = int((np.searchsorted(rest, highs, "right") - np.searchsorted(rest, lows)).argmin())
    low = lows[best]
    high = highs[best]
    phrase = exact(column.value(low)) if low == high else f"{exact(column.value(low))} to {exact(column.value(high))}"
    return _Trait(f"is {phrase}", (own >= low) & (own <= high), (others >= low) & (others <= high))


def _levels(column: Column, own: Floats, others: Floats) -> _Trait:
    counts = level_counts(own, len(column.levels))
    leads = counts / len(own) - level_counts(others, len(column.levels)) / max(len(others), 1)
    # A value that one example has is not something in common.
    is_shared = (counts >= min(2, len(own))) & (leads > 0) & (leads >= leads.max(initial=0) / 3)
    codes = top_in_order(np.where(is_shared, leads, np.nan), _MOST_LEVELS_NAMED)
    phrase = listing(map(quoted, column.levels[codes]), "or")
    return _Trait(f"is {phrase}", np.isin(own, codes), np.isin(others, codes))
