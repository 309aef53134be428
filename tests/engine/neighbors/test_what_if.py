"""The answer as the new case moves."""

import numpy as np
import pytest

from likewise import Neighbors
from tests.conftest import example, frame


def test_the_sweep_and_the_map_agree_with_predict():
    shapes = example("shapes")
    model, case = Neighbors(3).fit(shapes[["x", "y"]], shapes["shape"]), {"x": 5, "y": 5}
    swept = model.sweep(case, "x")
    assert list(swept["answer"]) == list(model.predict(frame(x=swept["value"], y=5)))
    found = model.decision_map(case, "x", "y")
    middles = frame(x=(found.x_edges[1:] + found.x_edges[:-1]) / 2, y=(found.y_edges[30] + found.y_edges[31]) / 2)
    assert list(model.predict(middles) == "triangle") == list(found.answers[30] == 1)


@pytest.mark.parametrize("metric", ["manhattan", "euclidean"])
def test_the_neighbourhood_is_where_the_distance_equals_the_radius(metric):
    shapes, case = example("shapes")[["x", "y"]], frame(x=[5], y=[5])
    outline = Neighbors(3, {"x": 2}, metric).fit(shapes).neighbourhood(case, "x", "y", 0.2)
    gaps = (outline - 5).abs() / (shapes.max() - shapes.min())
    power = 2 if metric == "euclidean" else 1
    np.testing.assert_allclose((2 * gaps["x"] ** power + gaps["y"] ** power) ** (1 / power), np.full(121, 0.2))
