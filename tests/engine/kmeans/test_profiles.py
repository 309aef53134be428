"""Groups described as data."""

import numpy as np
import pandas as pd

from engine.kmeans import profile
from tests.conftest import frame


def test_a_profile_holds_values_and_not_text():
    days = pd.to_datetime(["2024-01-01", "2024-01-03", None, "2025-01-01"])
    table = frame(x=[1, 1, 1, 5], size=["S (small)", "S (small)", "L", None], day=days)
    found = profile(table, np.array([0, 0, 0, 1]), 2)
    assert (found.means["x"].tolist(), found.lifts["x"].tolist()) == ([1, 5], [0.5, 2.5])
    assert (found.commonest["size"][0], found.commonest_shares["size"][0]) == ("S (small)", 2 / 3)
    assert pd.isna(found.commonest["size"][1])
    assert found.mean_dates["day"].tolist() == list(pd.to_datetime(["2024-01-02", "2025-01-01"]))
