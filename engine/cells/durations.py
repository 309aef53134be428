"""Times of day and durations, in hours: 08:15, 2:30 PM, 36:30:00, 1h 30m, PT45M, 9시 30분."""

import numpy as np
import pyarrow.compute as pc

from engine.cells.text import Cells, captured, matches, parsed
from engine.compute import Bools, Floats

MORNING = r"a\.? ?m\.?|오전|午前|上午|早上|凌晨|清晨|π\.μ\.|vorm\.|öö|ص"
AFTERNOON = r"p\.? ?m\.?|오후|午後|下午|中午|傍晚|晚上|μ\.μ\.|nachm\.|ös|م"
HALF_DAY = f"{MORNING}|{AFTERNOON}"
O_CLOCK = r"uhr|uur|h|hs|hrs?|ч\.?|น\."

_CLOCK = (
    rf"^(?P<minus>[-−]?)(?:(?P<days>\d{{1,9}}) ?(?:days?,?|d) \+?)?(?P<half>{HALF_DAY})? ?(?P<first>\d{{1,5}})"
    rf"(?::(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))?)?"
    rf" ?(?:(?P<late_half>{HALF_DAY})|{O_CLOCK})?$"
)
_AMOUNT = r"\d{1,9}(?:\.\d+)?"
_SPELLED = (
    rf"^(?P<minus>[-−]?)(?P<half>{HALF_DAY})? ?p?(?:(?P<days>{_AMOUNT}) ?(?:d|days?|일|日|天),? ?)?t?"
    rf"(?:(?P<hours>{_AMOUNT}) ?(?:h|hrs?|hours?|std\.?|ч\.?|시간?|時間?|小时|小時|点),? ?(?P<bare_minutes>[0-5]\d$)?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?(?:m|mn|mins?\.?|minutes?|мин\.?|분|分钟?),? ?)?"
    rf"(?:(?P<seconds>{_AMOUNT}) ?(?:s|secs?|seconds?|sek\.?|сек\.?|초|秒))?$"
)
_MAYBE_TIME = rf"(?i)\d:\d\d|\d ?(?:[dhms]|[чмс일日天시時小点분分초秒]|{HALF_DAY})"
_SECONDS_IN = {"days": 86_400, "hours": 3600, "minutes": 60, "bare_minutes": 60, "seconds": 1}


def read_durations(texts: Cells) -> Floats:
    """Each text in hours, or NaN. With nothing longer beside it, 3:45 may as well be 3.75 minutes."""
    hours = np.full(len(texts), np.nan)
    likely = matches(texts, _MAYBE_TIME)
    if likely.any():
        lowered = pc.utf8_lower(texts.filter(likely))
        seconds = _clock_seconds(lowered)
        if (rest := np.isnan(seconds)).any():
            seconds[rest] = _spelled_seconds(lowered.filter(rest), among_times=not rest.all())
        hours[likely] = seconds / 3600
    return hours


def hours_since_midnight(hour: Floats, half: Cells) -> Floats:
    """By the 24-hour clock, for an hour that may come with AM, PM or their like."""
    afternoon = matches(half, f"^(?:{AFTERNOON})")
    return np.where(matches(half, "."), hour % 12 + 12 * afternoon, hour)


def _clock_seconds(texts: Cells) -> Floats:
    part = captured(texts, _CLOCK)
    half = pc.binary_join_element_wise(part["half"], part["late_half"], "")
    has_half = matches(half, ".")
    first = hours_since_midnight(parsed(part["first"]), half)
    second = parsed(part["second"])
    third = parsed(part["third"])
    fraction = np.nan_to_num(parsed(pc.binary_join_element_wise("0.", part["fraction"], "")))
    two_parts = ~np.isnan(second) & np.isnan(third)
    seconds = first * 3600 + np.nan_to_num(second) * 60 + np.nan_to_num(third) + fraction * np.where(two_parts, 60, 1)
    if not has_half.any() and _are_minutes(first[two_parts], fraction[two_parts], first[third > 0]):
        seconds[two_parts] /= 60
    seconds[np.isnan(second) & ~has_half] = np.nan
    days = np.nan_to_num(parsed(part["days"]))
    # Python and pandas write an hour less than nothing as -1 days +23:00:00.
    sign = _signs(part["minus"])
    return np.asarray(np.where(days > 0, sign * days * 86_400 + seconds, sign * seconds))


def _are_minutes(firsts: Floats, fractions: Floats, hours_of_longer: Floats) -> bool:
    """Whether cells of two parts are minutes and seconds: 59:30 is, beside 1:02:10; 08:15 is not, beside 9:00:30."""
    if not len(firsts) or not len(hours_of_longer) or firsts.max() >= 60:
        return False
    return bool(fractions.any() or hours_of_longer.max() <= 5)


def _spelled_seconds(texts: Cells, among_times: bool) -> Floats:
    part = captured(texts, _SPELLED)
    amounts = np.array([parsed(part[name]) for name in _SECONDS_IN])
    amounts[1] = hours_since_midnight(amounts[1], part["half"])
    given: Bools = ~np.isnan(amounts)
    seconds = _signs(part["minus"]) * (np.array(list(_SECONDS_IN.values())) @ np.nan_to_num(amounts))
    # A column that is all in one unit, such as 45 min, keeps its numbers as written.
    # And 3m beside 2d may be codes, unless some cell has two parts or a clearer unit.
    several_units = given.any(axis=1).sum() > 1
    is_plain = (given.sum(axis=0) > 1).any() or matches(texts, r"[^\d .dms]").any()
    is_coded = matches(texts, rf"^(?:pt|{HALF_DAY})").any()
    is_time = given.any(axis=0) & bool(among_times or is_coded or (several_units and is_plain))
    return np.where(is_time, seconds, np.nan)


def _signs(minus: Cells) -> Floats:
    return np.where(matches(minus, "."), -1.0, 1.0)
