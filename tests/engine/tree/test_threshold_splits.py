"""The best threshold of a column."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from likewise import DecisionTree
from tests import slow
from tests.conftest import frame
from tests.engine.tree.trees import grown, short_rules
from tests.random_tables import seeds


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


@given(seeds, st.integers(2, 5), st.integers(1, 4))
def test_the_short_sweep_grows_the_same_tree(seed, classes, min_leaf):
    """Balancing equal classes changes no weight, but takes the general sweep."""
    random = np.random.default_rng(seed)
    X = frame(smooth=random.normal(size=60), tied=random.integers(6, size=60))
    y = [f"class {row % classes}" for row in range(60)]
    short, general = (DecisionTree(min_leaf=min_leaf, balance=balance).fit(X, y) for balance in (False, True))
    assert short.tree.nodes.tobytes() == general.tree.nodes.tobytes()
