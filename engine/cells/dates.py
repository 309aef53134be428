"""Dates as people write them: 2024-03-15, 15.03.2024, 3/15/24 2:30 PM, 15 Mar 2024, 2024년 3월 15일."""

import datetime
import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells.readings import Readings
from engine.cells.text import NO_TEXT, Cells, glimpse, half_width, matches
from engine.compute import Array, Floats

DATE_ORDERS = {"dmy": "The day comes first", "mdy": "The month comes first"}

_MONTH_NAMES = [
    "january januar janvier janv enero ene jänner",
    "february februar février févr febrero",
    "march märz mrz mär mars marzo",
    "april avril abril abr",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet juil julio",
    "august août agosto ago",
    "september septembre septiembre sept",
    "october oktober octobre octubre okt",
    "november novembre noviembre",
    "december dezember décembre diciembre dez déc dic",
]
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in [*names.split(), names[:3]]}
_WITH_TIME = (
    r"^(?P<day>.{4,40}?)(?:(?:t|,? +)(?P<half>오전|오후|午前|午後)? ?(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<clock>[ap]\.?m\.?)? ?(?:z|utc|gmt)?"
    r"(?:(?P<east>[-+]\d\d):?(?P<east_minutes>\d\d)?)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +| ?\(\w\)$| \w요일$")
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/]|\. ?)(\d\d?)\2(\d\d?)\.?|[년年] ?(\d\d?)[월月](?: ?(\d\d?)[일日])?)")
_RUN_TOGETHER = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")  # Read as a number unless a date is asked for.
_YEAR_MONTH = re.compile(r"((?:19|20)\d\d)[-/](\d\d)")
_DOTTED = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})|(\d\d)\.(\d\d)\.(\d\d)")
_SLASHED = re.compile(r"(\d\d?)([-/])(\d\d?)\2(\d{4}|\d\d)")
_DAY_THEN_NAME = re.compile(r"(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([^\W\d]+)\.?,?[- /]?(\d{4}|\d\d)")
_NAME_THEN_DAY = re.compile(r"([^\W\d]+)\.?[- /](?:(\d\d?)(?:st|nd|rd|th)?,?[- /])?(\d{4})")
_NAME_AND_YEAR = re.compile(r"([^\W\d]{3})-(\d\d)")  # As Excel shows a month.

Day = datetime.date | None


def read_dates(cells: Cells) -> Readings:
    if matches(glimpse(cells), r"^\d{4}-\d\d-\d\d").all():
        with suppress(pa.ArrowInvalid):
            values = np.asarray(cells.cast(pa.timestamp("us")))
            return Readings(dict.fromkeys(DATE_ORDERS, values))
    parts = pc.extract_regex(pc.utf8_lower(half_width(cells)), _WITH_TIME)
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))
    days = part["day"].dictionary_encode()
    both = [*map(_read_day, days.dictionary.to_pylist()), (None, None)]
    by_order = np.array(both, "datetime64[D]")[np.asarray(days.indices.fill_null(-1))]
    moments = by_order + _time_of_day(part)[:, None]
    return Readings({order: moments[:, at] for at, order in enumerate(DATE_ORDERS)})


def _time_of_day(part: dict[str, Cells]) -> Array:
    def number(name: str) -> Floats:
        given = pc.if_else(pc.equal(part[name], ""), NO_TEXT, part[name])
        return np.asarray(given.cast(pa.float64()).fill_null(0), dtype=np.float64)

    half = pc.binary_join_element_wise(part["half"], part["clock"], "")
    hour = np.where(matches(half, "."), number("hour") % 12 + 12 * matches(half, "[p후後]"), number("hour"))
    east = number("east") * 60 + np.copysign(number("east_minutes"), number("east"))
    seconds = (hour * 60 + number("minute") - east) * 60 + number("second")
    return np.asarray(np.round(seconds * 1e6).astype("timedelta64[us]"))


def _read_day(text: str) -> tuple[Day, Day]:
    """The date if the day comes before the month, and if it comes after."""
    text = _WEEKDAY.sub("", text)
    if found := _SLASHED.fullmatch(text):
        return _date(found[4], found[3], found[1]), _date(found[4], found[1], found[3])
    day = None
    if found := _YEAR_FIRST.fullmatch(text):
        day = _date(found[1], found[3] or found[5], found[4] or found[6] or "1")
    elif found := _RUN_TOGETHER.fullmatch(text):
        day = _date(found[1], found[2], found[3])
    elif found := _YEAR_MONTH.fullmatch(text):
        day = _date(found[1], found[2], "1")
    elif found := _DOTTED.fullmatch(text):
        # Everyone who writes dates with dots puts the day first.
        day = _date(found[3] or found[6], found[2] or found[5], found[1] or found[4])
    elif found := _DAY_THEN_NAME.fullmatch(text):
        day = _date(found[3], _MONTHS.get(found[2], 0), found[1])
    elif found := _NAME_THEN_DAY.fullmatch(text):
        day = _date(found[3], _MONTHS.get(found[1], 0), found[2] or "1")
    elif found := _NAME_AND_YEAR.fullmatch(text):
        day = _date(found[2], _MONTHS.get(found[1], 0), "1")
    return day, day


def _date(year: str, month: str | int, day: str) -> Day:
    # Excel's rule for two digits: 00 to 29 are this century.
    century = 0 if len(year) == 4 else 2000 if int(year) < 30 else 1900
    try:
        return datetime.date(century + int(year), int(month), int(day))
    except ValueError:
        return None
