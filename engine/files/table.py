"""`read_table`: the one way in for every file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import IO, Any

import numpy as np
import pandas as pd

from engine.cells import DATE_ORDERS, DECIMAL_MARKS, Cells
from engine.columns import Conventions, Kind, kind_of, name_key, type_columns
from engine.compute import Ints
from engine.errors import InputError, one_of, whole_number
from engine.files.body import data_rows
from engine.files.delimited import CODE_PAGES, count_lines, decode, read_delimited
from engine.files.grid import Grid
from engine.files.header import distinct_names, find_header
from engine.files.limits import MEGABYTE, Limits
from engine.files.parquet import PARQUET_SIGNATURE, read_parquet
from engine.files.workbook import WORKBOOK_SIGNATURES, read_workbook
from engine.words import counted, listing, quoted

Source = str | os.PathLike[str] | bytes | IO[bytes]

_ROOM_FOR_TITLES = 100
_EMPTY_FILE = "The file is empty; choose one with a row of names and some rows of data."


@dataclass(frozen=True, eq=False)
class Table:
    """A typed frame, sentences on how it was read, and the options that the reading came to."""

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    # The columns that arrived as text, as written but for the spaces round a cell.
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    # Where each row starts in the file, counting from 1.
    lines: Ints = field(default_factory=lambda: np.zeros(0, np.int64))


def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    sheet: str | int | None = None,
    drop_totals: bool | None = None,
    kinds: Mapping[str, str] | None = None,
    like: Table | None = None,
    limits: Limits | None = None,
) -> Table:
    """Read CSV, TSV, xlsx, xls, ods or Parquet from a path, bytes or a binary file.

    Each keyword replaces a guess. `header_row` is a line number, or 0 for no header. `like` reads a
    file of new cases in the light of a stored table: by its kinds, decimal mark and date order.
    """
    _check_typing_options(date_order, kinds or {})
    table, texts = _read_untyped(source, encoding, separator, header_row, decimal, sheet, drop_totals, limits)
    # A sheet's own numbers are as sure of their point as those between commas.
    separator = "," if table.sheet is not None and table.decimal == "." else table.separator
    stored = Conventions(like.decimal, like.date_order) if like else Conventions()
    typed, notes, found = type_columns(
        texts,
        table.lines,
        _wanted_kinds(list(table.frame), kinds or {}, like),
        Conventions(table.decimal, date_order, separator),
        stored,
    )
    frame = pd.DataFrame({name: typed.get(name, table.frame[name]) for name in table.frame}, copy=False)
    return replace(table, frame=frame, notes=table.notes + notes, decimal=found.decimal, date_order=found.date_order)


def read_cells(
    source: Source,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    drop_totals: bool | None = None,
    limits: Limits | None = None,
) -> Table:
    """The table that `read_table` finds, with its text left as text, so that no cell's value is an error."""
    return _read_untyped(source, encoding, separator, header_row, decimal, sheet, drop_totals, limits)[0]


