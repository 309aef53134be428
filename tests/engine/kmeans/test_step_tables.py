"""The tables of each step, against a published exercise and against exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from likewise import KMeans
from tests.conftest import frame


def test_han_and_kambers_eight_points():
    points = frame(x=[2, 2, 8, 5, 7, 6, 1, 4], y=[10, 5, 4, 8, 5, 4, 2, 9])
    start, assign, move, *_, last = KMeans(3, scale="none", init=points.iloc[[0, 3, 6]]).fit(points).step_tables()
    assert start.centres.to_numpy().tolist() == [[2, 10], [5, 8], [1, 2]]
    assert assign.distances.loc[1].tolist() == pytest.approx(np.sqrt([25, 18, 10]))
    assert "".join(assign.members) == "ACBBBBCB"
    assert move.centres.to_numpy().tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    assert "".join(last.members) == "ACBABBCA"


def test_centres_are_in_the_tables_units_with_a_share_for_each_category():
    table = frame(size=[1, 3, None, 50, 70], colour=list("rrbbb"), same=[7] * 5)
    model = KMeans(2, init=table.iloc[[4, 0]], weights={"size": 4}).fit(table)
    last = model.step_tables()[-1]
    assert last.centres.loc["B"].tolist() == pytest.approx([(1 + 3 + 31) / 3, 7, 1 / 3, 2 / 3])
    assert list(last.centres) == ["size", "same", "colour: b", "colour: r"]
    assert last.points["size"][2] == 31 and last.groups == {"A": 1, "B": 0}


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=4, max_size=12, unique=True))
def test_every_step_is_the_one_worked_in_fractions_with_ties_to_the_earlier_centre(rows):
    centres = dict(zip("ABC", rows, strict=False))
    for table in KMeans(3, scale="none", init="first").fit(np.array(rows)).step_tables()[1:]:
        if table.action == "assign":
            squares = [{name: (x - a) ** 2 + (y - b) ** 2 for name, (a, b) in centres.items()} for x, y in rows]
            nearest = [min(each, key=each.get) for each in squares]
            assume(len(set(nearest)) == 3)
            assert table.members.tolist() == nearest
            assert table.distances.to_numpy() ** 2 == pytest.approx(np.array([[*s.values()] for s in squares], float))
        else:
            for name in centres:
                own = [row for row, centre in zip(rows, nearest, strict=True) if centre == name]
                centres[name] = [Fraction(sum(values), len(own)) for values in zip(*own, strict=True)]
            assert table.centres.to_numpy() == pytest.approx(np.array([*centres.values()], float))
