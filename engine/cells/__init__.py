"""What the text of a cell means: a number, a date, a category or a blank."""

from engine.cells.categories import category_keys, read_categories
from engine.cells.conventions import Conventions, meanings_at, settle
from engine.cells.dates import DATE_ORDERS, read_dates
from engine.cells.durations import read_durations
from engine.cells.folding import HANGUL, IDEOGRAPHS, UNSPACED_LETTERS, folded, word_spans, words_in
from engine.cells.formats import FIRST_SPREADSHEET_DAY, SPREADSHEET_DIGITS, date_format, shown_number
from engine.cells.numbers import (
    DECIMAL_MARKS,
    HOURS,
    are_bare_numbers,
    bounds,
    code_like,
    look_like_numbers,
    percent_signs,
    plain_numbers,
    plain_numbers_beside,
    read_numbers,
)
from engine.cells.readings import Readings, stray_words
from engine.cells.spellings import misspelt_categories
from engine.cells.text import (
    FORMULA_START,
    ROWS_WORTH_THREADS,
    Cells,
    any_contains,
    as_bools,
    blank_markers,
    distinct,
    filled,
    glimpse,
    matches,
    trimmed,
)
from engine.cells.units import UNIT
from engine.cells.writing import text_series, write_cells

__all__ = [
    "DATE_ORDERS",
    "DECIMAL_MARKS",
    "FIRST_SPREADSHEET_DAY",
    "FORMULA_START",
    "HANGUL",
    "HOURS",
    "IDEOGRAPHS",
    "ROWS_WORTH_THREADS",
    "SPREADSHEET_DIGITS",
    "UNIT",
    "UNSPACED_LETTERS",
    "Cells",
    "Conventions",
    "Readings",
    "any_contains",
    "are_bare_numbers",
    "as_bools",
    "blank_markers",
    "bounds",
    "category_keys",
    "code_like",
    "date_format",
    "distinct",
    "filled",
    "folded",
    "glimpse",
    "look_like_numbers",
    "matches",
    "meanings_at",
    "misspelt_categories",
    "percent_signs",
    "plain_numbers",
    "plain_numbers_beside",
    "read_categories",
    "read_dates",
    "read_durations",
    "read_numbers",
    "settle",
    "shown_number",
    "stray_words",
    "text_series",
    "trimmed",
    "word_spans",
    "words_in",
    "write_cells",
]
