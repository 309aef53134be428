"""CSV, TSV and pasted text, from text to a grid of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from engine.cells import FORMULA_START, ROWS_WORTH_THREADS, Cells, any_contains, trimmed
from engine.compute import Ints, in_threads
from engine.errors import InputError
from engine.files.encoding import LONGEST_CHARACTER
from engine.files.grid import Grid, grid_of
from engine.files.limits import Limits
from engine.files.lines import ROOM_FOR_TITLES, count_lines
from engine.files.quoting import Dialect, follow_quotes, has_faults, with_escapes

# In order of trust: commas also turn up inside numbers and names.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}
ONE_COLUMN = "\x1f"

# Within the csv module's limit on a cell, which a wrong separator or a stray quote can make of the whole sample.
_HEAD_CHARACTERS = csv.field_size_limit() - 1
_HEAD_ROWS = 200
_SEP_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_NUMBER_WITH_COMMA = re.compile(r"[-+]?\d[\d.]*(,\d+)?|\d{1,3}(,\d{3})+(\.\d+)?")


def read_delimited(data: bytes, separator: str | None, limits: Limits) -> tuple[Grid, str, list[str]]:
    """Every row of some UTF-8 text, the separator that was used, and notes on its quotation marks."""
    with _long_cell_reported():
        data, dialect, width = _layout(data, separator, limits)
        grid, notes = _parse(data, dialect, width, limits)
    return grid, dialect.separator, notes


def check_width(opening: bytes, separator: str | None, limits: Limits) -> None:
    """Refuse a file whose first rows have too many columns."""
    with _long_cell_reported():
        _layout(opening, separator, limits)


def _layout(data: bytes, separator: str | None, limits: Limits) -> tuple[bytes, Dialect, int]:
    """The text to parse, its dialect, and how many cells most of its rows have."""
    if declared := _SEP_LINE.match(_head(data)):
        separator = separator or declared[1]
        data = data.removeprefix(declared[0].encode())
    separator = separator or _find_separator(_head(data))
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"The separator {separator!r} cannot be used; give one ASCII character, such as ;.")
    data, dialect = with_escapes(data, Dialect(separator))
    widths = _widths(_head(data), dialect)
    limits.check_shape(0, max(widths, default=0))
    return data, dialect, _commonest(widths)


@contextmanager
def _long_cell_reported() -> Iterator[None]:
    try:
        yield
    except (csv.Error, pa.ArrowInvalid) as error:
        raise InputError("A cell is too long to read; look for a quotation mark that is never closed.") from error


def _head(data: bytes) -> str:
    return data[: LONGEST_CHARACTER * _HEAD_CHARACTERS].decode(errors="ignore")[:_HEAD_CHARACTERS]


def _widths(head: str, dialect: Dialect) -> list[int]:
    return [len(row) for row in islice(dialect.records(head, skipinitialspace=True), _HEAD_ROWS) if row]


def _commonest(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _find_separator(head: str) -> str:
    """The separator that cuts the most rows to one width."""
    lines = [line.strip() for line in head.splitlines()[:_HEAD_ROWS] if line.strip()]
    named = len(lines) > 1 and not re.search(r"[\d,;|\t]", lines[0])
    if named and all(_NUMBER_WITH_COMMA.fullmatch(line) for line in lines[1:-1] or lines[1:]):
        return ONE_COLUMN
    best = ONE_COLUMN
    best_score = 0.0
    for separator in SEPARATORS:
        widths = _widths(head, Dialect(separator))
        split = [width for width in widths if width > 1]
        if not split:
            continue
        width = _commonest(split)
        # A header that splits settles it; below a title, most of the remaining rows have to.
        below = len(widths) - widths.index(width)
        if widths[0] == 1 and (len(split) < 2 or 2 * len(split) <= below):
            continue
        # Titles and footnotes hold stray commas, so a less trusted separator has to win clearly.
        score = split.count(width) + 0.5 * (len(split) - split.count(width))
        titles = len(widths) - below
        margin = min(titles, 2) if best_score > score / 2 else 0
        if score > best_score + margin:
            best = separator
            best_score = score
    return best


def _parse(data: bytes, dialect: Dialect, width: int, limits: Limits) -> tuple[Grid, list[str]]:
    has_quotes = dialect.quotes and b'"' in data
    parsed = None
    with suppress(pa.ArrowInvalid):  # A stray mark can make a cell too long for pyarrow.
        parsed = _rows_of_width(data, replace(dialect, quotes=has_quotes), width)
    notes = []
    lines = np.arange(parsed[0].num_rows + len(parsed[1]) if parsed else 0) + 1
    if has_quotes and (
        len(lines) != count_lines(data) + (not data.endswith((b"\n", b"\r")))
        or (parsed and any('"' in row for row in parsed[1].values()))
        or has_faults(data, dialect)
    ):
        quoting = follow_quotes(data.decode(), dialect, width)
        if quoting.stray:
            grid, _ = _parse(data, replace(dialect, quotes=False), width, limits)
            return grid, [f"A quotation mark on line {quoting.stray:,} quotes no cell, so such marks are kept as text."]
        if quoting.doubtful:
            notes.append(f"The quotation marks on line {quoting.doubtful:,} may be misplaced; check that row.")
        lines = np.append(quoting.starts, quoting.starts[-1] + lines)[: len(lines)]
    if parsed is None:
        raise csv.Error
    table, irregular = parsed
    widths = np.full(len(lines), width)
    columns = table.columns
    if irregular:
        rows: list[list[str]] = [next(dialect.records(line, skipinitialspace=True), []) for line in irregular.values()]
        widths[list(irregular)] = [len(row) for row in rows]
        limits.check_shape(len(lines) - ROOM_FOR_TITLES, int(widths.max()))
        columns = _splice(columns, np.array(list(irregular)), rows)
    spaced_quotes = f'{dialect.separator} "' in _head(data)
    return grid_of(_tidied(columns, data, spaced_quotes), lines, widths), notes


def _tidied(columns: list[pa.ChunkedArray], data: bytes, spaced_quotes: bool) -> list[Cells]:
    # Exports put an apostrophe before text that a spreadsheet would run as a formula.
    has_guards = b"'" in data and b"\"'" in data
    # Some programs write ="007" to keep a code's zeros in Excel.
    has_text_formulas = b"=" in data and b'="' in data

    def tidy(column: pa.ChunkedArray) -> Cells:
        cells = column.combine_chunks()
        if has_guards and any_contains(cells, "'"):
            cells = pc.replace_substring_regex(cells, rf"^'('*{FORMULA_START})", r"\1")
        if has_text_formulas and any_contains(cells, "="):
            cells = pc.replace_substring_regex(cells, r'^="([^"]*)"$', r"\1")
        return trimmed(_unquoted(cells) if spaced_quotes else cells)

    return in_threads(tidy, columns, worthwhile=len(columns[0]) > ROWS_WORTH_THREADS)


def _rows_of_width(data: bytes, dialect: Dialect, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The rows with this many cells, and the text of the others by position."""
    names = [str(position) for position in range(width)]
    irregular: dict[int, str] = {}

    def keep_irregular(row: pyarrow.csv.InvalidRow) -> str:
        irregular[row.number - 1] = row.text
        return "skip"

    def read(handler: Callable[[pyarrow.csv.InvalidRow], str] | None) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.BufferReader(data if data.endswith((b"\n", b"\r")) else data + b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=handler is None, block_size=1 << 21),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char='"' if dialect.quotes else False,
                escape_char=dialect.escape or False,
                newlines_in_values=dialect.quotes or dialect.escape is not None,  # Without, it cuts blocks sooner.
                ignore_empty_lines=False,
                invalid_row_handler=handler,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    try:
        return read(None), irregular
    except pa.ArrowInvalid:  # Only on one thread does pyarrow number the rows that it cannot place.
        return read(keep_irregular), irregular


def _splice(columns: list[pa.ChunkedArray], positions: Ints, rows: list[list[str]]) -> list[pa.ChunkedArray]:
    """Put rows of another width back in their places, padded with empty cells."""
    regular = len(columns[0])
    late = np.zeros(regular + len(rows), bool)
    late[positions] = True
    order = np.where(late, regular + np.cumsum(late), np.cumsum(~late)) - 1
    spliced = []
    for at in range(max(len(columns), *map(len, rows))):
        known = columns[at].chunks if at < len(columns) else [pa.nulls(regular, pa.string())]
        added = pa.array([row[at] if at < len(row) else None for row in rows], pa.string())
        spliced.append(pa.chunked_array([*known, added], pa.string()).take(order))
    return spliced


def _unquoted(cells: Cells) -> Cells:
    """pyarrow takes a quotation mark literally when a space comes before it."""
    inner = pc.extract_regex(cells, r'(?s)^ +"(?P<text>.*)" *$')
    return pc.if_else(inner.is_valid(), pc.replace_substring(inner.field(0), '""', '"'), cells)
