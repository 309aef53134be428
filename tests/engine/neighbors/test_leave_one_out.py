"""Stored rows answered from the others, and the ranges that follow."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.neighbors.held_out import ask_held_out
from likewise import Neighbors
from tests.conftest import example, frame
from tests.engine.neighbors.cases import NEW_HIRE, WEIGHTS, blank_rules, metrics, scales
from tests.random_tables import random_table, random_target, seeds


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
    best_rows, _ = ask_held_out(model.retrieval, np.arange(3), 1, lambda poll, _: poll.matches.best())
    assert best_rows.tolist() == [1, 0, 0]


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
