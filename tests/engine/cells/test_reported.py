"""Files whose values other tools have misread."""

import pandas as pd
import pytest

from engine.prepare import conform_cases, edit_cells
from likewise import Neighbors, read_table
from tests.conftest import frame
from tests.engine.sheets import cases_of, sheet_of


@pytest.fixture
def reported(shared):
    return lambda name: read_table(shared / "files/reported" / f"{name}.csv")


def test_detection_limits(reported):
    table = reported("detection_limit")
    assert table.frame["lead"].tolist() == [1.5, 0.5, 2.5, 7.1, 0.9, 100, 3.3, 4.2]
    assert "“lead” has limits such as “<0.5”" in table.notes[0]


def test_clock_times(reported):
    times = reported("clock_times").frame
    assert times["arrival"].tolist()[:2] == [8.25, 9]
    others = times.drop(index=1)
    model = Neighbors(k=1).fit(others[["arrival"]], others["queue"] + 0.5)
    assert model.predict(frame(arrival=["9:00", "1:00 PM"])).tolist() == [3.5, 2.5]


def test_stamps_with_a_zone(reported):
    assert reported("zone_stamp").frame["Timestamp"][0] == pd.Timestamp("2024-03-10 04:05:09")


def test_local_money(reported):
    assert reported("local_money").frame[["Fiyat", "İndirim"]].sum().tolist() == [4710.5, 43]


def test_phone_numbers(reported):
    assert reported("id_as_feature").frame["Phone"].tolist()[:2] == ["+15550100000", "+15550100737"]


def test_a_near_duplicate_is_named_and_kept():
    table = read_table(("id,job\n" + "1,accounting\n2,sales\n" * 9 + "3,accounting.\n").encode())
    assert table.frame["job"].nunique() == 3
    assert "“accounting.” may mean “accounting”" in table.notes[-1]


@pytest.mark.parametrize(
    ("stored", "new", "expected"),
    [
        (["45 min", "30 min"], "1h 30m", 90),
        (["1h 30m", "2h"], "45m", 0.75),
        (["59:30", "1:02:30"], "45:00", 0.75),
        (["3:45", "4:10"], "1:00:30", 60.5),
        (["350บาท", "120บาท"], "9บาท", 9),
    ],
)
def test_a_new_cell_is_in_the_stored_columns_unit(stored, new, expected):
    sheet = sheet_of("id,x\n" + "".join(f"a,{text}\n" for text in stored))
    assert conform_cases(cases_of(f"id,x\na,{new}\n"), sheet, ["x"]).frame["x"].tolist() == [pytest.approx(expected)]
    assert edit_cells(sheet, {1: {"x": new}}).frame["x"][1] == pytest.approx(expected)
