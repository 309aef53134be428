"""From purchases to customers."""

from collections import Counter
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.files import Limits, Sheet
from engine.prepare import Pivot, pivot, suggest_pivot
from tests.conftest import example, frame
from tests.engine.sheets import sheet_of


def purchases():
    random = np.random.default_rng(0)
    quantity = random.integers(1, 9, 60)
    price = random.integers(100, 900, 60) / 100
    return frame(
        receipt=np.arange(60) + 500,
        customer=random.integers(10, size=60),
        shop=random.choice(list("abcd"), 60),
        paid=quantity * price,
        quantity=quantity,
        unit_price=price,
        season=random.integers(2020, 2025, 60),
    )


@pytest.mark.parametrize(("dropped", "amount"), [([], "paid"), (["paid"], "quantity"), (["paid", "quantity"], None)])
def test_the_amount_is_one_that_can_be_added_up(dropped, amount):
    assert suggest_pivot(purchases().drop(columns=dropped)) == Pivot("customer", "shop", amount)


def test_an_ordinary_table_needs_no_pivot():
    assert suggest_pivot(example("penguins")) is None


def test_blanks_make_no_customer_and_no_column():
    sheet = sheet_of("who,shop,paid\nann,a,0.1\nann,a,0.2\n,a,5\nbo,,6\nbo,b,\n")
    wide, notes = pivot(sheet, "who", "shop", "paid", Limits())
    assert wide.frame.to_dict("list") == {"who": ["ann", "bo"], "a": [0.3, 0], "b": [0, 0]}
    assert notes == ["Left out 2 rows with a blank “who” or “shop”.", "A blank “paid” adds nothing (1 row)."]
    assert pivot(sheet, "who", "shop", None, Limits())[0].frame["a"].tolist() == [2, 0]


@given(
    st.lists(st.tuples(st.sampled_from("pq"), st.sampled_from("ab"), st.decimals(-9999, 9999, places=2)), min_size=1)
)
def test_sums_are_those_of_decimal_arithmetic(rows):
    who, item, paid = zip(*rows, strict=True)
    wide, _ = pivot(Sheet(frame(who=who, item=item, paid=list(map(float, paid)))), "who", "item", "paid", Limits())
    sums = Counter()
    for customer, bought, amount in rows:
        sums[customer, bought] += amount
    assert {key: Decimal(str(wide.frame.set_index("who").at[key])) for key in sums} == dict(sums)


def test_numbered_customers_become_names():
    long = Sheet(frame(who=[10, 2, 10, 10], item=["tea", "tea", "jam", "tea"], paid=[1.5, 2, 4, 3]))
    wide, _ = pivot(long, "who", "item", "paid", Limits())
    assert wide.frame.to_dict("list") == {"who": ["2", "10"], "jam": [0, 4], "tea": [2, 4.5]}
