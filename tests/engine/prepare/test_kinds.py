"""A change of kind loses nothing."""

import pandas as pd
import pytest

from engine.columns import Conventions, Kind
from engine.files import Sheet
from engine.prepare import change_kind
from likewise import InputError
from tests.conftest import frame
from tests.engine.sheets import GERMAN, listed, sheet_of


def there_and_back(sheet, name, kind=Kind.NUMBER):
    return listed(change_kind(change_kind(sheet, name, Kind.CATEGORY), name, kind).frame[name])


def test_thousands_survive(shared):
    sheet = sheet_of(shared / "files/reported/branches_cp1252.csv")
    assert there_and_back(sheet, "Kunden")[:4] == [1067, 2040, 2268, 1108]
    assert there_and_back(sheet, "Datum", Kind.DATE) == listed(sheet.frame["Datum"])


def test_categories_are_the_cells_as_typed_and_stray_words_go_back_to_blanks():
    sheet = sheet_of("id,x\na,1.10\nb,1.1\nc,TBD\nd,2\ne,\n")
    assert listed(change_kind(sheet, "x", Kind.CATEGORY).frame["x"]) == ["1.10", "1.1", "TBD", "2", None]
    assert there_and_back(sheet, "x") == [1.1, 1.1, None, 2, None]


@pytest.mark.parametrize("mark", ".,")
def test_a_column_without_cells_survives(mark):
    assert there_and_back(Sheet(frame(x=[1.067, 2040]), conventions=Conventions(mark)), "x") == [1.067, 2040]


def test_an_order_is_given_or_that_of_the_values():
    def levels(sheet, name, order=None):
        return list(change_kind(sheet, name, Kind.ORDERED, order).frame[name].cat.categories)

    sheet = sheet_of(GERMAN)
    assert levels(sheet, "Kunden") == ["950", "1.067", "2.040"]
    assert levels(sheet, "Ort", ["KÖLN", "Ulm"]) == ["Köln", "Bonn"]
    assert levels(change_kind(sheet, "Ort", Kind.ORDERED, ["Köln"]), "Ort") == ["Köln", "Bonn"]


def test_words_are_not_made_numbers():
    with pytest.raises(InputError, match="“Köln” in row 1 and 2 more cells"):
        change_kind(sheet_of(GERMAN), "Ort", Kind.NUMBER)


def test_digits_become_a_date_when_asked():
    assert change_kind(Sheet(frame(x=[20240315])), "x", Kind.DATE).frame["x"][0] == pd.Timestamp("2024-03-15")
