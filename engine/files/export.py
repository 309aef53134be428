"""Tables as files that mean the same in a spreadsheet, where no cell of text can become a formula."""

import io
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from pandas.api import types

from engine.cells import FORMULA_START, Cells, matches, write_cells
from engine.files.sheet import Sheet

_DIGITS = r"(?:[\d.,]*\d[.,]?|\d{1,3}(?:['’ \x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?)(?:[eE][-+]?\d+)?"
_SIGNED_NUMBER = rf"^(?:-|[-+]\p{{Sc}}?{_DIGITS}(?:[ \x{{a0}}]?[%\p{{Sc}}])?)$"
_LIKE_THOUSANDS = r"^-?[1-9]\d{0,2},\d{3}$"


def to_csv(table: Sheet | pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs, and with semicolons if the decimal mark is a comma."""
    file = io.BytesIO()
    write_csv(table if isinstance(table, Sheet) else Sheet(table), file)
    return file.getvalue()


def write_csv(sheet: Sheet, file: IO[bytes], rows: slice = slice(None)) -> None:
    """Adds these rows to the file, after the names if it is empty. All the rows decide how a column is written."""
    decimal_comma = sheet.conventions.decimal == ","
    names = _guarded(pa.array(map(str, sheet.frame.columns), pa.string())).to_pylist()
    columns = [_csv_column(sheet.cells.get(name, column), decimal_comma) for name, column in sheet.frame.items()]
    is_start = file.tell() == 0
    if is_start:
        file.write("\ufeff".encode())
    options = pyarrow.csv.WriteOptions(include_header=is_start, delimiter=";" if decimal_comma else ",")
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names)[rows], file, options)


def to_parquet(frame: pd.DataFrame) -> bytes:
    # A dictionary of measurements that all differ would make the file larger than the CSV that they came from.
    repeating = [str(name) for name, dtype in frame.dtypes.items() if dtype.kind != "f"]
    return frame.to_parquet(index=False, compression="zstd", use_dictionary=repeating)


def _csv_column(column: "pd.Series[Any]", decimal_comma: bool) -> pa.Array:
    if not (types.is_integer_dtype(column.dtype) or types.is_float_dtype(column.dtype)):
        return _guarded(write_cells(column))
    if not decimal_comma:
        return pa.array(column, from_pandas=True)
    texts = write_cells(column, ",")
    like_thousands = matches(texts, _LIKE_THOUSANDS)
    if like_thousands.sum() < pc.match_substring(texts, ",").true_count:
        return texts
    # No other cell shows what the comma is, so a fourth decimal keeps 1,234 from being taken for thousands.
    return pc.if_else(like_thousands, pc.binary_join_element_wise(texts, "0", ""), texts)


def _guarded(texts: Cells) -> Cells:
    """A leading apostrophe keeps a spreadsheet from running the cell; the reader takes it off again."""
    risky = matches(texts, rf"^'*{FORMULA_START}")
    risky[risky] = ~matches(texts.filter(risky), _SIGNED_NUMBER)
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts) if risky.any() else texts
