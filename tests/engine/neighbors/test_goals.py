"""What it would take to reach a goal."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from likewise import InputError, Neighbors


def houses(rows=400, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"area": random.integers(40, 160, rows), "age": random.integers(0, 60, rows)})
    table["garage"] = random.choice(["no", "yes"], rows)
    return table, 2 * table["area"] - table["age"] + 30 * (table["garage"] == "yes")


CASE = {"area": 80, "age": 30, "garage": "no"}  # Worth 130.


@pytest.fixture(scope="module")
def model():
    return Neighbors(5, adjust="amount").fit(*houses())


def test_the_change_is_the_one_that_the_formula_gives(model):
    route = model.reach(CASE, ["area"], at_least=170)
    assert route.is_reached and route.changes["area"] == pytest.approx(100, abs=1)
    assert route.answer == model.predict(CASE | route.changes)[0] >= 170
    assert len(route.witnesses) and (houses()[1][route.witnesses] >= 170).all()
    assert model.reach(CASE, ["age"], at_most=120).changes["age"] == pytest.approx(40, abs=1)


def test_a_goal_out_of_reach_gives_the_nearest_try(model):
    route = model.reach(CASE, ["age", "garage"], at_least=300)
    assert not route.is_reached and route.answer == pytest.approx(190, abs=2)


def test_a_case_that_is_there_already_needs_no_change(model):
    route = model.reach(CASE, ["area"], at_least=100)
    assert route.is_reached and not route.changes


def test_a_combination_that_no_row_has_is_not_offered():
    """Rooms come with area, so ten rooms in a small flat is worth much on paper and is no real flat."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"area": random.integers(30, 300, 500)})
    table["rooms"] = table["area"] // 30 + random.integers(0, 2, 500)
    model = Neighbors(5, adjust="amount").fit(table, table["area"] + 50 * table["rooms"])
    flat = {"area": 50, "rooms": 2}
    assert model.predict(flat | {"rooms": 10})[0] > 450
    assert not model.reach(flat, ["rooms"], at_least=450).is_reached
    assert set(model.reach(flat, ["rooms", "area"], at_least=450).changes) == {"rooms", "area"}


@pytest.mark.parametrize("seed", range(8))
def test_trying_every_change_finds_none_much_smaller(seed):
    random = np.random.default_rng(seed)
    every = pd.DataFrame(product(range(8), repeat=3), columns=list("abc"))
    score = every @ random.uniform(0.5, 2, 3)
    model = Neighbors(1).fit(every, np.where(score > score.quantile(0.7), "yes", "no"))
    case = every[score < score.median()].sample(1, random_state=seed).iloc[0]
    route = model.reach(case.to_dict(), list("abc"), outcome="yes")
    fewest_steps = (every[model.predict(every) == "yes"] - case).abs().sum(axis=1).min()
    assert route.answer == "yes"
    assert sum(abs(value - case[name]) for name, value in route.changes.items()) <= fewest_steps + 1


@pytest.mark.parametrize(
    ("columns", "goal", "message"),
    [
        (["area"], {}, "at_least or at_most"),
        (["area"], {"outcome": "yes"}, "is a number"),
        (["area"], {"at_least": "lots"}, "at_least or at_most"),
        ([], {"at_least": 1}, "at least one column"),
        (["size"], {"at_least": 1}, "not a column"),
    ],
)
def test_a_bad_request_is_refused(model, columns, goal, message):
    with pytest.raises(InputError, match=message):
        model.reach(CASE, columns, **goal)
