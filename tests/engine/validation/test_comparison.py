"""Methods compared on the same folds."""

import numpy as np
import pandas as pd
import pytest

from likewise import DecisionTree, InputError, KMeans, Neighbors, compare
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


def test_a_models_task_is_followed_and_two_tasks_are_refused():
    X, y = frame(x=range(30)), [1, 2, 30] * 10
    assert compare({"kNN": Neighbors(1, task="classification")}, X, y).scores["error"].max() <= 1
    assert compare({"kNN": Neighbors(1)}, X, y).scores["error"].min() > 1
    with pytest.raises(InputError, match="same task"):
        compare({"kNN": Neighbors(task="classification"), "CART": DecisionTree(task="regression")}, X, y)


@pytest.mark.parametrize(
    ("methods", "message"),
    [({"groups": KMeans()}, "is a KMeans"), ({"kNN": Neighbors}, "is a class"), ([Neighbors()], "takes a dict")],
)
def test_what_cannot_be_compared_is_explained(methods, message):
    with pytest.raises(InputError, match=message):
        compare(methods, frame(x=range(30)), [1, 2, 30] * 10)
