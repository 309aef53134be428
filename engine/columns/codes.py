"""Telling digits that name something, such as phone numbers and post codes, from digits that count or measure.

Values decide where they can. Where they only allow a code, the column's name has to say so.
"""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from engine.columns.names import name_key, name_words
from engine.compute import Floats

_SAMPLED_ROWS = 5000
_FEWEST_TO_JUDGE = 10  # With fewer rows, values alone prove nothing.

_CODE_WORDS = re.compile(
    r"(?:post|postal|zip|bar|pin)?code|c[oó]digo|codice|kod[eu]?|koodi|код|mã|\w*nummer|numarası|номер"
    r"|zip|plz|postleitzahl|postnr|cep|sku|ean|upc|isbn|gtin|fips"
)
# These can also be the name of a count or a measure.
_NUMBER_WORDS = re.compile(r"no|nr|num|number|n[uú]m[eé]ro|numer|индекс|postal|cod|cp|cap|pin")
_PHONE_WORDS = re.compile(r"\w*phone|t[eé]l|tele?f\w*|m[oó][bv]ile?|cell|celular|handy|fax|телефон\w*")
# In scripts without spaces between words.
_CODE_ENDINGS = (
    "코드",
    "번호",
    "コード",
    "番号",
    "代码",
    "代碼",
    "编码",
    "編碼",
    "编号",
    "編號",
    "号码",
    "號碼",
    "邮编",
)
_PHONE_PARTS = ("전화", "휴대폰", "연락처", "電話", "携帯", "电话", "手机")
# With a country's prefix, with a leading zero and spaces or dashes, or as in North America.
_WRITTEN_PHONE = r"\+\d[\d ().\-/]{6,18}\d|\(?0\d{1,4}[ ).\-/][\d .\-/]{5,12}\d|\(?\d{3}\)?[ .\-]\d{3}[ .\-]\d{4}"
# Whole thousands are more likely money spent on phones.
_BARE_PHONE = r"\d{6,14}[1-9]0{0,2}(?:\.0)?"


def holds_phones(cells: "pd.Series[Any]") -> bool:
    """Whether these cells, none of them blank, are phone numbers: as text, or as bare digits under such a name."""
    if _is_named_as_phone(cells.name) and _mostly_match(cells, _BARE_PHONE):
        return True
    return not is_numeric_dtype(cells) and _mostly_match(cells, _WRITTEN_PHONE)


def holds_codes(cells: "pd.Series[Any]") -> bool:
    """Whether these numbers, none of them blank, name things, so that their differences mean nothing."""
    values = _sample(cells, _SAMPLED_ROWS).to_numpy(np.float64)
    if not (np.isfinite(values).all() and (values >= 0).all() and (values == np.floor(values)).all()):
        return False
    words = name_words(cells.name)
    if _is_named_as_code(words):
        return True
    distinct = np.unique(values)
    width = _common_width(distinct)
    if width >= 3 and any(map(_CODE_WORDS.fullmatch, words)) and "of" not in words:
        return True  # As in `code postal` or `código de tienda`.
    if width < 4 or _look_round(distinct) or _look_like_dates(distinct):
        return False
    if _NUMBER_WORDS.fullmatch("".join(words[-1:])):
        return True
    return len(values) >= _FEWEST_TO_JUDGE and _are_long_serials(values, width)


def _sample(cells: "pd.Series[Any]", most: int) -> "pd.Series[Any]":
    return cells if len(cells) < most else cells.iloc[:: 1 + len(cells) // most]


def _mostly_match(cells: "pd.Series[Any]", pattern: str) -> bool:
    return bool(_sample(cells, 100).astype(str).str.fullmatch(pattern).mean() > 0.8)


def _is_named_as_phone(name: object) -> bool:
    key = name_key(name)
    return any(map(_PHONE_WORDS.fullmatch, name_words(name))) or any(part in key for part in _PHONE_PARTS)


def _is_named_as_code(words: list[str]) -> bool:
    if not words or "of" in words:  # `lines of code` is a count.
        return False
    return bool(_CODE_WORDS.fullmatch(words[-1])) or words[-1].endswith(_CODE_ENDINGS)


def _common_width(distinct: Floats) -> int:
    """The number of digits that every value has, or 0."""
    shortest, longest = (len(f"{value:.0f}") for value in distinct[[0, -1]])
    return shortest if shortest == longest else 0


def _look_round(distinct: Floats) -> bool:
    """As prices and sizes do: 2500, 1299, 1598 or 2048."""
    is_round = (distinct % 10 == 0) | (distinct % 100 >= 90) | (distinct % 25 == 0) | (distinct % 64 == 0)
    return bool(is_round.mean() >= 0.5)


def _look_like_dates(distinct: Floats) -> bool:
    """Years, digits that begin with the year, or a count of seconds or their fractions since 1970."""
    width = _common_width(distinct)
    leading = distinct // 10.0 ** (width - 4)
    begin_with_year = width % 2 == 0 and bool(((leading >= 1500) & (leading <= 2200)).all())
    return begin_with_year or (width in (10, 13, 16, 19) and bool((leading <= 2200).all()))


def _are_long_serials(values: Floats, width: int) -> bool:
    """Nothing is measured to ten digits, all of one length, unless it is a series that grows row by row."""
    steps = np.abs(np.diff(values))
    is_series = np.median(steps) < 0.2 * values.std() and np.ptp(values) > 0.05 * values.min()
    return width >= 10 and not is_series
