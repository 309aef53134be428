"""How a text file uses quotation marks: doubled, escaped with a backslash, or as ordinary characters."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from engine.compute import Ints
from engine.errors import InputError
from engine.files.encoding import LONGEST_CHARACTER

_CHARACTERS_SEEN = 1 << 16


@dataclass(frozen=True)
class Dialect:
    separator: str
    quotes: bool = True
    escape: str | None = None

    def records(self, text: str, strict: bool = False, skipinitialspace: bool = False) -> Any:
        return csv.reader(
            io.StringIO(text, newline=""),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            escapechar=self.escape,
            strict=strict,
            skipinitialspace=skipinitialspace,
        )

    def width(self, line: str) -> int:
        """How many cells the line has by itself, or 0 if its quotation marks are out of order."""
        try:
            return len(next(self.records(line, strict=True), []))
        except csv.Error:
            return 0


@dataclass(frozen=True)
class Quoting:
    """What a pass over a file's quotation marks has found."""

    starts: Ints  # The line on which each row starts.
    stray: int | None = None  # A line whose quotation mark quotes nothing, so that all are ordinary characters.
    doubtful: int | None = None  # A line whose marks are out of order, or quote what looks like several rows.


def with_escapes(data: bytes, dialect: Dialect) -> tuple[bytes, Dialect]:
    """The text and its dialect, changed if a backslash before a quotation mark escapes it."""
    if dialect.separator == "\\" or b"\\" not in data or b'\\"' not in data:
        return data, dialect
    text = data.decode()
    escaped = replace(dialect, escape="\\")
    sample = _through_line_at(text, text.find('\\"') + _CHARACTERS_SEEN)
    faults_saved = _faults(sample, dialect) - _faults(sample, escaped)
    # Doubled marks are the standard's way, and a file that has them needs no other.
    if faults_saved < 0 or (faults_saved == 0 and '""' in sample):
        return data, dialect
    # Any other backslash, as in C:\new, stands for itself.
    return re.sub(rb'\\([\\"])?', lambda found: found[0] if found[1] else b"\\\\", data), escaped


def has_faults(data: bytes, dialect: Dialect) -> bool:
    """Whether the marks in the first rows are out of order."""
    opening = data[: data.find(b"\n", LONGEST_CHARACTER * _CHARACTERS_SEEN) + 1 or None].decode()
    return _faults(_through_line_at(opening, _CHARACTERS_SEEN), dialect) > 0


def follow_quotes(text: str, dialect: Dialect, width: int) -> Quoting:
    """Number the rows of a file in which cells span lines, which is also how a stray mark swallows rows."""
    lines = io.StringIO(text, newline="").readlines()
    starts, disordered = _row_starts(text, dialect)
    rows = {start: lines[start - 1 : stop - 1] for start, stop in pairwise(starts) if stop > start + 1}
    swallowing = [start for start, spanned in rows.items() if _are_rows(spanned, dialect, width)]
    unclosed = [start for start in disordered if start in rows or (start == len(lines) and lines[-1].count('"') % 2)]
    only_swallowing = swallowing if len(swallowing) == len(rows) else []
    # Between tabs, many programs never quote. Elsewhere a mark left open is more likely a damaged file.
    if dialect.separator == "\t":
        cut_short = [at for at, line in enumerate(lines, 1) if '"' in line and 0 < dialect.width(line) < width]
        strays = unclosed + only_swallowing + ([] if rows else disordered + cut_short)
    else:
        strays = [] if unclosed else only_swallowing
    if strays and all(line.count(dialect.separator) == width - 1 for line in lines[min(strays) - 1 :] if '"' in line):
        return Quoting(np.arange(len(lines)) + 1, stray=min(strays))
    if first := min(unclosed + only_swallowing, default=None):
        raise InputError(
            f"A quotation mark on line {first:,} is not closed where its cell ends; close it or remove it."
        )
    return Quoting(np.array(starts[:-1]), doubtful=min(swallowing + disordered, default=None))


def _through_line_at(text: str, position: int) -> str:
    return text[: text.find("\n", position) + 1 or None]


def _row_ends(text: str, dialect: Dialect) -> Iterator[tuple[int, bool]]:
    """The last line of each row, and whether its quotation marks are in order."""
    reader = dialect.records(text, strict=True)
    while True:
        try:
            for _ in reader:
                yield reader.line_num, True
            return
        except csv.Error:
            yield reader.line_num, False


def _faults(text: str, dialect: Dialect) -> int:
    return sum(not in_order for _, in_order in _row_ends(text, dialect))


def _row_starts(text: str, dialect: Dialect) -> tuple[list[int], list[int]]:
    """The line of each row and the one after the last; and the lines of the rows whose marks are out of order."""
    starts = [1]
    disordered = []
    for end, in_order in _row_ends(text, dialect):
        if not in_order:
            disordered.append(starts[-1])
        starts.append(end + 1)
    return starts, disordered


def _are_rows(lines: list[str], dialect: Dialect, width: int) -> bool:
    """Whether the lines of one record would each be a whole row, were its quotation marks ordinary characters."""
    separator = dialect.separator
    if width == 1 or not all(
        line.count(separator) == width - 1 or dialect.width(line) == width for line in lines if line.strip()
    ):
        return False
    if sum(map(len, lines)) >= csv.field_size_limit():
        return True
    inside = "".join(cell for cell in next(dialect.records("".join(lines))) if "\n" in cell or "\r" in cell)
    # In an address or a sentence, a space follows each comma. One comma between two words proves little.
    cuts = len(re.findall(f"{re.escape(separator)}(?! )", inside))
    by_a_number = re.search(rf"\d{re.escape(separator)}[^\d ]|\D{re.escape(separator)}\d", inside)
    return cuts >= 2 or (cuts == 1 and (separator == "\t" or by_a_number is not None))
