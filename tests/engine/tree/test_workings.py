"""The figures behind a node's split."""

import pytest

from tests.conftest import example
from tests.engine.tree.trees import grown


def test_suit_and_hair():
    model = grown(example("suit_and_hair"), "id3")
    assert model.candidates()[["gain", "gini", "purity"]].round(4).values.tolist() == [[0.1909, 0.4, 0.6], [1, 0, 1]]
    assert model.n_leaves_ == 2


@pytest.mark.parametrize(
    ("settings", "node", "outcome"),
    [
        ({}, 0, "best"),
        ({"force": {(): "STREAM"}}, 0, "forced"),
        ({}, 2, "pure"),
        ({"max_depth": 1}, 1, "stopped"),
        ({"min_leaf": 4}, 0, "inseparable"),
    ],
)
def test_why_a_node_is_split_or_not(settings, node, outcome):
    assert grown(example("vegetation"), "id3", **settings).workings(node).outcome == outcome


def test_the_measure_is_named():
    plants = example("vegetation")
    measures = [grown(plants, algorithm).workings().measure for algorithm in ("id3", "c45", "cart")]
    assert measures == ["information gain", "gain ratio", "Gini gain"]
    assert grown(example("new_hire")).workings().measure == "gain in variance"


def test_a_candidates_branches():
    workings = grown(example("suit_and_hair"), "id3").workings()
    name = workings.tree.table.names[0]
    suit = workings.candidates[name]
    assert (suit.entropies.round(4).tolist(), suit.purities.tolist()) == ([0, 0.971], [1, 0.52])
    assert workings.figures(name)["purity"] == pytest.approx(0.6)
    assert workings.threshold_curve(name) is None
