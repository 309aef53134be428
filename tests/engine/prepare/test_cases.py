"""Files of new cases in a stored table's terms."""

import pandas as pd
import pytest

from engine.errors import AmbiguousError
from engine.files import Sheet
from engine.prepare import conform_cases
from likewise import InputError, Neighbors
from tests.conftest import frame
from tests.engine.sheets import GERMAN, cases_of, listed, sheet_of


def values(text, stored, name):
    return listed(conform_cases(cases_of(text), stored, [name]).frame[name])


def test_columns_that_the_model_does_not_use_are_not_judged(shared):
    stored = sheet_of(shared / "reference/tables/salaries.csv")
    names = list(stored.frame.columns[:-1])
    found = conform_cases(cases_of(shared / "files/reported/salaries_new_cases.csv"), stored, names)
    assert found.problems.tolist() == ["", "", ""]
    assert found.frame.iloc[0].tolist() == ["Lecturer", "A", 20, 10, "Female"]
    assert pd.notna(Neighbors().fit(stored.frame[names], stored.frame["salary"]).predict(found.frame)).sum() == 3


def test_a_bad_cell_costs_only_its_row():
    found = conform_cases(cases_of("ORT;kunden\nbonn;1.500\nUlm;TBD\n;?\n"), sheet_of(GERMAN), ["Kunden", "Ort"])
    assert {name: listed(column) for name, column in found.frame.items()} == {
        "Kunden": [1500, None, None],
        "Ort": ["Bonn", "Ulm", None],
    }
    assert found.problems.tolist() == ["", "“TBD” in “kunden” is not a number.", ""]


def test_a_missing_column_is_refused():
    with pytest.raises(InputError, match="lack “Marge”"):
        values("Ort;Kunden\nBonn;1\n", sheet_of(GERMAN), "Marge")


def test_other_columns_are_evidence_and_without_any_the_person_is_asked():
    stored = sheet_of(GERMAN)
    assert values("Kunden,other\n1.500,2.5\n", stored, "Kunden") == [1.5]
    assert values("Tag,other\n01/02/2026,04/25/2026\n", stored, "Tag") == [pd.Timestamp("2026-01-02")]
    for text, name in (("Kunden,other\n1.500,a\n", "Kunden"), ("Tag,other\n01/02/2026,a\n", "Tag")):
        with pytest.raises(AmbiguousError, match="in row 1 could be"):
            values(text, stored, name)


def test_a_typed_frame_is_taken_as_it_is():
    cases = Sheet(frame(Kunden=[1.067, None], Ort=[7, 8]))
    found = conform_cases(cases, sheet_of(GERMAN), ["Kunden", "Ort"]).frame
    assert (listed(found["Kunden"]), listed(found["Ort"])) == ([1.067, None], ["7", "8"])


def test_percentages_and_fractions_meet_on_the_stored_scale():
    fractions = Sheet(frame(rate=[0.05, 0.15, 0.4]))
    percentages = sheet_of("id,rate\na,5%\nb,15%\nc,40%\n")
    assert values("id,rate\na,15%\nb,0.07\n", fractions, "rate") == [0.15, 0.07]
    assert values("id,rate\na,15%\nb,0.07\n", percentages, "rate") == [15, 7]
    assert values("id,rate\na,0.5\nb,20\n", percentages, "rate") == [0.5, 20]
    assert values("id,rate\na,15%\n", Sheet(frame(rate=[5, 15, 40])), "rate") == [15]
    assert "“15%” in row 1 is read as 0.15" in conform_cases(cases_of("id,rate\na,15%\n"), fractions, ["rate"]).notes[0]


def test_another_unit_is_pointed_out():
    found = conform_cases(cases_of("id,w\na,9 lb\n"), sheet_of("id,w\na,5 kg\nb,7 kg\n"), ["w"])
    assert found.notes == ["“w” is in kg in the table, but here has lb, which is not converted."]
