"""Suggested orders."""

import pandas as pd
import pytest

from engine.columns import suggest_order
from tests.conftest import example


@pytest.mark.parametrize(
    "order", [["low", "Medium", "high"], ["S", "M", "XL"], ["9~19세", "20~29세", "30+"], ["고졸", "대졸", "석사"]]
)
def test_orders_are_suggested(order):
    assert suggest_order(pd.Series(order[::-1], dtype="category")) == order


def test_plain_categories_get_no_order():
    assert (
        suggest_order(example("penguins")["island"])
        is suggest_order(pd.Series(["007", "07", "8"], dtype="category"))
        is None
    )
