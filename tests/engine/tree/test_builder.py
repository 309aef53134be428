"""Whole trees against textbooks, Weka, scikit-learn and the slow reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets, tree

from likewise import DecisionTree
from tests import slow
from tests.conftest import example, frame
from tests.engine.tree.trees import algorithms, grown, short_rules
from tests.random_tables import random_table, random_target, seeds


def test_vegetation():
    model = grown(example("vegetation"), "id3")
    root = model.candidates(0).round(4)
    assert root["entropy"][0] == 1.5567
    assert root["gain"].tolist() == [0.3060, 0.5774, 0.8774]
    assert root["gain_ratio"].tolist() == [0.3105, 0.5026, 0.4762]
    assert short_rules(model) == {
        "ELEVATION=low": "riparian",
        "ELEVATION=highest": "conifer",
        "ELEVATION=medium, STREAM=true": "riparian",
        "ELEVATION=medium, STREAM=false": "chaparral",
        "ELEVATION=high, SLOPE=flat": "conifer",
        "ELEVATION=high, SLOPE=steep": "chaparral",
        "ELEVATION=high, SLOPE=moderate": "chaparral",
    }
    assert [model.candidates(node)["gain"].max().round(4) for node in (1, 4)] == [0.9183, 1]
    assert grown(example("vegetation"), "c45").candidates().query("chosen")["column"].tolist() == ["ELEVATION"]


def test_vegetation_with_measured_elevations():
    table = example("vegetation").assign(ELEVATION=[3900, 300, 1500, 1200, 4450, 5000, 3000])
    chosen = grown(table, "id3").candidates().query("chosen").iloc[0]
    assert (chosen["split"], round(chosen["gain"], 4)) == ("≤ 4175 | > 4175", 0.8631)


def test_wekas_id3_trees(reference):
    weather = grown(reference("weka/weather.nominal.csv"), "id3")
    assert weather.candidates()["gain"].round(4).tolist() == [0.2467, 0.0292, 0.1518, 0.0481]
    assert short_rules(weather) == {
        "outlook=sunny, humidity=high": "no",
        "outlook=sunny, humidity=normal": "yes",
        "outlook=overcast": "yes",
        "outlook=rainy, windy=TRUE": "no",
        "outlook=rainy, windy=FALSE": "yes",
    }
    no, yes = "tear-prod-rate=normal, astigmatism=no", "tear-prod-rate=normal, astigmatism=yes"
    assert short_rules(grown(reference("weka/contact-lenses.csv"), "id3")) == {
        "tear-prod-rate=reduced": "none",
        f"{no}, age=young": "soft",
        f"{no}, age=pre-presbyopic": "soft",
        f"{no}, age=presbyopic, spectacle-prescrip=myope": "none",
        f"{no}, age=presbyopic, spectacle-prescrip=hypermetrope": "soft",
        f"{yes}, spectacle-prescrip=myope": "hard",
        f"{yes}, spectacle-prescrip=hypermetrope, age=young": "hard",
        f"{yes}, spectacle-prescrip=hypermetrope, age=pre-presbyopic": "none",
        f"{yes}, spectacle-prescrip=hypermetrope, age=presbyopic": "none",
    }


@pytest.mark.parametrize(
    ("columns", "third"), [(["latitude", "longitude"], 37.599), (["longitude", "latitude"], 127.070)]
)
def test_seoul(reference, columns, third):
    districts, dongs = reference("seoul/district_train.csv"), reference("seoul/dong_test.csv")
    model = DecisionTree("cart", 4, 2).fit(districts[columns], districts["label"])
    splits = model.tree.nodes[model.tree.nodes["children"] > 0]
    assert splits["threshold"][:3] == pytest.approx([126.912, 37.525, third], abs=5e-4)
    if columns[0] == "latitude":
        assert splits["threshold"][3:] == pytest.approx([127.017], abs=5e-4)
    assert model.score(dongs, dongs["label"]).error == 0


def test_equal_splits_go_to_the_first_column():
    model = DecisionTree().fit([[0, 0], [1, 1]], ["no", "yes"])
    assert model.predict([[0, 1]]) == ["no"]
    assert model.candidates()["tied"].tolist() == [True, True]


def test_zero_gain_still_splits():
    assert DecisionTree().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).n_leaves_ == 4


def test_a_tied_leaf_follows_its_parent():
    assert grown(frame(x=[0, 0, 1, 1], y=["a", "z", "z", "z"])).predict({"x": 0}) == ["z"]
    assert grown(frame(x=[0, 0], y=["z", "a"])).predict({"x": 0}) == ["a"]


@given(
    seeds,
    algorithms,
    st.booleans(),
    st.sampled_from([1, 1, 3]),
    st.sampled_from([6, 25, 50]),
    st.sampled_from(["gini", "entropy"]),
)
def test_every_node_takes_the_slow_references_best_split(seed, algorithm, numeric, min_leaf, rows, criterion):
    random = np.random.default_rng(seed)
    table, y = random_table(random, rows), random_target(random, rows, numeric)
    task = "regression" if numeric else None
    model = DecisionTree(algorithm, None, min_leaf, criterion=criterion, task=task).fit(table, y)
    found, answers = model.tree, y.tolist()
    for node in np.flatnonzero(found.sizes):
        members = found.rows_of(node).tolist()
        options = slow.best_gains(table, answers, members, algorithm, criterion, min_leaf)
        if not found.children(node):
            assert len({answers[row] for row in members}) == 1 or not any(options)
            assert (found.stops(found.table)[members] == node).all()
            continue
        assert found.nodes["column"][node] == slow.chosen_column(options, algorithm)
        split = [found.rows_of(child).tolist() for child in found.children(node) if found.sizes[child]]
        assert slow.gain(split, answers, criterion) == pytest.approx(options[found.nodes["column"][node]][0], abs=1e-9)
        assert min(map(len, split)) >= min_leaf


@given(seeds, algorithms, st.booleans(), st.booleans())
def test_trees_ignore_row_order(seed, algorithm, numeric, prune):
    random = np.random.default_rng(seed)
    table = random_table(random, 60).assign(y=random_target(random, 60, numeric))
    shuffled = table.sample(frac=1, random_state=1)
    assert (
        grown(table, algorithm, prune=prune)
        .rules()["rule"]
        .equals(grown(shuffled, algorithm, prune=prune).rules()["rule"])
    )


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        ({}, tree.DecisionTreeClassifier()),
        ({"criterion": "entropy"}, tree.DecisionTreeClassifier(criterion="entropy")),
        ({"balance": True}, tree.DecisionTreeClassifier(class_weight="balanced")),
        ({"task": "regression"}, tree.DecisionTreeRegressor()),
    ],
)
def test_agrees_with_scikit_learn(ours, peer):
    X, y = datasets.make_classification(
        30_000, 8, n_informative=6, n_classes=3, weights=[0.8, 0.15], flip_y=0.2, random_state=0
    )
    X = X.astype(np.float32).astype(float)
    model = DecisionTree(max_depth=4, min_leaf=200, **{"task": "classification", **ours}).fit(X, y)
    peer.set_params(max_depth=4, min_samples_leaf=200).fit(X, y)
    np.testing.assert_allclose(model.predict(X), peer.predict(X))
    np.testing.assert_allclose(model.importance().sort_index(), peer.feature_importances_, atol=1e-9)


def test_a_forced_split_is_made_and_survives_pruning():
    table = example("vegetation")
    for prune in (False, True):
        model = grown(table, "id3", prune=prune, force={(): "STREAM", (1,): "SLOPE"})
        assert [model.candidates(node).query("chosen")["column"].item() for node in (0, 2)] == ["STREAM", "SLOPE"]
