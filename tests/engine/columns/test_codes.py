"""Phone numbers and codes are not numbers to subtract, and real quantities stay quantities."""

import numpy as np
import pandas as pd
import pytest

from engine.columns import Kind, Role, RoleReason, suggest_kind, suggest_roles
from likewise import read_table

SHOPS = [4410, 1207, 9935, 3021] * 10
POST_CODES = [75011, 69003, 13008, 33000, 59000] * 8


def scattered(low, high):
    return np.random.default_rng(0).integers(low, high, 40)


def suggested(name, values):
    cells = pd.Series(values, name=name)
    return suggest_kind(cells), suggest_roles(cells.to_frame())[name].reason


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, SHOPS) for name in ["store_code", "Store No", "Filialnummer", "código de tienda", "Mağaza Kodu"]),
        *((name, SHOPS) for name in ["код магазина", "매장코드", "店舗コード", "门店编号"]),
        *((name, POST_CODES) for name in ["ZipCode", "PLZ", "code postal", "CP", "우편번호"]),
        ("region_code", [1, 2, 3, 4] * 10),
        ("tuote", np.tile(scattered(64 * 10**11, 65 * 10**11)[:10], 4)),
    ],
)
def test_a_repeating_code_is_offered_as_a_category(name, values):
    assert suggested(name, values) == (Kind.CATEGORY, RoleReason.CODE)
    assert suggested(name, pd.Categorical(list(map(str, values)))) == (None, None)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Telefon", scattered(10**6, 10**8), RoleReason.PHONE),
        ("携帯", [*scattered(9 * 10**9, 10**10), np.nan], RoleReason.PHONE),
        ("x", [f"+44 20 7946 {number}" for number in scattered(1000, 9999)], RoleReason.PHONE),
        ("puhelin", scattered(358_400_000_000, 358_500_000_000), RoleReason.CODE),
        ("postcode", [*scattered(1000, 9999), 1000, 1000], RoleReason.CODE),
    ],
)
def test_a_code_of_each_rows_own_is_a_label(name, values, reason):
    assert suggested(name, values) == (None, reason)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("number of rooms", [1, 2, 3, 4] * 10),
        ("rooms_number", [1, 2, 3, 4] * 10),
        ("lines of code", scattered(100, 999)),
        ("code_size", scattered(5, 5000)),
        ("phone calls", scattered(0, 200)),
        ("phone", scattered(1000, 2000) * 1000),
        ("cod", scattered(0, 90)),
        ("income of the district", [18840, 15682, 17889, 19683] * 10),
        ("engine", [1598, 1968, 2993, 1395] * 10),
        ("year no", [2021, 2022, 2023, 2024] * 10),
        ("seconds", scattered(1_600_000_000, 1_700_000_000)),
        ("revenue", scattered(10**8, 10**11)),
        ("output", np.sort(scattered(2 * 10**11, 9 * 10**11))),
        ("wait", pd.to_timedelta(scattered(1, 90), "D")),
    ],
)
def test_a_quantity_is_not_accused(name, values):
    assert suggested(name, values) == (None, None)


def test_a_file_with_phones_and_shop_codes(shared):
    table = read_table(shared / "files/reported/id_as_feature.csv").frame
    assert [each.role for each in suggest_roles(table).values()] == [Role.LABEL, Role.LABEL, Role.FEATURE, Role.TARGET]
    assert [suggest_kind(cells) for _, cells in table.items()] == [Kind.CATEGORY, None, None, None]
