"""What the new case has in common with each match: the words that they share, their tags, and the km between them."""

from typing import Any

import pandas as pd

from engine.columns import Piece, WrittenColumn
from engine.words import BLANK
from likewise.analysis.neighbors import NeighborResult

_LONGEST_PASSAGE = 360  # Characters.
_LEAD_IN = 60


def compound_names(result: NeighborResult) -> list[str]:
    """The text, tags and places that count for the new case."""
    problem = result.problem
    weights = result.weights
    counted = [name for name in result.ranked_compared if problem.traits(name).is_compound and weights[name]]
    return [name for name in counted if result.case_values[name] is not None]


def marked_cells(result: NeighborResult, name: str, most: int) -> list[list[Piece]]:
    """The first matches' cells in one of `compound_names`, beside the case's. A place is given by its distance."""
    table = result.model.retrieval.table
    column = table.columns[table.names.index(name)]
    if isinstance(column, WrittenColumn):
        return [_compared(column, stored, result.case_values[name]) for stored in result.rows[name].iloc[:most]]
    return [[Piece(away)] for away in result.distances_away(name).iloc[:most].fillna(BLANK)]


def _compared(column: WrittenColumn, stored: Any, new: Any) -> list[Piece]:
    if pd.isna(stored):
        return [Piece(BLANK)]
    return _shortened(column.marked(str(stored), str(new)))


def _shortened(pieces: list[Piece]) -> list[Piece]:
    """A long text is cut down to the passage that starts with its longest shared word."""
    total = sum(len(piece.text) for piece in pieces)
    if total <= _LONGEST_PASSAGE:
        return pieces
    anchor = max(range(len(pieces)), key=lambda at: len(pieces[at].text) * pieces[at].is_shared)
    first = max(0, min(sum(len(piece.text) for piece in pieces[:anchor]) - _LEAD_IN, total - _LONGEST_PASSAGE))
    last = first + _LONGEST_PASSAGE
    kept = [Piece("… ")] if first else []
    start = 0
    for piece in pieces:
        if text := piece.text[max(first - start, 0) : max(last - start, 0)]:
            kept.append(piece._replace(text=text))
        start += len(piece.text)
    return [*kept, Piece(" …")] if last < total else kept
