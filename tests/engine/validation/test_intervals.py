"""Intervals for an error."""

import numpy as np
import pytest
from scipy import stats

from engine.validation.intervals import critical_t, error_interval


def test_critical_values_are_students():
    for degrees in (1, 5, 9, 10, 15, 30, 500):
        assert critical_t(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), abs=0.002)


@pytest.mark.parametrize("wrong", [0, 3, 40])
def test_independent_rows_get_wilsons_interval(wrong):
    expected = stats.binomtest(wrong, 40).proportion_ci(method="wilson")
    assert error_interval((np.arange(40) < wrong) * 1.0, True, []) == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize("classifies", [True, False])
def test_the_interval_holds_the_truth_when_rows_come_in_groups(classifies):
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(30), 10)
    held = []
    for _ in range(300):
        losses = (random.random(30) < 0.3) * 1.0 if classifies else random.exponential(0.3, 30)
        low, high = error_interval(losses[groups], classifies, [groups])
        held.append(low <= 0.3 <= high)
    assert 0.91 < np.mean(held) < 0.99
