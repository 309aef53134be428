"""Suggested roles."""

import numpy as np
import pandas as pd
import pytest

from engine.columns import Role, suggest_roles
from tests.conftest import frame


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
    ("columns", "target"),
    [
        ({"age": [30, 45, 52], "amount spent": [10.5, 80.0, 33.0]}, None),
        ({"x": [1.5, 2.5, 4.0], "y": [3.5, 1.0, 2.0]}, None),
        ({"x1": [1.5, 2.5, 4.0], "y": [3.5, 1.0, 2.0]}, "y"),
        ({"age": [30, 45, 52], "renewed": ["yes", "no", "yes"]}, "renewed"),
        ({"price": [10.5, 80.0, 33.0], "age": [30, 45, 52]}, "price"),
    ],
)
def test_a_target_is_suggested_only_on_evidence(columns, target):
    roles = suggest_roles(pd.DataFrame(columns))
    assert next((name for name, each in roles.items() if each.role == "target"), None) == target
