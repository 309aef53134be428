"""Steps from one table to another."""

from engine.prepare.cases import ConformedCases, conform_cases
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
    "suggest_pivot",
]
