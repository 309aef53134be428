"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 900 TL, %15, (300), <0.5, １２ and 08:15."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells.durations import HALF_DAY, read_durations
from engine.cells.readings import Readings
from engine.cells.text import (
    NO_TEXT,
    Cells,
    any_contains,
    as_bools,
    ascii_digits,
    byte_lengths,
    captured,
    distinct,
    glimpse,
    matches,
    replaced,
)
from engine.cells.units import CURRENCY, MONEY_DIGITS, groups_with_points, units_among
from engine.compute import Bools, Floats
from engine.words import brief, quoted

DECIMAL_MARKS = {".": "A point is the decimal mark", ",": "A comma is the decimal mark"}
HOURS = "hours"

_MINUS = r"\-−–△▲"
_BOUND = "[<>]=?|[≤≥≦≧]"
_WORD = rf"[^\d\s()+|<>.,{_MINUS}]+"
# Only after two letters is a full stop part of a prefix: Rs.50 is fifty rupees, and $.50 is half a dollar.
_PREFIX = rf"[A-Z]{{2,3}} [$£]|[^\d\s()+|<>,{_MINUS}]+[^\d\s()+|<>.,$£€{_MINUS}]\.|{_WORD}(?:\.{_WORD})*"
_SUFFIX = rf"{_WORD}(?:[. ]{{1,2}}{_WORD})*\.?"
_DECORATED = (
    rf"^(?:{_BOUND})? ?(?P<lead>[(+{_MINUS}]?) ?(?P<before>{_PREFIX})?(?P<gap> *)(?P<sign>[(+{_MINUS}]?)"
    rf"(?P<digits>\d(?:[\d.,'’ ]*\d)?(?:[eE][-+]?\d+)?|[.,]\d+(?:[eE][-+]?\d+)?)(?P<space> ?)(?P<close>\)?) ?"
    rf"(?P<after>m2|{_SUFFIX})?(?P<tail>[-)]?)$"
)
_SHAPE = r"^[-+]?(?:(?:\d+|{grouped})(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?$"
_SHAPES = {
    ".": _SHAPE.format(mark=r"\.", grouped=r"[1-9]\d{0,2}(?:(?:[,'’ ]\d{3})+|(?:,\d\d)+,\d{3})"),
    ",": _SHAPE.format(mark=",", grouped=r"[1-9]\d{0,2}(?:[.'’ ]\d{3})+"),
}
# A dash for no money or no cents: $ -, 12,- and 500/-.
_DASHES = {rf"^({CURRENCY}) *-$": r"\1 0", r"(\d[.,])[-–—]{1,2}(\D*)$": r"\10\2", r"(\d) ?/-$": r"\1"}


def read_numbers(cells: Cells) -> Readings:
    if (plain := _if_plain(cells)) is not None:
        return plain
    spellings, positions = distinct(cells)
    texts = ascii_digits(spellings)
    readings = _with_durations(_any_numbers(texts), texts)
    spread = {mark: np.append(values, np.nan)[positions] for mark, values in readings.by_convention.items()}
    return Readings(spread, readings.units, readings.remark or _bound_remark(texts, readings))


def look_like_numbers(cells: Cells) -> Bools:
    """For cells from several columns, where no unit can be known by being shared."""
    texts = ascii_digits(cells)
    money = rf"^-?(?:\D{{2,5}}(?:{MONEY_DIGITS})|(?:{MONEY_DIGITS}) ?\D{{1,5}})$"
    spellings, positions = distinct(texts)
    money_or_times = matches(spellings, money) | ~np.isnan(read_durations(spellings))
    is_money_or_time: Bools = np.append(money_or_times, False)[positions]
    return _any_numbers(texts).readable | is_money_or_time


def are_bare_numbers(cells: Cells) -> bool:
    """Whether every cell is digits, with at most a minus and a point, so that no other kind need be tried."""
    return bool(matches(cells, r"^-?\d{1,30}(?:\.\d+)?$").all())


def plain_numbers(cells: Cells, sample: Cells) -> Readings | None:
    """A column whose glimpse is all plain, in one cast: whole numbers, or decimals that prove the point."""
    has_point = any_contains(cells, ".")
    if has_point and not _proves_point(sample):
        return None
    with suppress(pa.ArrowInvalid):
        values = _finite(cells)
        return Readings({".": values, ",": np.broadcast_to(np.nan, len(values)) if has_point else values})
    return None


def plain_numbers_beside(markers: Cells, cells: Cells) -> Readings | None:
    """One column in one cast, although it has markers of a blank such as NA. None if the rest is not so plain."""
    return _if_plain(pc.if_else(pc.is_in(cells, markers), NO_TEXT, cells))


def code_like(cells: Cells) -> Bools:
    """Digits that a number would not keep: leading zeros, more than float64 holds, or a phone number's plus."""
    lengths = byte_lengths(cells)
    suspect = (as_bools(pc.starts_with(cells, "0")) & (lengths > 1)) | (lengths > 15)
    found = _matches_among(cells, suspect, r"^(?:0\d+|\d{16,})$")
    if any_contains(cells, "+") and not pc.starts_with(cells, "-").true_count:
        plus = as_bools(pc.starts_with(cells, "+"))
        phones = _matches_among(cells, plus, r"^\+[1-9](?: ?\d){7,14}$")
        if 2 * phones.sum() > plus.sum():
            found |= phones
    return found


