"""New durations against stored ones, however each is held."""

import numpy as np
import pandas as pd
import pytest

from engine.columns import encode
from likewise import InputError
from tests.conftest import frame

STORED = frame(wait=pd.to_timedelta([1, 9, 216], "h"))


@pytest.mark.parametrize("typed", ["9:00", "09:00:00", "9h", "540 min", "0.375", 0.375, pd.Timedelta(hours=9)])
def test_nine_hours_is_nine_hours_however_it_is_typed(typed):
    assert encode(STORED).one_case({"wait": typed}) == [[0.375]]


def test_each_cell_keeps_its_own_unit_and_a_word_is_refused():
    found = encode(STORED).conform(frame(wait=["3 days", None, "12:00", "2"])).values[0]
    np.testing.assert_array_equal(found, [3, np.nan, 0.5, 2])
    with pytest.raises(InputError, match="soon"):
        encode(STORED).one_case({"wait": "soon"})


def test_a_duration_against_hours_from_a_file_is_in_hours():
    assert encode(frame(wait=[1.0, 9.0])).one_case({"wait": pd.Timedelta(hours=9)}) == [[9]]
