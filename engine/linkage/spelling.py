"""Cells without the differences that never matter: case, accents, punctuation and spacing."""

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import Cells, folded
from engine.columns import as_cells
from engine.errors import InputError
from engine.words import quoted

_AMOUNT_AND_UNIT = r"\b(\d[\d.]*)([mck]?[glmwv]|[kmgt]b|[kmg]?hz|mah|oz|lbs?|in|inch|ft|pcs?|pk|pack)\b"
_SPACED = (
    (r"['`´]", ""),
    (r"(\d)[.,](\d)", "\\1\x01\\2"),  # Kept through the next steps, so that 2.5 is not 25.
    (r"\b(\pL)\.(\pL)\b\.?", "\\1\\2"),  # S.A. is SA.
    (r"&", " and "),
    (r"(^|[^\pL\d+])[+#]+", "\\1 "),  # These signs count only after a word, as in C++ or S9+.
    (r"[^\pL\pM\pN+#\x01]+", " "),
    ("\x01", "."),
)


def written(column: "pd.Series[Any]") -> Cells:
    try:
        return as_cells(column)
    except (TypeError, UnicodeError) as error:
        raise InputError(
            f"{quoted(column.name)} has cells that are not text, numbers or dates; leave it out."
        ) from error


def lowered(texts: Cells) -> Cells:
    is_foreign = pc.invert(pc.string_is_ascii(texts))
    foreign = pa.array([folded(text) for text in texts.filter(is_foreign).to_pylist()], pa.string())
    return pc.replace_with_mask(pc.ascii_lower(texts), is_foreign, foreign)


def spaced(lower: Cells) -> Cells:
    """Words with one space between them, and between 50 and mm. A text that is all signs stays as it is."""
    is_plain = pc.match_substring_regex(lower, r"^[a-z0-9]+(?: [a-z0-9]+)*$")
    is_marked = pc.invert(is_plain)
    marked = lower.filter(is_marked)
    words = marked
    for pattern, replacement in _SPACED:
        words = pc.replace_substring_regex(words, pattern, replacement)
    words = pc.utf8_trim(words, " ")
    every = pc.replace_with_mask(lower, is_marked, pc.if_else(pc.equal(words, ""), marked, words))
    return pc.replace_substring_regex(every, _AMOUNT_AND_UNIT, r"\1 \2")


def squashed(words: Cells) -> Cells:
    return pc.replace_substring(words, " ", "")


def without(texts: Cells, pattern: str) -> Cells:
    return pc.replace_substring_regex(texts, pattern, "")
