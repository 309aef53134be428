"""Distances against published figures and figures worked by hand."""

import numpy as np
import pandas as pd
import pytest

from likewise import Neighbors
from tests.conftest import example, frame
from tests.engine.neighbors.cases import NEW_HIRE, WEIGHTS


def distances(table, new, **settings):
    """In table order."""
    return Neighbors(len(table), **settings).fit(table).search(new).sort_values("case")["distance"].tolist()


@pytest.mark.parametrize(
    ("scale", "job_weight", "expected"),
    [
        ("max", 0.15, [0.675537, 0.710441, 0.613953, 0.622055, 0.806846, 0.650246, 0.762125]),
        ("max", 1, [0.429129, 0.442953, 0.403423, 0.406905, 0.806846, 0.418782, 0.762125]),
        ("range", 0.15, [0.497512, 0.540541, 0.404858, 0.436681, 0.602410, 0.440529, 0.549451]),
    ],
)
def test_new_hire(scale, job_weight, expected):
    staff = example("new_hire")
    model = Neighbors(7, WEIGHTS | {"job_area": job_weight}, scale=scale).fit(staff[list(WEIGHTS)], staff["income"])
    found = model.search(NEW_HIRE)
    assert list(found) == ["query", "rank", "case", "distance", "similarity"]
    assert found.sort_values("case")["similarity"].tolist() == pytest.approx(expected, abs=5e-7)
    assert model.with_settings(k=1).predict(NEW_HIRE) == [58]


@pytest.mark.parametrize("scale", ["range", "max"])
def test_negative_values(scale):
    assert distances(frame(x=[-100, -50, 0]), {"x": -10}, scale=scale) == pytest.approx([0.9, 0.4, 0.1])


def test_one_new_case_does_not_change_anothers_answer():
    found = Neighbors(1).fit(np.array([[0, 0], [10, 4], [5, 10]])).search(np.array([[9, 0], [1000, 0]]))
    assert found["case"][0] == 1


def test_a_blank_row_does_not_win():
    staff = pd.concat([example("new_hire")[list(WEIGHTS)], frame(job_area=["mis"])], ignore_index=True)
    found = distances(staff, NEW_HIRE, weights=WEIGHTS)
    assert (np.argmin(found), found[4], found[7]) == (4, pytest.approx(0.66), pytest.approx(1.64))


@pytest.mark.parametrize(("missing", "first"), [("worst", 2 / 3), ("skip", 0)])
def test_blanks(missing, first):
    found = distances(frame(x=[None, 50, 20], c=["a", "b", "b"]), {"x": 30, "c": "a"}, missing=missing)
    assert found == pytest.approx([first, 5 / 3, 4 / 3])


def test_large_offsets():
    table = frame(x=1700000000 + np.array([0, 3, 10]))
    assert distances(table, {"x": 1700000004}, scale="none", metric="euclidean") == [4, 1, 6]


def test_filters_directions_and_partial_similarities():
    table = frame(x=[0, 5, 10], job=["mis", "law", "engineering"])
    case = {"x": 5, "job": "mis"}
    assert distances(table, case, directions={"x": "more"}) == [0.5, 1, 1]
    assert distances(table, case, directions={"x": "less"}) == [0, 1, 1.5]
    assert distances(table, case, similarities={"job": {("engineering", "mis"): 0.75}}) == [0.5, 1, 0.75]
    filtered = Neighbors(3, same=["job"]).fit(table, [1.0, 2, 3])
    assert filtered.search(case)["case"].tolist() == [0]
    assert "filters" in filtered.answers({"x": 5, "job": "art"})["flags"].iloc[0]


@pytest.mark.parametrize(
    ("table", "matrix", "weights"),
    [
        ("flower", "flower_daisy_published", [1] * 8),
        ("flower", "flower_daisy_weights_1to8", range(1, 9)),
        ("flower_with_2_blanks", "flower_with_2_blanks_daisy", [1] * 8),
    ],
)
def test_agrees_with_daisy(shared, reference, table, matrix, weights):
    flowers = reference(f"gower/{table}.csv").astype(dict.fromkeys(["V1", "V2", "V3", "V4"], "category"))
    found = Neighbors(18, dict(zip(flowers, weights, strict=True)), missing="skip").fit(flowers).search(flowers)
    ours = found.pivot(index="query", columns="case", values="distance") / sum(weights)
    np.testing.assert_allclose(ours, np.loadtxt(shared / f"reference/gower/{matrix}.csv", delimiter=","), atol=1e-7)
