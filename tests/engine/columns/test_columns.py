"""Suggested roles and orders, and editing a table."""

import numpy as np
import pandas as pd
import pytest

from engine.columns import Conventions
from engine.columns.kinds import Kind
from engine.columns.roles import Role, suggest_order, suggest_roles
from engine.files.limits import Limits
from engine.prepare.edit import pivoted, with_cells, with_kind, with_rows
from likewise import InputError
from tests.conftest import example, frame

TYPING = Conventions(".")


def test_ids_names_and_constants_are_not_features():
    table = frame(
        CustomerID=[11, 52, 23, 94, 35, 76],
        code=pd.Categorical(list("uvwxyz")),
        name=pd.Categorical(["Ada", "Bo", "Cy", "Di", "Ed", "Ed"]),
        country=pd.Categorical(["KR"] * 6),
        empty=[np.nan] * 6,
        age=[30, 34, 47, 55, 35, 42],
        churn=[0, 1, 0, 1, 1, 0],
        visits=[1, 5, 2, 2, 8, 3],
    )
    roles = suggest_roles(table)
    assert [each.role.value for each in roles.values()] == ["label"] * 3 + ["ignored"] * 2 + [
        "feature",
        "target",
        "feature",
    ]
    assert all(each.reason for each in roles.values() if each.role != Role.FEATURE)


def test_titanic_roles(reference):
    roles = suggest_roles(reference("tables/titanic_891.csv"))
    assert [roles[name].role for name in ("PassengerId", "Survived", "Sex", "Fare")] == [
        "label",
        "target",
        "feature",
        "feature",
    ]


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


def test_changing_kinds():
    numbers = pd.Series([10, 2, None], name="x")
    assert list(with_kind(numbers, Kind.ORDERED).cat.categories) == ["2", "10"]
    assert list(with_kind(numbers, Kind.ORDERED, ["10"]).cat.categories) == ["10", "2"]
    assert with_kind(with_kind(numbers, Kind.CATEGORY), Kind.NUMBER).equals(numbers)
    assert with_kind(pd.Series([20240315]), Kind.DATE)[0] == pd.Timestamp("2024-03-15")
    with pytest.raises(InputError, match="should hold numbers"):
        with_kind(example("penguins")["island"], Kind.NUMBER)


def test_typed_cells_are_read_as_their_column_and_the_old_table_stays():
    staff = example("new_hire")
    edited = with_cells(staff, {0: {"age": "2,5", "job_area": " MIS "}, 1: {"age": None, "job_area": "law"}}, TYPING)
    assert edited["age"][:2].tolist() == pytest.approx([2.5, np.nan], nan_ok=True)
    assert edited["job_area"][:2].tolist() == ["mis", "law"]
    assert staff.equals(example("new_hire"))
    with pytest.raises(InputError, match="“old” on line 3"):
        with_cells(staff, {3: {"age": "old"}}, TYPING)


def test_added_rows_keep_each_columns_kind():
    table = frame(x=[1], size=pd.Categorical(["S"], ["S", "L"], ordered=True), day=pd.to_datetime(["2024-01-01"]))
    grown = with_rows(table, [{"x": 1.234, "size": "l", "day": "15.03.2024"}, {}], TYPING)
    assert grown.iloc[1].tolist() == [1.234, "L", pd.Timestamp("2024-03-15")]
    assert grown.iloc[2].isna().all() and grown["size"].cat.ordered
    with pytest.raises(InputError, match="no place for “XL”"):
        with_rows(table, [{"size": "XL"}], TYPING)


def test_pivoting_a_long_table():
    long = frame(who=[2, 1, 2, 2], item=pd.Categorical(["tea", "tea", "jam", "tea"]), paid=[1.5, 2, 4, 3])
    assert pivoted(long, "who", "item", "paid", Limits()).to_dict("list") == {
        "who": ["1", "2"],
        "jam": [0, 4],
        "tea": [2, 4.5],
    }
    assert pivoted(long, "who", "item", None, Limits())["tea"].tolist() == [1, 2]
