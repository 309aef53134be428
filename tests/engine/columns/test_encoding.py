"""Each kind's class, and what all of them promise."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from engine.columns import Kind, column_class, content_order, encode, overview, typical_row
from tests.conftest import frame
from tests.random_tables import random_table, seeds


@pytest.mark.parametrize(
    ("trait", "kinds"),
    [
        ("is_measured", {Kind.NUMBER, Kind.DATE}),
        ("has_direction", {Kind.NUMBER, Kind.DATE, Kind.ORDERED}),
        ("is_amount", {Kind.NUMBER}),
        ("can_be_partly_alike", {Kind.CATEGORY}),
    ],
)
def test_the_traits_of_each_kind(trait, kinds):
    assert {kind for kind in Kind if getattr(column_class(kind), trait)} == kinds


@given(seeds)
def test_decoding_undoes_encoding(seed):
    table = random_table(np.random.default_rng(seed), 15)
    encoded = encode(table)
    pd.testing.assert_frame_equal(encoded.decoded().astype(object), table.astype(object))
    np.testing.assert_array_equal(encoded.conform(table).values, encoded.values)


@given(seeds)
def test_the_content_order_ignores_the_order_of_the_rows(seed):
    random = np.random.default_rng(seed)
    values = encode(random_table(random, 40)).values
    shuffled = values[:, random.permutation(40)]
    np.testing.assert_array_equal(values[:, content_order(values)], shuffled[:, content_order(shuffled)])


def test_summaries_suit_each_kind():
    table = frame(x=[1, 2, 9, None], colour=["red", "red", "blue", "tan"], empty=np.nan)
    assert typical_row(table) == {"x": 2, "colour": "red", "empty": None}
    assert overview(table).values.tolist() == [
        [1, [1, 1, *[0] * 13, 1], "1 to 9"],
        [0, [1, 2, 1], "3 categories, most often red"],
        [4, [], ""],
    ]