def percent_signs(cells: Cells) -> Bools:
    return matches(cells, "[%％٪]")


def bounds(cells: Cells) -> Bools:
    """Cells such as <0.5, which give a limit in place of a measurement."""
    return matches(cells, rf"^(?:{_BOUND}|[＜＞])")


def _matches_among(cells: Cells, suspect: Bools, pattern: str) -> Bools:
    found = np.zeros(len(cells), bool)
    if suspect.any():
        found[suspect] = matches(cells.filter(suspect), pattern)
    return found


def _if_plain(cells: Cells) -> Readings | None:
    sample = glimpse(cells)
    return plain_numbers(cells, sample) if matches(sample, r"^[-+]?[\d.]+(?:[eE][-+]?\d+)?$").all() else None


def _proves_point(texts: Cells) -> bool:
    """The usual proof is tried first, because the full shapes are slow to compile."""
    if matches(texts, r"^-?\d+\.(?:\d\d?|\d{4,})$").any():
        return True
    return bool((matches(texts, _SHAPES["."]) & ~matches(texts, _SHAPES[","])).any())


def _finite(cells: Cells) -> Floats:
    values = np.asarray(cells.cast(pa.float64()), dtype=np.float64)
    return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values


def _any_numbers(texts: Cells) -> Readings:
    undecorated = matches(texts, r"^[-+]?[\d.,]+$")
    # Times are many, and no pattern below fits them.
    decorated = ~undecorated & ~_matches_among(texts, ~undecorated, r"\d:\d")
    digits = texts
    sign = np.ones(len(texts))
    units: list[str] = []
    if decorated.any():
        bare = int(undecorated.sum() - pc.equal(texts, "0").true_count)
        stripped, sign[decorated], units = _stripped(texts.filter(decorated), bare)
        digits = pc.replace_with_mask(texts, pa.array(decorated), stripped)
    by_mark = {}
    for mark, shape in _SHAPES.items():
        fitting = pc.if_else(matches(digits, shape), digits, NO_TEXT)
        for group_mark in ".,'’ ".replace(mark, ""):
            fitting = replaced(fitting, group_mark, "")
        by_mark[mark] = sign * _finite(replaced(fitting, ",", "."))
    readings = Readings(by_mark, units)
    if groups_with_points(units) and "." not in readings.proven:
        return Readings(by_mark | {".": np.where(matches(digits, r"\."), np.nan, by_mark["."])}, units)
    return readings


def _stripped(texts: Cells, bare: int) -> tuple[Cells, Floats, list[str]]:
    """The digits of each text that is a number, its sign, and the units among them."""
    if matches(texts, r"[-–—]\D*$").any():
        for pattern, meaning in _DASHES.items():
            texts = pc.replace_substring_regex(texts, pattern, meaning)
    part = captured(texts, _DECORATED)
    signs = pc.binary_join_element_wise(part["lead"], part["sign"], part["close"], part["tail"], "")
    well_signed = matches(signs, rf"^(?:[+{_MINUS}]?|\(\))$")
    # After a word, a hyphen joins a code: INV-100.
    well_signed &= ~matches(texts, r"^[A-Za-z]+-\d+$")
    spaced = matches(pc.binary_join_element_wise(part["gap"], part["space"], ""), " ")
    before = pc.if_else(well_signed, part["before"], NO_TEXT)
    is_number, units = units_among(before, part["digits"], part["after"], spaced, bare)
    sign = np.where(matches(signs, rf"[({_MINUS}]"), -1.0, 1.0)
    return pc.if_else(is_number, part["digits"], NO_TEXT), sign, units


def _with_durations(numbers: Readings, texts: Cells) -> Readings:
    """If most of the texts are times, those in hours; a bare number among them is hours too."""
    in_one_unit = numbers.readable.all() and len(numbers.units) < 2
    if in_one_unit and not any(re.fullmatch(HALF_DAY, unit.lower()) for unit in numbers.units):
        return numbers
    hours = read_durations(texts)
    is_time = ~np.isnan(hours)
    if is_time.sum() <= (numbers.readable & ~is_time).sum():
        return numbers
    others = _any_numbers(pc.if_else(is_time, NO_TEXT, texts))
    by_mark = {mark: np.where(is_time, hours, values) for mark, values in others.by_convention.items()}
    at = int(np.argmax(is_time.astype(int) + (hours % 1 > 0)))  # One with minutes, if there is one.
    example = f"{quoted(texts[at].as_py())} is {brief(hours[at])}"
    # 3:45 does not say whether it is hours and minutes; either way it is 3.75 of the larger.
    unsure = matches(texts.filter(is_time), r"^\d+:\d\d(?:[.,]\d+)?$").all()
    unit = f"{HOURS} (or minutes, if they are minutes and seconds)" if unsure else HOURS
    return Readings(by_mark, sorted({HOURS, *others.units}), f"holds times, read as {unit}: {example}")


def _bound_remark(texts: Cells, readings: Readings) -> str | None:
    limits = texts.filter(bounds(texts) & readings.readable)
    return f"has limits such as {quoted(limits[0].as_py())}, each read as the limit itself" if len(limits) else None
