"""How close a match is by the table's own standard."""

import numpy as np
import pandas as pd

from likewise import Neighbors


def test_it_counts_the_rows_whose_own_best_match_is_nearer_or_farther():
    # Their gaps to the next row are 1, 1, 3, 6 and 10.
    model = Neighbors(1, scale="none").fit(pd.DataFrame({"x": [0, 1, 4, 10, 20]}))
    found = model.closeness({"x": 23})
    assert (found.distance, found.nearer, found.farther, found.rows) == (3, 2, 2, 5)


def test_a_low_similarity_over_many_columns_can_be_very_close():
    table = pd.DataFrame(np.random.default_rng(0).random((300, 70)))
    model = Neighbors(1).fit(table)
    twin = table.iloc[[0]] + 0.08
    assert model.search(twin)["similarity"][0] < 0.2 and model.closeness(twin).rank == 1


def test_a_case_is_not_closer_for_being_mostly_blank():
    random = np.random.default_rng(0)
    model = Neighbors(1).fit(pd.DataFrame(random.random((300, 20))))
    cases = pd.DataFrame(random.random((20, 20))).where(lambda cases: np.tile(cases.columns < 3, (20, 1)))
    assert 0.3 < np.mean([model.closeness(cases.iloc[[at]]).rank for at in range(20)]) < 0.7
