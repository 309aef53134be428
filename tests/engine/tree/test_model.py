"""What `DecisionTree` adds to the tree itself."""

import pytest

from likewise import DecisionTree, InputError
from tests.conftest import frame
from tests.engine.tree.trees import grown


def test_the_map_is_cut_at_the_trees_thresholds():
    found = grown(frame(x=[0, 10, 0, 10], z=[0, 0, 100, 100], y=list("abbb"))).decision_map({"x": 0, "z": 0}, "x", "z")
    assert (found.x_edges[1], found.y_edges[1], found.answers.tolist()) == (5, 50, [[0, 1], [1, 1]])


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
        (lambda X: DecisionTree(force=5), "force takes a dict"),
        (lambda X: DecisionTree(force=[()]), "force takes a dict"),
        (lambda X: DecisionTree(force={0: "x"}), "for each tuple of branches"),
        (lambda X: DecisionTree(force={("left",): "x"}), "A branch in force is 'left'"),
        (lambda X: DecisionTree(force={(-1,): "x"}), "A branch in force is -1"),
        (lambda X: DecisionTree().fit(X, X["x"] > 5).rules(0), "most is 0"),
        (lambda X: DecisionTree().fit(X, X["x"] > 5).rules("all"), "most is 'all'"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(frame(x=range(1001)))


def test_the_baseline_suits_the_way_that_errors_are_counted():
    table = frame(x=range(4), y=list("aaab"))
    assert (grown(table).baseline_error, grown(table, balance=True).baseline_error) == (0.25, 0.5)
