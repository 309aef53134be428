"""A long text or Parquet file a part at a time, with the rows and cells that reading it whole would give.

Each block of text is read under the file's opening lines, so the reader finds the same header every time.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from engine.cells import write_cells
from engine.compute import Ints
from engine.files.delimited import read_delimited
from engine.files.encoding import codec_of, notes_on_guess
from engine.files.formats import Format, format_of, refuse_other_text
from engine.files.grid import grid_of
from engine.files.limits import MEGABYTE
from engine.files.parquet import parquet_in_parts
from engine.files.table import Options, Table, from_grid, from_named_columns, with_columns
from engine.files.totals import may_have_totals

PART_BYTES = 2 * MEGABYTE
_BYTES_A_PARQUET_ROW = 40
_OPENING_LINES = 500  # More than the reader looks at to find the separator and the header.
_MOST_LINES_ADDED = 1000
_LINES_AFTER_A_GAP = 4  # Enough to tell whether the gap starts another table.


class OnlyWholeError(Exception):
    """The file has to be read whole: it is short, a workbook, faulty, or laid out as a report with totals."""


def read_parts(path: Path, **options: Any) -> Iterator[tuple[Table, float]]:
    """Each part as `read_cells` gives a table, with the share of the file that has been read."""
    chosen = Options(**options)
    try:
        if path.stat().st_size < 2 * PART_BYTES or chosen.drop_totals:
            raise OnlyWholeError
        with path.open("rb") as file:
            found = format_of(file.read(PART_BYTES))
            file.seek(0)
            if found == Format.WORKBOOK:
                raise OnlyWholeError
            yield from _text_parts(file, chosen) if found == Format.TEXT else _parquet_parts(path, chosen)
    except (ValueError, LookupError, OSError, csv.Error, pa.ArrowException) as error:
        # Reading it whole then says what is wrong and where, or finds that the fault was in how it was cut.
        raise OnlyWholeError from error


def _parquet_parts(path: Path, options: Options) -> Iterator[tuple[Table, float]]:
    for columns, share in parquet_in_parts(path, PART_BYTES // _BYTES_A_PARQUET_ROW):
        yield with_columns(*from_named_columns(columns, options))[0], share


def _text_parts(file: IO[bytes], options: Options) -> Iterator[tuple[Table, float]]:
    codec = options.encoding or codec_of(file)
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    with io.TextIOWrapper(file, codec, "strict" if options.encoding else "replace", newline="") as text:
        opening = _Opening(text, codec, options)
        line = len(opening.lines) + 1
        for block, following in pairwise(chain(iter(lambda: _next_block(text), []), [[]])):
            yield opening.read(block, line, is_last=not following), file.tell() / size
            line += len(block)
        if line == len(opening.lines) + 1:
            raise OnlyWholeError


def _next_block(text: IO[str]) -> list[str]:
    return _to_a_safe_end(text.readlines(PART_BYTES), text)


def _to_a_safe_end(lines: list[str], text: IO[str]) -> list[str]:
    """With more lines, until they end outside any quoted cell and well after any empty row."""
    marks = "".join(lines).count('"')
    for _ in range(_MOST_LINES_ADDED):
        is_safe = marks % 2 == 0 and all(line.strip(",;|\t \r\n") for line in lines[-_LINES_AFTER_A_GAP:])
        if is_safe or not (line := text.readline()):
            break
        lines.append(line)
        marks += line.count('"')
    return lines


class _Opening:
    """The file's first lines, and what they settle for every block."""

    def __init__(self, text: IO[str], codec: str, options: Options) -> None:
        self.lines = _to_a_safe_end(list(islice(text, _OPENING_LINES + (options.header_row or 0))), text)
        self.lines[0] = self.lines[0].removeprefix("\ufeff")
        self._codec = codec
        self._options = options
        refuse_other_text("".join(self.lines), options.gives_layout)
        self._table = self._table_of(self.lines, np.arange(len(self.lines)) + 1)
        first, second = self._table.lines[:2]
        self._first_row = self.lines[first - 1 : second - 1]

    def read(self, block: list[str], first_line: int, is_last: bool) -> Table:
        """The block's rows; and with the first block, the opening's too."""
        # With a row of data below them, a block's last rows cannot be taken for the notes under a table.
        below = [] if is_last else self._first_row
        numbers = np.r_[1 : len(self.lines) + 1, first_line : first_line + len(block) + len(below)]
        table = self._table_of([*self.lines, *block, *below], numbers)
        end = first_line + len(block)
        is_cut_short = bool(below) and end not in table.lines
        has_same_columns = table.frame.columns.equals(self._table.frame.columns)
        if is_cut_short or not has_same_columns or self._may_have_totals(table, is_last):
            raise OnlyWholeError
        start = 1 if first_line == len(self.lines) + 1 else first_line
        rows = slice(*np.searchsorted(table.lines, [start, end]))
        own_notes = [note for note in table.notes if note not in self._table.notes]
        notes = [*self._table.notes, *(f"Lines {start:,} to {end - 1:,}: {note}" for note in own_notes)]
        notes += [] if self._options.encoding else notes_on_guess(self._codec, "".join(block))
        return replace(table, frame=table.frame[rows], cells=table.cells[rows], lines=table.lines[rows], notes=notes)

    def _table_of(self, lines: list[str], numbers: Ints) -> Table:
        """`numbers` are those that the lines have in the file."""
        options = replace(self._options, drop_totals=False)
        grid, separator, doubts = read_delimited("".join(lines).encode(), options.separator, options.limits)
        if doubts:
            raise OnlyWholeError
        grid = replace(grid, lines=numbers[grid.lines - 1]).without_empty_rows()
        table, _ = with_columns(*from_grid(grid, options))
        return replace(table, encoding=self._codec, separator=separator)

    def _may_have_totals(self, table: Table, is_last: bool) -> bool:
        if self._options.drop_totals is False:
            return False
        columns = [write_cells(cells) for _, cells in table.cells.items()]
        return may_have_totals(grid_of(columns, table.lines, np.full(len(table.lines), len(columns))), is_last)
