"""A tree's chances are the shares of the node where a case stops."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from likewise import DecisionTree, InputError
from tests.conftest import frame


@pytest.mark.parametrize("balance", [False, True])
def test_chances_are_those_of_scikit_learn(balance):
    random = np.random.default_rng(0)
    X = random.random((400, 3)).round(3)
    y = np.array(["c", "a", "b"])[np.digitize(X[:, 0] + X[:, 1] * random.random(400), [0.3, 1.1])]
    model = DecisionTree(max_depth=2, balance=balance).fit(X, y)
    peer = DecisionTreeClassifier(max_depth=2, class_weight="balanced" if balance else None).fit(X, y)
    assert model.classes_.tolist() == peer.classes_.tolist()
    assert model.predict_proba(X) == pytest.approx(peer.predict_proba(X))


def test_an_empty_branch_and_an_unseen_value_have_the_chances_of_the_node_above():
    X = frame(a=list("pppqqqq"), b=list("xxyxyzz"))
    model = DecisionTree("id3", force={(): "a"}).fit(X, ["no", "no", "yes"] + ["yes"] * 4)
    chances = model.predict_proba(frame(a=["p", "r"], b=["z", "x"]))
    assert chances == pytest.approx(np.array([[2 / 3, 1 / 3], [2 / 7, 5 / 7]]))


def test_a_number_has_no_chances():
    with pytest.raises(InputError, match="has no classes"):
        DecisionTree().fit(frame(x=[1, 2, 3]), [1.5, 2, 3]).predict_proba({"x": 1})
