"""Steps from one table to another."""

from engine.prepare.bring_in import REPEATS, BringIn
from engine.prepare.cases import ConformedCases, conform_cases, read_cell
from engine.prepare.computing import Compute
from engine.prepare.filters import Filter, KeepBlank, KeepNear, KeepRange, KeepRecent, KeepText, KeepValues
from engine.prepare.formulas import FUNCTIONS, FormulaError, reference
from engine.prepare.keys import comparable_keys, suggest_keys
from engine.prepare.kinds import change_kind
from engine.prepare.logs import suggest_pivot, suggest_rfm
from engine.prepare.pivot import Pivot, pivot
from engine.prepare.rfm import RFM
from engine.prepare.rows import add_rows, edit_cells
from engine.prepare.spellings import merge_spellings, near_duplicates, spelt_like
from engine.prepare.step import ColumnStep, Outcome, Reshape, Step, apply_steps, require_columns
from engine.prepare.step_data import step_arguments, step_as_data, step_from_data
from engine.prepare.summarise import MEASURES, ROWS, Summarise, measure_title
from engine.prepare.witness_rows import together, witnesses

__all__ = [
    "FUNCTIONS",
    "MEASURES",
    "REPEATS",
    "RFM",
    "ROWS",
    "BringIn",
    "ColumnStep",
    "Compute",
    "ConformedCases",
    "Filter",
    "FormulaError",
    "KeepBlank",
    "KeepNear",
    "KeepRange",
    "KeepRecent",
    "KeepText",
    "KeepValues",
    "Outcome",
    "Pivot",
    "Reshape",
    "Step",
    "Summarise",
    "add_rows",
    "apply_steps",
    "change_kind",
    "comparable_keys",
    "conform_cases",
    "edit_cells",
    "measure_title",
    "merge_spellings",
    "near_duplicates",
    "pivot",
    "read_cell",
    "reference",
    "require_columns",
    "spelt_like",
    "step_arguments",
    "step_as_data",
    "step_from_data",
    "suggest_keys",
    "suggest_pivot",
    "suggest_rfm",
    "together",
    "witnesses",
]
