"""The search against peers and the slow reference, with its ties."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors

from engine.neighbors.search import index
from likewise import Neighbors
from tests import slow
from tests.conftest import frame
from tests.engine.neighbors.cases import blank_rules, metrics, scales
from tests.random_tables import random_table, random_target, seeds


def test_rounding_does_not_hide_a_tie():
    found = Neighbors(2).fit(frame(x=[0.1, 0.3])).search({"x": 0.2})
    assert (found["rank"].tolist(), found["case"].tolist()) == ([1, 1], [0, 1])


def test_athletes(reference):
    athletes = reference("kelleher/athletes.csv").set_index("ID")
    model = Neighbors(3, metric="euclidean", scale="none").fit(athletes[["SPEED", "AGILITY"]], athletes["DRAFT"])
    found = model.search([[6.75, 3.0]])
    assert (found["case"].tolist(), found["distance"].round(4).tolist()) == ([18, 12, 10], [1.2748, 1.82, 2.6101])
    assert (model.with_settings(k=1).predict([[6.75, 3.0]]), model.predict([[6.75, 3.0]])) == (["yes"], ["no"])


@pytest.mark.parametrize("awkward", ["plain", "offset", "outlier", "grid"])
def test_the_float32_screen_changes_no_result(awkward, monkeypatch):
    random = np.random.default_rng(1)
    X, new = np.split(random.normal(size=(6300, 22)), [6000])
    if awkward == "offset":
        X, new = X * 1e-3 + 1e6, new * 1e-3 + 1e6
    elif awkward == "outlier":
        X[0], new[0] = 1e7, -1e40
    elif awkward == "grid":
        X, new = X.round(), new.round()
    screens = []
    monkeypatch.setattr(index, "Screen", lambda *given, real=index.Screen: screens.append(real(*given)) or screens[-1])
    model = Neighbors(5, metric="euclidean", scale="none").fit(X)
    together = model.search(new)
    assert len(screens) == 1
    in_small_batches = pd.concat([model.search(part) for part in np.split(new, 3)], ignore_index=True)
    pd.testing.assert_frame_equal(together.drop(columns="query"), in_small_batches.drop(columns="query"))
    expected = NearestNeighbors(n_neighbors=5, algorithm="ball_tree").fit(X).kneighbors(new)[0]
    np.testing.assert_allclose(together["distance"], expected.ravel(), rtol=1e-9)


@given(seeds, metrics, scales, blank_rules, st.sampled_from([1, 2, 9, 70, 300, 4200]), st.booleans(), st.booleans())
def test_matches_the_slow_reference(seed, metric, scale, missing, rows, numeric, by_similarity):
    random = np.random.default_rng(seed)
    everything = random_table(random, rows + 2)
    table, new, y = everything[:rows], everything[rows:], random_target(random, rows, numeric)
    weights = {name: random.choice([0.3, 1, 2] + [0] * (at > 0)) for at, name in enumerate(table)}
    k = int(random.integers(1, min(rows, 80) + 1))
    options = {"vote": "similarity" if by_similarity else "equal", "task": "regression" if numeric else None}
    model = Neighbors(k, weights, metric, scale, missing, **options).fit(table, y)
    for (label, found), predicted in zip(model.search(new).groupby("query"), model.predict(new), strict=True):
        expected = slow.distances(table, new.loc[[label]], weights, metric, scale, missing)
        assert list(zip(found["rank"], found["case"], strict=True)) == slow.ranked(expected, k)
        assert found["distance"].tolist() == pytest.approx([expected[row] for row in found["case"]])
        assert predicted == pytest.approx(slow.answer(expected, y.tolist(), k, by_similarity))


@given(seeds, metrics, blank_rules, st.sampled_from([1, 9, 200]))
def test_all_distances_are_the_slow_references(seed, metric, missing, rows):
    everything = random_table(np.random.default_rng(seed), rows + 1)
    table, new = everything[:rows], everything[rows:]
    weights = dict.fromkeys(table, 1)
    retrieval, case = Neighbors(1, weights, metric, "range", missing).fit(table).retrieval.asking(new)
    [found] = retrieval.base.index.all_distances(retrieval.distance, case)
    assert found.tolist() == pytest.approx(slow.distances(table, new, weights, metric, "range", missing))


@pytest.mark.parametrize("k", [3, 40])
def test_tied_rows_are_listed_in_the_tables_order(k):
    values = np.random.default_rng(0).choice([-1, 1, 5, 9], 150)
    values[-1] = 0
    listed = Neighbors(k).fit(frame(x=values)).explain({"x": 0}).matches.index
    assert len(listed) > k
    assert listed.tolist() == [149, *np.flatnonzero(np.abs(values) == 1)][: len(listed)]


def test_a_crowd_of_ties_overflows_no_buffer():
    table, y = frame(x=np.arange(120_000) % 3), np.arange(120_000) % 3 * 10.0
    assert Neighbors(2).fit(table, y).predict(frame(x=[0, 1, 2] * 20)).tolist() == [0, 10, 20] * 20


def test_many_cases_are_answered_in_the_order_asked():
    random = np.random.default_rng(0)
    stored, asked = random.normal(size=(500, 3)), random.normal(size=(300, 3))
    new = pd.DataFrame(asked, index=random.permutation(300))
    found = Neighbors(4, metric="euclidean", scale="none").fit(pd.DataFrame(stored)).search(new)
    distances, rows = NearestNeighbors(n_neighbors=4).fit(stored).kneighbors(asked)
    assert found["query"].tolist() == new.index.repeat(4).tolist()
    assert found["case"].tolist() == rows.ravel().tolist()
    np.testing.assert_allclose(found["distance"], distances.ravel())
