"""The model's keywords for holding rows out."""

import pytest

from likewise import InputError, Neighbors
from tests.engine.validation.tables import customers


def test_groups_last_through_other_settings_and_reach_the_curve_of_k():
    X, y, customer = customers(0, 60)
    model = Neighbors().fit(X, y)
    grouped = model.with_holdout(groups=customer)
    errors = [grouped.with_settings(k=k).validate().error for k in (1, 2, 3)]
    assert model.error_by_k(3, groups=customer)["error"].tolist() == errors
    assert model.with_settings(k=1).validate().error == 0 < errors[0]


def test_an_unknown_setting_and_groups_without_a_target_are_explained():
    X, y, customer = customers(0, 10)
    with pytest.raises(InputError, match=r"no setting .kk."):
        Neighbors().fit(X, y).with_settings(kk=3)
    with pytest.raises(InputError, match="need a target"):
        Neighbors().fit(X, groups=customer)
