"""Time zones as a stamp names them: Z, +09:00, GMT+9, PST, Europe/Paris."""

import re
import zoneinfo
from functools import cache

import numpy as np
import pandas as pd

from engine.compute import Array

ZONE = r"z|(?:utc|gmt)? ?[-+−]\d\d?(?::?\d\d)?|utc|msk|мск|wib|wita|[a-z]{1,4}t|[a-z]+/[-+\w/]+"

# Where a name has several meanings, as CST and IST do, this is the one most often meant; a note says which.
_NAMES_BY_HOURS = {
    -10: "hst",
    -9: "akst",
    -8: "pst akdt",
    -7: "mst pdt",
    -6: "cst mdt",
    -5: "est cdt cot pet",
    -4: "edt ast",
    -3.5: "nst",
    -3: "adt art brt",
    -2.5: "ndt",
    0: "z ut utc gmt wet",
    1: "bst cet wat west",
    2: "cest eet cat sast",
    3: "eest eat msk мск trt",
    4: "gst",
    5: "pkt",
    5.5: "ist",
    7: "ict wib",
    8: "hkt sgt myt pht awst wita",
    9: "jst kst wit",
    9.5: "acst",
    10: "aest",
    10.5: "acdt",
    11: "aedt",
    12: "nzst",
    13: "nzdt",
}
_HOURS_EAST = {name: hours for hours, names in _NAMES_BY_HOURS.items() for name in names.split()}
_REGIONS = {"et": "America/New_York", "ct": "America/Chicago", "mt": "America/Denver", "pt": "America/Los_Angeles"}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+−])(\d\d?):?(\d\d)?")


def in_utc(moments: Array, zone: str) -> Array:
    """Clock times in a zone, which is in lower case, as UTC. Those in an unknown zone stay as they are."""
    if (hours := _hours_east(zone)) is not None:
        return np.asarray(moments - np.timedelta64(round(hours * 60), "m"))
    if region := _region(zone):
        summer_first = np.ones(moments.size, bool)
        local = pd.DatetimeIndex(moments.ravel()).tz_localize(region, summer_first, "shift_forward")
        return local.tz_convert(None).to_numpy().reshape(moments.shape)
    return moments


def zone_remark(zones: list[str]) -> str | None:
    """What became of times in these zones, unless nothing did."""
    unknown = [zone.upper() for zone in zones if _hours_east(zone) is None and not _region(zone)]
    if unknown:
        return f"has times in the unknown zone {unknown[0]}, which are taken as written"
    if all(_hours_east(zone) == 0 for zone in zones):
        return None
    named = [f", with {zone.upper()} as UTC{_HOURS_EAST[zone]:+g}" for zone in zones if _HOURS_EAST.get(zone)]
    return f"has times with a zone, which are given in UTC{''.join(named[:1])}"


def _hours_east(zone: str) -> float | None:
    if found := _OFFSET.fullmatch(zone):
        hours = int(found[2]) + int(found[3] or 0) / 60
        return hours if found[1] == "+" else -hours
    return _HOURS_EAST.get(zone)


def _region(zone: str) -> str | None:
    return _region_names().get(zone) if "/" in zone else _REGIONS.get(zone)


@cache
def _region_names() -> dict[str, str]:
    return {name.lower(): name for name in zoneinfo.available_timezones()}
