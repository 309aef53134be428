"""Cells that were filled in for want of a value, such as `000-0000` or `unknown`. They count as blanks."""

import numpy as np

from engine.cells import Cells, blank_markers, matches
from engine.compute import Array, Bools

_STANDS_IN = (
    r"^(?:tb[adc]|todo|not (?:known|given|available|provided|applicable|specified|listed)|unspecified|undisclosed"
    r"|no (?:name|phone|e-?mail|address|data|number)|unbekannt|inconnu|desconocido|x{3,}"
    r"|(?:no|none|no-?e?mail|no-?reply|unknown|null|n/?a|test|dummy)@.*|1900-01-01|1899-12-3[01]|9999-12-31)$"
)
_ONE_DIGIT_OVER = "|".join(f"{digit}{{5,}}" for digit in range(1, 10))
_MADE_UP_CODE = rf"^(?:0+|1?0{{6,}}|{_ONE_DIGIT_OVER}|0?1234567(?:8|89|890)?)$"
_FEWEST_USES = 5
_FAR_COMMONER = 5
_MOST_PLACEHOLDERS = 5


def by_wording(lower: Cells) -> Bools:
    return blank_markers(lower) | matches(lower, _STANDS_IN)


def by_digits(codes: Cells) -> Bools:
    return matches(codes, _MADE_UP_CODE)


def by_frequency(uses: Array) -> Bools:
    """The few values that very many rows have, in a column where the other rows nearly all have their own."""
    ranked = np.sort(uses)[::-1]
    for count in range(min(_MOST_PLACEHOLDERS, len(ranked) - 1), 0, -1):
        others = ranked[count:]
        stands_out = ranked[count - 1] >= max(_FEWEST_USES, _FAR_COMMONER * others[0])
        if stands_out and np.count_nonzero(others) >= max(_FEWEST_USES, others.sum() / 3):
            return np.asarray(uses >= ranked[count - 1])
    return np.zeros(len(uses), bool)
