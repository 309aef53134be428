"""Categories that have an order: the words of a known scale, or bands of numbers."""

import re
from typing import Any

import pandas as pd

_SCALES = (
    "lowest|very low|low|medium|moderate|mid|high|very high|highest",
    "xs|s|m|l|xl|xxl",
    "tiny|small|medium|large|big|huge",
    "very poor|very bad|poor|bad|below average|fair|average|above average|good|very good|excellent",
    "never|rarely|seldom|sometimes|often|usually|always",
    "strongly disagree|disagree|neutral|agree|strongly agree",
    "cold|cool|mild|warm|hot",
    "bronze|silver|gold|platinum",
    "초졸|중졸|고졸|전문대졸|대졸|석사|박사",
    "中卒|高卒|短大卒|大卒|院卒",
    "하|중|상",
    "低|中|高",
    "小|中|大",
)
_BAND = re.compile(r"(\d+)(?: ?[-~–〜] ?\d+\D*|\+|대|代)?$")


def suggest_order(column: "pd.Series[Any]") -> list[Any] | None:
    """The order of categories such as low, medium and high, or 20~29 and 30~39; None if they have none."""
    if not isinstance(column.dtype, pd.CategoricalDtype) or not 3 <= len(column.cat.categories) <= 20:
        return None
    levels = list(column.cat.categories)
    keys = [str(level).casefold().replace("_", " ") for level in levels]
    for scale in (each.split("|") for each in _SCALES):
        if set(keys) <= set(scale):
            return [level for _, level in sorted(zip(map(scale.index, keys), levels, strict=True))]
    starts = [int(found[1]) for key in keys if (found := _BAND.match(key))]
    if len(set(starts)) == len(levels) and not all(map(str.isdigit, keys)):
        return [level for _, level in sorted(zip(starts, levels, strict=True))]
    return None
