"""What the text of a cell means: a number, a date, a category or a blank."""

from engine.cells.categories import category_keys, read_categories
from engine.cells.dates import DATE_ORDERS, read_dates
from engine.cells.numbers import DECIMAL_MARKS, UNIT, code_like, read_numbers
from engine.cells.readings import Readings
from engine.cells.text import FORMULA_START, Cells, Grid, blank_markers, filled, glimpse, matches, trimmed

__all__ = [
    "DATE_ORDERS",
    "DECIMAL_MARKS",
    "FORMULA_START",
    "UNIT",
    "Cells",
    "Grid",
    "Readings",
    "blank_markers",
    "category_keys",
    "code_like",
    "filled",
    "glimpse",
    "matches",
    "read_categories",
    "read_dates",
    "read_numbers",
    "trimmed",
]
