"""Distances, ranks and votes against published figures, peers and the slow reference."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

from engine.neighbors.search import index as search
from likewise import InputError, Neighbors
from tests import slow
from tests.conftest import example, frame
from tests.random_tables import random_table, random_target, seeds

NEW_HIRE = frame(age=[39], job_area=["mis"], education=[14], income=[55])
WEIGHTS = {"age": 1, "job_area": 0.15, "education": 1.5}
metrics = st.sampled_from(["manhattan", "euclidean"])
scales = st.sampled_from(["range", "max", "standard", "none"])
blank_rules = st.sampled_from(["worst", "skip"])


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


def test_a_vote_tie_goes_to_the_nearer_class():
    assert Neighbors(2).fit(frame(x=[1, 4]), ["pear", "apple"]).predict({"x": 0}) == ["pear"]


@pytest.mark.parametrize("answers", [["no", "yes", "yes"], ["yes", "no", "yes"], ["yes", "yes", "no"]])
def test_every_tied_row_votes(answers):
    assert Neighbors(1).fit(frame(x=[1, 1, 1]), answers).predict({"x": 1}) == ["yes"]


def test_rounding_does_not_hide_a_tie():
    found = Neighbors(2).fit(frame(x=[0.1, 0.3])).search({"x": 0.2})
    assert (found["rank"].tolist(), found["case"].tolist()) == ([1, 1], [0, 1])


def test_large_offsets():
    table = frame(x=1700000000 + np.array([0, 3, 10]))
    assert distances(table, {"x": 1700000004}, scale="none", metric="euclidean") == [4, 1, 6]


def test_new_cases_match_by_name_and_spelling():
    table = frame(
        **{"Job Area": ["MIS", "007", "true"], "age": [30.0, 40, 50], "day": pd.to_datetime(["2024-03-15"] * 3)}
    )
    new = frame(
        extra=[0, 0, 0], DAY=["15.03.2024"] * 3, AGE=["３０", "40", "50.0"], job_area=[" mis", "007", True]
    ).set_axis(list("abc"))
    found = Neighbors(1).fit(table.set_axis(list("xyz"))).search(new)
    assert found[["query", "case", "distance"]].values.tolist() == [["a", "x", 0], ["b", "y", 0], ["c", "z", 0]]


def test_rows_with_a_blank_target_are_found_but_do_not_vote():
    model = Neighbors(1).fit(frame(x=[0, 1, 5]), [None, "a", "b"])
    assert (model.search({"x": 0})["case"][0], model.predict({"x": 0})[0]) == (0, "a")


def test_the_target_decides_the_task():
    table = frame(x=[0, 1, 2, 9])
    assert Neighbors(3).fit(table, [0, 1, 1, 0]).predict({"x": 1}) == [1]
    assert Neighbors(3).fit(table, [1, 1, 4, 9]).predict({"x": 1}) == [2]
    assert Neighbors(3, task="classification").fit(table, [1, 1, 4, 9]).predict({"x": 1}) == [1]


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


def test_athletes(reference):
    athletes = reference("kelleher/athletes.csv").set_index("ID")
    model = Neighbors(3, metric="euclidean", scale="none").fit(athletes[["SPEED", "AGILITY"]], athletes["DRAFT"])
    found = model.search([[6.75, 3.0]])
    assert (found["case"].tolist(), found["distance"].round(4).tolist()) == ([18, 12, 10], [1.2748, 1.82, 2.6101])
    assert (model.with_settings(k=1).predict([[6.75, 3.0]]), model.predict([[6.75, 3.0]])) == (["yes"], ["no"])


@pytest.mark.parametrize("metric", ["manhattan", "euclidean"])
def test_predictions_agree_with_scikit_learn(metric):
    random = np.random.default_rng(0)
    X, new = random.normal(size=(9000, 4)), random.normal(size=(300, 4))
    for peer, y in (
        (KNeighborsClassifier, X[:, 0] + random.normal(size=9000) > 0),
        (KNeighborsRegressor, X[:, 1] ** 2),
    ):
        for vote, weights in (("equal", "uniform"), ("inverse", "distance")):
            ours = Neighbors(7, metric=metric, scale="none", vote=vote).fit(X, y).predict(new)
            np.testing.assert_allclose(ours, peer(7, metric=metric, weights=weights).fit(X, y).predict(new))


@pytest.mark.parametrize("awkward", ["plain", "offset", "outlier", "grid"])
def test_the_float32_screen_changes_no_result(awkward, monkeypatch):
    random = np.random.default_rng(1)
    X, new = np.split(random.normal(size=(6300, 22)), [6000])
    if awkward == "offset":
        X, new = X * 1e-3 + 1e6, new * 1e-3 + 1e6
    elif awkward == "outlier":
        X[0], new[0] = 1e7, -1e40
    elif awkward == "grid":
        X, new = X.round(), new.round()
    screens = []
    monkeypatch.setattr(
        search, "Screen", lambda *given, real=search.Screen: screens.append(real(*given)) or screens[-1]
    )
    model = Neighbors(5, metric="euclidean", scale="none").fit(X)
    together = model.search(new)
    assert len(screens) == 1
    in_small_batches = pd.concat([model.search(part) for part in np.split(new, 3)], ignore_index=True)
    pd.testing.assert_frame_equal(together.drop(columns="query"), in_small_batches.drop(columns="query"))
    expected = NearestNeighbors(n_neighbors=5, algorithm="ball_tree").fit(X).kneighbors(new)[0]
    np.testing.assert_allclose(together["distance"], expected.ravel(), rtol=1e-9)


@given(seeds, metrics, scales, blank_rules, st.sampled_from([1, 2, 9, 70, 300, 4200]), st.booleans(), st.booleans())
def test_matches_the_slow_reference(seed, metric, scale, missing, rows, numeric, by_similarity):
    random = np.random.default_rng(seed)
    everything = random_table(random, rows + 2)
    table, new, y = everything[:rows], everything[rows:], random_target(random, rows, numeric)
    weights = {name: random.choice([0.3, 1, 2] + [0] * (at > 0)) for at, name in enumerate(table)}
    k = int(random.integers(1, min(rows, 80) + 1))
    options = {"vote": "similarity" if by_similarity else "equal", "task": "regression" if numeric else None}
    model = Neighbors(k, weights, metric, scale, missing, **options).fit(table, y)
    for (label, found), predicted in zip(model.search(new).groupby("query"), model.predict(new), strict=True):
        expected = slow.distances(table, new.loc[[label]], weights, metric, scale, missing)
        assert list(zip(found["rank"], found["case"], strict=True)) == slow.ranked(expected, k)
        assert found["distance"].tolist() == pytest.approx([expected[row] for row in found["case"]])
        assert predicted == pytest.approx(slow.answer(expected, y.tolist(), k, by_similarity))


@given(seeds)
def test_predictions_ignore_row_order(seed):
    random = np.random.default_rng(seed)
    table, y = random_table(random, 150), random_target(random, 150, numeric=False)
    order = random.permutation(150)
    shuffled = Neighbors(4).fit(table.iloc[order], y.iloc[order])
    assert list(Neighbors(4).fit(table, y).predict(table)) == list(shuffled.predict(table))


def test_a_crowd_of_ties_overflows_no_buffer():
    table, y = frame(x=np.arange(120_000) % 3), np.arange(120_000) % 3 * 10.0
    assert Neighbors(2).fit(table, y).predict(frame(x=[0, 1, 2] * 20)).tolist() == [0, 10, 20] * 20


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda X: Neighbors(4).fit(X), "k is 4 but the table has 3 rows"),
        (lambda X: Neighbors(0), "k is 0"),
        (lambda X: Neighbors(1, [2]), "weights takes a dict"),
        (lambda X: Neighbors(same="x"), "same takes a list"),
        (lambda X: Neighbors(1, {"x": 0}).fit(X), "Every weight is zero"),
        (lambda X: Neighbors(1, {"x": -1}), "weight of “x”"),
        (lambda X: Neighbors(1, {"x": float("nan")}), "weight of “x”"),
        (lambda X: Neighbors(1, {"z": 1}).fit(X), "“z”, which is not a column"),
        (lambda X: Neighbors(metric="cosine"), "choose manhattan or euclidean"),
        (lambda X: Neighbors(1).fit(X).search(frame(z=[1])), "lack “x”"),
        (lambda X: Neighbors(1).fit(X).search(frame(x=["tall"])), "“tall”"),
        (lambda X: Neighbors(1).fit(X).search(frame(x=[np.inf])), "infinite"),
        (lambda X: Neighbors(1).fit(X).search([[1, 2]]), "have 2 columns"),
        (lambda X: Neighbors(1).fit(X).predict(X), "no target"),
        (lambda X: Neighbors(1).fit(X, [1, 2]), "each of the 3 rows"),
        (lambda X: Neighbors(1).fit(X, [None] * 3), "blank in every row"),
        (lambda X: Neighbors(1).fit(X[[]]), "no columns"),
        (lambda X: Neighbors(1).fit(X[:0]), "no rows"),
        (lambda X: Neighbors(1).fit([1, 2, 3]), "2-D"),
        (lambda X: Neighbors(1).fit(X[["x", "x"]]), "two columns named"),
        (lambda X: Neighbors(1).search(X), "call fit first"),
        (lambda X: Neighbors(1, adjust="amount").fit(X, list("abc")), "only a number"),
        (lambda X: Neighbors(1, adjust="percent").fit(X, [0, 1, 2]), "not above zero"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(frame(x=[1, 2, 3]))


def test_no_new_cases_give_no_rows():
    model = Neighbors(1).fit(frame(x=[1, 2, 3]), [1, 2, 3])
    assert len(model.search(frame(x=[]))) == len(model.predict(frame(x=[]))) == len(model.answers(frame(x=[]))) == 0
