"""Similar cases and Classify."""

import pytest

from tests.awkward import uploaded
from tests.ui.driving import (
    analysis_of,
    checked,
    go,
    headline,
    in_tab,
    labelled,
    opened,
    press,
    texts,
    unfolded,
    upload,
)

FROM_A_FILE = {"example": "new_hire", "new_case.source": '"file"'}


def test_zero_weights_get_one_sentence_and_the_sliders_stay():
    app = opened("classify")
    for name in "xy":
        app = checked(labelled(app.slider, name).set_value(0.0))
    assert texts(app.error) == "Every weight is zero, so no row is closer than another; raise at least one."
    assert headline(checked(labelled(app.slider, "x").set_value(1.0))).startswith("Predicted shape")


def test_a_picked_row_is_not_its_own_match():
    app = opened("similar_cases", example="new_hire", **{"new_case.source": '"row"', "new_case.row": "3"})
    assert headline(app).startswith("Closest to row 3 is row 6")


def test_a_case_of_blanks_has_no_best_match():
    blanks = {f"new_case.changes.{name}": "null" for name in ("age", "job_area", "education")}
    app = opened("similar_cases", example="new_hire", **blanks, **{"new_case.source": '"row"'})
    assert not app.header and "nothing to go by" in texts(app.error)


def test_classes_named_by_numbers_are_told_from_their_counts():
    app = opened("classify", uploaded("digits", "x,y\n1,0\n2,0\n3,1\n4,0\n5,1\n"))
    app = checked(labelled(checked(labelled(app.number_input, "x").set_value(3)).slider, "Neighbours (k)").set_value(5))
    assert "Votes: 3 for “0” and 2 for “1”." in texts(app.markdown)


def test_a_retained_case_becomes_the_best_match_until_undone():
    app = in_tab(opened("similar_cases"), "similar_cases", "Add what you know")
    labelled(app.text_input, "True income").set_value("61")
    assert (
        headline(press(app, "Add to the table"))
        == "Closest is row 8, with income 61: similarity 1.0000, an exact match"
    )
    assert "This case is row 8" in texts(app.markdown)
    assert "row 5" in headline(press(app, "Undo adding row 8"))


@pytest.mark.parametrize(("truth", "message"), [("", "Give the true income"), ("n/a", "blank"), ("lots", "“lots”")])
def test_retaining_needs_the_true_value(truth, message):
    app = in_tab(opened("similar_cases"), "similar_cases", "Add what you know")
    assert labelled(app.text_input, "True income").value == ""
    labelled(app.text_input, "True income").set_value(truth)
    assert message in texts(press(app, "Add to the table").error) and len(analysis_of(app).frame) == 7


def test_retaining_a_picked_row_corrects_it():
    app = opened("similar_cases", example="new_hire", **{"new_case.source": '"row"', "new_case.row": "3"})
    labelled(in_tab(app, "similar_cases", "Add what you know").text_input, "True income").set_value("72")
    assert analysis_of(press(app, "Correct row 3")).frame["income"].tolist() == [50, 60, 72, 55, 58, 70, 45]


def test_the_slider_reaches_the_weight_that_flips_the_match():
    app = opened("similar_cases", example="new_hire", **{"neighbors.scale": '"range"'})
    app = unfolded(
        in_tab(app, "similar_cases", "Ask what if"), "Move a weight: how far until another row is the closest?"
    )
    assert app.dataframe[1].value["if raised, who takes over"][0] == "above 16.25: row 6"
    slider = labelled(app.slider, "age")
    assert headline(checked(slider.set_value(slider.max))).startswith("Closest is row 6")


def test_every_category_can_be_made_partly_alike():
    rows = "".join(f"town {number % 40:02},{number}\n" for number in range(200))
    app = opened("similar_cases", uploaded("towns", f"town,y\n{rows}"), tab="Add what you know")
    assert len(labelled(app.selectbox, "Category").options) == 40
    app = checked(labelled(app.selectbox, "Category").set_value("town 39"))
    assert app.dataframe[1].value["that"].tolist() == [f"town {number:02}" for number in range(39)]


def test_a_typed_number_follows_the_files_decimal_mark():
    app = opened("similar_cases", uploaded("german", "Preis;y\n1,25;a\n1.500,00;b\n1250;c\n1,5;d\n"))
    for typed, row in (("1.500", 2), ("1,250", 1)):
        assert headline(checked(labelled(app.text_input, "Preis").set_value(typed))).count(
            f"(row {row}): similarity 1.0000"
        )


def test_each_uploaded_case_gets_a_result():
    raw = b"who;Education;AGE;Job Area\nA;14;39;MIS\nB;18;47;accounting\n"
    app = upload(opened("similar_cases", **FROM_A_FILE), "new.csv", raw)
    assert app.dataframe[1].value[["who", "best match"]].values.tolist() == [["A", 5], ["B", 3]]
    app = upload(app, "short.csv", b"age\n39\n")
    assert "lack “job_area” and “education”" in texts(app.error) and len(app.dataframe[1].value) == 2


def test_a_case_without_matches_hides_no_other():
    app = opened("similar_cases", **FROM_A_FILE, **{"neighbors.same": '["job_area"]'})
    app = upload(app, "new.csv", b"education,age,job_area\n14,39,law\n14,39,mis\n")
    answers = app.dataframe[0].value
    assert "passes the filters" in texts(app.error) and "passes the filters" in answers["flags"].iloc[0]
    assert answers["best match"].iloc[1] == 5


def test_the_same_name_with_one_cell_changed_gives_the_new_answer():
    rows = [f"{number * 0.5},{number % 7}" for number in range(60_000)]
    app, answers = opened("data"), []
    for last in ("15000.25,111", "15000.25,222"):
        upload(go(app, "data"), "data.csv", "\n".join(["x,y", *rows[:31_000], last, *rows[31_000:]]).encode())
        checked(labelled(go(app, "similar_cases").selectbox, "Column to predict").set_value("y"))
        answers.append(texts(checked(labelled(app.number_input, "x").set_value(15000.25)).markdown))
    assert ["y 111" in answers[0], "y 222" in answers[1]] == [True, True]
