"""The spreadsheet number format under which a value looks just as its cell was typed."""

import datetime
import re
from decimal import Decimal
from functools import cache

SPREADSHEET_DIGITS = 15
# Spreadsheets disagree about the days before this one, because Excel takes 1900 for a leap year.
FIRST_SPREADSHEET_DAY = datetime.datetime(1900, 3, 1)

_CURRENCY_SIGN = "[$£¥€₩₹₽₺₫฿₪₴₱₦]"
_DAY_AND_TIME = re.compile(r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})(?:([ T])(\d\d?):\d\d(:\d\d)?)?", re.ASCII)


def shown_number(text: str, decimal: str) -> tuple[float, str] | None:
    """The number that a spreadsheet would hold for the text, and its format; None if none shows it so."""
    found = _number_shape(decimal).fullmatch(text)
    if not found:
        return None
    whole = re.sub(r"\D", "", found["whole"])
    decimals = found["decimals"] or ""
    number = Decimal(f"{found['minus']}{whole}.{decimals}")
    if len(whole + decimals) > SPREADSHEET_DIGITS or (found["minus"] and not number):
        return None
    pattern = "0" if whole == found["whole"] else "#,##0"
    if decimals:
        pattern += "." + "0" * len(decimals)
    if found["after"].endswith("%"):
        number /= 100
    after = _literal(found["after"].removesuffix("%")) + "%" * found["after"].endswith("%")
    return float(number), _literal(found["before"]) + pattern + after


def date_format(text: str, moment: datetime.datetime) -> str | None:
    """The format that shows `moment` as the text that it was read from, if there is one."""
    found = _DAY_AND_TIME.fullmatch(text)
    if not found or moment < FIRST_SPREADSHEET_DAY:
        return None
    first, mark, second, third, gap, hour, seconds = found.groups()
    day_first = (int(first), int(second)) == (moment.day, moment.month)
    letters = "ymd" if len(first) == 4 else "dmy" if day_first else "mdy"
    day = _literal(mark).join(letter * len(part) for letter, part in zip(letters, (first, second, third), strict=True))
    if not gap:
        return day
    return f"{day}{_literal(gap)}{'h' * len(hour)}:mm{':ss' if seconds else ''}"


@cache
def _number_shape(decimal: str) -> re.Pattern[str]:
    group = re.escape("." if decimal == "," else ",")
    return re.compile(
        rf"(?P<minus>-?)(?P<before>(?:{_CURRENCY_SIGN} ?)?)(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)"
        rf"(?:{re.escape(decimal)}(?P<decimals>\d+))?(?P<after>(?: ?(?:%|{_CURRENCY_SIGN}))?)",
        re.ASCII,
    )


def _literal(text: str) -> str:
    return "".join("\\" + character for character in text)
