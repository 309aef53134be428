"""A tree as IF-THEN rules."""

from tests.conftest import frame
from tests.engine.tree.trees import grown


def test_rules_merge_conditions_and_count_their_rows():
    rules = grown(frame(x=[1, 2, 3, 4, 5, 6, 6], y=list("aabbccb"))).rules()
    assert rules[["rule", "support", "accuracy"]].values.tolist() == [
        ["IF x ≤ 2.5 THEN y = a", 2, 1],
        ["IF 2.5 < x ≤ 4.5 THEN y = b", 2, 1],
        ["IF 4.5 < x ≤ 5.5 THEN y = c", 1, 1],
        ["IF x > 5.5 THEN y = c", 2, 0.5],
    ]


def test_the_rules_with_the_most_support_come_first():
    model = grown(frame(x=range(6), y=list("abbbcc")))
    assert model.rules(2)[["answer", "support"]].values.tolist() == [["b", 3], ["c", 2]]
