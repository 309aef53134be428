"""What each sign and function of a formula takes and gives.

Numbers are floats, and so are dates: they count microseconds, which a float holds exactly in our own centuries.
"""

from collections.abc import Callable
from enum import StrEnum
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.compute import Floats
from engine.errors import InputError
from engine.prepare.decimals import tidied
from engine.words import exact

_DAY = 86_400e6
_FIRST_MOMENT, _LAST_MOMENT = np.array(["0001-01-01", "9999-12-31"], "datetime64[us]").astype(np.float64)
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_MOST_DECIMALS = 15


class Type(StrEnum):
    NUMBER = "a number"
    DATE = "a date"
    CATEGORY = "a category"


class Signature(NamedTuple):
    takes: tuple[Type, ...]
    gives: Type
    work: Callable[..., Any]
    repeats_last: bool = False

    def fits(self, types: list[Type]) -> bool:
        more = len(types) - len(self.takes) if self.repeats_last else 0
        return types == [*self.takes, *self.takes[-1:] * more]


class Function(NamedTuple):
    example: str
    meaning: str
    signatures: list[Signature]


def from_dates(dates: "pd.Series[Any]") -> Floats:
    return np.where(dates.isna(), np.nan, dates.to_numpy("datetime64[us]").astype(np.float64))


def to_dates(moments: Floats) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.rint(moments).astype("datetime64[us]"))


def _days_later(moments: Floats, days: Floats) -> Floats:
    later = moments + days * _DAY
    return np.where((later >= _FIRST_MOMENT) & (later <= _LAST_MOMENT), later, np.nan)


def _rounded(values: Floats, decimals: Any = 0) -> Floats:
    """Halves go away from zero, as in a spreadsheet."""
    scale = 10.0 ** np.clip(np.trunc(decimals), -_MOST_DECIMALS, _MOST_DECIMALS)
    return np.asarray(np.copysign(np.floor(tidied(np.abs(values) * scale) + 0.5), values) / scale)


def _weekday(moments: Floats) -> pd.Categorical:
    codes = np.nan_to_num(to_dates(moments).day_of_week.to_numpy(np.float64), nan=-1).astype(np.int8)
    return pd.Categorical.from_codes(codes, pd.Index(_WEEKDAYS, dtype="str"), ordered=True)


def _bands(values: Floats, *given: Floats) -> pd.Categorical:
    if any(np.ndim(edge) for edge in given):
        raise InputError("the edges of bands are plain numbers, as in bands(age, 18, 65).")
    edges = tidied(np.array(given))
    if not (np.isfinite(edges).all() and (np.diff(edges) > 0).all()):
        raise InputError("the edges of bands have to rise, as in bands(age, 18, 65).")
    inner = [f"{exact(low)} to under {exact(high)}" for low, high in pairwise(edges)]
    names = [f"under {exact(edges[0])}", *inner, f"{exact(edges[-1])} or more"]
    codes = np.where(np.isnan(values), -1, np.searchsorted(edges, tidied(values), side="right"))
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"), ordered=True)


def _of_numbers(work: Callable[..., Any], count: int = 1) -> Signature:
    return Signature((Type.NUMBER,) * count, Type.NUMBER, work)


def _date_part(part: str) -> list[Signature]:
    return [Signature((Type.DATE,), Type.NUMBER, lambda moments: getattr(to_dates(moments), part).to_numpy(np.float64))]


def _extreme(pick: Any) -> list[Signature]:
    return [Signature((each, each), each, lambda *all_: reduce(pick, all_), True) for each in (Type.NUMBER, Type.DATE)]


SIGNS = {
    "+": [
        _of_numbers(np.add, 2),
        _of_numbers(np.positive),
        Signature((Type.DATE, Type.NUMBER), Type.DATE, _days_later),
        Signature((Type.NUMBER, Type.DATE), Type.DATE, lambda days, moments: _days_later(moments, days)),
    ],
    "-": [
        _of_numbers(np.subtract, 2),
        _of_numbers(np.negative),
        Signature((Type.DATE, Type.DATE), Type.NUMBER, lambda end, start: (end - start) / _DAY),
        Signature((Type.DATE, Type.NUMBER), Type.DATE, lambda moments, days: _days_later(moments, -days)),
    ],
    "*": [_of_numbers(np.multiply, 2)],
    "/": [_of_numbers(np.divide, 2)],
    "^": [_of_numbers(np.power, 2)],
}

FUNCTIONS = {
    "bands": Function(
        "bands(age, 18, 65)",
        "under 18, 18 to under 65, or 65 or more",
        [Signature((Type.NUMBER, Type.NUMBER), Type.CATEGORY, _bands, repeats_last=True)],
    ),
    "year": Function("year(sold)", "the year", _date_part("year")),
    "quarter": Function("quarter(sold)", "1 to 4", _date_part("quarter")),
    "month": Function("month(sold)", "1 to 12", _date_part("month")),
    "day": Function("day(sold)", "the day of the month", _date_part("day")),
    "hour": Function("hour(sold)", "0 to 23", _date_part("hour")),
    "weekday": Function("weekday(sold)", "Monday to Sunday", [Signature((Type.DATE,), Type.CATEGORY, _weekday)]),
    "round": Function("round(price, 2)", "to so many decimals", [_of_numbers(_rounded), _of_numbers(_rounded, 2)]),
    "abs": Function("abs(change)", "without its sign", [_of_numbers(np.abs)]),
    "sqrt": Function("sqrt(area)", "the square root", [_of_numbers(np.sqrt)]),
    "ln": Function("ln(price)", "the natural logarithm", [_of_numbers(np.log)]),
    "log10": Function("log10(price)", "the logarithm to base 10", [_of_numbers(np.log10)]),
    "exp": Function("exp(rate)", "e to this power", [_of_numbers(np.exp)]),
    "min": Function("min(price, 500)", "the least, or the earliest", _extreme(np.minimum)),
    "max": Function("max(price, 0)", "the greatest, or the latest", _extreme(np.maximum)),
}
