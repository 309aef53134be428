"""From a row for each purchase to a row for each customer."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.cells import read_categories, write_cells
from engine.columns import column_class, kind_of, name_words
from engine.compute import Floats, Ints, sample_rows
from engine.errors import InputError
from engine.files import Limits, Sheet, distinct_names
from engine.prepare.entry import is_measured
from engine.words import counted, quoted

_FEWEST_ROWS = 12
_MOST_COLUMNS = 8
_CUSTOMER_WORDS = "customer client cliente user member buyer shopper account kunde kundennr 고객 회원 顧客 会員 客户"
_ITEM_WORDS = "item product category article sku shop store artikel produkt produit producto 상품 품목 商品 品目"
_ID_WORDS = "id no nr number code key invoice order zip 번호 코드 番号"
_TOTAL_WORDS = "amount total sales revenue spend spent value sum betrag umsatz montant importe 금액 매출 金額 売上 金额"
_COUNT_WORDS = "quantity qty units count menge anzahl quantité cantidad 수량 数量"
_RATE_WORDS = "unit each per rate discount age year month day week hour jahr einzelpreis stückpreis 단가 単価 单价"
_PRICE_WORDS = "price cost preis prix precio 가격 価格"


class PivotColumns(NamedTuple):
    customer: str
    item: str
    amount: str | None  # None counts the rows.


def suggest_pivot(frame: pd.DataFrame) -> PivotColumns | None:
    """The columns to pivot by, if the table seems to have a row for each purchase."""
    if not 2 <= frame.shape[1] <= _MOST_COLUMNS or len(frame) < _FEWEST_ROWS:
        return None
    counts = frame.nunique().sort_values(ascending=False, kind="stable")
    repeated = [str(name) for name in counts.index if 3 <= counts[name] <= len(frame) / 2]
    customers = [name for name in repeated if _is_named(name, _CUSTOMER_WORDS)]
    customers += [name for name in repeated if _is_named(name, "id") and not _is_named(name, _ITEM_WORDS)]
    items = [name for name in repeated if name not in customers[:1] and not is_measured(frame[name])]
    if not customers or not items:
        return None
    item = max(items, key=lambda name: _is_named(name, _ITEM_WORDS))
    rest = frame.drop(columns=[customers[0], item]).iloc[sample_rows(len(frame), 5000)]
    return PivotColumns(customers[0], item, _likely_amount(rest.select_dtypes("number")))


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
        totals = _sums(places, sheet.frame[amount].to_numpy(np.float64, na_value=0), size)
    names, _ = distinct_names([customer, *items])
    wide = pd.DataFrame(totals.reshape(len(customers), -1), columns=names[1:])
    wide.insert(0, customer, pd.Series(read_categories(write_cells(customers))[0]))
    return Sheet(wide, conventions=sheet.conventions).numbered(), notes


def _is_named(name: str, words: str) -> bool:
    """Korean, Japanese and Chinese join their words without spaces."""
    own = name_words(name)
    return any(word in own or (word >= "\u2e80" and word in name) for word in words.split())


def _likely_amount(numbers: pd.DataFrame) -> str | None:
    """A line's total before its quantity, and that before any other number that can be added up."""
    candidates = [name for name in numbers.columns if _can_be_summed(name, numbers[name])]

    def merit(name: str) -> tuple[bool, ...]:
        is_total = _is_named(name, _TOTAL_WORDS) or _is_product(name, numbers)
        has_decimals = bool((numbers[name].dropna() % 1).any())
        return is_total, _is_named(name, _COUNT_WORDS), not _is_named(name, _PRICE_WORDS), has_decimals

    return max(candidates, key=merit, default=None)


def _can_be_summed(name: str, column: "pd.Series[Any]") -> bool:
    present = column.dropna()
    if present.empty or _is_named(name, "unit id"):
        return False
    if _is_named(name, f"{_RATE_WORDS} {_ID_WORDS}"):  # But an order's total is an amount.
        return _is_named(name, _TOTAL_WORDS)
    if _is_named(name, f"{_TOTAL_WORDS} {_COUNT_WORDS}") or (present % 1).any():
        return True
    # Years, serial numbers and dates written as digits are large beside their spread, or only ever rise.
    narrow = present.min() > 1000 and present.max() < 1.1 * present.min()
    return not narrow and not (present.is_monotonic_increasing and present.nunique() > 3)


def _is_product(name: str, numbers: pd.DataFrame) -> bool:
    """Whether the column is one of the others times another, as a total is the quantity times the price."""
    others = [other for other in numbers.columns if other != name and numbers[other].nunique() > 1]
    return any(
        np.isclose(numbers[first] * numbers[second], numbers[name], atol=0.011).mean() > 0.9
        for first, second in combinations(others, 2)
    )


def _groups(sheet: Sheet, name: str) -> tuple[Ints, "pd.Series[str]"]:
    """Each row's place among the column's sorted values, and how each of those was written."""
    column = sheet.frame[name]
    codes, distinct = pd.factorize(column, sort=True)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return codes, pd.Series(distinct).astype("str")
    return codes, sheet.take(np.unique(codes, return_index=True)[1]).text(name)


def _sums(places: Ints, amounts: Floats, size: int) -> Floats | Ints:
    """Added up in whole units of the last decimal place, so that 0.1 and 0.2 make 0.3."""
    for decimals in range(10):
        units = np.rint(amounts * 10**decimals)
        if np.abs(units).sum() < 2**53 and (units / 10**decimals == amounts).all():
            totals = np.bincount(places, units, size)
            return totals / 10**decimals if decimals else totals.astype(np.int64)
    totals = np.bincount(places, amounts, size)
    used = np.flatnonzero(totals)
    totals[used] = [float(f"{total:.14g}") for total in totals[used]]
    return totals