def _read_untyped(
    source: Source,
    encoding: str | None,
    separator: str | None,
    header_row: int | None,
    decimal: str | None,
    sheet: str | int | None,
    drop_totals: bool | None,
    limits: Limits | None,
) -> tuple[Table, dict[str, Cells]]:
    """The table, and its columns of text as the readers of values take them."""
    limits = limits or Limits()
    if header_row is not None:
        whole_number("header_row", header_row, least=0)
    if decimal is not None:
        one_of("decimal", decimal, DECIMAL_MARKS)
    raw = _bytes_of(source, limits)
    sheet_name, sheets, guessing_encoding = None, list[str](), encoding is None
    if raw.startswith(PARQUET_SIGNATURE) and b"\0" in raw[:1024]:
        columns, lines, notes = _parquet_columns(raw, limits)
    else:
        if raw.startswith(WORKBOOK_SIGNATURES):
            grid, sheet_name, sheets, decimal = read_workbook(raw, sheet, decimal, limits)
        else:
            limits.check_shape(count_lines(raw) - _ROOM_FOR_TITLES, 1)
            text, encoding = decode(raw, encoding)
            grid, separator = read_delimited(text, separator, limits)
            del text
        columns, lines, notes, header_row = _grid_columns(grid, header_row, drop_totals)
    if not len(lines) or not columns:
        raise InputError("The file has column names but no rows; add at least one row of data.")
    limits.check_shape(len(lines), len(columns))
    if len(sheets) > 1:
        notes.insert(0, f"Read the sheet {quoted(sheet_name)}, one of {len(sheets)}.")
    if guessing_encoding and encoding in CODE_PAGES:
        language = CODE_PAGES[encoding]
        notes.insert(0, f"Read as {language} text ({encoding}); if words look garbled, choose another encoding.")

    texts = {name: cells for name, cells in columns.items() if not isinstance(cells, pd.Series)}
    written = {name: pd.array(cells, dtype="str") for name, cells in texts.items()}
    frame = pd.DataFrame(columns | written, copy=False)
    cells = pd.DataFrame(written, index=frame.index, copy=False)
    return Table(frame, notes, encoding, separator, header_row, decimal, None, sheet_name, sheets, cells, lines), texts


def _check_typing_options(date_order: str | None, kinds: Mapping[str, str]) -> None:
    if date_order is not None:
        one_of("date_order", date_order, DATE_ORDERS)
    for name, kind in kinds.items():
        one_of(f"The kind of {quoted(name)}", kind, [Kind.NUMBER, Kind.DATE, Kind.CATEGORY])


def _bytes_of(source: Source, limits: Limits) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            limits.check_file(os.path.getsize(source))
            with open(source, "rb") as file:
                return _bytes_of(file, limits)
        except OSError as error:
            raise InputError(f"{quoted(source)} cannot be opened ({error.strerror}); check the path.") from error
    raw = source.read(int(limits.file_mb * MEGABYTE) + 1) if hasattr(source, "read") else source
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise InputError("Give a path, bytes, or a file opened in binary mode.")
    limits.check_file(len(raw))
    if not raw:
        raise InputError(_EMPTY_FILE)
    return bytes(raw)


def _parquet_columns(raw: bytes, limits: Limits) -> tuple[dict[str, Any], Ints, list[str]]:
    found = read_parquet(raw, limits)
    names, notes = distinct_names([name for name, _ in found])
    columns = {name: column for name, (_, column) in zip(names, found, strict=True)}
    return columns, np.arange(len(found[0][1]) if found else 0) + 1, notes


def _grid_columns(
    grid: Grid, header_row: int | None, drop_totals: bool | None
) -> tuple[dict[str, Any], Ints, list[str], int]:
    used = np.flatnonzero(grid.filled_counts())
    if not len(used):
        raise InputError(_EMPTY_FILE)
    grid = grid.take(used)
    header = find_header(grid, header_row)
    body, body_notes = data_rows(grid, header, drop_totals)
    if empty := int((np.diff(used[header.first_data_row :]) - 1).sum()):
        body_notes.append(f"Skipped {counted(empty, 'empty row')}.")
    kept = [at for at, cells in enumerate(body.columns) if header.names[at] or cells.null_count < len(cells)]
    names, name_notes = distinct_names([header.names[at] for at in kept], named=header.row is not None)
    columns = {name: body.columns[at] for name, at in zip(names, kept, strict=True)}
    line = 0 if header.row is None else int(grid.lines[header.row])
    return columns, body.lines, header.notes + name_notes + body_notes, line


def _wanted_kinds(names: list[str], kinds: Mapping[str, str], like: Table | None) -> dict[str, Kind]:
    if unknown := [quoted(name) for name in kinds if name not in names]:
        raise InputError(f"kinds names {listing(unknown)}, which the file lacks; check the spelling.")
    stored = {name_key(name): kind_of(column) for name, column in like.frame.items()} if like else {}
    inherited = {name: stored[name_key(name)] for name in names if name_key(name) in stored}
    return inherited | {name: Kind(kind) for name, kind in kinds.items()}
