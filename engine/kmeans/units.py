"""Which number columns are in like units, so that one's mean can be ranked against another's."""

from collections import defaultdict

import pandas as pd

from engine.columns import name_words
from engine.compute import sample_rows

_SAMPLED_ROWS = 5000
_FEWEST_TO_RANK = 4
_LONGEST_SCALE = 10
_UNITS = {"mm", "cm", "m", "km", "g", "kg", "usd", "eur", "gbp", "pct", "percent", "hours", "minutes", "score", "spend"}


def in_like_units(numbers: pd.DataFrame) -> list[str]:
    """The largest set that name one unit or are ratings on one scale; none unless there are more than three."""
    by_unit: dict[object, list[str]] = defaultdict(list)
    for name, cells in numbers.iloc[sample_rows(len(numbers), _SAMPLED_ROWS)].items():
        words = name_words(name)
        unit = next((word for word in [*words[-1:], *words[:1]] if word in _UNITS), None)
        is_rating = cells.min() in (0, 1) and 4 <= cells.max() <= _LONGEST_SCALE and (cells.dropna() % 1 == 0).all()
        if unit or is_rating:
            by_unit[unit or (cells.min(), cells.max())].append(str(name))
    largest = max(by_unit.values(), key=len, default=[])
    return largest if len(largest) >= _FEWEST_TO_RANK else []
