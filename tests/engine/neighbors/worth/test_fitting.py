"""The fits behind the worth, against independent answers."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from engine.columns import encode, encode_target
from engine.neighbors.worth import fit_worth, log_chances
from engine.neighbors.worth.additive import AdditiveFitter, additive_scores
from engine.neighbors.worth.descent import minimise
from engine.neighbors.worth.design import Design
from engine.neighbors.worth.forest import Forest
from engine.neighbors.worth.lanes import Lanes, assign_lanes
from engine.neighbors.worth.loss import Loss
from engine.neighbors.worth.network import Network, backward, forward
from engine.validation import Holdout
from likewise import Neighbors
from tests.engine.neighbors.cases import customers, sales


def designed(X):
    table = encode(X)
    design = Design.of(table, np.arange(len(X)), np.ones(X.shape[1], bool))
    return design, design.cells(table.values, table.columns)


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_a_slope_is_the_derivative_of_its_loss(classes):
    random = np.random.default_rng(0)
    loss = Loss(random.integers(classes or 9, size=20).astype(float), classes, 0.7)
    scores = random.normal(size=(20, 1, loss.outputs))
    losses, slopes, _ = loss.at(scores)
    for output, nudge in enumerate(1e-6 * np.eye(loss.outputs)):
        assert (loss.at(scores + nudge)[0] - losses) / 1e-6 == pytest.approx(slopes[:, :, output], abs=1e-4)


def test_descent_finds_the_foot_of_a_bowl():
    random = np.random.default_rng(0)
    A, b = random.normal(size=(30, 8)), random.normal(size=30)
    found = minimise(lambda x: (((A @ x - b) ** 2).sum(), 2 * A.T @ (A @ x - b)), np.zeros(8), np.copy, 100, 0)
    assert found == pytest.approx(np.linalg.lstsq(A, b)[0], abs=1e-6)


def test_an_additive_fit_to_categories_is_a_ridge_logistic_regression():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.choice(list("abcd"), (400, 3)))
    y = random.random(400) < 0.2 + 0.5 * (X[0] == "a")
    design, cells = designed(X)
    fitter = AdditiveFitter(design, cells, Lanes(np.ones((400, 1), bool), np.full(400, -1)))
    scores = additive_scores(cells, fitter.fit(Loss(y.to_numpy(float), 2), 4.0, 1.0).coefficients)[:, 0]
    peer = LogisticRegression(C=1 / 4).fit(pd.get_dummies(X), y)
    assert np.exp(log_chances(scores)) == pytest.approx(peer.predict_proba(pd.get_dummies(X)), abs=0.01)


def test_the_networks_gradient_is_the_derivative_of_its_output():
    design, cells = designed(sales(30)[0])
    inputs, units = int(design.input_counts.sum()) + 1, 5
    weights = np.random.default_rng(0).normal(0, 0.3, inputs * units + 2 * (units + 1)).astype(np.float32)
    gradient = np.zeros_like(weights)
    network, rows, scores = Network.within(weights, inputs, units), np.arange(30), np.empty((30, 2))
    activity = forward(network, cells, rows, scores)
    into = Network.within(gradient, inputs, units)
    backward(
        cells.inputs, cells.sizes, rows, network.outer, activity, np.ones((30, 2)), into, np.empty(units, np.float32)
    )
    for at, nudge in enumerate(0.01 * np.eye(len(weights), dtype=np.float32)):
        up, down = (
            Network.within(each, inputs, units).scores(cells).sum() for each in (weights + nudge, weights - nudge)
        )
        assert (up - down) / 0.02 == pytest.approx(gradient[at], abs=0.02)


def test_a_forest_is_read_by_its_masks_and_its_effects_add_up():
    random = np.random.default_rng(0)
    masks = random.integers(2**64, size=(6, 3), dtype=np.uint64)
    forest = Forest(random.integers(4, size=(6, 3)), masks, random.normal(size=(6, 8, 1)).astype(np.float32))
    bins = random.integers(64, size=(4, 700), dtype=np.uint8)
    scores, effects = np.zeros((700, 1)), np.zeros((4, 700))
    forest.add_to(scores, bins)
    forest.add_effects(effects, bins, bins, np.ones(1))
    sides = (masks[:, :, None] >> bins[forest.columns] & 1).astype(int)
    leaves = 4 * sides[:, 0] + 2 * sides[:, 1] + sides[:, 2]
    assert scores == pytest.approx(forest.leaves[np.arange(6)[:, None], leaves].sum(axis=0, dtype=float))
    assert effects.sum(axis=0) == pytest.approx(scores[:, 0] - scores.mean(), abs=1e-3)


@pytest.mark.parametrize("names", [[], ["groups"], ["order"], ["groups", "order"]])
def test_no_lane_is_fitted_to_a_row_that_it_answers_or_to_that_rows_group_or_future(names):
    X, y = sales(200)
    keys = {name: {"groups": X["area"] // 10, "order": X["age"]}[name].to_numpy() for name in names}
    assignment, lanes = assign_lanes(Holdout(encode(X), encode_target(y, 200), **keys), np.arange(200))
    groups = keys.get("groups", np.arange(200))
    assert (assignment.as_match >= 0).all() and (assignment.as_case >= 0).sum() > 100
    for row, (as_match, as_case) in enumerate(zip(*assignment, strict=True)):
        for lane in {as_match, as_case} - {-1}:
            assert groups[row] not in groups[lanes.trains[:, lane]]
        if "order" in names and as_case >= 0:
            assert keys["order"][lanes.trains[:, as_case]].max() < keys["order"][row]


def test_a_column_of_many_meaningless_categories_is_worth_little():
    X, y, _ = customers(1500)
    X["branch"] = np.random.default_rng(5).integers(60, size=1500).astype(str)
    importance = fit_worth(Holdout(encode(X), encode_target(y, 1500)), np.ones(5, bool)).importance
    assert importance[3:].max() < 0.25 * importance[:3].min()


def test_no_answer_depends_on_threads_or_on_another_visitor(monkeypatch):
    X, y, _ = customers(26_000)
    monkeypatch.setattr("engine.neighbors.worth.budget.Budget._work", 2e7)

    def chances(rows):
        return Neighbors.tuned(X[rows], y[rows]).predict_proba(X[:200]).tobytes()

    monkeypatch.setattr("engine.compute.threads.THREADS", 1)
    alone = chances(slice(None))
    monkeypatch.setattr("engine.compute.threads.THREADS", 5)
    with ThreadPoolExecutor(2) as visitors:
        assert list(visitors.map(chances, [slice(None), slice(None, None, -1)])) == [alone, alone]
