"""Reasons to doubt an answer: in the new case, and in the columns."""

import numpy as np

from engine.columns import Column
from engine.compute import Bools, Floats
from engine.neighbors.retrieval import Answers, Precedents, Retrieval
from engine.neighbors.search import differences
from engine.neighbors.validation import FEWEST_ROWS, PRECEDENT_SHARE, Validation
from engine.neighbors.vote import UNBROKEN_TIE
from engine.words import listing, quoted

_DOMINANT_SHARE = 0.7
_GIVEAWAY_ERROR = 0.05


def input_flags(retrieval: Retrieval, cases: Floats) -> list[list[str]]:
    """For each case, what is blank, unseen or out of range in the columns that count."""
    spread, table = retrieval.base.spread, retrieval.table
    used = retrieval.distance.weights > 0
    unseen, outside = np.empty((2, *cases.shape), bool)
    for at, column in enumerate(table.columns):
        unseen[:, at] = column.is_unseen(cases[:, at])
        outside[:, at] = column.is_outside(cases[:, at], spread.low[at], spread.high[at])
    flags: list[list[str]] = [[] for _ in cases]

    def flag(cells: Bools, sentence: str) -> None:
        for row in np.flatnonzero((cells & used).any(axis=1)):
            names = (quoted(table.columns[at].name) for at in np.flatnonzero(cells[row] & used))
            flags[row].append(sentence.format(listing(names)))

    flag(np.isnan(cases), "Blank in the new case, so left out: {}.")
    flag(unseen, "No stored row has the new case's {}.")
    flag(outside, "Outside the stored range: {}.")
    return flags


def match_flags(retrieval: Retrieval, answers: Answers, validation: Validation | None) -> list[list[str]]:
    """For each case, what is weak about its matches."""
    rows = answers.best_rows
    blanks = np.isnan(retrieval.table.values[:, rows][retrieval.distance.weights > 0]).any(axis=0)
    limit = validation.precedent_limit if validation else np.inf
    far = f"No good precedent: {PRECEDENT_SHARE:.0%} of stored rows have a closer match than this."
    conditions = {
        "No stored row passes the filters.": rows < 0,
        far: answers.best_distances > limit,
        "The best match has blanks in columns that count.": blanks & (rows >= 0),
        "The vote was a tie.": answers.decided_by[:, 0] == UNBROKEN_TIE,
    }
    return [[sentence for sentence, holds in conditions.items() if holds[row]] for row in range(len(rows))]


def giveaways(precedents: Precedents) -> Bools:
    """The columns that alone all but decide the target."""
    table, target, rows = precedents.base.table, precedents.target, precedents.shuffled[:2000]
    found = (
        len(rows) >= FEWEST_ROWS and _gives_away(values[rows], column, target.values[rows], target.classifies)
        for column, values in zip(table.columns, table.values, strict=True)
    )
    return np.fromiter(found, bool)


def column_flags(retrieval: Retrieval, giving_away: Bools) -> list[str]:
    """Columns in use that give the target away, or that drown out the rest."""
    table, used = retrieval.table, np.flatnonzero(retrieval.distance.weights)
    flags = [
        f"{quoted(table.columns[at].name)} all but gives {quoted(retrieval.target.name)} away. "
        "Leave it out unless it is known for a new case."
        for at in used[giving_away[used]]
    ]
    rows = retrieval.precedents.shuffled[: max(50, 10_000 // len(table.columns))]
    if len(rows) < FEWEST_ROWS:
        return flags
    query = retrieval.distance.query(table.values[:, rows[:-1]].T)
    parts = differences(table.values, query, rows[1:, None])[:, : len(table.columns), 0].sum(axis=0)
    if len(used) > 2 and parts.max() > _DOMINANT_SHARE * parts.sum():
        flags.append(
            f"{quoted(table.columns[parts.argmax()].name)} makes up {parts.max() / parts.sum():.0%} of the "
            "distance between rows, so the other columns hardly count."
        )
    return flags


def _gives_away(values: Floats, column: Column, answers: Floats, classifies: bool) -> bool:
    """Whether rows that are neighbours in this column alone almost always have the same answer."""
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    pairs = (np.diff(values[order]) == 0) | column.has_direction
    if pairs.sum() < len(values) / 2:
        return False
    beside, anyhow = np.abs(np.diff(answers[order]))[pairs], np.abs(np.diff(answers))
    if classifies:
        beside, anyhow = np.sign(beside), np.sign(anyhow)
    return bool(beside.mean() < _GIVEAWAY_ERROR * anyhow.mean())
