"""Tables as files that open correctly in Excel, where no cell of text can become a formula."""

import io
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import xlsxwriter

from engine.cells import FORMULA_START, Cells, matches
from engine.columns import Kind, kind_of
from engine.errors import InputError
from engine.files.limits import MEGABYTE, Limits
from engine.words import exact, unused_name

_SHEET_ROWS = 1_048_575
_XLSX_BYTES_A_CELL = 200  # Of memory, while the workbook is built.


def beside(original: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, untouched and first, then the added ones under names that replace none."""
    names = list(original.columns)
    for name in added:
        names.append(unused_name(str(name), names))
    return pd.concat([original, added.set_axis(original.index)], axis=1).set_axis(names, axis="columns")


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs to see it as such."""
    names = _guarded(pa.array(map(str, frame.columns), pa.string())).to_pylist()
    table = pa.Table.from_arrays([_csv_column(column) for _, column in frame.items()], names)
    file = io.BytesIO()
    file.write("\ufeff".encode())
    pyarrow.csv.write_csv(table, file)
    return file.getvalue()


def to_parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=False, compression="zstd")


def fits_xlsx(rows: int, columns: int, limits: Limits) -> bool:
    return rows <= _SHEET_ROWS and rows * columns * _XLSX_BYTES_A_CELL <= limits.unpacked_mb * MEGABYTE


def to_xlsx(frame: pd.DataFrame) -> bytes:
    if len(frame) > _SHEET_ROWS:
        raise InputError(f"A sheet holds at most {_SHEET_ROWS:,} rows; download CSV instead.")
    file = io.BytesIO()
    # In memory, because the default spools every sheet through a temporary file.
    with xlsxwriter.Workbook(file, {"in_memory": True, "remove_timezone": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for at, (name, column) in enumerate(frame.items()):
            sheet.write_string(0, at, str(name), bold)
            sheet.set_column(at, at, min(40, max(12, len(str(name)) + 2)))
            kind, style = kind_of(column), None
            write = {Kind.NUMBER: sheet.write_number, Kind.DATE: sheet.write_datetime}.get(kind, sheet.write_string)
            if kind == Kind.NUMBER:
                column = column.astype(np.float64).where(np.isfinite)
            elif kind == Kind.DATE and not (column.dt.year < 1900).any():
                style = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss" if _has_times(column) else "yyyy-mm-dd"})
            else:  # Text, and dates from before Excel's calendar begins.
                column, write = pd.Series(_texts(column).to_pylist(), dtype=object), sheet.write_string
            present = np.flatnonzero(column.notna())
            for row, value in zip(present.tolist(), column.iloc[present].tolist(), strict=True):
                write(row + 1, at, value, style)
    return file.getvalue()


def _has_times(column: "pd.Series[Any]") -> bool:
    return bool((column.dropna() != column.dropna().dt.normalize()).any())


def _texts(column: "pd.Series[Any]") -> Cells:
    codes, distinct = pd.factorize(column)
    return pa.array(map(exact, distinct), pa.string()).take(pa.array(codes, mask=codes < 0))


def _csv_column(column: "pd.Series[Any]") -> pa.Array:
    kind = kind_of(column)
    if kind == Kind.NUMBER:
        return pa.array(column, from_pandas=True)
    if kind == Kind.DATE and not _has_times(column):
        return pa.array(column, from_pandas=True).cast(pa.date32())
    return _guarded(_texts(column))


def _guarded(texts: Cells) -> Cells:
    """A leading apostrophe keeps a spreadsheet from running the cell; the reader takes it off again."""
    risky = matches(texts, rf"^'*{FORMULA_START}") & ~matches(texts, r"^-(?:[\d.]+(?:[eE][-+]?\d+)?)?$")
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)
