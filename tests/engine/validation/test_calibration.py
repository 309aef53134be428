"""Chances in bands, beside how often they came true."""

import numpy as np
import pytest

from engine.validation.calibration import calibration_bands


def test_a_band_holds_its_mean_chance_and_the_share_that_happened():
    chances = np.array([0.3] * 40 + [0.75] * 20 + [np.nan])
    happened = np.array([True] * 10 + [False] * 30 + [True] * 20 + [False])
    bands = calibration_bands(chances, happened)
    assert bands[["chance", "happened", "rows"]].to_numpy() == pytest.approx(np.array([[0.3, 0.25, 40], [0.75, 1, 20]]))
    assert bands.loc[0, ["low", "high"]].tolist() == pytest.approx([0.142, 0.402], abs=0.001)  # Wilson's interval.


def test_thin_bands_are_joined():
    rows = calibration_bands(np.linspace(0, 1, 90), np.arange(90) > 45)["rows"]
    assert rows.sum() == 90 and rows.min() >= 20 and len(rows) > 2
