"""The best threshold of a column."""

import pytest

from tests import slow
from tests.conftest import frame
from tests.engine.tree.trees import grown, short_rules


def test_blanks_go_where_they_fit():
    model = grown(frame(x=[1, 2, 8, 9, None, None], y=list("aabbaa")))
    assert short_rules(model) == {"x ≤ 5 or blank": "a", "x > 5": "b"}
    assert short_rules(grown(frame(x=[1, 1, None], y=list("aab")))) == {"x=not blank": "a", "x=(blank)": "b"}


def test_gain_against_threshold():
    table = frame(x=[1, 2, 2, 4, 8], y=list("aabbb"))
    curve = grown(table, "id3").workings(0).threshold_curve("x")
    splits = slow.possible_splits(table["x"].tolist(), range(5), False, True)[:3]
    assert (curve.thresholds.tolist(), curve.best) == ([1.5, 3, 6], 3)
    assert curve.gains.tolist() == pytest.approx([slow.gain(split, table["y"].tolist(), "entropy") for split in splits])
