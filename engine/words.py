"""How values are written in sentences, rules and labels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

BLANK = "(blank)"


def exact(value: Any) -> str:
    """A cell or threshold in full, with no rounding that could put it on the wrong side of a split."""
    if pd.isna(value):
        return BLANK
    if isinstance(value, float | np.floating):
        if value and not 1e-9 < abs(float(value)) < 1e21:
            return repr(float(value))
        return np.format_float_positional(value + 0.0, trim="-")
    if isinstance(value, pd.Timestamp):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return str(value)


def grouped(value: Any) -> str:
    """As `exact`, with commas between the thousands of a number from 10,000, as `brief` has."""
    is_large = isinstance(value, int | float | np.number) and 10_000 <= abs(float(value)) < 1e15
    if not is_large:
        return exact(value)
    whole, point, fraction = exact(value).partition(".")
    return f"{int(whole):,}{point}{fraction}"


def brief(value: Any) -> str:
    """A calculated value at reading precision: four significant digits, or all the whole ones."""
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return f"{value:,.0f}" if 10_000 <= abs(float(value)) < 1e15 else exact(float(f"{value:.4g}"))
    return exact(value.round("s") if isinstance(value, pd.Timestamp) else value)


def percent(share: float, decimals: int = 0) -> str:
    """A share in percent. Only none is 0% and only all is 100%: the nearly so are <1% and >99%."""
    if pd.isna(share):
        return BLANK
    step = 10.0**-decimals
    rounded = round(100 * float(share), decimals)
    if share > 0 and rounded == 0:
        return f"<{step:.{decimals}f}%"
    if share < 1 and rounded == 100:
        return f">{100 - step:.{decimals}f}%"
    return f"{rounded + 0.0:.{decimals}f}%"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], last: str = "and", most: int = 5) -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(value: object, longest: int = 60) -> str:
    return f"“{shortened(value, longest)}”"


def shortened(value: object, longest: int) -> str:
    """On one line."""
    text = " ".join(exact(value).split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def unused_name(wanted: str, taken: Iterable[object]) -> str:
    """`wanted`, numbered if need be, so that an added column never replaces one of the user's."""
    names = {str(name).casefold() for name in taken}
    name = wanted
    number = 1
    while name.casefold() in names:
        number += 1
        name = f"{wanted} ({number})"
    return name
