"""Cells as text, before any column has a type."""

from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.compute import Bools, sample_rows

Cells: TypeAlias = pa.Array  # Of strings, with null for an empty cell.

NO_TEXT = pa.scalar(None, pa.string())
FORMULA_START = r"\s*[-=+@＝＋－＠]"
_PADDING = " \t\r\n\0\x1a\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"
_BLANK_MARKER = (
    r"(?i)^(?:[-–—―－.?？*x×…_/]{1,4}|n\.?/?a\.?|n\.?/?d\.?|k\.? ?a\.?|nan|nat|null|nil|none|missing|unknown"
    r"|[-+]?inf(?:inity)?|<na>|\\n|\(?blank\)?|없음|해당 ?없음|미상|なし|不明|不詳"
    r"|#+|#[a-z¡-ÿ/0_ ]+[!?]?|err:\d+)$"
)


def trimmed(texts: Cells) -> Cells:
    # As signed bytes, all padding is at or below a space, and most columns have none.
    has_padding = np.frombuffer(texts.buffers()[2] or b"", np.int8).min(initial=127) <= ord(" ")
    cells = pc.utf8_trim(texts, _PADDING) if has_padding else texts
    empty = pc.equal(pc.binary_length(cells), 0)
    return pc.if_else(empty, NO_TEXT, cells) if empty.true_count else cells


def filled(cells: Cells) -> Bools:
    return np.asarray(cells.is_valid(), dtype=bool) if cells.null_count else np.ones(len(cells), bool)


def matches(cells: Cells, pattern: str) -> Bools:
    if not len(cells):  # Compiling a pattern can take a millisecond.
        return np.zeros(0, bool)
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False), dtype=bool)


def blank_markers(cells: Cells) -> Bools:
    """Cells such as `n/a`, `-` and `#DIV/0!`, which mean no value in a column of numbers or dates."""
    return matches(cells, _BLANK_MARKER)


def half_width(cells: Cells) -> Cells:
    """Full-width digits and signs as their ASCII twins. Other cells stay, so that ① is not a number."""
    wide = matches(cells, r"[\x{ff01}-\x{ff5e}\x{ffe0}-\x{ffe6}\x{a0}\x{2009}\x{202f}\x{3000}]")
    return pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells) if wide.any() else cells


def glimpse(cells: Cells) -> Cells:
    """A few hundred filled cells from all over a column: enough to rule a reading out cheaply."""
    present = cells.drop_null()
    return present.take(sample_rows(len(present), 300))
