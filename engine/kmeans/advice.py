"""Which columns should form the groups, and how to prepare them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from engine.columns import Declared, PlaceColumn, TextColumn, column_class, kind_of
from engine.compute import sample_rows

_SAMPLED_ROWS = 5000
_FEWEST_ITEMS = 4
_NUMBERS_TO_OUTWEIGH_TEXT = 4
_LONG_TAIL = 2  # A skewness.


class AdviceReason(StrEnum):
    BASKETS = "baskets"  # Amounts bought, in rows of very different totals: shares group by taste.
    FEW_NUMBERS = "few numbers"  # So categories form the groups too, and ranges make numbers match them.
    TEXT = "text"  # What is written forms the groups, and the other columns describe them.
    NUMBERS = "numbers"  # Standard scaling gives each an equal say; those in `log` have long tails.


@dataclass(frozen=True)
class Advice:
    columns: list[str]
    shares: bool
    log: list[str]
    scale: str
    reason: AdviceReason


def advise(
    frame: pd.DataFrame, features: Sequence[str], target: str | None = None, declared: Declared | None = None
) -> Advice:
    """The target describes the groups and does not form them, unless it is one more item in a basket."""
    declared = declared or Declared()
    traits = {name: column_class(declared.kind_of(name) or kind_of(cells)) for name, cells in frame.items()}
    rows = frame.iloc[sample_rows(len(frame), _SAMPLED_ROWS)]
    used = [str(name) for name in frame if name in (*features, target)]
    numbers = [name for name in used if traits[name].is_amount]
    skews = rows[numbers].skew()
    bought = [name for name in numbers if skews[name] > 0.5 and _starts_near_zero(rows[name])]
    if len(bought) >= max(_FEWEST_ITEMS, 0.7 * len(numbers)) and _are_baskets(rows[bought]):
        return Advice(bought, shares=True, log=[], scale="standard", reason=AdviceReason.BASKETS)
    measured = [name for name in features if name in numbers and rows[name].nunique() > 2]
    if (written := [name for name in features if traits[name] is TextColumn]) and len(
        measured
    ) < _NUMBERS_TO_OUTWEIGH_TEXT:
        return Advice(written, shares=False, log=[], scale="standard", reason=AdviceReason.TEXT)
    located = [name for name in features if traits[name] is PlaceColumn]
    if len(measured) + len(located) < 2:
        return Advice(list(features), shares=False, log=[], scale="range", reason=AdviceReason.FEW_NUMBERS)
    skewed = [name for name in measured if name in bought and skews[name] > _LONG_TAIL]
    formed_by = [name for name in features if name in (*measured, *located)]
    return Advice(formed_by, shares=False, log=skewed, scale="standard", reason=AdviceReason.NUMBERS)


def _starts_near_zero(cells: "pd.Series[float]") -> bool:
    """As an amount bought does, with more values than a mere code has."""
    return bool(0 <= cells.min() < 0.2 * cells.mean() and cells.nunique() > 5)


def _are_baskets(amounts: pd.DataFrame) -> bool:
    """Whether the columns could share a unit, and some rows have far more in all than others."""
    means = amounts.mean()
    totals = amounts.sum(axis=1)
    share_a_unit = means.max() < 50 * means.median() and means.median() < 50 * means.min()
    return bool(share_a_unit and totals.std() > 0.3 * totals.mean())
