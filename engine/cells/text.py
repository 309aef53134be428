"""Cells as text, before any column has a type."""

import unicodedata
from functools import cache, lru_cache
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.compute import Array, Bools, Floats, Ints, sample_rows

Cells: TypeAlias = pa.Array  # Of strings, with null for an empty cell.

NO_TEXT = pa.scalar(None, pa.string())
_NO_POSITION = pa.scalar(-1, pa.int32())
FORMULA_START = r"\s*[-=+@＝＋－＠]"
# Shorter columns spend their time in Python, where threads only wait for one another.
ROWS_WORTH_THREADS = 25_000
_GLIMPSED = 300
_PADDING = " \t\r\n\0\x1a\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"
# Arabic's decimal, thousands and percent signs, and the unseen marks that set the direction of writing.
_FOREIGN_SIGNS = {"٫": ".", "٬": ",", "٪": "%", "\u061c": "", "\u200e": "", "\u200f": ""}
_BLANK_MARKER = (
    r"(?i)^(?:[-–—―－.?？*x×…_/]{1,4}|n\.?/?a\.?|n\.?/?d\.?|k\.? ?a\.?|nan|nat|null|nil|none|missing|unknown"
    r"|[-+]?inf(?:inity)?|<na>|\\n|\(?blank\)?|없음|해당 ?없음|미상|なし|不明|不詳"
    r"|#+|#[a-z¡-ÿ/0_ ]+[!?]?|err:\d+)$"
)


def trimmed(texts: Cells) -> Cells:
    has_padding = _lowest_byte(texts) <= ord(" ")  # Most columns have none.
    cells = pc.utf8_trim(texts, _PADDING) if has_padding else texts
    empty = (byte_lengths(cells) == 0) & filled(cells)
    return pc.if_else(empty, NO_TEXT, cells) if empty.any() else cells


def filled(cells: Cells) -> Bools:
    if cells.null_count in (0, len(cells)):
        return np.full(len(cells), not cells.null_count)
    return _unpacked(cells, buffer=0)


def as_bools(flags: pa.Array) -> Bools:
    """False for a null."""
    values = _unpacked(flags, buffer=1)
    return values & filled(flags) if flags.null_count else values


def byte_lengths(cells: Cells) -> Array:
    """That of a null means nothing."""
    starts = _starts(cells)
    return starts[1:] - starts[:-1]


def matches(cells: Cells, pattern: str) -> Bools:
    if cells.null_count == len(cells):  # Compiling a pattern can take a millisecond.
        return np.zeros(len(cells), bool)
    return as_bools(pc.match_substring_regex(cells, pattern))


def any_contains(cells: Cells, text: str) -> bool:
    """Most columns lack the sign that is sought, which their bytes show far sooner than a search of each cell."""
    if not (_bytes_of(cells).view(np.uint8) == text.encode()[0]).any():
        return False
    if len(text.encode()) == 1 and not cells.null_count:
        return True
    return any(pc.match_substring(part, text).true_count for part in (cells[:_GLIMPSED], cells))


def replaced(cells: Cells, old: str, new: str) -> Cells:
    return pc.replace_substring(cells, old, new) if any_contains(cells, old) else cells


def blank_markers(cells: Cells) -> Bools:
    """Cells such as `n/a`, `-` and `#DIV/0!`, which mean no value in a column of numbers or dates."""
    return matches(cells, _BLANK_MARKER)


def captured(cells: Cells, pattern: str) -> dict[str, Cells]:
    """Each named group of the pattern: empty where it took no part, and null where the cell does not match."""
    groups = pc.extract_regex(cells, pattern)
    return dict(zip((field.name for field in groups.type), groups.flatten(), strict=True))


def parsed(digits: Cells) -> Floats:
    """Captured digits as numbers, with NaN for none."""
    return np.array(pc.if_else(pc.equal(digits, ""), NO_TEXT, digits).cast(pa.float64()), dtype=np.float64)


def distinct(cells: Cells) -> tuple[Cells, Array]:
    """The different texts, and each cell's position among them; -1 for a blank."""
    encoded = cells.dictionary_encode()
    return encoded.dictionary, np.asarray(encoded.indices.fill_null(_NO_POSITION))


def normalized(texts: Cells, form: Literal["NFC", "NFKC"]) -> Cells:
    """Through Python, because before version 26 Arrow takes letters apart and never puts them together."""
    beyond_ascii = pc.invert(pc.string_is_ascii(texts)).fill_null(False)
    if not beyond_ascii.true_count:
        return texts
    composed = [unicodedata.normalize(form, text) for text in texts.filter(beyond_ascii).to_pylist()]
    return pc.replace_with_mask(texts, beyond_ascii, pa.array(composed, texts.type))


def ascii_digits(cells: Cells) -> Cells:
    """Digits of any script, and wide signs and spaces, as their ASCII twins. ① and ² are not digits."""
    if _lowest_byte(cells) >= 0:
        return cells
    wide = matches(cells, r"[\x{ff01}-\x{ff5e}\x{ffe0}-\x{ffe6}\x{a0}\x{2009}\x{202f}\x{3000}]")
    if wide.any():
        cells = pc.if_else(wide, normalized(cells, "NFKC"), cells)
    foreign = matches(cells, rf"[^\P{{Nd}}0-9]|[{''.join(_FOREIGN_SIGNS)}]")
    if not foreign.any():
        return cells
    texts = [text.translate(_ascii_twins()).strip() for text in cells.filter(foreign).to_pylist()]
    return pc.replace_with_mask(cells, pa.array(foreign), pa.array(texts, pa.string()))


def glimpse(cells: Cells) -> Cells:
    """A few hundred filled cells from all over a column: enough to rule a reading out cheaply."""
    positions = _glimpsed_among(len(cells) - cells.null_count)
    return cells.take(np.flatnonzero(filled(cells))[positions] if cells.null_count else positions)


@lru_cache(64)
def _glimpsed_among(count: int) -> Ints:
    return sample_rows(count, _GLIMPSED)


def _unpacked(array: pa.Array, buffer: int) -> Bools:
    """One of Arrow's buffers of bits, which numpy unpacks many times as fast as Arrow does."""
    first_byte, skipped = divmod(array.offset, 8)
    packed = np.frombuffer(array.buffers()[buffer] or b"", np.uint8)[first_byte:]
    return np.unpackbits(packed, count=skipped + len(array), bitorder="little")[skipped:].view(bool)


def _lowest_byte(texts: Cells) -> int:
    """As a signed byte, so that anything beyond ASCII is below zero."""
    return int(_bytes_of(texts).min(initial=127))


def _bytes_of(texts: Cells) -> Array:
    """Those of every cell, end to end and not copied. A null may have left some of its own among them."""
    starts = _starts(texts)
    return np.frombuffer(texts.buffers()[2] or b"", np.int8)[starts[0] : starts[-1]]


def _starts(texts: Cells) -> Array:
    """Where in Arrow's buffer each cell starts, and where the last one ends."""
    if not len(texts):
        return np.zeros(1, np.int32)
    width = np.int64 if pa.types.is_large_string(texts.type) else np.int32
    return np.frombuffer(texts.buffers()[1], width, texts.offset + len(texts) + 1)[texts.offset :]


@cache
def _ascii_twins() -> dict[int, str]:
    digits = {point: str(int(chr(point))) for point in range(0x10000) if chr(point).isdecimal()}
    return digits | {ord(sign): twin for sign, twin in _FOREIGN_SIGNS.items()}
