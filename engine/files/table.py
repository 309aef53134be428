"""`read_table`: the one way in for every file."""

import os
from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO, Any

import numpy as np
import pandas as pd

from engine.cells import DATE_ORDERS, DECIMAL_MARKS, Cells
from engine.columns import Conventions, Kind, kind_of, name_key, type_columns
from engine.compute import Ints, in_threads
from engine.errors import InputError, one_of, whole_number
from engine.files.body import data_rows
from engine.files.delimited import check_width, read_delimited
from engine.files.encoding import as_utf8
from engine.files.formats import Format, format_of, refuse_other_text
from engine.files.grid import Grid
from engine.files.header import distinct_names, find_header
from engine.files.limits import MEGABYTE, Limits
from engine.files.lines import ROOM_FOR_TITLES, count_lines, ends_of, has_a_row_a_line
from engine.files.parquet import read_parquet
from engine.files.workbook import read_workbook
from engine.words import listing, quoted

Source = str | os.PathLike[str] | bytes | IO[bytes]

_TEXT = pd.StringDtype(na_value=np.nan)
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


@dataclass(frozen=True)
class Options:
    """What the user has said about a file's layout, in place of a guess."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    drop_totals: bool | None = None
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        if self.header_row is not None:
            whole_number("header_row", self.header_row, least=0)
        if self.decimal is not None:
            one_of("decimal", self.decimal, DECIMAL_MARKS)

    @property
    def gives_layout(self) -> bool:
        return self.separator is not None or self.header_row is not None


# Each column under its name, as text unless the file gave it a type.
Columns = dict[str, "Cells | pd.Series[Any]"]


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
    options = Options(encoding, separator, header_row, decimal, sheet, drop_totals, limits or Limits())
    table, texts = _read_untyped(source, options)
    # A sheet's own numbers are as sure of their point as those between commas.
    separator = "," if table.sheet is not None and table.decimal == "." else table.separator
    stored = Conventions(like.decimal, like.date_order) if like else Conventions()
    names = list(table.frame.columns)
    typed, notes, found = type_columns(
        texts,
        table.lines,
        _wanted_kinds(names, kinds or {}, like),
        Conventions(table.decimal, date_order, separator),
        stored,
    )
    frame = pd.DataFrame({name: typed[name] if name in typed else table.frame[name] for name in names}, copy=False)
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
    options = Options(encoding, separator, header_row, decimal, sheet, drop_totals, limits or Limits())
    return _read_untyped(source, options)[0]


def _read_untyped(source: Source, options: Options) -> tuple[Table, dict[str, Cells]]:
    """The table, and its columns of text as the readers of values take them."""
    raw = bytes_of(source, options.limits)
    read = {Format.TEXT: _from_text, Format.WORKBOOK: _from_workbook, Format.PARQUET: _from_parquet}[format_of(raw)]
    table, columns = read(raw, options)
    if not len(table.lines) or not columns:
        raise InputError("The file has column names but no rows; add at least one row of data.")
    options.limits.check_shape(len(table.lines), len(columns))
    return with_columns(table, columns)


def with_columns(table: Table, columns: Columns) -> tuple[Table, dict[str, Cells]]:
    """The table with these as its frame, and those of them that are text."""
    texts = {name: cells for name, cells in columns.items() if not isinstance(cells, pd.Series)}
    arrays = in_threads(partial(pd.array, dtype=_TEXT), texts.values(), worthwhile=len(table.lines) > 50_000)
    written = dict(zip(texts, arrays, strict=True))
    frame = pd.DataFrame(columns | written, copy=False)
    return replace(table, frame=frame, cells=pd.DataFrame(written, frame.index, copy=False)), texts


def _from_text(raw: bytes, options: Options) -> tuple[Table, Columns]:
    _refuse_too_long(raw, options)
    _refuse_too_wide(raw, options)
    return _from_text_of_any_size(raw, options)


def _from_text_of_any_size(raw: bytes, options: Options) -> tuple[Table, Columns]:
    data, encoding, encoding_notes = as_utf8(raw, options.encoding)
    refuse_other_text((ends_of(data) or data).decode(), options.gives_layout)
    grid, separator, quoting_notes = read_delimited(data, options.separator, options.limits)
    del data
    table, columns = from_grid(grid.without_empty_rows(), options)
    notes = encoding_notes + quoting_notes + table.notes
    return replace(table, notes=notes, encoding=encoding, separator=separator), columns


def _refuse_too_long(raw: bytes, options: Options) -> None:
    """By counting lines. Where that is close, the file's two ends show how many are titles, names and notes."""
    lines = count_lines(raw)
    options.limits.check_shape(lines - ROOM_FOR_TITLES, 1)
    if lines <= options.limits.rows + 1 or not (ends := ends_of(raw)):
        return
    try:
        table, _ = _from_text_of_any_size(ends, replace(options, drop_totals=options.drop_totals is not False))
    except InputError:
        return  # Reading it whole says what is wrong, and on which line.
    names = ends.splitlines()[table.header_row - 1].removeprefix(BOM_UTF8) if table.header_row else None
    repeats_names = names is not None and raw.count(names) > 1
    if not repeats_names and has_a_row_a_line(raw):
        options.limits.check_shape(len(table.lines) + lines - ends.count(b"\n"), 1)


