"""From a file's bytes to a typed frame, with a note for everything skipped, merged or assumed; and back to a file."""

from engine.cells import DATE_ORDERS, DECIMAL_MARKS
from engine.files.delimited import ONE_COLUMN, SEPARATORS
from engine.files.encoding import ENCODINGS
from engine.files.export import to_csv, to_parquet, write_csv
from engine.files.formats import ZIP_ERRORS, ZIP_SIGNATURE, NotATableError
from engine.files.header import distinct_names
from engine.files.limits import MEGABYTE, Limits
from engine.files.parquet import load_parquet
from engine.files.parts import OnlyWholeError, read_parts
from engine.files.sheet import Sheet
from engine.files.table import Table, bytes_of, read_cells, read_table
from engine.files.workbook import sheet_names
from engine.files.xlsx_export import fits_xlsx, to_xlsx, xlsx_refusal

__all__ = [
    "DATE_ORDERS",
    "DECIMAL_MARKS",
    "ENCODINGS",
    "MEGABYTE",
    "ONE_COLUMN",
    "SEPARATORS",
    "ZIP_ERRORS",
    "ZIP_SIGNATURE",
    "Limits",
    "NotATableError",
    "OnlyWholeError",
    "Sheet",
    "Table",
    "bytes_of",
    "distinct_names",
    "fits_xlsx",
    "load_parquet",
    "read_cells",
    "read_parts",
    "read_table",
    "sheet_names",
    "to_csv",
    "to_parquet",
    "to_xlsx",
    "write_csv",
    "xlsx_refusal",
]
