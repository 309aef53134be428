"""Small files with a layout or an encoding that other tools misread."""

import pytest

from engine.files import NotATableError, read_table
from likewise import Neighbors


@pytest.fixture
def reported(shared):
    return lambda name: read_table(shared / "files/reported" / name)


@pytest.mark.parametrize(
    ("name", "rows", "column", "total"),
    [
        ("stray_quotes.tsv", 5, "score", 30),
        ("backslash_quote.csv", 3, "price", 332),
        ("stacked_header_years.xlsx", 4, "Revenue 2023", 100),
        ("stacked_header_words.csv", 4, "People Local Men", 100),
        ("year_names.csv", 5, "2020", 7485),
        ("foreign_total.csv", 4, "销量", 105),
        ("total_and_mean.csv", 5, "Umsatz", 4110),
        ("footer_after_total.csv", 5, "Umsatz", 4110),
        ("source_line.csv", 4, "出生率", 28.4),
        ("code_page.csv", 4, "人口", 8300),
        ("branches_cp1252.csv", 14, "Kunden", 24207),
    ],
)
def test_rows_and_sums(reported, name, rows, column, total):
    frame = reported(name).frame
    assert (len(frame), frame[column].sum()) == (rows, pytest.approx(total))


def test_cells_and_sheets(reported):
    assert reported("backslash_quote.csv").frame["item"][0] == 'screen 40" wide'
    assert reported("merged_down.xlsx").frame["Region"].tolist() == ["North"] * 3 + ["South"] * 3
    assert list(reported("code_page.csv").frame) == ["城市", "人口", "等级"]
    covered = reported("cover_sheet.xlsx")
    assert (covered.sheet, len(covered.frame)) == ("Data", 30)


def test_a_csv_percentage_finds_the_workbooks(reported):
    stored = reported("percent_scale.xlsx")
    new = read_table(b"discount\n15%\n", like=stored).frame
    assert list(Neighbors(k=1).fit(stored.frame[["discount"]], stored.frame["sold"]).predict(new)) == [18]


@pytest.mark.parametrize("name", ["cp1251_goods", "cp1252_pounds", "cp932_halfwidth", "cp932_kanji"])
def test_code_pages(reported, name):
    assert reported(f"code_page_{name}.csv").encoding == name.split("_")[0]


@pytest.mark.parametrize(("name", "what"), [("markup_xls.xls", "web page"), ("not_a_table.json", "JSON")])
def test_other_formats(reported, name, what):
    with pytest.raises(NotATableError, match=what):
        reported(name)
