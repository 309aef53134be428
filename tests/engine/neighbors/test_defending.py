"""Why an answer is what it is, how sure it is, what would change it, and learning the settings."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise import InputError, Neighbors
from tests import slow
from tests.conftest import example, frame
from tests.engine.neighbors.test_neighbors import NEW_HIRE, WEIGHTS, blank_rules, metrics, scales
from tests.random_tables import random_table, random_target, seeds


def houses(rows, seed=0):
    random = np.random.default_rng(seed)
    X = frame(area=random.uniform(50, 200, rows), garage=random.choice(["no", "yes"], rows), noise=random.random(rows))
    return X, 1000 * X["area"] + 20_000 * (X["garage"] == "yes")


def test_the_weight_at_which_another_employee_takes_over():
    staff = example("new_hire")
    age = Neighbors(1, WEIGHTS).fit(staff[list(WEIGHTS)]).weight_ranges(NEW_HIRE).iloc[0]
    assert (age["high"], age["above"]) == (pytest.approx(16.25), 5)


@given(seeds, metrics, blank_rules)
def test_the_best_match_changes_exactly_at_the_ends_of_a_range(seed, metric, missing):
    random = np.random.default_rng(seed)
    everything = random_table(random, 31, ("smooth", "smooth", "category"), blanks=0.1).assign(base=random.random(31))
    table, case = everything[:30], everything[30:]
    weights = {name: random.uniform(0.2, 3) for name in table}
    model = Neighbors(1, weights, metric, missing=missing).fit(table)
    best = model.search(case)["case"][0]

    def nearest(name, weight):
        return slow.tie_groups(slow.distances(table, case, weights | {name: weight}, metric, "range", missing))[0]

    for each in model.weight_ranges(case).itertuples():
        for weight in np.linspace(each.low, min(each.high, 1e3), 7)[1:-1]:
            assert best in nearest(each.column, weight)
        if each.high < np.inf:
            assert best in nearest(each.column, each.high * (1 - 1e-5))
            assert each.above in nearest(each.column, each.high * (1 + 1e-5))
        if each.low > 0:
            assert best in nearest(each.column, each.low * (1 + 1e-5))
            assert each.below in nearest(each.column, each.low * (1 - 1e-5))


@given(seeds, metrics, scales, blank_rules, st.booleans())
@settings(max_examples=60)
def test_leave_one_out_equals_fitting_without_each_row(seed, metric, scale, missing, numeric):
    random = np.random.default_rng(seed)
    table, y = random_table(random, 12), random_target(random, 12, numeric=True)
    options = {
        "metric": metric,
        "scale": scale,
        "missing": missing,
        "task": "regression",
        "vote": "similarity" if numeric else "equal",
    }
    misses = [
        Neighbors(3, **options).fit(table.drop(row), y.drop(row)).predict(table[row : row + 1])[0] - y[row]
        for row in range(12)
    ]
    assert Neighbors(3, **options).fit(table, y).validate().error == pytest.approx(np.abs(misses).mean())


def test_a_row_is_not_its_own_neighbour():
    model = Neighbors(1).fit(frame(x=[5, 5, 9]), [1.0, 2, 3])
    assert model.retrieval.held_out(np.arange(3)).best_rows.tolist() == [1, 0, 0]


def test_a_rare_class_still_gets_a_score():
    checked = Neighbors(1).fit(frame(x=[0, 1, 2, 10, 11, 30]), list("aaabbc")).validate()
    assert (checked.error, checked.baseline_error) == (pytest.approx(1 / 6), 0.5)
    assert checked.score.confusion().values.tolist() == [[3, 0, 0], [0, 2, 0], [0, 1, 0]]


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_error_by_k_equals_a_search_for_each_k(target):
    penguins = example("penguins")
    model = Neighbors().fit(penguins[["island", "sex", "flipper_length_mm"]], penguins[target])
    assert model.error_by_k(8)["error"].tolist() == pytest.approx(
        [model.with_settings(k=k).validate().error for k in range(1, 9)]
    )


@given(seeds, metrics, blank_rules)
def test_contributions_add_up_to_the_distance(seed, metric, missing):
    random = np.random.default_rng(seed)
    table = random_table(random, 20).assign(base=random.random(20))
    found = Neighbors(6, {"base": 2}, metric, missing=missing).fit(table[1:]).explain(table[:1])
    np.testing.assert_allclose(found.contributions.sum(axis=1), found.matches["distance"])


def test_the_median_ignores_one_odd_match():
    table = frame(x=[1, 2, 3, 4])
    assert Neighbors(3, average="median").fit(table, [10, 12, 900, 14]).predict({"x": 0}) == [12]
    assert Neighbors(4, average="median").fit(table, [10, 12, 900, 14]).predict({"x": 0}) == [13]


def test_adjustments_recover_what_each_difference_is_worth():
    X, price = houses(200)
    model = Neighbors(30, {"garage": 0.01}, adjust="amount").fit(X, price)
    found = model.explain({"area": 120, "garage": "yes", "noise": 0.5})
    matched = X.loc[found.matches.index]
    np.testing.assert_allclose(found.adjustments["area"], 1000 * (120 - matched["area"]), atol=100)
    np.testing.assert_allclose(found.adjustments["garage"], 20_000 * (matched["garage"] == "no"), atol=100)
    np.testing.assert_allclose(found.matches["answer"] + found.adjustments.sum(axis=1), found.matches["adjusted"])
    assert found.answer == pytest.approx(140_000, abs=100)


def test_adjusting_by_percent_follows_a_multiplying_effect():
    X, _ = houses(200)
    price = np.exp(X["area"] / 100) * np.where(X["garage"] == "yes", 1.5, 1)
    predicted = Neighbors(30, adjust="percent").fit(X, price).predict({"area": 100, "garage": "yes", "noise": 0})
    assert predicted == pytest.approx([1.5 * np.e], rel=0.005)


def test_the_adjustment_does_not_see_the_row_that_is_left_out():
    random = np.random.default_rng(0)
    X, y = pd.DataFrame(random.random((40, 30))), random.normal(size=40)
    checked = Neighbors(10, adjust="amount").fit(X, y).validate()
    assert checked.error > 0.9 * checked.baseline_error


@pytest.mark.parametrize("adjust", ["none", "percent"])
@pytest.mark.parametrize(("name", "target", "dropped"), [("wage", "wage", ["logwage"]), ("salaries", "salary", [])])
def test_the_80_percent_range_covers_80_percent(reference, name, target, dropped, adjust):
    table, covered = reference(f"tables/{name}.csv").drop(columns=dropped), []
    for seed in range(12):
        training = table.sample(frac=0.7, random_state=seed)
        test = table.drop(training.index)
        found = Neighbors(adjust=adjust).fit(training.drop(columns=target), training[target]).answers(test)
        covered.append(test[target].between(found["low"], found["high"]).mean())
    assert 0.75 <= np.mean(covered) <= 0.85


def test_too_few_rows_give_no_range():
    staff = example("new_hire")
    found = Neighbors(3).fit(staff[list(WEIGHTS)], staff["income"]).answers(NEW_HIRE)
    assert found[["low", "high"]].isna().all(axis=None)


def test_flags_name_what_is_doubtful():
    X, price = houses(200)
    new = frame(area=[120, 900, None, 120], garage=["yes", "yes", "yes", "carport"], noise=[0.5] * 4)
    usual, far, blank, unseen = Neighbors().fit(X, price).answers(new)["flags"]
    assert usual == ""
    assert "Outside the stored range: “area”" in far and "No good precedent" in far
    assert "left out: “area”" in blank
    assert "No stored row has the new case's “garage”" in unseen


def test_a_dominant_column_is_named():
    X, price = houses(200)
    assert "“area” makes up 98%" in Neighbors(scale="none").fit(X, price).warnings()[-1]


def test_a_column_that_gives_the_target_away_is_named(reference):
    wages = reference("tables/wage.csv")
    model = Neighbors().fit(wages.drop(columns="wage"), wages["wage"])
    [warning] = model.warnings()
    assert warning.startswith("“logwage” all but gives “wage” away")
    assert model.with_settings(weights={"logwage": 0}).warnings() == []


def test_the_sweep_and_the_map_agree_with_predict():
    shapes = example("shapes")
    model, case = Neighbors(3).fit(shapes[["x", "y"]], shapes["shape"]), {"x": 5, "y": 5}
    swept = model.sweep(case, "x")
    assert list(swept["answer"]) == list(model.predict(frame(x=swept["value"], y=5)))
    found = model.decision_map(case, "x", "y")
    middles = frame(x=(found.x_edges[1:] + found.x_edges[:-1]) / 2, y=(found.y_edges[30] + found.y_edges[31]) / 2)
    assert list(model.predict(middles) == "triangle") == list(found.answers[30] == 1)


@pytest.mark.parametrize("metric", ["manhattan", "euclidean"])
def test_the_neighbourhood_is_where_the_distance_equals_the_radius(metric):
    shapes, case = example("shapes")[["x", "y"]], frame(x=[5], y=[5])
    outline = Neighbors(3, {"x": 2}, metric).fit(shapes).neighbourhood(case, "x", "y", 0.2)
    gaps = (outline - 5).abs() / (shapes.max() - shapes.min())
    power = 2 if metric == "euclidean" else 1
    np.testing.assert_allclose((2 * gaps["x"] ** power + gaps["y"] ** power) ** (1 / power), np.full(121, 0.2))


def test_tuning_finds_the_columns_that_matter():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((1400, 12)))
    y = (X[0] > 0.5) != (X[1] > 0.5)
    model = Neighbors.tuned(X[:700], y[:700])
    assert min(model.weights[0], model.weights[1]) > 5 * max(model.weights[at] for at in range(2, 12))
    assert model.tuning_.error_after < 0.5 * model.tuning_.error_before
    assert (model.predict(X[700:]) != y[700:]).mean() < 0.1


def test_tuning_claims_nothing_on_noise():
    random = np.random.default_rng(0)
    tuning = Neighbors.tuned(random.random((400, 60)), random.integers(2, size=400)).tuning_
    assert (tuning.rows_tested, tuning.error_after > 0.38) == (100, True)


def test_tuning_keeps_a_zero_weight_and_ignores_row_order():
    X, price = houses(120)
    model = Neighbors.tuned(X, price, weights={"noise": 0})
    assert (model.weights["noise"], model.settings.adjust) == (0, "amount")
    assert Neighbors.tuned(X[::-1], price[::-1], weights={"noise": 0}).settings == model.settings


def test_tuning_needs_some_rows():
    with pytest.raises(InputError, match="at least"):
        Neighbors.tuned(frame(x=[1, 2, 3]), [1, 2, 3])
