"""CSV, TSV and pasted text, from bytes to a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from engine.cells import FORMULA_START, Cells, trimmed
from engine.compute import Ints, chunks, in_threads
from engine.errors import InputError
from engine.files.grid import Grid
from engine.files.limits import Limits

# Unrestricted, the detector misreads about one small file in four.
CODE_PAGES = {"cp949": "Korean", "cp932": "Japanese", "cp1252": "Western European"}
ENCODINGS = ["utf_8", "utf_16", *CODE_PAGES]
# In order of trust: commas also turn up inside numbers and names.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}
ONE_COLUMN = "\x1f"

_HEAD_CHARACTERS = 1 << 18
_HEAD_ROWS = 200
_SEP_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_NUMBER_WITH_COMMA = re.compile(r"[-+]?\d[\d.]*(,\d+)?|\d{1,3}(,\d{3})+(\.\d+)?")


def decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    """The text of a file, and the name of its encoding."""
    if encoding is not None:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding
        except (LookupError, ValueError) as error:
            raise InputError(f"The file cannot be read as {encoding}; choose another encoding.") from error
    found = charset_normalizer.from_bytes(raw, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Valid UTF-8 is next to never an accident, whatever the ranking says of a few accented words.
    best = min(found, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if best is None:
        raise InputError("The file is not text in a known encoding; choose one, or save it as UTF-8 CSV.")
    return str(best), best.encoding


def read_delimited(text: str, separator: str | None, limits: Limits) -> tuple[Grid, str]:
    """Every row of the text, and the separator that was used."""
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", text[:2000])) > 10:
        raise InputError("The file is not a table of text; save it as CSV, xlsx or Parquet.")
    if declared := _SEP_LINE.match(text):
        separator, text = separator or declared[1], text[declared.end() :]
    head = text[:_HEAD_CHARACTERS]
    separator = separator or _find_separator(head)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"The separator {separator!r} cannot be used; give one ASCII character, such as ;.")
    try:
        widths = [len(row) for row in islice(_records(head, separator), _HEAD_ROWS) if row]
        limits.check_shape(0, max(widths, default=0))
        return _parse(text, separator, _commonest(widths), limits), separator
    except (csv.Error, pa.ArrowInvalid) as error:
        raise InputError("A cell is too long to read; look for a quotation mark that is never closed.") from error


def count_lines(raw: bytes) -> int:
    text = np.frombuffer(raw, np.uint8)
    return sum(int(np.count_nonzero(text[part] == ord("\n"))) for part in chunks(len(raw), 1 << 20)) or raw.count(b"\r")


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _commonest(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _find_separator(head: str) -> str:
    """The separator that cuts the most rows to one width."""
    # Half the csv module's limit on a cell, which a wrong separator can make of the whole sample.
    head = head[: csv.field_size_limit() // 2]
    lines = [line.strip() for line in head.splitlines()[:_HEAD_ROWS] if line.strip()]
    named = len(lines) > 1 and not re.search(r"[\d,;|\t]", lines[0])
    if named and all(_NUMBER_WITH_COMMA.fullmatch(line) for line in lines[1:-1] or lines[1:]):
        return ONE_COLUMN
    best, most = ONE_COLUMN, 0.0
    for separator in SEPARATORS:
        widths = [len(row) for row in islice(_records(head, separator), _HEAD_ROWS) if row]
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
        if score > most + (min(titles, 2) if most > score / 2 else 0):
            best, most = separator, score
    return best


def _parse(text: str, separator: str, width: int, limits: Limits) -> Grid:
    data = text.encode(errors="replace")
    table, irregular = _rows_of_width(data, separator, width)
    count = table.num_rows + len(irregular)
    lines = np.arange(1, count + 1)
    if b'"' in data and count_lines(data) + (not data.endswith((b"\n", b"\r"))) != count:
        lines = _starting_lines(text, separator, count)
    widths = np.full(count, width)
    columns = table.columns
    if irregular:
        rows = [next(_records(line, separator), []) for line in irregular.values()]
        widths[list(irregular)] = [len(row) for row in rows]
        limits.check_shape(count, int(widths.max()))
        columns = _splice(columns, np.array(list(irregular)), rows)
    spaced_quotes = f'{separator} "' in text[:_HEAD_CHARACTERS]
    # Exports put an apostrophe before text that a spreadsheet would run as a formula.
    has_guards = b"'" in data and b"\"'" in data
    # Some programs write ="007" to keep a code's zeros in Excel.
    has_text_formulas = b"=" in data and b'="' in data

    def tidy(column: pa.ChunkedArray) -> Cells:
        cells = column.combine_chunks()
        if has_guards:
            cells = pc.replace_substring_regex(cells, rf"^'('*{FORMULA_START})", r"\1")
        if has_text_formulas:
            cells = pc.replace_substring_regex(cells, r'^="([^"]*)"$', r"\1")
        return trimmed(_unquoted(cells) if spaced_quotes else cells)

    return Grid(in_threads(tidy, columns, worthwhile=count > 10_000), lines, widths)


def _rows_of_width(data: bytes, separator: str, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The rows with this many cells, and the text of the others by position."""
    names, irregular = [str(position) for position in range(width)], dict[int, str]()

    def keep_irregular(row: pyarrow.csv.InvalidRow) -> str:
        irregular[row.number - 1] = row.text
        return "skip"

    def read(handler: Callable[[pyarrow.csv.InvalidRow], str] | None) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.BufferReader(data if data.endswith((b"\n", b"\r")) else data + b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=handler is None, block_size=1 << 21),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=handler
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    try:
        return read(None), irregular
    except pa.ArrowInvalid:  # Only on one thread does pyarrow number the rows that it cannot place.
        return read(keep_irregular), irregular


def _starting_lines(text: str, separator: str, count: int) -> Ints:
    """Line numbers where cells span lines, which is also where a stray quote can swallow whole rows."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    starts = [1]
    while len(starts) <= count:
        try:
            next(reader, None)
        except csv.Error as error:
            if reader.line_num > starts[-1]:
                raise InputError(
                    f"A quotation mark on line {starts[-1]:,} is not closed where its cell ends; close it or remove it."
                ) from error
        starts.append(reader.line_num + 1)
    return np.array(starts[:count])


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
