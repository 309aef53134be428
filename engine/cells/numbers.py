"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 15%, (300) and １２."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells.readings import Readings
from engine.cells.text import NO_TEXT, Cells, glimpse, half_width, matches
from engine.compute import Bools, Floats

DECIMAL_MARKS = {".": "A point is the decimal mark", ",": "A comma is the decimal mark"}

# Korean and Japanese code pages keep the won and yen signs where ASCII has the backslash.
_CURRENCY = r"(?:US|[ACRS]|NT|HK)?\$|[€£¥₩₹₽₺₫฿\\]|USD|EUR|GBP|JPY|KRW|CNY|CHF|CAD|AUD|INR|SEK|NOK|DKK|PLN"
UNIT = (
    rf"{_CURRENCY}|[%‰원円元]|kr\.?|zł|Kč|Ft|[kmµ]?g|lbs?|oz|[kcm]?m|m[²³2]|[㎡㎏㎝㎞℃]|°[CF]?|ft|ml|km/h|mph|kWh?"
    r"|h|hrs?|hours?|min|ms|sec|days?|months?|years?|yrs?|pcs|[개명세년평건회점歳人個年件回点]"
)
_MINUS = r"\-−–△▲"
_DECORATED = (
    rf"^(?P<lead>[(+{_MINUS}]?) ?(?P<before>{_CURRENCY})? *(?P<sign>[(+{_MINUS}]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?(?:[eE][-+]?\d+)?) ?(?P<close>\)?) ?(?P<after>{UNIT})?(?P<tail>[-)]?)$"
)
_SHAPE = r"^[-+]?(?:(?:\d+|{grouped})(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?$"
_SHAPES = {
    ".": _SHAPE.format(mark=r"\.", grouped=r"[1-9]\d{0,2}(?:(?:[,'’ ]\d{3})+|(?:,\d\d)+,\d{3})"),
    ",": _SHAPE.format(mark=",", grouped=r"[1-9]\d{0,2}(?:[.'’ ]\d{3})+"),
}


def read_numbers(cells: Cells) -> Readings:
    if (plain := _plain_numbers(cells)) is not None:
        return plain
    spellings = cells.dictionary_encode()
    readings = _any_numbers(half_width(spellings.dictionary))
    positions = np.asarray(spellings.indices.fill_null(-1))
    spread = {mark: np.append(values, np.nan)[positions] for mark, values in readings.by_convention.items()}
    return Readings(spread, readings.units)


def code_like(cells: Cells) -> Bools:
    """Digits that a number would not keep: leading zeros, or more of them than float64 holds."""
    suspect = pc.or_(pc.starts_with(cells, "0"), pc.greater(pc.binary_length(cells), 15)).fill_null(False)
    found = np.zeros(len(cells), bool)
    found[np.asarray(suspect, dtype=bool)] = matches(cells.filter(suspect), r"^(?:0\d+|\d{16,})$")
    return found


def percent_signs(cells: Cells) -> Bools:
    return matches(cells, "[%％٪]")


def _plain_numbers(cells: Cells) -> Readings | None:
    """The common case in one cast: whole numbers, or decimals that prove the point."""
    sample = glimpse(cells)
    if not matches(sample, r"^[-+]?[\d.]+(?:[eE][-+]?\d+)?$").all():
        return None
    with suppress(pa.ArrowInvalid):
        values = _finite(cells)
        if (matches(sample, _SHAPES["."]) & ~matches(sample, _SHAPES[","])).any():
            return Readings({".": values, ",": np.broadcast_to(np.nan, len(values))})
        if not pc.match_substring(cells, ".").true_count:
            return Readings({".": values, ",": values})
    return None


def _finite(cells: Cells) -> Floats:
    values = np.asarray(cells.cast(pa.float64()), dtype=np.float64)
    return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values


def _any_numbers(texts: Cells) -> Readings:
    texts = pc.replace_substring_regex(texts, rf"^({_CURRENCY}) *-$", r"\1 0")  # An accountant's zero.
    decorated = ~matches(texts, r"^[-+]?[\d.,]+$")
    parts = pc.extract_regex(texts.filter(decorated), _DECORATED)
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))
    signs = pc.binary_join_element_wise(part["lead"], part["sign"], part["close"], part["tail"], "")
    well_signed = matches(signs, rf"^(?:[+{_MINUS}]?|\(\))$")
    digits = pc.replace_with_mask(texts, pa.array(decorated), pc.if_else(well_signed, part["digits"], NO_TEXT))
    sign = np.ones(len(texts))
    sign[decorated] = np.where(matches(signs, rf"[({_MINUS}]"), -1, 1)
    unit = pc.binary_join_element_wise(part["before"], part["after"], "").filter(well_signed)
    by_mark = {}
    for mark, shape in _SHAPES.items():
        fitting = pc.if_else(matches(digits, shape), digits, NO_TEXT)
        for group_mark in ".,'’ ".replace(mark, ""):
            fitting = pc.replace_substring(fitting, group_mark, "")
        by_mark[mark] = sign * _finite(pc.replace_substring(fitting, ",", "."))
    return Readings(by_mark, sorted(set(unit.unique().to_pylist()) - {"", None}))
