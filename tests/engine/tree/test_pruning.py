"""Cost-complexity pruning against scikit-learn and Weka."""

import numpy as np
import pytest
from sklearn import datasets, model_selection, tree

from likewise import DecisionTree
from tests.conftest import frame
from tests.engine.tree.trees import grown


def test_the_pruning_path_agrees_with_scikit_learn():
    X, y = datasets.make_friedman1(300, noise=1, random_state=0)
    X, peer = X.astype(np.float32).astype(float), tree.DecisionTreeRegressor(min_samples_leaf=8)
    model = DecisionTree(min_leaf=8).fit(X, y)
    alphas = peer.cost_complexity_pruning_path(X, y).ccp_alphas
    curve = model.pruning_curve()
    assert len(curve) == len(alphas)
    for alpha, (leaves, training, _) in zip(alphas[::-1], curve.values, strict=True):
        expected = peer.set_params(ccp_alpha=alpha + 1e-9).fit(X, y).predict(X)
        np.testing.assert_allclose(model.with_leaves(int(leaves)).predict(X), expected)
        assert training == pytest.approx(np.abs(expected - y).mean())


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_pruning_keeps_the_signal_and_drops_the_noise(algorithm):
    random = np.random.default_rng(0)
    X = frame(x=random.random(1500), noise=random.random(1500), code=random.integers(300, size=1500).astype(str))
    y = (X["x"] > 0.5) != (random.random(1500) < 0.15)
    model = DecisionTree(algorithm, prune=True).fit(X, y)
    assert model.n_leaves_ == 2
    assert model.validation_error() == pytest.approx(0.15, abs=0.03)


@pytest.mark.parametrize(("name", "j48"), [("vote", 96.32), ("credit-g", 70.50), ("soybean", 91.51)])
def test_pruned_trees_are_within_two_points_of_j48(reference, name, j48):
    table, right = reference(f"weka/{name}.csv"), []
    for train, test in model_selection.KFold(10, shuffle=True, random_state=0).split(table):
        right += list(grown(table.iloc[train], prune=True).predict(table.iloc[test]) == table.iloc[test, -1])
    assert 100 * np.mean(right) >= j48 - 2


def test_a_thinned_curve_keeps_its_ends_and_the_sizes_asked_for():
    random = np.random.default_rng(0)
    model = DecisionTree().fit(random.random((300, 2)), random.random(300))
    whole = model.pruning_curve()
    wanted = whole["leaves"].iloc[[101, 102]].tolist()
    thinned = model.pruning_curve(most=12, keep=wanted)
    assert 8 < len(thinned) <= 12
    assert {1, *wanted, whole["leaves"].max()} <= set(thinned["leaves"])
    assert thinned.equals(whole.loc[thinned.index])
