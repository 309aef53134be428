"""What a node says of itself, on the textbook's vegetation tree."""

import pytest

from likewise import DecisionTree
from tests.conftest import example, frame


@pytest.fixture(scope="module")
def plants():
    table = example("vegetation")
    return DecisionTree("id3").fit(table.iloc[:, :3], table["VEGETATION"])


def test_a_split(plants):
    root = plants.node(0)
    assert (root.split_column, root.size, root.is_leaf, root.is_pure) == ("ELEVATION", 7, False, False)
    assert list(root.class_counts().items()) == [("chaparral", 3), ("conifer", 2), ("riparian", 2)]
    assert root.error == pytest.approx(4 / 7)
    assert (root.branch_phrase(), root.branch_sentence(), root.reasons()) == ("", "", "")


def test_a_leaf(plants):
    path = plants.decision_path({"STREAM": True, "SLOPE": "flat", "ELEVATION": "high"})
    leaf = plants.node(path[-1])
    assert (len(path), leaf.parent.number, leaf.split_column, leaf.is_pure) == (3, path[1], None, True)
    assert (leaf.answer, leaf.class_counts(), leaf.stop_flag) == ("conifer", {"conifer": 1}, "")
    assert (leaf.branch_phrase(), leaf.branch_sentence()) == ("flat", "SLOPE is flat")
    assert leaf.reasons() == "ELEVATION is high and SLOPE is flat"


def test_an_empty_branch_is_flagged(plants):
    leaf = plants.node(plants.decision_path({"STREAM": True, "SLOPE": "moderate", "ELEVATION": "high"})[-1])
    assert (leaf.size, leaf.answer) == (0, "chaparral")
    assert f"node {leaf.parent.number} has the new case's “SLOPE”" in leaf.stop_flag


def test_a_mean_is_placed_among_the_targets_values():
    model = DecisionTree(max_depth=1, task="regression").fit(frame(x=[0, 1]), [10, 30])
    assert [model.node(number).z_score for number in range(3)] == [0, -1, 1]
