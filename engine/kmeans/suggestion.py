"""Which columns should form the groups, and how to prepare them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from engine.columns import Kind, kind_of, name_words
from engine.compute import sample_rows
from engine.words import listing, quoted

_FEWEST_ITEMS = 4
_BUYER_WORDS = {"customer", "client", "user", "member", "buyer", "shopper", "account", "kunde", "id"}


@dataclass(frozen=True)
class Advice:
    columns: list[str]
    shares: bool
    log: list[str]
    scale: str
    reason: str


def advise(frame: pd.DataFrame, features: Sequence[str], target: str | None = None) -> Advice:
    """The target describes the groups and does not form them, unless it is one more item in a basket."""
    rows = frame.iloc[sample_rows(len(frame), 5000)]
    numbers = [str(name) for name in frame if name in (*features, target) and kind_of(frame[name]) == Kind.NUMBER]
    skews = rows[numbers].skew()
    # An amount bought starts near zero, has a long tail, and is no mere code.
    amounts = [
        name
        for name in numbers
        if 0 <= rows[name].min() < 0.2 * rows[name].mean() and rows[name].nunique() > 5 and skews[name] > 0.5
    ]
    if len(amounts) >= max(_FEWEST_ITEMS, 0.7 * len(numbers)):
        means, totals = rows[amounts].mean(), rows[amounts].sum(axis=1)
        if (
            means.max() < 50 * means.median()
            and means.median() < 50 * means.min()
            and totals.std() > 0.3 * totals.mean()
        ):
            reason = (
                "These columns look like amounts bought, and some rows buy far more than others. "
                "Shares of each row group by taste instead of by volume."
            )
            return Advice(amounts, True, [], "standard", reason)
    measured = [name for name in features if name in numbers and rows[name].nunique() > 2]
    if len(measured) < 2:
        reason = (
            "There are few number columns, so categories form the groups too, and numbers are scaled by range to match."
        )
        return Advice(list(features), False, [], "range", reason)
    skewed = [name for name in measured if name in amounts and skews[name] > 2]
    reason = "Standard scaling gives each number column an equal say, whatever its units."
    if skewed:
        reason += (
            f" Logarithms keep a few large values of {listing(map(quoted, skewed))} from forming groups of their own."
        )
    return Advice(measured, False, skewed, "standard", reason)


def long_layout(frame: pd.DataFrame) -> tuple[str, str] | None:
    """The customer and item columns, if the table seems to have a row for each purchase."""
    if not 2 <= frame.shape[1] <= 6 or len(frame) < 12:
        return None
    counts = frame.nunique().sort_values(ascending=False, kind="stable")
    repeated = [str(name) for name in counts.index if 3 <= counts[name] <= len(frame) / 2]
    items = [name for name in repeated if kind_of(frame[name]) == Kind.CATEGORY]
    buyers = [name for name in repeated if _BUYER_WORDS & set(name_words(name)) or name.startswith(("고객", "顧客"))]
    items = [name for name in items if name not in buyers[:1]]
    return (buyers[0], items[0]) if buyers and items else None
