"""Growing and pruning against textbooks, Weka, scikit-learn and the slow reference."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets, model_selection, tree

from likewise import DecisionTree, InputError
from tests import slow
from tests.conftest import example, frame
from tests.random_tables import random_table, random_target, seeds

algorithms = st.sampled_from(["id3", "c45", "cart"])


def grown(table, *settings, **more):
    return DecisionTree(*settings, **more).fit(table.iloc[:, :-1], table.iloc[:, -1])


def short_rules(model):
    return {
        rule[3:].replace(" is ", "=").replace(" AND ", ", ").split(" THEN ")[0]: answer
        for rule, answer in model.rules()[["rule", "answer"]].values
    }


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
    assert grown(example("vegetation"), "c45").candidates().query("chosen")["column"].tolist() == ["SLOPE"]


def test_vegetation_with_measured_elevations():
    table = example("vegetation").assign(ELEVATION=[3900, 300, 1500, 1200, 4450, 5000, 3000])
    chosen = grown(table, "id3").candidates().query("chosen").iloc[0]
    assert (chosen["split"], round(chosen["gain"], 4)) == ("≤ 4175 | > 4175", 0.8631)


def test_suit_and_hair():
    model = grown(example("suit_and_hair"), "id3")
    assert model.candidates()[["gain", "gini", "purity"]].round(4).values.tolist() == [[0.1909, 0.4, 0.6], [1, 0, 1]]
    assert model.n_leaves_ == 2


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


def test_a_threshold_keeps_every_digit():
    model = DecisionTree().fit(frame(day=[20240303, 20240304]), ["old", "new"])
    assert short_rules(model) == {"day ≤ 20240303.5": "old", "day > 20240303.5": "new"}
    assert "20240303.5" in model.to_dot()


def test_the_printed_threshold_is_the_one_in_use():
    model = DecisionTree().fit(frame(x=[0.1, 0.7]), ["low", "high"])
    assert (short_rules(model)["x ≤ 0.4"], model.predict({"x": 0.4})[0]) == ("low", "low")


def test_neighbouring_floats_are_still_parted():
    table = frame(x=[1.0, np.nextafter(1, 2)])
    assert list(DecisionTree().fit(table, ["a", "b"]).predict(table)) == ["a", "b"]


def test_equal_splits_go_to_the_first_column():
    model = DecisionTree().fit([[0, 0], [1, 1]], ["no", "yes"])
    assert model.predict([[0, 1]]) == ["no"]
    assert model.candidates()["tied"].tolist() == [True, True]


def test_categories_split_by_subset():
    table = frame(side=["east", "north", "south", "west"], y=["yes", "no", "yes", "no"])
    assert list(grown(table, "cart", 1).predict(table)) == list(table["y"])


def test_zero_gain_still_splits():
    assert DecisionTree().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).n_leaves_ == 4


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
@pytest.mark.parametrize("unknown", ["green", None])
def test_a_value_that_the_node_never_saw_stops_there(algorithm, unknown):
    model = grown(frame(colour=["red"] * 3 + ["blue"], y=["no"] * 3 + ["yes"]), algorithm)
    found = model.answers({"colour": unknown}).iloc[0]
    assert (found["answer"], found["node"]) == ("no", 0) and "“colour”" in found["flags"]


def test_a_tied_leaf_follows_its_parent():
    assert grown(frame(x=[0, 0, 1, 1], y=["a", "z", "z", "z"])).predict({"x": 0}) == ["z"]
    assert grown(frame(x=[0, 0], y=["z", "a"])).predict({"x": 0}) == ["a"]


def test_blanks_go_where_they_fit():
    model = grown(frame(x=[1, 2, 8, 9, None, None], y=list("aabbaa")))
    assert short_rules(model) == {"x ≤ 5 or blank": "a", "x > 5": "b"}
    assert short_rules(grown(frame(x=[1, 1, None], y=list("aab")))) == {"x=not blank": "a", "x=(blank)": "b"}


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
            assert (found.stops(found.table.values)[members] == node).all()
            continue
        merits = [-1 if each is None else each[0] / (each[1] if algorithm == "c45" else 1) for each in options]
        assert found.nodes["column"][node] == next(at for at, merit in enumerate(merits) if merit > max(merits) - 1e-9)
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


def test_a_forced_split_is_made_and_survives_pruning():
    table = example("vegetation")
    for prune in (False, True):
        model = grown(table, "id3", prune=prune, force={(): "STREAM", (1,): "SLOPE"})
        assert [model.candidates(node).query("chosen")["column"].item() for node in (0, 2)] == ["STREAM", "SLOPE"]


def test_gain_against_threshold():
    table = frame(x=[1, 2, 2, 4, 8], y=list("aabbb"))
    curve = grown(table, "id3").workings(0).thresholds(0)
    splits = slow.possible_splits(table["x"].tolist(), range(5), False, True)[:3]
    assert curve["threshold"].tolist() == [1.5, 3, 6]
    assert curve["gain"].tolist() == pytest.approx(
        [slow.gain(split, table["y"].tolist(), "entropy") for split in splits]
    )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda X: DecisionTree("c50"), "choose id3, c45 or cart"),
        (lambda X: DecisionTree(min_leaf=0), "min_leaf is 0"),
        (lambda X: DecisionTree(max_depth=-1), "max_depth is -1"),
        (lambda X: DecisionTree().predict(X), "call fit first"),
        (lambda X: DecisionTree().fit(X, X["x"].astype(str)), "1,001 different values"),
        (lambda X: DecisionTree().fit(X, X["x"] > 5).candidates(9), "no node 9"),
        (lambda X: DecisionTree(force={(): "z"}).fit(X, X["x"]), "not a column"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(frame(x=range(1001)))