def _refuse_too_wide(raw: bytes, options: Options) -> None:
    ends = ends_of(raw)
    if ends and max(map(len, ends.splitlines())) >= options.limits.columns:
        data, _, _ = as_utf8(ends, options.encoding)
        refuse_other_text(data.decode(), options.gives_layout)
        check_width(data, options.separator, options.limits)


def _from_workbook(raw: bytes, options: Options) -> tuple[Table, Columns]:
    sheet = read_workbook(raw, options.sheet, options.decimal, options.limits)
    grid = sheet.grid.without_empty_rows()
    if sheet.uncalculated and not len(grid):
        raise _never_calculated(sheet.uncalculated[0])
    table, columns = from_grid(grid, options)
    # A title or a total is skipped whatever it would have come to.
    needed = np.setdiff1d(sheet.uncalculated, np.setdiff1d(grid.lines, table.lines))
    needed = needed[needed > (table.header_row or 0)]
    # So is a lone row of formulas under the table, but several are more of its rows.
    if len(needed) > 1 or (len(needed) and not 0 < table.lines.max(initial=0) < needed[0]):
        raise _never_calculated(int(needed[0]))
    notes = [f"Read the sheet {quoted(sheet.name)}, one of {len(sheet.all_names)}."] if len(sheet.all_names) > 1 else []
    if sheet.uncalculated:
        notes.append(f"Formulas outside the rows of data were never calculated, from line {sheet.uncalculated[0]:,}.")
    table = replace(table, notes=notes + table.notes, decimal=sheet.decimal, sheet=sheet.name, sheets=sheet.all_names)
    return table, columns


def _never_calculated(line: int) -> InputError:
    return InputError(
        f"The workbook's formulas, from line {line:,}, were never calculated; "
        "open it in Excel or LibreOffice and save it again, so that their results are stored."
    )


def _from_parquet(raw: bytes, options: Options) -> tuple[Table, Columns]:
    return from_named_columns(read_parquet(raw, options.limits), options)


def from_named_columns(found: list[tuple[str, "Cells | pd.Series[Any]"]], options: Options) -> tuple[Table, Columns]:
    names, notes = distinct_names([name for name, _ in found])
    columns = {name: column for name, (_, column) in zip(names, found, strict=True)}
    lines = np.arange(len(found[0][1]) if found else 0) + 1
    return Table(pd.DataFrame(), notes, decimal=options.decimal, lines=lines), columns


def from_grid(grid: Grid, options: Options) -> tuple[Table, Columns]:
    if not len(grid):
        raise InputError(_EMPTY_FILE)
    header = find_header(grid, options.header_row)
    body, body_notes = data_rows(grid, header, options.drop_totals)
    kept = [at for at, cells in enumerate(body.columns) if header.names[at] or cells.null_count < len(cells)]
    names, name_notes = distinct_names([header.names[at] for at in kept], named=bool(header.rows))
    columns = {name: body.columns[at] for name, at in zip(names, kept, strict=True)}
    notes = header.notes + name_notes + body_notes
    line = int(grid.lines[header.rows.start]) if header.rows else 0
    return Table(pd.DataFrame(), notes, header_row=line, decimal=options.decimal, lines=body.lines), columns


def _check_typing_options(date_order: str | None, kinds: Mapping[str, str]) -> None:
    if date_order is not None:
        one_of("date_order", date_order, DATE_ORDERS)
    for name, kind in kinds.items():
        one_of(f"The kind of {quoted(name)}", kind, [Kind.NUMBER, Kind.DATE, Kind.CATEGORY])


def bytes_of(source: Source, limits: Limits) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            limits.check_file(os.path.getsize(source))
            with open(source, "rb") as file:
                return bytes_of(file, limits)
        except OSError as error:
            raise InputError(f"{quoted(source)} cannot be opened ({error.strerror}); check the path.") from error
    raw = source.read(int(limits.file_mb * MEGABYTE) + 1) if hasattr(source, "read") else source
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise InputError("Give a path, bytes, or a file opened in binary mode.")
    limits.check_file(len(raw))
    if not raw:
        raise InputError(_EMPTY_FILE)
    return bytes(raw)


def _wanted_kinds(names: list[str], kinds: Mapping[str, str], like: Table | None) -> dict[str, Kind]:
    if unknown := [quoted(name) for name in kinds if name not in names]:
        raise InputError(f"kinds names {listing(unknown)}, which the file lacks; check the spelling.")
    stored = {name_key(name): kind_of(column) for name, column in like.frame.items()} if like else {}
    inherited = {name: stored[name_key(name)] for name in names if name_key(name) in stored}
    return inherited | {name: Kind(kind) for name, kind in kinds.items()}
