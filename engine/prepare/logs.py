"""Recognising a log of purchases, and which of its columns is which."""

import re
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import name_key, name_words
from engine.compute import sample_rows
from engine.prepare.entry import is_measured
from engine.prepare.pivot import Pivot
from engine.prepare.rfm import RFM
from engine.prepare.step import traits_of

_FEWEST_ROWS = 12
_MOST_COLUMNS = 8
_CUSTOMER_WORDS = "customer client cliente user member buyer shopper account kunde kundennr 고객 회원 顧客 会員 客户"
_ITEM_WORDS = "item product category article sku shop store artikel produkt produit producto 상품 품목 商品 品目"
_ID_WORDS = "id no nr number code key invoice order zip 번호 코드 番号"
_TOTAL_WORDS = "amount total sales revenue spend spent value sum betrag umsatz montant importe 금액 매출 金額 売上 金额"
_COUNT_WORDS = "quantity qty units count menge anzahl quantité cantidad 수량 数量"
_RATE_WORDS = "unit each per rate discount age year month day week hour jahr einzelpreis stückpreis 단가 単価 单价"
_PRICE_WORDS = "price cost preis prix precio 가격 価格"
_ORDER_WORDS = (
    "order invoice receipt transaction basket bill rechnung bestellung facture commande pedido 주문 注文 订单"
)
_OTHER_DAY_WORDS = "birth dob signup joined registered ship shipped delivery delivered due"
_ENDINGS = "id no nr number nummer code key name email # 번호 코드 명 番号 コード 名 编号"
_NAMES_A_CUSTOMER = re.compile(f"({_CUSTOMER_WORDS} cust kunden)-?({_ENDINGS})?[.]?$".replace(" ", "|"))
_SAMPLED_ROWS = 5000


def suggest_pivot(frame: pd.DataFrame) -> Pivot | None:
    """The pivot to make, if the table seems to have a row for each purchase."""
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
    return Pivot(customers[0], item, _likely_amount(_numbers_besides(frame, [customers[0], item])))


def suggest_rfm(frame: pd.DataFrame) -> RFM | None:
    """The summary to make, if the table seems to be a log of who spent how much, and when."""
    names = [str(name) for name in frame.columns]
    dates = [name for name in names if traits_of(frame[name]).is_time]
    undated = [name for name in names if name not in dates]
    customer = _likely_customer(frame[undated]) if dates else None
    if customer is None:
        return None
    date = min(dates, key=lambda name: _is_named(name, _OTHER_DAY_WORDS))
    order = _likely_order(frame[undated], customer)
    numbers = _numbers_besides(frame, [customer, *([order] if order else [])])
    amount = _likely_amount(numbers)
    prices = [name for name in numbers.columns if _is_named(name, _PRICE_WORDS)]
    if amount is None:
        return RFM(customer, date, prices[0], order) if prices else None
    is_a_count = _is_named(amount, _COUNT_WORDS) and not _is_product(amount, numbers)
    if is_a_count and prices and amount not in prices:
        price = max(prices, key=lambda name: _is_named(name, _TOTAL_WORDS))
        return RFM(customer, date, price, order, None if _is_named(price, _TOTAL_WORDS) else amount)
    return RFM(customer, date, amount, order)


def _likely_customer(frame: pd.DataFrame) -> str | None:
    """An ID before a name, which two people may share. A customer's age or type is no customer."""
    named = [str(name) for name in frame.columns if _NAMES_A_CUSTOMER.search(name_key(name))]
    repeating = [name for name in named if 2 <= frame[name].nunique() <= 0.9 * frame[name].count()]
    return max(repeating, key=lambda name: _is_named(name, _ID_WORDS), default=None)


def _likely_order(frame: pd.DataFrame, customer: str) -> str | None:
    """An order has one customer, which an order's status or size has not."""
    for name in map(str, frame.columns):
        is_a_measure = _is_named(name, f"{_TOTAL_WORDS} {_COUNT_WORDS} {_PRICE_WORDS} line")
        if name != customer and _is_named(name, _ORDER_WORDS) and not is_a_measure:
            pairs = frame[[name, customer]].iloc[:_SAMPLED_ROWS].dropna().drop_duplicates()
            if len(pairs) and pairs[name].nunique() > 0.95 * len(pairs):
                return name
    return None


def _numbers_besides(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return frame.drop(columns=names).select_dtypes("number").iloc[sample_rows(len(frame), _SAMPLED_ROWS)]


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
