"""Which columns say most about the target."""

import numpy as np
import pandas as pd
import pytest

from engine.columns import encode, encode_target
from engine.validation import by_relevance


def ranked(table, y):
    return list(table.columns[by_relevance(encode(table), encode_target(y, len(table)))])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("classifies", [False, True])
def test_causes_come_before_twins_noise_and_columns_of_many_values(seed, classifies):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.random((800, 12))).add_prefix("noise ")
    table["code"] = random.integers(200, size=800).astype(str)
    table["weak"] = random.choice(["a", "b"], 800)
    table["strong"] = random.random(800)
    table["twin"] = table["strong"] + random.normal(0, 0.1, 800)
    y = 4 * table["strong"] + (table["weak"] == "a") + random.normal(0, 0.3, 800)
    assert ranked(table, np.where(y > 2.5, "yes", "no") if classifies else y)[:2] == ["strong", "weak"]


def test_a_small_table_keeps_its_order():
    table = pd.DataFrame({"noise": [3, 1, 2, 1], "cause": [1, 2, 3, 4]})
    assert ranked(table, table["cause"]) == ["noise", "cause"]
