"""A tree's rules, SQL, pictures and smallest change, and the comparison of methods."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from likewise import DecisionTree, Neighbors, compare
from likewise.drawing.tree import boxes, legible_splits
from tests.conftest import MARKUP, example, frame
from tests.engine.tree.test_tree import algorithms, grown
from tests.random_tables import random_table, random_target, seeds


def test_rules_merge_conditions_and_count_their_rows():
    rules = grown(frame(x=[1, 2, 3, 4, 5, 6, 6], y=list("aabbccb"))).rules()
    assert rules[["rule", "support", "accuracy"]].values.tolist() == [
        ["IF x ≤ 2.5 THEN y = a", 2, 1],
        ["IF 2.5 < x ≤ 4.5 THEN y = b", 2, 1],
        ["IF 4.5 < x ≤ 5.5 THEN y = c", 1, 1],
        ["IF x > 5.5 THEN y = c", 2, 0.5],
    ]


def test_pictures_keep_text_as_typed():
    model = grown(frame(**{"<b>R&D</b>": MARKUP, "y": range(8)}), "id3")
    texts = " ".join(node.text for node in ElementTree.fromstring(model.to_svg()).findall("{*}text"))
    assert all(text in texts for text in [*MARKUP, "<b>R&D</b>"])
    assert all(f'" {text} "' in model.to_dot() for text in ["R&amp;D", "<none>", "C:\\\\new", "end\\\\", "10:30"])


def test_a_large_tree_is_folded_to_a_readable_size():
    random = np.random.default_rng(0)
    model = DecisionTree().fit(random.random((2000, 3)), random.integers(2, size=2000))
    shown = boxes(model.tree, 0, legible_splits(model.tree, 0), ())
    assert model.n_leaves_ > 300 and len(shown) <= 15
    folded = next(box.node for box in shown if box.is_folded)
    assert boxes(model.tree, folded, legible_splits(model.tree, folded), ())[0].is_split


def test_the_smallest_change_is_the_nearest_other_answer():
    table = frame(x=[0, 10, 0, 10], z=[0, 0, 100, 100], y=list("abbb"))
    model = grown(table)
    assert model.smallest_change({"x": 4, "z": 20}).needs == ["x > 5"]
    assert model.smallest_change({"x": 1, "z": 45}).needs == ["z > 50"]
    assert model.smallest_change({"x": 9, "z": 90}).needs == ["x ≤ 5", "z ≤ 50"]
    assert grown(table.assign(y="a")).smallest_change({"x": 1, "z": 1}) is None


@given(seeds, algorithms)
def test_the_smallest_change_does_change_the_answer(seed, algorithm):
    random = np.random.default_rng(seed)
    table = random_table(random, 41).assign(base=range(41))
    model, case = (
        DecisionTree(algorithm).fit(table[:40], ["p", "q", *random_target(random, 38, False)]),
        table.iloc[40].to_dict(),
    )
    change = model.smallest_change(case)
    assert model.predict(case | change.example)[0] == change.answer != model.predict(case)[0]


def test_the_map_is_cut_at_the_trees_thresholds():
    found = grown(frame(x=[0, 10, 0, 10], z=[0, 0, 100, 100], y=list("abbb"))).decision_map({"x": 0, "z": 0}, "x", "z")
    assert (found.x_edges[1], found.y_edges[1], found.answers.tolist()) == (5, 50, [[0, 1], [1, 1]])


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
