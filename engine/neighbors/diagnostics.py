"""Reasons to doubt an answer: in the new case, and in the columns."""

import numpy as np

from engine.compute import Bools, Floats
from engine.neighbors.leave_one_out import PRECEDENT_SHARE
from engine.neighbors.poll import Answers
from engine.neighbors.retrieval import Retrieval
from engine.neighbors.search import typical_differences
from engine.neighbors.vote import UNBROKEN_TIE
from engine.validation import FEWEST_ROWS, Validation
from engine.words import listing, percent, quoted

_DOMINANT_SHARE = 0.7


def input_flags(retrieval: Retrieval, cases: Floats) -> list[list[str]]:
    """For each case, what is blank, unseen or out of range in the columns that count."""
    table = retrieval.table
    spread = retrieval.spread
    used = retrieval.distance.weights > 0
    unseen, outside = np.empty((2, *cases.shape), bool)
    for at, column in enumerate(retrieval.asked):
        unseen[:, at] = column.is_unseen(cases[:, at])
        outside[:, at] = column.is_outside(cases[:, at], spread.low[at], spread.high[at])
    flags: list[list[str]] = [[] for _ in cases]

    def flag(cells: Bools, sentence: str) -> None:
        for row in np.flatnonzero((cells & used).any(axis=1)):
            names = (quoted(table.columns[at].name) for at in np.flatnonzero(cells[row] & used))
            flags[row].append(sentence.format(listing(names)))

    is_valued = np.zeros(len(used), bool)
    if retrieval.worth and retrieval.is_learned:
        is_valued[retrieval.worth.design.columns] = retrieval.worth.design.knows_blanks
    flag(np.isnan(cases) & ~is_valued, "Blank in the new case, so left out: {}.")
    flag(
        np.isnan(cases) & is_valued,
        "Blank in the new case, so left out of the distance and valued as stored blanks are: {}.",
    )
    has_terms = table.which(lambda column: column.has_terms)
    flag(unseen & ~has_terms, "No stored row has the new case's {}.")
    flag(unseen & has_terms, "No stored row shares anything with the new case's {}.")
    flag(outside, "Outside the stored range: {}.")
    return flags


def match_flags(
    retrieval: Retrieval, cases: Floats, answers: Answers, validation: Validation | None
) -> list[list[str]]:
    """For each case, what is weak about its matches."""
    rows = answers.best_rows
    counts = retrieval.used & ~np.isnan(cases)
    blanks = (np.isnan(retrieval.table.values[:, rows].T) & counts).any(axis=1)
    limit = validation.precedent_limit if validation else np.inf
    far = f"No good precedent: at least {PRECEDENT_SHARE:.0%} of stored rows have a closer match than this."
    conditions = {
        "No stored row passes the filters.": rows < 0,
        far: answers.best_distances > limit,
        "The best match has blanks in columns that count.": blanks & (rows >= 0),
        "The vote was a tie.": answers.decided_by[:, 0] == UNBROKEN_TIE,
        "The adjustments, more than the matches, carry this answer.": answers.rests_on_adjustments
        & retrieval.is_learned,
    }
    return [[sentence for sentence, holds in conditions.items() if holds[row]] for row in range(len(rows))]


def leak_flags(retrieval: Retrieval) -> list[str]:
    """Columns in use that give the target away."""
    table = retrieval.table
    used = np.flatnonzero(retrieval.used)
    return [
        f"{quoted(leak.column)} all but gives {quoted(retrieval.target.name)} away. "
        "Leave it out unless it is known for a new case."
        for leak in retrieval.base.leaks
        if table.names.index(leak.column) in used
    ]


def dominance_flags(retrieval: Retrieval) -> list[str]:
    """A column that drowns out the rest."""
    table = retrieval.table
    rows = retrieval.base.shuffled[: max(50, 10_000 // len(table.columns))]
    if len(rows) < FEWEST_ROWS:
        return []
    parts = typical_differences(table, retrieval.distance, rows)
    if retrieval.used.sum() <= 2 or parts.max() <= _DOMINANT_SHARE * parts.sum():
        return []
    return [
        f"{quoted(table.columns[parts.argmax()].name)} makes up {percent(parts.max() / parts.sum())} of the "
        "distance between rows, so the other columns hardly count."
    ]
