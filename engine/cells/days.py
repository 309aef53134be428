"""Days as people write them: 2024-03-15, 15.03.2024, 3/15/24, 15 Mar 2024, 2024년 3월 15일."""

import datetime
import re

_MONTH_NAMES = [
    "january januar janvier janv enero ene jänner gennaio gen janeiro januari",
    "february februar février févr febrero febbraio fevereiro fev februari",
    "march märz mrz mär mars marzo março maart mrt",
    "april avril abril abr aprile",
    "may mai mayo maggio mag maio mei maj",
    "june juni juin junio giugno giu junho",
    "july juli juillet juil julio luglio lug julho",
    "august août agosto ago augustus augusti",
    "september septembre septiembre sept settembre setembro set",
    "october oktober octobre octubre okt ottobre ott outubro out",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dez déc dic dicembre dezembro",
]
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in [*names.split(), names[:3]]}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +| ?\(\w\)$| \w요일$")
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/]|\. ?)(\d\d?)\2(\d\d?)\.?|[년年] ?(\d\d?)[월月](?: ?(\d\d?)[일日])?)")
_RUN_TOGETHER = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")  # Read as a number unless a date is asked for.
_YEAR_MONTH = re.compile(r"((?:19|20)\d\d)[-/](\d\d)")
_DOTTED = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})|(\d\d)\.(\d\d)\.(\d\d)")
_SLASHED = re.compile(r"(\d\d?)([-/])(\d\d?)\2(\d{4}|\d\d)")
_DAY_THEN_NAME = re.compile(r"(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([^\W\d]+)\.?,?[- /]?(\d{4}|\d\d)")
_NAME_THEN_DAY = re.compile(r"([^\W\d]+)\.?[- /](?:(\d\d?)(?:st|nd|rd|th)?,?[- /])?(\d{4})")
_NAME_AND_YEAR = re.compile(r"([^\W\d]{3})-(\d\d)")  # As Excel shows a month.
# What none of those fits, for ruling out many cells at once: a short text, one without digits, and most numbers.
NEVER_A_DAY = r"^(?:.{0,5}|[ -/:-~]*|-?\d{1,7}|\d{9,}|-?\d*\.\d*)$"

Day = datetime.date | None


def read_day(text: str) -> tuple[Day, Day]:
    """The date if the day comes before the month, and if it comes after."""
    text = _WEEKDAY.sub("", text).replace(" de ", " ")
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
