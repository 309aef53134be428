"""Dates, with or without a time and a zone: 2024-03-15T09:00Z, 3/15/24 2:30 PM, 2024/03/10 1:05:09 PM GMT+9."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells.days import NEVER_A_DAY, read_day
from engine.cells.durations import HALF_DAY, O_CLOCK, hours_since_midnight
from engine.cells.readings import Readings
from engine.cells.text import NO_TEXT, Cells, as_bools, ascii_digits, captured, distinct, glimpse, matches, parsed
from engine.cells.zones import ZONE, in_utc, zone_remark
from engine.compute import Array

DATE_ORDERS = {"dmy": "The day comes first", "mdy": "The month comes first"}

_UP_TO_HOUR = rf"^(?P<day>.{{4,40}}?)(?:t|,? +(?:(?:at|um|à|-) )?)(?P<half>{HALF_DAY})? ?(?P<hour>[01]?\d|2[0-3])$"
_AFTER_HOUR = (
    rf"^(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))? ?(?:(?P<half>{HALF_DAY})|{O_CLOCK})?"
    rf" ?[(\[]?(?P<zone>{ZONE})?[)\]]?(?P<zone_again> ?\(.+\)| ?\[.+\]| [a-z]{{1,4}}[tc])?$"
)
# Stamps from logs, and the same with the day before the time.
_REARRANGED = {
    r"^(\w{3} \w{3}) +(\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$": r"\1 \2 \4 \3",
    r"^\[?(\d\d/\w{3}/\d{4}):([^\]]+)\]?$": r"\1 \2",
}


def read_dates(cells: Cells) -> Readings:
    sample = glimpse(cells)
    if (standard := _iso_dates(cells, sample)) is not None:
        return standard
    cells = ascii_digits(cells)
    for pattern, rearranged in _REARRANGED.items():
        if matches(sample, pattern).any():
            cells = pc.replace_substring_regex(cells, pattern, rearranged)
    # Stamps seldom repeat, but their halves on each side of the first colon do, and each is read once.
    halves = pc.split_pattern(cells, ":", max_splits=1)
    timed = as_bools(pc.equal(pc.list_value_length(halves), 2))
    moments = _read_days(pc.if_else(timed, NO_TEXT, cells))
    remark = None
    if timed.any():
        halves = halves.filter(timed)
        moments[timed], remark = _read_stamps(pc.list_element(halves, 0), pc.list_element(halves, 1))
    return Readings({order: moments[:, at] for at, order in enumerate(DATE_ORDERS)}, remark=remark)


def _iso_dates(cells: Cells, sample: Cells) -> Readings | None:
    """The common case in one cast."""
    if not matches(sample, r"^\d{4}-\d\d-\d\d").all():
        return None
    zones = captured(sample, r":\d\d(?:\.\d+)?(?P<zone>Z|[-+][\d:]+)$")["zone"].drop_null().unique()
    with suppress(pa.ArrowInvalid):
        values = np.asarray(cells.cast(pa.timestamp("us", "UTC" if len(zones) else None)).cast(pa.timestamp("us")))
        return Readings(dict.fromkeys(DATE_ORDERS, values), remark=zone_remark(pc.utf8_lower(zones).to_pylist()))
    return None


def _read_days(texts: Cells) -> Array:
    """A row for each text, with its day under each of the date orders."""
    spellings, positions = distinct(texts)
    days = np.full((len(spellings) + 1, len(DATE_ORDERS)), "NaT", "datetime64[D]")
    possible = np.flatnonzero(~matches(spellings, NEVER_A_DAY))
    if len(possible):
        days[possible] = [*map(read_day, pc.utf8_lower(spellings.take(possible)).to_pylist())]
    return days.astype("datetime64[us]")[positions]


def _read_stamps(up_to_hour: Cells, after_hour: Cells) -> tuple[Array, str | None]:
    starts, start_of = distinct(up_to_hour)
    ends, end_of = distinct(after_hour)
    start = captured(pc.utf8_lower(starts), _UP_TO_HOUR)
    end = captured(pc.utf8_lower(ends), _AFTER_HOUR)
    hours = hours_since_midnight(parsed(start["hour"]), start["half"])[start_of]
    if matches(end["half"], ".").any():
        hours = hours_since_midnight(hours, end["half"].take(end_of))
    seconds = parsed(end["minute"]) * 60 + np.nan_to_num(parsed(pc.replace_substring(end["second"], ",", ".")))
    microseconds = np.round((hours * 3600 + seconds[end_of]) * 1e6)
    moments = _read_days(start["day"])[start_of] + microseconds.astype("timedelta64[us]")[:, None]

    zones, zone_of_end = distinct(end["zone"])
    zone_of = zone_of_end[end_of]
    for at, zone in enumerate(zones.to_pylist()):
        if zone:
            moments[zone_of == at] = in_utc(moments[zone_of == at], zone)
    return moments, zone_remark([zone for zone in zones.to_pylist() if zone])
