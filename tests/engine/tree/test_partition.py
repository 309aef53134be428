"""Where a threshold lies, and where a case goes."""

import numpy as np
import pytest

from likewise import DecisionTree
from tests.conftest import frame
from tests.engine.tree.trees import grown, short_rules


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


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
@pytest.mark.parametrize("unknown", ["green", None])
def test_a_value_that_the_node_never_saw_stops_there(algorithm, unknown):
    model = grown(frame(colour=["red"] * 3 + ["blue"], y=["no"] * 3 + ["yes"]), algorithm)
    found = model.answers({"colour": unknown}).iloc[0]
    assert (found["answer"], found["node"]) == ("no", 0) and "“colour”" in found["flags"]
