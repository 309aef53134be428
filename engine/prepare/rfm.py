"""Recency, frequency and amount: each customer in a log of purchases, in three numbers."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.compute import Bools
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.prepare.decimals import tidied
from engine.prepare.step import Outcome, Reshape, dates_in, numbers_in
from engine.prepare.summarise import Groups
from engine.prepare.today import Today
from engine.words import counted, listing, quoted

# What tills write for a sale to nobody in particular. Taken for a name, it would be the best customer of all.
_NOBODY = {"-", "--", "?", "n/a", "#n/a", "null", "nan", "none", "unknown", "guest", "anonymous", "walk-in", "(blank)"}


@dataclass(frozen=True)
class RFM(Reshape):
    """`order` tells which rows are one purchase. With `quantity`, `amount` is the price of one."""

    tag = "rfm"
    column_fields = ("customer", "date", "amount", "order", "quantity")
    customer: str
    date: str
    amount: str
    order: str | None = None
    quantity: str | None = None
    as_of: Any = None

    def __post_init__(self) -> None:
        if any(self.needs.count(name) > 1 for name in self.needs):
            raise InputError("The customer, date, amount, order and quantity must be different columns; change one.")

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.customer,)

    @property
    def needs(self) -> tuple[str, ...]:
        return self.customer, self.date, *self._priced_by, *([] if self.order is None else [self.order])

    def describe(self) -> str:
        return f"Summarise to a row for each {quoted(self.customer)}, with recency, frequency and amount"

    def for_new_cases(self, stored: pd.DataFrame) -> Self:
        return replace(self, as_of=Today.of(stored[self.date], self.as_of).day)

    @property
    def _priced_by(self) -> tuple[str, ...]:
        return (self.amount,) if self.quantity is None else (self.quantity, self.amount)

    def _run(self, sheet: Sheet, limits: Limits) -> Outcome:
        frame = sheet.frame
        days = dates_in(frame[self.date]).dt.normalize()
        if days.isna().all():
            raise InputError(f"No row has a {quoted(self.date)}; choose another column.")
        today = Today.of(days, self.as_of)
        amounts, is_return = self._amounts(frame)
        customers = frame[self.customer]
        placeholders = _placeholders(customers)
        has_customer = (customers.notna() & ~customers.isin(placeholders)).to_numpy()
        has_bought = has_customer & customers.isin(customers[~is_return].unique()).to_numpy()
        if not has_bought.any():
            raise InputError(f"No row is a purchase with a {quoted(self.customer)}; choose other columns.")

        groups = Groups(sheet, self.keys, has_bought)
        bought_on = days.mask(is_return)
        measures = {
            "recency": today.days_since(groups.reduced(bought_on, "max")),
            "frequency": self._purchases(groups, frame, bought_on, is_return),
            "amount": groups.total(amounts),
        }
        summary = groups.key_sheet().beside(pd.DataFrame(measures))

        notes = [self._definitions(), today.note]
        if returns := int((is_return & has_bought).sum()):
            notes.append(
                f"A negative row is a return: it lowers the amount and is no purchase ({counted(returns, 'row')})."
            )
        if nameless := int((~has_customer).sum()):
            spellings = listing(["blank", *map(quoted, placeholders)], "or")
            notes.append(f"Left out {counted(nameless, 'row')} whose {quoted(self.customer)} is {spellings}.")
        if only_returned := customers[has_customer & ~has_bought].nunique():
            notes.append(f"Left out {counted(only_returned, 'customer')} with nothing but returns.")
        if undated := int((days.isna() & has_bought).sum()):
            notes.append(
                f"A row with a blank {quoted(self.date)} still adds to the amount ({counted(undated, 'row')})."
            )
        if unpriced := int((amounts.isna() & has_bought).sum()):
            notes.append(f"A row with a blank amount adds nothing to it ({counted(unpriced, 'row')}).")
        sources = [self.keys, (self.date,), (), self._priced_by]
        return Outcome(summary, tuple(notes), dict(zip(summary.frame.columns, sources, strict=True)))

    def _amounts(self, frame: pd.DataFrame) -> tuple["pd.Series[float]", Bools]:
        """Each row's amount, and whether it is a return. Some logs put the minus on both the price and the quantity."""
        factors = [numbers_in(frame[name]).to_numpy() for name in self._priced_by]
        is_return = np.any([factor < 0 for factor in factors], axis=0)
        with np.errstate(over="ignore", invalid="ignore"):
            sizes = np.abs(factors[0] if self.quantity is None else tidied(factors[0] * factors[1]))
        return pd.Series(np.where(is_return, -sizes, sizes), frame.index), is_return

    def _purchases(self, groups: Groups, frame: pd.DataFrame, bought_on: "pd.Series[Any]", is_return: Bools) -> Any:
        """Orders, and for the rows that name none, days. Everybody here has bought at least once."""
        if self.order is None:
            return np.maximum(groups.distinct(bought_on), 1)
        orders = frame[self.order]
        unnumbered = groups.distinct(bought_on.where(orders.isna().to_numpy()))
        return np.maximum(groups.distinct(orders.mask(is_return)) + unnumbered, 1)

    def _definitions(self) -> str:
        purchases = "days with a purchase" if self.order is None else f"purchases, by {quoted(self.order)}"
        amount = " × ".join(map(quoted, self._priced_by))
        return (
            f"Recency is the days since the last purchase, frequency the number of {purchases}, "
            f"and amount the total of {amount}."
        )


def _placeholders(customers: "pd.Series[Any]") -> list[Any]:
    names = pd.Series(customers.dropna().unique())
    return names[names.astype("str").str.strip().str.lower().isin(_NOBODY)].tolist()
