"""The short form: unknown fields, the example row, and changing a stored one."""

import numpy as np
import pandas as pd
import pytest

from likewise import Neighbors
from likewise.analysis import NeighborResult
from tests.awkward import uploaded
from tests.ui.driving import analysis_of, checked, headline, labelled, opened, press, texts, unfolded


def houses(rows=120):
    """A blank garage means that there is none."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((rows, 12)).round(2)).add_prefix("noise ")
    table.insert(0, "address", [f"{number} {['Elm', 'Oak'][number % 2]} Street" for number in range(1, rows + 1)])
    table["garage"] = random.choice(["attached", "attached", "attached", None], rows)
    table["area"] = random.integers(40, 160, rows)
    table["price"] = 3 * table["area"] + 80 * table["garage"].notna()
    return uploaded("houses", table.to_csv(index=False))


def plain_houses():
    analysis = houses()
    analysis.choices["neighbors", "mode"] = "textbook"
    return analysis


def test_ten_fields_and_weights_are_in_view_with_those_that_matter_first():
    app = opened("similar_cases", plain_houses())
    fields = [each.label for each in app.main if each.type in ("number_input", "selectbox")]
    assert len(fields) == 10 and fields[:2] == ["area", "garage"]
    assert [slider.label for slider in app.slider][1:] == fields
    assert app.dataframe[0].value.shape[1] == 11 and "Street" in headline(app)
    assert len(unfolded(app, "4 more fields").number_input) == 13


def test_a_field_that_is_not_filled_in_is_unknown():
    analysis = plain_houses()
    app = checked(labelled(opened("similar_cases", analysis).number_input, "area").set_value(100))
    alone = Neighbors(5).fit(analysis.frame[["area"]], analysis.frame["price"])
    assert NeighborResult(analysis, "similar_cases").explanation.answer == alone.predict({"area": 100})[0]
    assert "example" not in headline(app) and "1 of 14 fields" in texts(app.caption)
    assert "the example" in headline(checked(labelled(app.number_input, "area").set_value(None)))


def test_an_unknown_field_is_not_valued_as_a_stored_blank_and_widens_the_range():
    analysis = houses()

    def answered(**values):
        analysis.forget_section(("new_case",))
        analysis.choices |= {("new_case", "values", name): value for name, value in values.items()}
        result = NeighborResult(analysis, "similar_cases")
        return result.explanation.answer, np.ptp(result.estimate_range())

    with_one, narrow = answered(area=100, garage="attached")
    without, _ = answered(area=100, garage=None)
    unknown, wide = answered(area=100)
    assert (with_one, without) == pytest.approx((380, 300), abs=10)
    assert without + 25 < unknown and wide > 2 * narrow


def test_a_row_is_found_by_name_changed_and_put_back():
    app = checked(labelled(opened("similar_cases", plain_houses()).button_group, "New case").set_value("row"))
    app = checked(labelled(app.text_input, "Find a row").set_value("114 elm"))
    own_area = analysis_of(app).frame["area"][114]
    as_stored = headline(app)
    assert as_stored.startswith("Closest to 114 Elm Street is") and labelled(app.number_input, "area").value == own_area
    app = checked(labelled(app.number_input, "area").set_value(500))
    assert "114 Elm Street as changed" in headline(app) and "Changed: area." in texts(app.caption)
    assert headline(press(app, "Put its own values back")) == as_stored
    app = checked(
        labelled(checked(labelled(app.number_input, "area").set_value(500)).text_input, "Find a row").set_value("7")
    )
    assert labelled(app.number_input, "area").value == analysis_of(app).frame["area"][7]


def test_an_earlier_link_keeps_the_typical_values_that_it_was_made_with():
    typed = {"example": "penguins", "new_case.values.body_mass_g": "3000"}
    assert not NeighborResult(analysis_of(opened("classify", **typed)), "classify").case.unknown
    app = checked(labelled(opened("classify", example="penguins").number_input, "body_mass_g").set_value(3000))
    assert headline(opened("classify", **app.query_params)) == headline(app)
