"""Which rows are held out."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.columns import encode, encode_target
from engine.errors import InputError
from engine.validation import Holdout
from tests.engine.validation.tables import noise, repeated
from tests.random_tables import random_table, random_target, seeds


@given(seeds, st.integers(2, 10))
def test_folds_share_out_each_class_evenly_and_leave_out_blank_answers(seed, count):
    random = np.random.default_rng(seed)
    y = random_target(random, 50, numeric=False).mask(random.random(50) < 0.2)
    target = encode_target(y, 50)
    folds = Holdout(encode(random_table(random, 50)), target).deal(count)
    assert sorted(np.concatenate(folds)) == list(y.dropna().index)
    for name in target.classes:
        assert np.ptp([(y[fold] == name).sum() for fold in folds]) <= 1


def holdout_of(X, y, **keys):
    return Holdout(encode(X), encode_target(y, len(y)), **keys)


@given(seeds, st.booleans(), st.booleans())
def test_no_fold_trains_on_its_own_groups_or_on_rows_that_are_not_earlier(seed, grouped, ordered):
    random = np.random.default_rng(seed)
    groups, times = random.integers(12, size=60), random.integers(20, size=60)
    keys = ({"groups": groups} if grouped else {}) | ({"order": times} if ordered else {})
    holdout = holdout_of(*noise(seed, 60), **keys)
    folds = holdout.scoring_folds(10)
    assert sorted(np.concatenate([fold.tested for fold in folds])) == sorted(holdout.scored)
    for fold in folds:
        assert not set(fold.tested) & set(fold.training)
        assert not (grouped and set(groups[fold.tested]) & set(groups[fold.training]))
        assert not ordered or (times[fold.training] < times[fold.tested].min()).all()


def test_copies_stay_together_only_where_chance_does_not_explain_them():
    random = np.random.default_rng(0)
    X, y = noise(0)
    flags = pd.DataFrame(random.random((500, 3)) < 0.5)
    related = pd.DataFrame((random.random((600, 1)) < 0.5) ^ (random.random((600, 12)) < 0.1))
    assert holdout_of(*repeated(X, y)).check == "copies"
    assert holdout_of(pd.concat([X, X[:20]]), pd.concat([y, y[:20]])).check == "copies"
    assert holdout_of(*repeated(pd.DataFrame(random.random((250, 10)) < 0.5), y)).check == "copies"
    assert holdout_of(pd.concat([X, X[:1]]), pd.concat([y, y[:1]])).check == "rows"
    assert holdout_of(flags, flags[0] ^ flags[1]).check == "rows"
    assert holdout_of(related, random.random(600) < 0.5).check == "rows"


def test_copies_under_different_names_and_rows_with_no_group_stay_together():
    X, y = repeated(*noise(0, 100), 2)
    groups = pd.Series(range(200)).mask(np.arange(200) % 100 < 30)
    units = holdout_of(X, y, groups=groups).units
    assert (units[:100] == units[100:]).all() and len(set(units)) == 100


def test_a_row_with_no_time_neither_answers_nor_is_answered():
    times = pd.Series(pd.date_range("2024-01-01", periods=50)).mask(np.arange(50) % 10 == 0)
    for fold in holdout_of(*noise(0, 50), order=times).folds(10):
        assert times[fold.tested].notna().all() and times[fold.training].notna().all()


def test_times_can_be_text_periods_or_numbers():
    days = pd.date_range("2024-01-01", periods=50)
    ways = [days, days.strftime("%Y-%m-%d"), days.to_period("D"), range(50), list(days.date)]
    assert len({tuple(holdout_of(*noise(0, 50), order=way).periods) for way in ways}) == 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"groups": "customer"}, "a value for each of the 20 rows"),
        ({"groups": [1, 2]}, "a value for each of the 20 rows"),
        ({"order": np.zeros((20, 2))}, "a value for each of the 20 rows"),
        ({"groups": ["a"] * 20}, "one group"),
        ({"groups": [None] * 20}, "blank in every row"),
        ({"groups": [[1]] * 20}, "one name or number"),
        ({"order": [5] * 20}, "two different times"),
        ({"order": ["soon", "late"] * 10}, "dates or numbers"),
    ],
)
def test_wrong_groups_or_order_are_explained(keys, message):
    with pytest.raises(InputError, match=message):
        holdout_of(*noise(0, 20), **keys)
