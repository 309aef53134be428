"""The two columns that a plot opens on."""

import numpy as np
import pandas as pd
import pytest

from likewise.analysis import NeighborResult
from likewise.analysis.planes import neighbour_plane
from tests.awkward import uploaded


@pytest.mark.parametrize(
    ("columns", "up"), [(["minutes", "charge", "calls"], "calls"), (["minutes", "charge"], "charge")]
)
def test_a_plot_passes_over_a_column_that_restates_the_first(columns, up):
    minutes, calls = np.random.default_rng(0).random((2, 30)).round(3)
    table = pd.DataFrame({"minutes": minutes, "charge": minutes * 17, "calls": calls})[columns]
    analysis = uploaded("calls", table.assign(churn=["yes", "no"] * 15).to_csv(index=False))
    plane = neighbour_plane(NeighborResult(analysis, "classify"), shaded=False)
    assert (plane.x.choice.value, plane.y.choice.value) == ("minutes", up)
