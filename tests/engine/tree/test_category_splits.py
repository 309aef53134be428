"""The best subset of a column's categories."""

import numpy as np
import pandas as pd
import pytest

from tests import slow
from tests.conftest import frame
from tests.engine.tree.trees import grown


def test_categories_split_by_subset():
    table = frame(side=["east", "north", "south", "west"], y=["yes", "no", "yes", "no"])
    assert list(grown(table, "cart", 1).predict(table)) == list(table["y"])


@pytest.mark.parametrize("classes", [2, 6])
def test_subsets_of_hundreds_of_categories_are_good(classes):
    random = np.random.default_rng(0)
    codes = random.integers(400, size=20_000)
    table = frame(code=codes.astype(str), y=random.integers(classes, size=400)[codes].astype(str))
    assert grown(table).n_leaves_ == classes


def test_many_class_subsets_come_close_to_the_best():
    random = np.random.default_rng(0)
    codes = random.integers(12, size=400)
    table = frame(
        code=pd.Categorical(codes), y=[str(random.choice(5, p=mix)) for mix in random.dirichlet([0.5] * 5, 12)[codes]]
    )
    [(best, _)] = slow.best_gains(table[["code"]], table["y"].tolist(), range(400), "cart", "gini", 1)
    assert grown(table).candidates()["gini_gain"][0] >= 0.98 * best
