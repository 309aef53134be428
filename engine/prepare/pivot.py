"""From a row for each purchase to a row for each customer, with a column for each item."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.cells import read_categories, write_cells
from engine.columns import column_class, kind_of
from engine.compute import Ints
from engine.errors import InputError
from engine.files import Limits, Sheet, distinct_names
from engine.prepare.decimals import sums
from engine.prepare.step import Outcome, Reshape
from engine.words import counted, quoted


@dataclass(frozen=True)
class Pivot(Reshape):
    """Each cell is the sum of `amount` for one customer and one item, or without it the number of such rows."""

    tag = "pivot"
    column_fields = ("customer", "item", "amount")
    absent_value = 0
    customer: str
    item: str
    amount: str | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.customer,)

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(name for name in (self.customer, self.item, self.amount) if name is not None)

    def describe(self) -> str:
        cells = "counting the rows" if self.amount is None else f"adding up {quoted(self.amount)}"
        return f"Pivot to a row for each {quoted(self.customer)} and a column for each {quoted(self.item)}, {cells}"

    def _run(self, sheet: Sheet, limits: Limits) -> Outcome:
        wide, notes = pivot(sheet, self.customer, self.item, self.amount, limits)
        # One item's amounts say nothing of another's, so none is counted as coming from the same column.
        return Outcome(wide, tuple(notes), dict.fromkeys(wide.frame.columns, ()))


def pivot(sheet: Sheet, customer: str, item: str, amount: str | None, limits: Limits) -> tuple[Sheet, list[str]]:
    """A row for each customer and a column for each item, summed or counted; and notes on what was left out."""
    if len({customer, item, amount}) < 3:
        raise InputError("The customer, the item and the amount must be different columns; change one.")
    if amount is not None and not column_class(kind_of(sheet.frame[amount])).is_amount:
        raise InputError(f"{quoted(amount)} does not hold numbers; choose another amount.")
    named = sheet.frame[[customer, item]].notna().all(axis="columns").to_numpy()
    if not named.any():
        raise InputError(f"No row has both {quoted(customer)} and {quoted(item)}; choose other columns.")
    notes = []
    if left_out := int((~named).sum()):
        notes.append(f"Left out {counted(left_out, 'row')} with a blank {quoted(customer)} or {quoted(item)}.")
        sheet = sheet.take(np.flatnonzero(named))
    rows, customers = _groups(sheet, customer)
    columns, items = _groups(sheet, item)
    if len(items) >= limits.columns:
        raise InputError(f"{quoted(item)} has {len(items):,} items, too many for columns; choose a coarser one.")
    limits.check_shape(len(customers), len(items))

    places = rows * len(items) + columns
    size = len(customers) * len(items)
    if amount is None:
        totals: Any = np.bincount(places, minlength=size)
    else:
        if blanks := int(sheet.frame[amount].isna().sum()):
            notes.append(f"A blank {quoted(amount)} adds nothing ({counted(blanks, 'row')}).")
        totals = sums(places, sheet.frame[amount].to_numpy(np.float64, na_value=0), size)
    names, _ = distinct_names([customer, *items])
    wide = pd.DataFrame(totals.reshape(len(customers), -1), columns=names[1:])
    wide.insert(0, customer, pd.Series(read_categories(write_cells(customers))[0]))
    return Sheet(wide, conventions=sheet.conventions).numbered(), notes


def _groups(sheet: Sheet, name: str) -> tuple[Ints, "pd.Series[str]"]:
    """Each row's place among the column's sorted values, and how each of those was written."""
    column = sheet.frame[name]
    codes, distinct = pd.factorize(column, sort=True)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return codes, pd.Series(distinct).astype("str")
    return codes, sheet.take(np.unique(codes, return_index=True)[1]).text(name)
