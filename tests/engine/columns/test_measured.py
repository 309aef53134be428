"""Numbers and dates: their arithmetic in words, and time zones."""

import datetime

import numpy as np
import pandas as pd
import pytest

from engine.columns import Kind, column_class, encode
from likewise import DecisionTree, KMeans, Neighbors
from tests.conftest import frame

HOURS = frame(at=pd.date_range("2024-07-01", periods=24, freq="h", tz="Europe/Berlin"))


@pytest.mark.parametrize(
    ("stored", "new", "scale", "difference", "expected"),
    [
        (3, 5.0, 10.0, 0.2, "|3 − 5| / 10 = 0.2000"),
        (3, 3.0, 1.0, 0, "|3 − 3| = 0.0000"),
        (7, 5.0, 10.0, 0, "7 against 5 = 0.0000"),
        (7, 7.0, np.inf, 0, "7 against 7 = 0.0000"),
    ],
)
def test_a_difference_is_a_subtraction_only_where_that_gives_it(stored, new, scale, difference, expected):
    assert column_class(Kind.NUMBER).arithmetic(stored, new, scale, difference) == expected


@pytest.mark.parametrize(
    "nine_in_berlin",
    [
        pd.Timestamp("2024-07-01 09:00"),
        pd.Timestamp("2024-07-01 16:00", tz="Asia/Seoul"),
        datetime.datetime(2024, 7, 1, 9),
        "2024-07-01 09:00",
        "01.07.2024 9:00 AM",
        "2024-07-01T07:00:00Z",
        "2024-07-01 07:00 UTC",
        "2024-07-01T02:00:00-05:00",
    ],
)
def test_a_time_with_no_zone_is_the_columns_wall_clock_time(nine_in_berlin):
    best = Neighbors(1).fit(HOURS).search({"at": nine_in_berlin}).iloc[0]
    assert (best["case"], best["distance"]) == (9, 0)


def test_each_new_time_is_judged_by_itself():
    new = frame(at=[datetime.datetime(2024, 7, 1, 9), pd.Timestamp("2024-07-01 09:00", tz="UTC"), None])
    assert DecisionTree().fit(HOURS, np.arange(24.0)).predict(new).tolist() == [9, 11, 11.5]


def test_times_that_the_clocks_skip_or_repeat():
    new = frame(at=pd.to_datetime(["2024-03-31 02:30", "2024-10-27 02:30"]))
    decoded = encode(HOURS).conform(new).decoded()["at"]
    assert list(decoded) == list(pd.to_datetime(["2024-03-31 01:00", "2024-10-27 00:30"], utc=True))


def test_centres_keep_the_zone():
    assert str(KMeans(1).fit(HOURS).centers_["at"][0]) == "2024-07-01 11:30:00+02:00"
