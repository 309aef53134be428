import pandas as pd
import pytest

from likewise import DecisionTree, InputError
from tests.conftest import frame
from tests.engine.tree.sql.files import file_of, fitted_on

COMMON = {
    "days": ["2024-03-15", "2024-03-16", "1899-12-31", " 2025-01-01 ", "", "NA"],
    "times": [
        "2024-03-15",
        "2024-03-15 00:00:01",
        "2024-03-15T09:30",
        "2024-03-15 09:30:00.25",
        "2024-03-15T10:00:00Z",
    ],
    "offsets": [
        "2024-03-15T10:00:00+02:00",
        "2024-03-15 09:00:00",
        "2024-03-15 04:00-05:30",
        "2024-03-15 08:30:00 UTC",
    ],
    "dots": ["15.03.2024", "01.02.2024", "02.01.2024"],
    "slashes": ["2024/03/15", "2024/03/16", "2023/12/01"],
}
LOCAL = {
    "day first": ["25/04/2026", "03/04/2026", "04/03/2026", "1/5/2026", "-"],
    "two-digit years": ["15.03.24", "15.03.99", "01.01.30", "31.12.29"],
    "twelve hours": [
        "3/15/2024 12:30 AM",
        "3/15/2024 1:30 AM",
        "3/15/2024 11:00 AM",
        "3/15/2024 12:10 PM",
        "3/15/2024 2:30 PM",
    ],
    "month names": ["15 Mar 2024", "1 Apr 2024", "3. März 2024", "May 5, 2024", "Jun-24", "Fri, 15 Nov 2024"],
    "korean": ["2024년 3월 15일", "2024년 12월 1일", "2024년 3월 15일 오후 2:30", "2024년 3월 15일 오전 9:00"],
    "bare offsets": ["2024-03-15 10:00:00+0200", "2024-03-15 09:00:00+00", "2024-03-15 10:30:00+0200"],
    "slips": [*(f"2024-03-{day}" for day in range(10, 18)), "2024-02-30", "0", "２０２４-０１-０５"],
}


@pytest.mark.parametrize("name", COMMON)
def test_unambiguous_dates_need_no_table(database, name):
    content = file_of(COMMON[name])
    table, model, expected = fitted_on(content, kinds={"x": "date"})
    database.import_text(content)
    assert database.answers(model) == expected
    database.load_typed(table.frame)
    assert database.answers(model) == expected


@pytest.mark.parametrize("cells", [*COMMON.values(), *LOCAL.values()], ids=[*COMMON, *LOCAL])
def test_the_table_gives_one_expression_for_the_text_and_for_the_dates(database, cells):
    content = file_of(cells)
    table, model, expected = fitted_on(content)
    assert table.frame["x"].dtype.kind == "M"
    database.import_text(content)
    assert database.answers(model, table=table) == expected
    database.load_typed(table.frame)
    assert database.answers(model, table=table) == expected


def test_the_files_way_of_writing_carries_over_to_new_rows(database):
    table, model, _ = fitted_on(file_of(["25/01/2026", "25/06/2026", "1/1/2027"]))
    database.import_text(file_of(["12/02/2026", "02/07/2026", "1/2/2027", "5/6/2026"]))
    assert database.answers(model, table=table) == ["row 0", "row 1", "row 2", "row 1"]


def test_a_moment_on_the_threshold_goes_the_trees_way(database):
    model = DecisionTree().fit(frame(x=pd.to_datetime(["2024-03-15 10:00", "2024-03-15 10:01"])), ["early", "late"])
    new = frame(x=pd.Timestamp("2024-03-15 10:00:30") + pd.to_timedelta([-1, 0, 1], "ms"))
    database.load_typed(new)
    assert database.answers(model) == list(model.predict(new))


def test_a_column_with_a_time_zone(database):
    moments = ["2024-03-15 10:00:00+02:00", "2024-03-15 09:00:00+00:00", "2024-03-15 19:00:00+09:00"]
    model = DecisionTree().fit(frame(x=pd.to_datetime(moments, utc=True)), list("abc"))
    has_zones = database.dialect in ("postgres", "duckdb")
    database.load({"x": "TIMESTAMPTZ" if has_zones else "TEXT"}, [[moment] for moment in moments])
    assert database.answers(model) == list("abc")


def test_a_comment_says_that_a_columns_zone_is_not_applied():
    def sql_in(zone):
        return DecisionTree().fit(frame(x=pd.date_range("2024-03-15", periods=2, tz=zone)), ["a", "b"]).to_sql()

    assert "is taken to be in UTC" in sql_in("Asia/Seoul")
    assert "2024-03-15 03:00:00" in sql_in("Asia/Seoul")
    assert "is taken to be" not in sql_in("UTC") + sql_in(None)


def test_sqlite_says_that_it_stops_at_milliseconds():
    model = DecisionTree().fit(frame(x=pd.Timestamp("2024-03-15") + pd.to_timedelta([0, 100], "us")), ["a", "b"])
    assert "millisecond" in model.to_sql("sqlite")
    assert "millisecond" not in model.to_sql("postgres")


def test_thousands_of_dates_that_follow_no_rule_are_refused():
    full_width = str.maketrans("0123456789", "０１２３４５６７８９")
    days = [f"{day:%Y-%m-%d}".translate(full_width) for day in pd.date_range("2020-01-01", periods=2000)]
    table, model, _ = fitted_on("x,y\n" + "".join(f"{day},{at > 900}\n" for at, day in enumerate(days)))
    with pytest.raises(InputError, match="2,000 cells"):
        model.to_sql(table=table)
