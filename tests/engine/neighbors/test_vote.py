"""Votes, and how their ties are broken."""

import pytest

from likewise import Neighbors
from tests.conftest import example, frame


@pytest.mark.parametrize(
    ("k", "winner", "votes"),
    [(1, "circle", [1]), (3, "triangle", [2, 1]), (4, "triangle", [2, 2]), (9, "triangle", [5, 4])],
)
def test_circles_and_triangles(k, winner, votes):
    shapes = example("shapes")
    found = (
        Neighbors(k, metric="euclidean", scale="none")
        .fit(shapes[["x", "y"]], shapes["shape"])
        .explain({"x": 5, "y": 5})
    )
    assert (found.answer, found.tally["votes"].tolist()) == (winner, votes)
    assert ("smaller sum of distances" in found.tie_break) == (k == 4)


def test_equal_sums_drop_the_farthest_voter():
    found = Neighbors(4).fit(frame(x=[1, 2, 3, 4]), ["a", "b", "b", "a"]).explain({"x": 0})
    assert found.answer == "b"
    assert "Without the farthest 1 voter" in found.tie_break


@pytest.mark.parametrize(
    ("far", "winner", "reason"), [(["b", "b"], "b", "commoner"), (["a", "b"], "a", "first by name")]
)
def test_a_tie_that_nothing_breaks_says_so(far, winner, reason):
    model = Neighbors(2).fit(frame(x=[-1, 1, 9, 9]), ["b", "a", *far])
    assert model.predict({"x": 0}) == [winner]
    assert reason in model.explain({"x": 0}).tie_break
    assert "tie" in model.answers({"x": 0})["flags"].iloc[0]


def test_a_vote_tie_goes_to_the_nearer_class():
    assert Neighbors(2).fit(frame(x=[1, 4]), ["pear", "apple"]).predict({"x": 0}) == ["pear"]


@pytest.mark.parametrize("answers", [["no", "yes", "yes"], ["yes", "no", "yes"], ["yes", "yes", "no"]])
def test_every_tied_row_votes(answers):
    assert Neighbors(1).fit(frame(x=[1, 1, 1]), answers).predict({"x": 1}) == ["yes"]


def test_rows_with_a_blank_target_are_found_but_do_not_vote():
    model = Neighbors(1).fit(frame(x=[0, 1, 5]), [None, "a", "b"])
    assert (model.search({"x": 0})["case"][0], model.predict({"x": 0})[0]) == (0, "a")
