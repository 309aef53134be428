"""The iteration limit, and the steps that lead to a result."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import cluster

from likewise import InputError, KMeans
from tests.random_tables import seeds

STARTS = ["best", "k-means++", "partition", "random", "first", "spread"]


def even(rows, seed=0):
    return np.random.default_rng(seed).random((rows, 2))


def assert_ends_on_the_result(steps, groups, rows):
    assert list(steps[-1].labels) == list(groups.labels_[rows])
    assert list(steps[-1].numbers) == list(range(groups.k))
    assert steps[-1].inertia == pytest.approx(groups.inertia_)
    np.testing.assert_allclose(steps[-1].centres, groups.groups.centres, atol=1e-9)


@pytest.mark.parametrize("rows", [500, 30_000])
@pytest.mark.parametrize("limit", [1, 2])
def test_the_limit_binds_the_best_start(rows, limit):
    X = even(rows)
    groups = KMeans(8, scale="none", max_iter=limit).fit(X)
    steps = groups.steps(np.arange(5))
    start = steps[0].centres + X.mean(axis=0)
    assert all(np.isclose(X, centre).all(axis=1).any() for centre in start)  # k-means++ begins on rows.
    peer = cluster.KMeans(8, init=start, n_init=1, max_iter=limit, tol=0).fit(X)
    assert (groups.inertia_, groups.n_iter_, groups.groups.converged) == (pytest.approx(peer.inertia_), limit, False)
    assert [step.action for step in steps] == ["start", *["assign", "move"] * limit, "assign"]


@given(seeds, st.sampled_from(STARTS), st.integers(1, 9), st.sampled_from([1, 3, 9, 300]), st.sampled_from([30, 1700]))
@settings(max_examples=80)
def test_each_step_does_what_it_says_and_the_last_is_the_result(seed, start, k, limit, count):
    X = even(count, seed)
    rows = np.arange(count)
    groups = KMeans(k, scale="none", init=start, max_iter=limit, seed=seed).fit(X)
    steps = groups.steps(rows)
    points = X - X.mean(axis=0)
    assert steps[0].action == "start"
    for before, step in pairwise(steps):
        squares = ((points[:, None] - step.centres) ** 2).sum(axis=2)
        if step.action == "assign":
            assert list(step.labels) == list(step.numbers[squares.argmin(axis=1)])
            assert step.inertia == pytest.approx(squares.min(axis=1).sum())
        elif step.action == "move":
            np.testing.assert_allclose(
                step.centres, [points[step.labels == n].mean(0) for n in step.numbers], atol=1e-9
            )
        else:
            fewer, more = (before, step) if step.action == "add" else (step, before)
            np.testing.assert_allclose(more.centres[np.isin(more.numbers, fewer.numbers)], fewer.centres)
    assert_ends_on_the_result(steps, groups, rows)


@pytest.mark.parametrize(("count", "k"), [(2000, 40), (60_000, 7)])
def test_the_best_start_shows_its_rounds_in_a_bounded_number_of_steps(count, k):
    groups = KMeans(k).fit(even(count))
    rows = np.arange(0, count, 50)
    steps = groups.steps(rows)
    assert {step.action for step in steps} == {"start", "assign", "move", "add", "drop"}
    assert len(steps) <= 200
    assert (steps[0].on_sample, steps[-1].on_sample) == (count > 20_000, False)
    assert_ends_on_the_result(steps, groups, rows)


def test_the_steps_of_another_start_end_on_that_starts_groups():
    X = even(300)
    rows = np.arange(300)
    labels = rows % 4
    groups = KMeans(4).fit(X)
    for start in ("partition", "labels", X[:4]):
        assert_ends_on_the_result(groups.steps(rows, start, labels), KMeans(4, init=start).fit(X, labels), rows)
    with pytest.raises(InputError, match="init is 'quick'"):
        groups.steps(rows, "quick")


def test_the_steps_only_lower_the_inertia():
    steps = KMeans(4, init="partition").fit(even(600)).steps(np.arange(600))
    assert [step.action for step in steps[:4]] == ["start", "assign", "move", "assign"]
    assert (np.diff([step.inertia for step in steps[1:]]) <= 1e-9).all()
    assert (steps[1].rows_moved, steps[-1].rows_moved) == (600, 0)
