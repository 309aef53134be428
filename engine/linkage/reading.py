"""From a table's columns to fields: how each is compared is told from its cells."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells import Cells, distinct, glimpse, matches
from engine.columns import Kind, as_cells, as_kind, holds_codes, holds_phones
from engine.compute import Array, Bools
from engine.errors import InputError
from engine.linkage import clues, placeholders
from engine.linkage.clues import count_up, mostly
from engine.linkage.fields import AmountField, CodeField, DateField, Field, Part, SerialField
from engine.linkage.spelling import lowered, spaced, squashed, without, written
from engine.linkage.words import WordsField

_NUMBER = r"^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$"
_MONEY = r"^\p{Sc} ?-?\d[\d,]*(?:\.\d+)?$"
_DATE = r"^\d{4}-\d\d-\d\d|^(?:19|20)\d\d[01]\d[0-3]\d$"
_WRITTEN_DATE = r"^\d{1,4}[-/.]\d\d?[-/.]\d{2,4}$"
_ON_THE_INTERNET = r"^\S+@\S+$|^(?:https?://|www\.)\S+$"
_CODE = r"^[^\s\d]*\d\S*$|^[\d\s()+./-]+(?:(?:x|ext\.?) ?\d+)?$|^[a-z]{1,2}\d[a-z\d]? \d[a-z][a-z\d]$"
# Distinct values for each row, above which an address on the internet, or any other code, is a row's own.
_FEW_VALUES = 0.1
_MANY_VALUES = 0.3
_LONGEST_READ = 2000  # Characters. Two long texts that are not the same are compared by how they begin.
_SHORTEST_OWN_CODE = 6


class _Written(NamedTuple):
    """A column's distinct texts, as typed and in lower case, and each row's position among them or -1."""

    title: str
    typed: Cells
    texts: Cells
    codes: Array
    is_placeholder: Bools

    @property
    def real(self) -> Cells:
        return self.texts.filter(~self.is_placeholder)

    @property
    def variety(self) -> float:
        """Distinct values for each row that has one."""
        return len(self.real) / max(1, np.append(~self.is_placeholder, False)[self.codes].sum())


def read_field(title: str, cells: "pd.Series[Any]") -> Field:
    """The part that it is given is final, but for the name's."""
    typed, codes = distinct(written(cells))
    lower = lowered(typed)
    column = _Written(title, typed, lower, codes, placeholders.by_wording(lower))
    real = column.real
    if not len(real):
        return _field(Field, column, lower)
    if mostly(real, _DATE) or mostly(real, _WRITTEN_DATE):
        return _date_field(column)
    if mostly(real, _ON_THE_INTERNET):
        addresses = without(lower, r"^(?:https?://)?(?:www\.)?|/$|\s")
        return _field(CodeField, column, addresses, Part.OWN if column.variety > _FEW_VALUES else Part.OTHER)
    if not mostly(real, r"^-?\d+\.\d+$") and _are_phones(title, glimpse(real)):
        digits = without(without(lower, r"(?:x|ext).*|\D"), r"^0+")
        return _field(CodeField, column, digits, Part.CONTACT, placeholders.by_digits(digits))
    if mostly(real, _MONEY):
        return _amount_field(column, without(lower, r"[\p{Sc} ,]"))
    if mostly(real, _NUMBER) and not _are_codes(column):
        return _amount_field(column, lower)
    if mostly(real, _CODE):
        return _code_field(column)
    words = spaced(lower)
    if pc.max(pc.utf8_length(real)).as_py() <= 2 and mostly(real, r"^[[:ascii:]]*$"):
        return _field(Field, column._replace(is_placeholder=np.zeros(len(lower), bool)), lower)
    return _field(WordsField, column, words)


def _field(
    kind: Callable[..., Field], column: _Written, plain: Cells, part: Part = Part.OTHER, made_up: Any = False
) -> Field:
    is_placeholder = column.is_placeholder | made_up | np.asarray(pc.equal(plain, ""))
    values, positions = distinct(pc.if_else(is_placeholder, None, plain))
    codes = np.append(positions, -1).astype(np.int32)[column.codes]
    stand_ins = tuple(column.typed.filter(is_placeholder).to_pylist())
    if kind is not WordsField:
        return kind(column.title, part, values, codes, stand_ins)
    spelling = np.zeros(len(values) + 1, np.int64)
    spelling[positions] = np.arange(len(positions))
    return kind(
        column.title,
        part,
        values,
        codes,
        stand_ins,
        written=pc.utf8_slice_codeunits(column.typed.take(spelling[:-1]), 0, _LONGEST_READ),
    )


def _date_field(column: _Written) -> Field:
    texts = column.texts
    is_written = matches(texts, _WRITTEN_DATE) & ~matches(texts, _DATE)
    # Dates that cannot be read, or could be read two ways, are compared by their digits as they stand.
    with suppress(InputError):
        dates = as_kind(pd.Series(texts.filter(is_written), dtype="str"), Kind.DATE)
        texts = pc.replace_with_mask(texts, pa.array(is_written), as_cells(dates).fill_null(""))
    digits = without(texts, r"\D")
    part = Part.OWN if clues.are_births(column.title, digits) else Part.OTHER
    return _field(DateField, column, digits, part, placeholders.by_digits(digits))


def _amount_field(column: _Written, numbers: Cells) -> Field:
    amounts = pc.if_else(matches(numbers, _NUMBER), numbers, None).cast("float64")
    return _field(AmountField, column, amounts.cast("string").fill_null(""))


def _code_field(column: _Written) -> Field:
    codes = squashed(spaced(column.texts))
    real = codes.filter(~column.is_placeholder)
    if clues.are_postcodes(column.title, real):
        # A column that was read as numbers has lost its leading zeros.
        return _field(CodeField, column, without(codes, "^0+"), Part.OTHER, placeholders.by_digits(codes))
    if count_up(real) or (clues.is_titled_as_id(column.title) and mostly(real, r"^\D*\d{1,5}$")):
        return _field(SerialField, column, codes, Part.OWN if column.variety > _MANY_VALUES else Part.OTHER)
    is_own = column.variety > _MANY_VALUES and mostly(real, f"^.{{{_SHORTEST_OWN_CODE}}}")
    return _field(CodeField, column, codes, Part.OWN if is_own else Part.OTHER, placeholders.by_digits(codes))


def _are_phones(title: str, texts: Cells) -> bool:
    """Going by those that have their punctuation, or else by the title."""
    texts = texts.filter(~placeholders.by_digits(without(texts, r"\D")))
    punctuated = texts.filter(~matches(texts, r"^\d+$"))
    if len(punctuated) > len(texts) / 4 and holds_phones(pd.Series(punctuated, dtype="str", name=title)):
        return True
    return len(texts) > 0 and holds_phones(
        pd.Series(without(texts, r"[\s()+./-]|(?:x|ext).*"), dtype="str", name=title)
    )


def _are_codes(column: _Written) -> bool:
    """Whether numbers name things. Amounts seldom all have one length of six digits or more."""
    real = column.real
    if not mostly(real, r"^\d+$"):
        return False
    if clues.is_titled_as_id(column.title) or clues.are_postcodes(column.title, real) or matches(real, r"^0\d").any():
        return True
    digits = glimpse(real.filter(matches(real, r"^\d+$")))
    width = np.bincount(pc.utf8_length(digits)).argmax()
    is_even = width >= _SHORTEST_OWN_CODE and mostly(digits, rf"^\d{{{width}}}$") and not mostly(digits, "[05]$")
    return is_even or holds_codes(pd.Series(np.asarray(digits.cast("float64")), name=column.title))
