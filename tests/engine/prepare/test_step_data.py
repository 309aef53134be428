import datetime
import json

import numpy as np
import pytest

from engine.errors import InputError
from engine.prepare import RFM, Compute, KeepRange, KeepValues, Pivot, Summarise, step_as_data, step_from_data


@pytest.mark.parametrize(
    "step",
    [
        KeepValues("a", [np.int64(1), "x"], exclude=True),
        KeepRange("a", low=0),
        Summarise("a", ["rows", ("sum", "b")], as_of="2024-01-01"),
        RFM("a", "b", "c", quantity="d"),
        Pivot("a", "b"),
        Compute("c", "a / b"),
    ],
)
def test_a_step_survives_json(step):
    assert step_from_data(json.loads(json.dumps(step_as_data(step)))) == step


def test_a_date_is_stored_as_text():
    stored = step_as_data(KeepRange("a", datetime.date(2024, 3, 1)))
    assert stored == {"step": "keep_range", "column": "a", "low": "2024-03-01"}


@pytest.mark.parametrize(
    "data", [{}, {"step": "sort"}, {"step": "pivot"}, {"step": "compute", "name": 1, "formula": 2}]
)
def test_data_that_is_no_step_is_refused(data):
    with pytest.raises(InputError):
        step_from_data(data)
