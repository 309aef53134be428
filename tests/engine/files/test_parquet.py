"""Parquet's own types keep their values."""

import datetime
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from likewise import read_table
from tests.conftest import ROOT, frame
from tests.engine.sheets import listed

MONTHS = pd.PeriodIndex(["2024-03", None], freq="M")


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ([Decimal("19.99"), Decimal("0.07"), Decimal("1234567.13"), None], [19.99, 0.07, 1234567.13, None]),
        ([Decimal(10**20 + 1), Decimal(10**20)], [str(10**20 + 1), str(10**20)]),
        (np.array([0.1, 16.3, np.nan, np.inf], np.float32), [0.1, 16.3, None, None]),
        (np.array([0.1, np.nan], np.float16), [0.1, None]),
        (MONTHS, [pd.Timestamp("2024-03-01"), None]),
        (pd.PeriodIndex(["2023Q4"], freq="Q"), [pd.Timestamp("2023-10-01")]),
        (pd.to_timedelta(["36:30:00", None, "-1h"]), [36.5, None, -1]),
        ([datetime.time(8, 15), None], [8.25, None]),
    ],
)
def test_values(stored, expected):
    assert listed(read_table(frame(x=stored).to_parquet()).frame["x"]) == expected


def test_periods_in_a_process_that_has_written_none():
    program = "import sys; from engine.files import read_table; print(read_table(sys.stdin.buffer).frame['x'][0])"
    raw = frame(x=MONTHS).to_parquet()
    done = subprocess.run([sys.executable, "-c", program], input=raw, capture_output=True, cwd=ROOT)
    assert done.stdout.strip() == b"2024-03-01 00:00:00"
