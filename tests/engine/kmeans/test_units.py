"""Which columns can be ranked against each other."""

import pandas as pd

from engine.kmeans import in_like_units


def test_ratings_on_one_scale_and_columns_that_name_one_unit_are_alike():
    ratings = pd.DataFrame(dict.fromkeys(["taste", "service", "value", "noise"], (1, 3, 5)))
    assert in_like_units(ratings.assign(age=[20, 40, 60])) == list(ratings)
    lengths = pd.DataFrame(dict.fromkeys(["bill_mm", "wing_mm", "tail_mm", "leg (mm)"], (1.5, 30, 50)))
    assert in_like_units(lengths.assign(mass_g=[1, 2, 3])) == list(lengths)


def test_age_income_and_visits_are_not():
    assert in_like_units(pd.DataFrame({"age": [20, 60], "income": [2e4, 9e4], "visits": [1, 5], "years": [2, 9]})) == []
