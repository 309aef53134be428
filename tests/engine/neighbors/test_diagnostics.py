"""Flags on a new case, and warnings on columns."""

from likewise import Neighbors
from tests.conftest import frame
from tests.engine.neighbors.cases import houses


def test_flags_name_what_is_doubtful():
    X, price = houses(200)
    new = frame(area=[120, 900, None, 120], garage=["yes", "yes", "yes", "carport"], noise=[0.5] * 4)
    usual, far, blank, unseen = Neighbors().fit(X, price).answers(new)["flags"]
    assert usual == ""
    assert "Outside the stored range: “area”" in far and "No good precedent" in far
    assert "left out: “area”" in blank
    assert "No stored row has the new case's “garage”" in unseen


def test_a_dominant_column_is_named():
    X, price = houses(200)
    assert "“area” makes up 98%" in Neighbors(scale="none").fit(X, price).warnings()[-1]


def test_a_column_that_gives_the_target_away_is_named(reference):
    wages = reference("tables/wage.csv")
    model = Neighbors().fit(wages.drop(columns="wage"), wages["wage"])
    [warning] = model.warnings()
    assert warning.startswith("“logwage” all but gives “wage” away")
    assert model.with_settings(weights={"logwage": 0}).warnings() == []
