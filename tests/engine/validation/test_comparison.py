"""Methods compared on the same folds."""

import numpy as np
import pandas as pd
import pytest

from likewise import DecisionTree, Neighbors, compare
from tests.conftest import example, frame


def test_the_comparison_fits_nothing_outside_a_fold():
    table = example("new_hire")
    X, y = table.iloc[:, :3], table["income"]
    methods = {"kNN": Neighbors(2), "CART": DecisionTree()}
    found = compare(methods, X, y).predictions
    for row in X.index:
        assert found.loc[row, "Baseline"] == pytest.approx(y.drop(row).mean())
        for name, method in methods.items():
            assert found.loc[row, name] == pytest.approx(method.fit(X.drop(row), y.drop(row)).predict(X.loc[[row]])[0])


def test_a_lead_is_called_real_only_when_it_is():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((400, 15)))
    methods = {"kNN": Neighbors(), "CART": DecisionTree()}
    clear, chance = compare(methods, X, X[0] > 0.5), compare(methods, X, random.integers(2, size=400))
    assert (clear.scores["method"][0], clear.lead_is_real, chance.lead_is_real) == ("CART", True, False)
    assert clear.disagreements == (clear.predictions["kNN"] != clear.predictions["CART"]).sum()


def test_a_rare_class_does_not_break_the_comparison():
    found = compare({"1-NN": Neighbors(1)}, frame(x=[0, 1, 2, 10, 11, 30]), list("aaabbc"))
    assert found.scores.iloc[0].tolist()[:2] == ["1-NN", pytest.approx(1 / 6)]
