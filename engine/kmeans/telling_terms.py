"""The words or tags that set each group apart from the rest of the table."""

import numpy as np
import pandas as pd

from engine.columns import Encoded, WrittenColumn, content_order, is_function_word
from engine.compute import Floats, Ints
from engine.ranking import top
from engine.tree import is_fragment, spelled, splittable

_MOST_ROWS = 30_000
_MOST_LISTED = 8
_MOST_TRIED = 200
_FAVOUR_A_CHARACTER = 0.04
_LEAST_LIFT = 1.5
_ENDING = 4
_STEM = 5  # Words that begin with so many letters in common are taken for forms of one.


def telling_terms(stored: WrittenColumn, values: Floats, labels: Ints, k: int) -> pd.DataFrame:
    """A row for each `group` and `term`, best first: the `share` of its rows that hold it, and that of the `others`.

    Terms are ranked by share * log(1 + share / others), which is about their part in the divergence of the two.
    """
    rows = content_order(values)[:_MOST_ROWS]
    # Words are cut as a tree cuts them, so that a group's name and its rule of thumb use the same ones.
    [column] = splittable(Encoded((stored,), values[None], pd.RangeIndex(len(values)))).columns
    assert isinstance(column, WrittenColumn)
    holds = column.term_counts(values[rows]).astype(bool)
    holders = holds.sum(axis=0)
    longest_first = np.argsort([-len(term) for term in column.terms], kind="stable")
    is_text = column is not stored
    # A run of characters that is a little rarer than a part of it is likelier to be a whole word.
    favour = np.array(
        [1 + _FAVOUR_A_CHARACTER * len(term) if is_text and is_fragment(term) else 1 for term in column.terms]
    )
    found = []
    for group in range(k):
        members = np.flatnonzero(labels[rows] == group)
        own = holds[members].sum(axis=0)
        outside = len(rows) - len(members)
        shares = own / max(len(members), 1)
        others = (holders - own) / max(outside, 1)
        lifts = shares / (others + 1 / (outside + 2))
        is_telling = (own >= min(2, max(len(members), 1))) & (shares > _LEAST_LIFT * others) & (outside > 0)
        scores = np.where(is_telling, favour * shares * np.log1p(lifts), np.nan)
        listed: list[str] = []
        for term in longest_first[top(scores[longest_first], _MOST_TRIED)].tolist():
            spelling = spelled(column, term)
            if len(listed) < _MOST_LISTED and not (is_text and _adds_nothing(spelling, listed)):
                listed.append(spelling)
                found.append((group, spelling, shares[term], others[term]))
    return pd.DataFrame(found, columns=["group", "term", "share", "others"])


def _adds_nothing(word: str, listed: list[str]) -> bool:
    return is_function_word(word) or any(_are_related(word, other) for other in listed)


def _are_related(word: str, other: str) -> bool:
    """Whether one is another form of the other, or a part of it."""
    shorter, longer = sorted([word, other], key=len)
    if is_fragment(word) or is_fragment(other):  # Runs cut from a script without spaces overlap.
        return shorter in longer or any(
            longer.startswith(shorter[at:]) or longer.endswith(shorter[:at]) for at in range(1, len(shorter))
        )
    stem = shorter[:_STEM]
    return len(stem) > 2 and longer.startswith(stem) and (len(stem) == _STEM or len(longer) - len(stem) <= _ENDING)
