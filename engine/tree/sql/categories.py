"""Telling a column's categories apart in SQL, in each of the ways that a database may hold them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import FORMULA_START, read_dates
from engine.columns import Column
from engine.tree.conditions import Condition
from engine.tree.nodes import BLANK
from engine.tree.sql.dialects import PLAIN_NUMBER, Dialect
from engine.words import exact, unused_name

PADDING = " \t\n\r\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"
_TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "on", "1"], True)
_TRUTHS |= dict.fromkeys(["false", "f", "no", "n", "off", "0"], False)
_MOST_DECIMALS = 4  # Of a DECIMAL column that holds categories.
_MOST_LETTERS_VARIED = 3
_END = "|"  # Put after text whose last spaces matter, since some databases ignore them.

Spelling = tuple[str, int]  # A text, and the code of the category that it stands for.


class CategoryReading:
    """A column's text, made plain by a few SQL functions, against a list of texts for each category."""

    def __init__(self, column: Column, dialect: Dialect, spellings: "pd.Series[Any] | None") -> None:
        self._dialect = dialect
        self.caveats: list[str] = []
        levels = [exact(level) for level in column.levels]
        known = [(level, code) for code, level in enumerate(levels)]
        if spellings is not None:
            known += zip(spellings.index, spellings.fillna(BLANK).astype(int), strict=True)
        as_moments = _as_moments(levels)
        as_text = dialect.moment_text if as_moments else dialect.text
        text, forms_of = self._plainest(as_text(dialect.name(str(column.name))), known)
        guesses = self._respellings(column, levels, known)
        if typed := _as_truths(levels) + _as_numbers(levels) or as_moments:
            guesses += typed
            self.caveats.append("The column need not be text, so other ways to write the same value also count")
        if spellings is None and forms_of is _lowered_forms:
            self.caveats.append("Case and outer spaces aside, a category has to be spelled as listed")

        # A text belongs to the first category that claims it, so a guess never takes one that is known.
        self._codes: dict[str, int] = {}
        for spelling, code in [*known, ("", BLANK), *guesses]:
            for form in forms_of(spelling):
                if "\0" not in form:
                    self._codes.setdefault(form, code)
        [empty] = forms_of("")
        # In a frame made by hand, the empty text can be a category beside the blank.
        null = empty if self._codes[empty] == BLANK else unused_name("(blank)", self._codes)
        self._codes[null] = BLANK
        self._subject = f"COALESCE({text}, {dialect.literal(null)})"
        self._literals: dict[int, list[str]] = {}
        for form, code in self._codes.items():
            self._literals.setdefault(code, []).append(self._literal(form, forms_of is _lowered_forms))

    def test(self, condition: Condition) -> str:
        return f"{self._subject} IN ({self._listed(condition)})"

    def stop_test(self, last_branch: Condition) -> str:
        """Whether a case that took no other branch has none."""
        return f"{self._subject} NOT IN ({self._listed(last_branch)})"

    def _listed(self, condition: Condition) -> str:
        codes = [*sorted(condition.codes or ()), *([BLANK] if condition.blank else [])]
        return ", ".join(literal for code in codes for literal in self._literals[code])

    def _literal(self, form: str, is_lowered: bool) -> str:
        literal = self._dialect.literal(form)
        if is_lowered and not self._dialect.lowers_only_ascii and form != form.lower():
            return f"LOWER({self._dialect.text(literal)})"  # Only the database knows which capitals it knows.
        return literal

    def _plainest(self, text: str, known: Sequence[Spelling]) -> tuple[str, Callable[[str], list[str]]]:
        """SQL that sets aside all that it can without merging two categories, and what it makes of a spelling."""
        trimmed = self._dialect.trimmed(text, PADDING)
        if _keeps_apart(_lowered_forms, known):
            return f"LOWER({trimmed})", _lowered_forms
        if _keeps_apart(_trimmed_forms, known):
            self.caveats.append("Some categories differ only in case, so case has to match")
            return trimmed, _trimmed_forms
        self.caveats.append("Some categories differ only in spaces, so case and spaces have to match")
        ended = self._dialect.joined([text, self._dialect.literal(_END)])
        return f"CASE WHEN {text} IS NOT NULL THEN {ended} END", lambda spelling: [spelling + _END]

    def _respellings(self, column: Column, levels: list[str], known: list[Spelling]) -> list[Spelling]:
        """Other texts that a file is likely to have had for the same categories."""
        guesses = [(guarded, code) for text, code in known for guarded in _guarded_forms(text)]
        others = list(dict.fromkeys(other for level in levels for other in _other_spellings(level, self._dialect)))
        # The stored table decides which category, if any, a spelling belongs to.
        codes = column.encode(pd.Series(others, dtype="str", name=column.name))
        return guesses + [(other, int(code)) for other, code in zip(others, codes, strict=True) if code >= 0]


