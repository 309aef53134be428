"""Times of day and durations."""

import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.cells.columns import typed


@pytest.mark.parametrize(
    ("texts", "minutes"),
    [
        (["08:15", "9:00", "9:00:30"], [495, 540, 540.5]),
        (["12:15 AM", "12:15 pm", "2:30 p. m.", "9 AM"], [15, 735, 870, 540]),
        (["9 AM", "10 AM"], [540, 600]),
        (["오후 2:30", "午前9:00", "오후 3시 30분"], [870, 540, 930]),
        (["8:15 Uhr", "14:00 Uhr"], [495, 840]),
        (["8h30", "14h"], [510, 840]),
        (["９時３０分", "10時"], [570, 600]),
        (["36:30:00", "-01:00:00", "00:00:01.500000"], [2190, -60, 0.025]),
        (["59:30", "1:02:30"], [59.5, 62.5]),
        (["1h 30m", "45m", "2h"], [90, 45, 120]),
        (["45 min", "2 hours"], [45, 120]),
        (["PT1H30M", "PT45S", "P1DT1H"], [90, 0.75, 1500]),
        (["1시간 30분", "45분"], [90, 45]),
    ],
)
def test_times_are_hours(texts, minutes):
    values, notes = typed(texts)
    assert [value * 60 for value in values] == pytest.approx(minutes)
    assert "read as hours" in notes


def test_a_column_in_one_unit_keeps_it():
    assert typed(["45 min", "90 min"])[0] == [45, 90]
    assert typed(["1:30.6", "1:45"])[0] == pytest.approx([1.51, 1.75])


def test_one_time_among_numbers_is_a_stray():
    assert typed(["1", "2", "10:30", "4"])[0] == [1, 2, None, 4]


@given(st.lists(st.integers(-(10**7), 10**7), min_size=1), st.sampled_from([datetime.timedelta, pd.Timedelta]))
def test_durations_as_python_writes_them(seconds, duration):
    values, _ = typed([str(duration(seconds=each)) for each in seconds])
    assert values == [each / 3600 for each in seconds]
