"""Steps from one table to another."""

from engine.prepare.cases import ConformedCases, conform_cases
from engine.prepare.edit import pivoted, with_cells, with_kind, with_rows
from engine.prepare.entry import read_typed
from engine.prepare.kinds import change_kind
from engine.prepare.pivot import PivotColumns, pivot, suggest_pivot
from engine.prepare.rows import add_rows, edit_cells
from engine.prepare.spellings import merge_spellings, near_duplicates

__all__ = [
    "ConformedCases",
    "PivotColumns",
    "add_rows",
    "change_kind",
    "conform_cases",
    "edit_cells",
    "merge_spellings",
    "near_duplicates",
    "pivot",
    "pivoted",
    "read_typed",
    "suggest_pivot",
    "with_cells",
    "with_kind",
    "with_rows",
]
