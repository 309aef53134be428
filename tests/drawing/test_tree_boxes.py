"""Which boxes are shown, and what they say."""

import numpy as np

from likewise import DecisionTree
from likewise.drawing import boxes, legible_splits
from tests.conftest import frame
from tests.engine.tree.trees import grown


def test_a_large_tree_is_folded_to_a_readable_size():
    random = np.random.default_rng(0)
    model = DecisionTree().fit(random.random((2000, 3)), random.integers(2, size=2000))
    shown = boxes(model.tree, 0, legible_splits(model.tree, 0), ())
    assert model.n_leaves_ > 300 and len(shown) <= 15
    folded = next(box.node for box in shown if box.is_folded)
    assert boxes(model.tree, folded, legible_splits(model.tree, folded), ())[0].is_split


def test_classes_named_by_digits_stand_apart_from_their_counts():
    root = boxes(grown(frame(x=range(5), y=[0, 0, 0, 1, 1])).tree)[0]
    assert root.lines == ["x?", "#0 · 5 rows", "“0”: 3 (60%)", "“1”: 2 (40%)"]


def test_a_rare_class_is_not_nothing():
    root = boxes(grown(frame(x=range(1000), y=["stayed"] * 999 + ["left"])).tree)[0]
    assert root.lines[2:] == ["stayed: 999 (>99%)", "left: 1 (<1%)"]


def test_of_many_branches_the_largest_and_the_lit_one_are_drawn():
    shops = [f"shop {number:02}" for number in range(25) for _ in range(number + 1)]
    model = grown(frame(x=shops, y=shops), "id3")
    root, *children = boxes(model.tree, 0, [0], lit=[0, 1])
    assert [box.node for box in children] == [1, *range(9, 26)]
    assert root.lines[-2:] == ["others: 231 (71%)", "7 small branches not drawn"]
