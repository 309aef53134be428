"""Uploading, and the Data page."""

import io
import zipfile

import pytest

from likewise.analysis import editing, open_example
from tests.awkward import uploaded
from tests.conftest import ROOT
from tests.ui.driving import analysis_of, checked, headline, labelled, opened, press, texts, upload


def zipped(member):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr(member, "<a/>")
    return file.getvalue()


def test_a_refused_file_leaves_the_work_alone():
    app = upload(opened("data", uploaded("mixed")), "bad.csv", b"a,b\n")
    assert "no rows" in texts(app.error) and headline(app).startswith("mixed.csv")


@pytest.mark.parametrize(
    ("raw", "named"),
    [
        ((ROOT / "docs" / "screenshot.png").read_bytes(), "picture"),
        (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "PDF"),
        (b'{\n "a": 1,\n "b": [2, 3]\n}\n', "JSON"),
        (zipped("word/document.xml"), "Word"),
        (zipped("notes.txt"), "zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_refused_by_name(raw, named):
    app = upload(opened("data", uploaded("mixed")), "upload", raw)
    assert named in texts(app.error) and headline(app).startswith("mixed.csv")
    assert "Try other reading options" not in [each.label for each in app.expander]


def test_an_upload_over_an_edited_table_can_be_undone_and_redone():
    analysis = uploaded("one column")
    editing.edit_cells(analysis, {2: {"a": "77"}})
    app = upload(opened("data", analysis), "other.csv", b"p,q\n1,2\n3,4\n")
    assert analysis_of(press(app, "Undo the upload of other.csv")).frame["a"].tolist() == [1, 77, 4, 9]
    assert headline(press(app, "Redo the upload of other.csv")).startswith("other.csv")


def test_an_ambiguous_file_is_asked_about():
    app = upload(opened("data"), "days.csv", b"day,x\n01/02/2024,1\n03/04/2024,2\n")
    app = press(app, "The day comes first: 2024-02-01")
    assert str(analysis_of(app).frame["day"][2].date()) == "2024-04-03"


def test_pasted_cells_are_read():
    app = opened("home")
    app.text_area[0].set_value("名前\t点\nあ\t1,5\nい\t2\n")
    assert headline(press(app, "Read")) == "pasted cells: 2 rows and 2 columns"


def test_reading_options_read_the_file_again():
    app = opened("data", uploaded("spaced", "a b\n1 2\n3 4\n"))
    labelled(app.selectbox, "Separator").set_value(" ")
    assert headline(press(app, "Read again")) == "spaced.csv: 2 rows and 2 columns"


def test_an_order_can_be_changed():
    analysis = open_example("vegetation")
    app = opened("data", analysis)
    app.multiselect[0].set_value(["highest", "low"])
    press(app, "Apply")
    assert analysis.version.orders["ELEVATION"] == ["highest", "low", "medium", "high"]


def test_a_near_duplicate_spelling_is_offered_a_merge():
    rows = "".join(f"{area},{number}\n" for number, area in enumerate(["accounting", "mis"] * 10 + ["accounting."]))
    app = press(opened("data", uploaded("areas", f"area,y\n{rows}")), "Merge “accounting.” into “accounting” in area")
    assert analysis_of(app).frame["area"].value_counts().to_dict() == {"accounting": 11, "mis": 10}
    assert not [button for button in app.button if button.label.startswith("Merge")]


def test_the_rows_are_sorted_by_value_over_the_whole_table():
    app = opened("data", uploaded("many", "x,y\n" + "".join(f"{(row * 7) % 1000},a\n" for row in range(1000))))
    checked(labelled(app.selectbox, "Sort by").set_value("x"))
    assert app.dataframe[1].value["x"].tolist()[8:12] == ["8", "9", "10", "11"]
    assert checked(labelled(app.toggle, "Highest first").set_value(True)).dataframe[1].value["x"].iloc[0] == "999"


def test_an_added_row_is_in_view():
    app = press(opened("data"), "Add a row")
    assert app.dataframe[1].value.index.tolist() == [341, 342, 343, 344, 345]


def test_an_earlier_table_stays_in_the_list_with_its_work():
    analysis = uploaded("one column")
    editing.edit_cells(analysis, {2: {"a": "77"}})
    app = press(upload(opened("data", analysis), "other.csv", b"p,q\n1,2\n3,4\n"), "Add a row")
    for name, rows in (("one column.csv", 4), ("other.csv", 3)):
        picker = labelled(app.selectbox, "Table")
        app = checked(picker.select_index(picker.options.index(f"{name} (yours, earlier)")))
        assert headline(app).startswith(f"{name}: {rows} rows")
    assert analysis.frame["a"][2] == 77
