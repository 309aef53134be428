"""The working behind an answer."""

import numpy as np
from hypothesis import given

from likewise import Neighbors
from tests.engine.neighbors.cases import blank_rules, metrics
from tests.random_tables import random_table, seeds


@given(seeds, metrics, blank_rules)
def test_contributions_add_up_to_the_distance(seed, metric, missing):
    random = np.random.default_rng(seed)
    table = random_table(random, 20).assign(base=random.random(20))
    found = Neighbors(6, {"base": 2}, metric, missing=missing).fit(table[1:]).explain(table[:1])
    np.testing.assert_allclose(found.contributions.sum(axis=1), found.matches["distance"])
