"""The weights at which another row becomes the best match."""

import numpy as np
import pytest
from hypothesis import given

from likewise import Neighbors
from tests import slow
from tests.conftest import example
from tests.engine.neighbors.cases import NEW_HIRE, WEIGHTS, blank_rules, metrics
from tests.random_tables import random_table, seeds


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
