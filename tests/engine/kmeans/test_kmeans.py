"""k-means against known minima, scikit-learn and the slow reference; and describing the groups."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import cluster, datasets, decomposition, metrics

from data.make_mall import COMMON, TASTES, make_mall
from engine.kmeans import (
    PrincipalPlane,
    advise,
    go_together,
    group_rules,
    long_layout,
    profile,
    record_steps,
    typical_and_odd,
)
from engine.kmeans.scores import adjusted_rand
from likewise import InputError, KMeans
from tests import slow
from tests.conftest import example, frame
from tests.random_tables import random_table, seeds

SIPU = {
    "s1": 8.917616e12,
    "s3": 1.688960e13,
    "a1": 1.214626e10,
    "a3": 2.893742e10,
    "unbalance": 2.144921e11,
    "d31": 3393.257,
}


def blobs(rows=600, centres=4, spread=1.0, columns=3):
    return datasets.make_blobs(rows, columns, centers=centres, cluster_std=spread, random_state=1)


@pytest.mark.parametrize("seed", range(40))
def test_leaves_a_local_minimum(seed):
    assert KMeans(3, scale="none", seed=seed).fit(frame(x=[0, 1, 4, 5, 9, 10, 16, 17])).inertia_ == pytest.approx(18)


@pytest.mark.parametrize("name", SIPU)
def test_finds_every_cluster(reference, name):
    table = reference(f"sipu/{name}.csv")
    for seed in range(10):
        assert (
            KMeans(table["label"].nunique(), scale="none", seed=seed).fit(table[["x", "y"]]).inertia_
            < 1.001 * SIPU[name]
        )


def test_wholesale_customers(reference):
    groups = KMeans(3, scale="none").fit(reference("tables/wholesale_customers.csv").iloc[:, 2:])
    assert (groups.inertia_, np.bincount(groups.labels_).tolist()) == (pytest.approx(8.033241e10), [330, 60, 50])


def test_finds_a_small_far_group_that_a_sample_would_miss():
    X = np.vstack([np.random.default_rng(0).normal(size=(200_000, 2)), np.full((2, 2), 5000.0)])
    assert np.bincount(KMeans(3, scale="none").fit(X).labels_)[-1] == 2


@pytest.mark.parametrize(("rows", "max_iter"), [(600, 1), (600, 3), (600, 300), (60_000, 300)])
def test_lloyd_agrees_with_scikit_learn(rows, max_iter):
    X, _ = blobs(rows, spread=4)
    ours = KMeans(5, scale="none", init=X[:5], max_iter=max_iter).fit(X)
    theirs = cluster.KMeans(5, init=X[:5], n_init=1, max_iter=max_iter, tol=0).fit(X)
    assert (ours.inertia_, ours.n_iter_) == (pytest.approx(theirs.inertia_), theirs.n_iter_)
    np.testing.assert_allclose(ours.centers_.to_numpy()[ours.labels_], theirs.cluster_centers_[theirs.labels_])


@given(
    seeds,
    st.sampled_from(["euclidean", "cosine"]),
    st.sampled_from([12, 70, 400]),
    st.integers(1, 5),
    st.integers(1, 20),
)
def test_matches_the_slow_reference(seed, metric, rows, k, max_iter):
    random = np.random.default_rng(seed)
    table = random_table(random, rows, ("smooth", "category")).assign(a=random.normal(size=rows), b=random.random(rows))
    numbers, categories = table.select_dtypes("number"), table.select_dtypes("category")
    assume(numbers.count().min() > 1)
    parts = [numbers.fillna(numbers.mean()) / numbers.std(ddof=0) * np.where(numbers.columns == "a", 2, 1)]
    parts += [pd.get_dummies(column) * np.sqrt(0.5) for _, column in categories.items()]
    points = np.hstack(parts)
    if metric == "cosine":
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    labels, _, inertia = slow.lloyd(points, points[:k], max_iter, metric == "cosine")
    assume(len(set(labels)) == k)
    ours = KMeans(k, metric, init="first", max_iter=max_iter, weights={"a": 4}).fit(table)
    assert ours.inertia_ == pytest.approx(inertia / (2 if metric == "cosine" else 1))
    assert adjusted_rand(ours.labels_, labels) == 1
    assert list(ours.predict(table)) == list(ours.labels_) == list(ours.distances(table).idxmin(axis=1))
    assert list(np.bincount(ours.labels_)) == sorted(np.bincount(ours.labels_), reverse=True)


@pytest.mark.parametrize("init", ["best", "k-means++", "partition", "random", "first", "spread", "labels"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_every_start_separates_two_clear_groups(init, metric):
    X, truth = datasets.make_blobs(200, centers=[[9, 1], [1, 9]], random_state=0)
    labels = pd.Series(truth).where(np.arange(200) < 10)
    assert adjusted_rand(KMeans(2, metric, init=init, restarts=3).fit(X, labels).labels_, truth) == 1


def test_groups_ignore_row_order():
    X = np.random.default_rng(0).random((500, 3))
    assert list(KMeans(9).fit(X).labels_) == list(KMeans(9).fit(X[::-1]).labels_[::-1])


def test_cosine_groups_by_direction_and_not_size():
    assert KMeans(2, "cosine").fit([[1, 0.1], [100, 9], [50, 6], [0.1, 1], [9, 100]]).labels_.tolist() == [
        0,
        0,
        0,
        1,
        1,
    ]


def test_an_emptied_group_takes_the_farthest_row():
    groups = KMeans(2, scale="none", init=[[1], [1000]]).fit(frame(x=[0, 1, 2, 20]))
    assert groups.centers_["x"].tolist() == [1, 20]


def test_centres_are_in_the_tables_units_and_blanks_drop_no_row():
    days = pd.to_datetime(["2024-01-01", "2024-01-03", None, "2025-01-01", "2025-01-01"])
    table = frame(x=[1, 3, None, 100, 102], colour=["red", "red", "red", "blue", None], day=days)
    groups = KMeans(2).fit(table)
    assert groups.labels_.tolist() == [0, 0, 0, 1, 1]
    assert groups.centers_.values.tolist() == [
        [2, "red", pd.Timestamp("2024-01-02")],
        [101, "blue", pd.Timestamp("2025-01-01")],
    ]


def test_preparations_equal_preparing_by_hand():
    X = pd.DataFrame(np.random.default_rng(0).lognormal(size=(200, 3)), columns=list("abc"))

    def inertia(table, **settings):
        return KMeans(3, **{"init": "first", "scale": "none", **settings}).fit(table).inertia_

    assert inertia(X, shares=True) == pytest.approx(inertia(X.div(X.sum(axis=1), axis=0) * 100))
    assert inertia(X, log=["a"]) == pytest.approx(inertia(X.assign(a=np.log1p(X["a"]))))
    by_hand = X / [np.ptp(X["a"]), 1, X["c"].std(ddof=0)]
    assert inertia(X, scale={"a": "range", "b": "none"}) == pytest.approx(inertia(by_hand))


def test_labels_are_filled_from_their_group():
    labels = ["a", "a", "b", None, "c", None]
    groups = KMeans(2).fit(frame(x=[0, 0, 1, 1, 9, 9]))
    assert (list(groups.fill_labels(labels)), list(groups.fill_labels(labels, overwrite=True))) == (
        list("aabacc"),
        list("aaaacc"),
    )


def test_silhouettes_by_hand():
    assert KMeans(2).fit(frame(x=[0, 2, 10, 12])).silhouettes().tolist() == pytest.approx(
        [9 / 11, 7 / 9, 7 / 9, 9 / 11]
    )


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_scores_agree_with_scikit_learn(metric):
    X, truth = blobs(spread=3)
    groups = KMeans(5, metric, scale="none").fit(X)
    np.testing.assert_allclose(
        groups.silhouettes(), metrics.silhouette_samples(X, groups.labels_, metric=metric), atol=1e-9
    )
    assert adjusted_rand(groups.labels_, truth) == pytest.approx(metrics.adjusted_rand_score(groups.labels_, truth))
    if metric == "euclidean":
        assert groups.davies_bouldin() == pytest.approx(metrics.davies_bouldin_score(X, groups.labels_))


def test_the_plane_is_the_first_two_principal_components():
    X, _ = blobs(columns=5)
    plane, peer = PrincipalPlane(KMeans(scale="none").fit(X).prepared.points), decomposition.PCA(2).fit(X)
    np.testing.assert_allclose(np.abs(plane.positions), np.abs(peer.transform(X)), atol=1e-8)
    np.testing.assert_allclose(plane.shares, peer.explained_variance_ratio_)


def test_the_sweep_finds_planted_groups_and_they_are_stable():
    groups = KMeans(4).fit(blobs(spread=0.5)[0])
    found = groups.sweep()
    assert (found.suggested_k, found.has_groups, groups.beats_noise(), groups.stability()) == (4, True, True, 1)


@pytest.mark.parametrize(("rows", "columns"), [(80, 2), (1000, 1), (1000, 2), (600, 8)])
@pytest.mark.parametrize("shape", ["uniform", "normal"])
def test_noise_has_no_groups(rows, columns, shape):
    groups = KMeans(4).fit(getattr(np.random.default_rng(3), shape)(size=(rows, columns)))
    assert not groups.sweep().has_groups and not groups.beats_noise()


def test_the_steps_only_lower_the_inertia_and_end_at_the_result():
    groups = KMeans(4, init="partition").fit(blobs()[0])
    steps = record_steps(groups.prepared.points, groups.groups.start, np.arange(600), 300)
    assert [step.action for step in steps[:4]] == ["start", "assign", "move", "assign"]
    assert (np.diff([step.inertia for step in steps[1:]]) <= 1e-9).all()
    assert (steps[-1].inertia, list(steps[-1].labels)) == (pytest.approx(groups.inertia_), list(groups.labels_))


def test_the_mall_on_its_suggested_settings_recovers_the_planted_tastes():
    mall, (made, tastes) = example("mall"), make_mall()
    assert mall.astype(str).equals(made.astype(str))
    advice = advise(mall, list(mall.columns[1:]))
    assert advice.shares and advice.columns == list(mall.columns[3:])
    groups = KMeans(4, scale=advice.scale, shares=advice.shares, log=advice.log).fit(mall[advice.columns])
    assert groups.sweep().suggested_k == 4 and adjusted_rand(groups.labels_, tastes) > 0.9
    described = profile(mall.iloc[:, 1:], groups.labels_, 4)
    assert {frozenset(top) for top in described.top_three("lift", advice.columns)} == {
        frozenset(taste[0]) for taste in TASTES
    }
    assert all(top[:2] == list(COMMON) for top in described.top_three("mean", advice.columns))
    pd.testing.assert_frame_equal(described.means, mall.groupby(groups.labels_).mean(numeric_only=True))
    pairs = go_together(mall[advice.columns], by_share=True)[:12]
    assert all(any({a, b} <= set(taste[0]) for taste in TASTES) for a, b, _ in pairs.values)


def test_names_rules_and_members():
    table = frame(age=[20, 21, 22, 30, 60, 61, 62])
    groups = KMeans(2).fit(table)
    assert profile(table, groups.labels_, 2).names(["age"], by_lift=False) == ["low age", "high age"]
    assert group_rules(table, groups.labels_, 2).values.tolist() == [["age ≤ 45", 1, 1], ["age > 45", 1, 1]]
    assert [rows.tolist() for rows in typical_and_odd(groups.groups.misses, groups.labels_, 0, 1)] == [[2], [3]]


def test_skewed_amounts_get_logarithms_and_a_long_table_is_noticed():
    random = np.random.default_rng(0)
    advice = advise(frame(age=random.normal(40, 5, 500), income=random.lognormal(10, 1.2, 500)), ["age", "income"])
    assert (advice.shares, advice.log) == (False, ["income"])
    purchases = frame(
        customer_id=random.integers(9, size=60), item=random.choice(list("abcd"), 60), paid=random.random(60)
    )
    assert (long_layout(purchases), long_layout(example("penguins"))) == (("customer_id", "item"), None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 3}, "only 2 distinct rows"),
        ({"k": 2, "init": [[1]]}, "init has 1 centre but k is 2"),
        ({"k": 2, "init": "labels"}, "needs a column of labels"),
        ({"k": 2, "init": "quick"}, "init is 'quick'"),
        ({"k": 2, "shares": True}, "at least two number columns"),
        ({"k": 2, "max_iter": 0}, "max_iter is 0"),
        ({"k": 2, "weights": {"x": 0}}, "Every weight is zero"),
    ],
)
def test_bad_input_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        KMeans(**settings).fit(frame(x=[1, 1, 1, 8, 8]))