def _trimmed_forms(spelling: str) -> list[str]:
    return [spelling.strip(PADDING)]


def _lowered_forms(spelling: str) -> list[str]:
    """What LOWER makes of a trimmed spelling where it knows only ASCII, and where it knows every letter."""
    text = spelling.strip(PADDING)
    if text.isascii():
        return [text.lower()]
    return [text.encode().lower().decode(), pc.utf8_lower(text).as_py()]


def _keeps_apart(forms_of: Callable[[str], list[str]], spellings: Iterable[Spelling]) -> bool:
    codes: dict[str, int] = {}
    return all(codes.setdefault(form, code) == code for spelling, code in spellings for form in forms_of(spelling))


def _other_spellings(level: str, dialect: Dialect) -> Iterator[str]:
    """A category beyond ASCII in the cases and Unicode forms that LOWER would not bring to it."""
    if level.isascii():
        return
    cases = [level.lower()]
    if dialect.lowers_only_ascii:
        cases += [level, level.upper(), level.title(), level.capitalize()]
        letters = [[each] if each.isascii() else sorted({each.lower(), each.upper()}) for each in level]
        if sum(len(choices) > 1 for choices in letters) <= _MOST_LETTERS_VARIED:
            cases += map("".join, product(*letters))
    for case in cases:
        yield from (unicodedata.normalize(form, case) for form in ("NFC", "NFD", "NFKC"))


def _guarded_forms(text: str) -> list[str]:
    """As a file writes a cell that a spreadsheet would take for a formula, or strip of its zeros."""
    if re.match(FORMULA_START, text):
        return [f"'{text}"]
    return [f'="{text}"'] if re.fullmatch(r"0[0-9]+|[0-9]{12,}", text) else []


def _as_truths(levels: Sequence[str]) -> list[Spelling]:
    truths = [_TRUTHS.get(level.strip().lower()) for level in levels]
    if None in truths or len(set(truths)) < len(truths):
        return []
    stored = {True: ("true", "1", "1.0"), False: ("false", "0", "0.0")}
    return [(text, code) for code, truth in enumerate(truths) for text in stored[bool(truth)]]


def _as_numbers(levels: Sequence[str]) -> list[Spelling]:
    if not all(re.match(PLAIN_NUMBER, level) for level in levels):
        return []
    spellings = []
    for code, number in enumerate(map(Decimal, levels)):
        padded = [f"{number:.{decimals}f}" for decimals in range(_MOST_DECIMALS + 1)]
        spellings += [(text, code) for text in [*padded, exact(float(number))] if Decimal(text) == number]
    return spellings


def _as_moments(levels: Sequence[str]) -> list[Spelling]:
    texts = pa.array(levels, pa.string())
    if not len(texts) or not read_dates(texts[:1]).readable.all():
        return []
    readings = read_dates(texts)
    if not readings.readable.all() or (readings.ambiguous.any() and len(readings.proven) != 1):
        return []
    moments = pd.DatetimeIndex(np.asarray(readings.values(next(iter(readings.proven), None))))
    return [
        (text, code)
        for code, moment in enumerate(moments)
        for text in (exact(moment), moment.isoformat(" "), moment.isoformat("T"))
    ]
