"""Which rows are held out."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.columns import encode, encode_target
from engine.validation import make_folds, shuffled_cases
from tests.random_tables import random_table, random_target, seeds


@given(seeds, st.integers(2, 10))
def test_folds_share_out_each_class_evenly_and_leave_out_blank_answers(seed, count):
    random = np.random.default_rng(seed)
    y = random_target(random, 50, numeric=False).mask(random.random(50) < 0.2)
    target = encode_target(y, 50)
    folds = make_folds(shuffled_cases(encode(random_table(random, 50)), target), target, count)
    assert sorted(np.concatenate(folds)) == list(y.dropna().index)
    for name in target.classes:
        assert np.ptp([(y[fold] == name).sum() for fold in folds]) <= 1
