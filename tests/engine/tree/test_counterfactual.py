"""The smallest change that gives another answer."""

import numpy as np
from hypothesis import given

from likewise import DecisionTree
from tests.conftest import frame
from tests.engine.tree.trees import algorithms, grown
from tests.random_tables import random_table, random_target, seeds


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
