"""Which signs and words beside a number are its unit, and which make it a code."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells.text import Cells, distinct, matches
from engine.compute import Bools

# Before a whole number, only a list can tell a currency (AED 100) from the start of a code (SKU 100).
_CURRENCY_WORDS = (
    "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF IDR ILS INR ISK JPY KES KRW KZT LKR "
    "MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR "
    "Fr Ft Kč [Kk]r KSh Ksh lei RM Rp Rs S/ Tk TL zł đ грн лв руб 원 円 元"
)
# Korean and Japanese code pages keep the won and yen signs where ASCII has the backslash.
CURRENCY = rf"(?:[A-Z]{{1,3}} ?)?\p{{Sc}}(?: ?[A-Z]{{2,3}})?|\\|(?:{_CURRENCY_WORDS.replace(' ', '|')})\.?"
UNIT = (
    rf"{CURRENCY}|[%‰]|[kmµ]?g|lbs?|oz|[kcm]?m|m[²³2]|[㎡㎏㎝㎞℃]|°[CF]?|ft|ml|km/h|mph|kWh?"
    r"|h|hrs?|hours?|min|ms|sec|days?|months?|years?|yrs?|pcs|[개명세년평건회점歳人個年件回点]"
)
MONEY_DIGITS = r"[1-9]\d{0,2}(?:[.,' ]\d{3})+(?:[.,]\d\d?)?|\d+[.,]\d\d"

_GROUPED_WITH_POINTS = {"Rp", "IDR", "đ", "₫", "VND", "CLP", "COP", "Ft", "HUF", "ISK"}
_KNOWN = rf"^(?:{CURRENCY}|%)?\|(?:{UNIT})?$"
_SPELLING_OF_UNIT = r"^[\pL\p{Sc}°/][\pL\pM\p{Sc}\p{No}°/.%\"״ ]*$"
_MULTIPLIER = (
    r"(?i)^(?:[kmb]|bn|mn|mil|mio|mrd|mln|tsd|tys|thousand|[mb]illi\w+|lakhs?|crores?"
    r"|тыс|млн|млрд|[千万萬億亿천만억].?)(?:[. ]|$)"
)
_LONGEST_PREFIX = 4
_LONGEST_SUFFIX = 10
_MOST_BANDS = 12


def units_among(before: Cells, digits: Cells, after: Cells, spaced: Bools, bare: int) -> tuple[Bools, list[str]]:
    """Which of a column's distinct cells have nothing beside their digits but a unit; and the units.

    `spaced` marks those with a space between digits and affix; `bare` counts the cells that are only a number.
    """
    affixes, codes = distinct(pc.binary_join_element_wise(before, after, "|"))
    uses = np.bincount(codes + 1, minlength=len(affixes) + 1)[1:]
    accepted = matches(affixes, _KNOWN)
    has_affix = np.asarray(pc.not_equal(affixes, "|"), dtype=bool)
    if not accepted.all():
        commonest = affixes[int(np.argmax(uses * has_affix))].as_py()
        forms = np.array([_same_word(affix, commonest) for affix in affixes.to_pylist()])
        sharing = np.append(forms, False)[codes]
        whole_column = uses[has_affix & ~forms].sum() <= 0.02 * sharing.sum()
        bare += uses[~has_affix].sum()
        prefix, suffix = commonest.split("|")
        if whole_column and _is_unit(prefix, suffix, digits.filter(sharing), bool(spaced[sharing].any()), bare):
            accepted |= forms
    units: list[str] = []
    for at in sorted(np.flatnonzero(accepted & has_affix), key=lambda at: -uses[at]):
        unit = affixes[at].as_py().replace("|", "")
        if not any(_same_word(unit, other) for other in units):
            units.append(unit)
    return np.append(accepted, False)[codes], sorted(units)


def groups_with_points(units: list[str]) -> bool:
    """Whether they are money too small to have thousandths, whose users write 12.500 for twelve and a half thousand."""
    return bool(units) and all(unit.removesuffix(".") in _GROUPED_WITH_POINTS for unit in units)


def _same_word(first: str, second: str) -> bool:
    """Alike but for case, a full stop or a plural's ending."""
    shorter, longer = sorted((word.casefold().removesuffix(".") for word in (first, second)), key=len)
    if not longer.startswith(shorter):
        return False
    ending = longer.removeprefix(shorter)
    stem = len(shorter.strip("|"))
    return not ending or (ending == "s" and stem >= 2) or (ending.isalpha() and len(ending) <= 2 < stem)


def _is_unit(before: str, after: str, digits: Cells, spaced: bool, bare: int) -> bool:
    """Whether an affix that a column shares is a unit, as in `12 лв`, and not part of a name, as in `Room 12`."""
    if len(before) > _LONGEST_PREFIX or len(after) > _LONGEST_SUFFIX or bare > len(digits):
        return False
    affix = before + after
    is_english_word = affix.isascii() and affix.isalpha()  # Which spares compiling every alphabet.
    if not is_english_word and not matches(pa.array([affix]), _SPELLING_OF_UNIT)[0]:
        return False
    if matches(digits, r"^0\d").any():
        return False
    # Beside a bare 900, 1.5k is not 1.5.
    if re.match(_MULTIPLIER, after) and (bare or len(digits) < 3):
        return False
    if " " in after:  # 1 200 F CFA is an amount, and 12 Main St is not.
        return _look_like_money(digits)
    if before and not matches(pa.array([f"{before}|"]), _KNOWN)[0]:
        is_word = re.fullmatch("[A-Za-z][a-z]{3,}", before)  # Room 1.01
        starts_code = len(before) == 1 and not spaced and not matches(digits, r"\d\D\d+\D").any()  # E11.65
        return not is_word and not starts_code and _look_like_money(digits)
    if before or spaced or matches(digits, r"\D").any():
        return True
    # Joined to whole numbers: 4G and 12B are codes, and 2nd and 20대 are bands.
    is_letter = len(after) == 1 and after.isascii()
    return not is_letter and (len(digits) > _MOST_BANDS or bool(matches(digits, r"\d{3}").any()))


def _look_like_money(digits: Cells) -> bool:
    """Some have cents or thousands, and the rest are whole; section 1.2 and version 3.10.1 are not so."""
    money = matches(digits, rf"^(?:{MONEY_DIGITS})$")
    return bool(money.any() and (money | matches(digits, r"^\d+$")).all())
