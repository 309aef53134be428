"""Every page and tab, run without a browser."""

import contextlib
import io
import json

import pytest
from streamlit.testing.v1 import AppTest

from engine.columns.kinds import Kind
from engine.files.export import to_parquet
from likewise.examples import EXAMPLES, open_example
from likewise.ui.data_page.columns import change_kind
from likewise.ui.frame import STORIES, TITLES, script_of
from likewise.ui.neighbors.stories import Classify, SimilarCases
from likewise.ui.report import report
from likewise.ui.segments.story import Segments
from likewise.ui.session import Visit
from likewise.ui.trees.story import Trees
from tests.awkward import FILES, uploaded
from tests.conftest import ROOT


def opened(page, analysis=None, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    if analysis:
        app.session_state["visit"] = Visit({"upload": analysis}, "upload")
    app.query_params.update(query)
    return checked(app if page == "home" else app.switch_page(script_of(page)))


def checked(app):
    app = app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def headline(app):
    return app.header[0].value.replace("\\", "")


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "") == label)


def in_tab(app, page, title):
    app.session_state[f"tabs:{page}"] = title
    return checked(app)


def texts(elements):
    return " ".join(element.value.replace("\\", "") for element in elements)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("data", "Palmer penguins: 344 rows and 7 columns"),
        ("similar_cases", "Most similar: row 5, income 58, similarity 0.8068"),
        ("classify", "Predicted shape: triangle, with 2 of 3 votes"),
        ("segments", "4 groups"),
        ("tree", "Predicted VEGETATION: riparian, because ELEVATION is medium and STREAM is true"),
        ("compare", "predicts species best"),
    ],
)
def test_each_page_opens_on_its_example(page, expected):
    assert expected in headline(opened(page))


@pytest.mark.parametrize("page", list(TITLES)[1:])
@pytest.mark.parametrize("table", [*FILES, "seoul", "new_hire"])
def test_every_tab_answers_or_says_why_not(table, page):
    app = opened(page, uploaded(table) if table in FILES else open_example(table))
    assert len(app.header) or len(app.error) == 1
    for title in [tab.label for tab in app.tabs][1:]:
        app = in_tab(app, page, title)
        assert len(labelled(app.tabs, title).children) > 1
        assert table not in ("mixed", "classes", "wide", "seoul") or not app.error


def test_the_gallery_opens_each_example():
    for key, example in EXAMPLES.items():
        app = checked(opened("home").button(key).click())
        assert (app.title[0].value, app.selectbox("table").value, len(app.error)) == (TITLES[example.page], key, 0)


def test_settings_survive_a_change_of_page():
    app = opened("similar_cases")
    app = checked(labelled(app.slider, "job_area").set_value(0.0))
    changed = headline(checked(labelled(app.slider, "education").set_value(0.0)))
    checked(app.switch_page("pages/tree.py"))
    assert headline(checked(app.switch_page("pages/similar_cases.py"))) == changed
    assert changed.startswith("Most similar: row 6")


def test_zero_weights_get_one_sentence_and_the_sliders_stay():
    app = opened("classify")
    for name in "xy":
        app = checked(labelled(app.slider, name).set_value(0.0))
    assert texts(app.error) == "Every weight is zero, so no row is closer than another; raise at least one."
    assert headline(checked(labelled(app.slider, "x").set_value(1.0))).startswith("Predicted shape")


def test_a_picked_row_is_not_its_own_match():
    assert headline(
        opened("similar_cases", example="new_hire", **{"cases.from": '"row"', "cases.row": "3"})
    ).startswith("Most similar: row 6")


def test_a_link_carries_an_examples_settings():
    app = checked(labelled(opened("classify").slider, "Neighbours (k)").set_value(1))
    assert dict(app.query_params) == {"example": "shapes", "classify.k": "1"}
    assert (
        headline(opened("classify", **app.query_params)) == headline(app) == "Predicted shape: circle, with 1 of 1 vote"
    )


def test_a_link_never_carries_an_upload():
    app = checked(labelled(opened("classify", uploaded("mixed")).slider, "Neighbours (k)").set_value(1))
    assert not app.query_params and "send the file" in texts(app.markdown)


@pytest.mark.parametrize("junk", ["{", "null", "-1", "1e999", "NaN", '"x"', "[[1]]", '{"root": []}', "true", "9" * 30])
def test_junk_in_a_link_falls_back_to_defaults(junk):
    analysis = open_example("penguins")
    keys = {setting.key for story in STORIES for setting in story(analysis).all_settings()}
    keys |= {"tree.force", "tree.top", "tree.node", "alike.island", "role.sex", "cases.number"}
    for page in list(TITLES)[1:]:
        app = opened(page, example="penguins", **dict.fromkeys(keys, junk))
        assert len(app.header) or len(app.error)


def test_learning_moves_the_sliders_and_can_be_undone():
    app = opened("classify", open_example("penguins"))
    app = checked(labelled(app.selectbox, "Column to predict").set_value("body_mass_g"))
    app = checked(labelled(app.button, "Learn from my data").click())
    assert "kept out of the learning" in texts(app.info)
    assert labelled(app.selectbox, "Adjust each match").value != "none"
    app = checked(labelled(app.button, "Undo the learning").click())
    assert [slider.value for slider in app.slider] == [5] + [1] * 6 and labelled(
        app.selectbox, "Adjust each match"
    ).value == "none"


def test_a_retained_case_becomes_the_best_match_until_undone():
    app = in_tab(opened("similar_cases"), "similar_cases", "Retain")
    labelled(app.text_input, "True income").set_value("61")
    labelled(app.button, "Add to the table").click()
    app = in_tab(app, "similar_cases", "Retain")
    assert headline(app) == "Most similar: row 8, income 61, similarity 1.0000"
    assert "row 5" in headline(checked(labelled(app.button, "Undo adding row 8").click()))


def test_a_pin_shows_what_differs():
    app = checked(labelled(opened("classify").button, "Pin").click())
    app = checked(labelled(app.slider, "Neighbours (k)").set_value(1))
    differences = app.table[0].value.map(lambda text: text.replace("\\", "")).set_index("what differs")
    assert list(differences.loc["Neighbours (k)"]) == ["3", "1"]
    assert "triangle" in differences.loc["Answer", "pinned"] and "circle" in differences.loc["Answer", "now"]


def test_forcing_a_split_regrows_the_tree():
    app = checked(labelled(opened("tree").selectbox, "Work through the column").set_value("SLOPE"))
    app = checked(labelled(app.button, "Split on SLOPE here instead").click())
    assert headline(app).endswith("because SLOPE is moderate") and "Left alone" in texts(app.caption)
    assert "ELEVATION" in headline(checked(labelled(app.button, "Release the forced splits").click()))


def test_the_trees_headline_keeps_a_category_as_typed():
    analysis = uploaded("teams", "team,y\nR AND D,a\nR AND D,a\nsales,b\n")
    assert Trees(analysis).answer() == "Predicted y: a, because team is R AND D"


def test_the_size_slider_walks_along_the_pruning_path():
    app = in_tab(opened("tree", open_example("penguins")), "tree", "Size")
    labelled(app.select_slider, "Leaves").set_value(2)
    assert "The tree has 2 leaves" in texts(in_tab(app, "tree", "Size").caption)


def test_a_group_becomes_the_target():
    app = opened("segments")
    app = checked(labelled(app.text_input, "Group 1").set_value("Families"))
    labelled(in_tab(app, "segments", "Table").button, "Explain the groups with a tree").click()
    app = in_tab(app, "segments", "Table")
    assert headline(app).startswith("Predicted segment")
    assert app.session_state["visit"].analyses["mall"].frame["segment"].cat.categories[0] == "1. Families"


def test_a_long_table_is_pivoted_and_then_segmented():
    long = (
        open_example("mall")
        .frame.drop(columns=["age", "gender"])
        .melt("customer", var_name="tenant", value_name="visits")
    )
    app = opened("segments", uploaded("long", long.to_csv(index=False)))
    assert "pivot it" in texts(app.warning)
    app = checked(labelled(checked(app.switch_page("pages/data.py")).button, "Pivot").click())
    assert "600 rows and 15 columns" in headline(app)
    assert headline(checked(app.switch_page("pages/segments.py"))).startswith("4 groups")


def test_a_file_that_holds_the_target_is_a_test_set(shared, reference):
    analysis = uploaded("seoul", (shared / "reference/seoul/district_train.csv").read_text())
    analysis.settings |= {"cases.from": "file", "tree.depth": 4, "tree.leaf": 2}
    app = opened("tree", analysis)
    app = checked(app.file_uploader[0].upload("dongs.csv", (shared / "reference/seoul/dong_test.csv").read_bytes()))
    assert "As a test set: 100.0% right" in texts(app.subheader)


def test_a_refused_file_leaves_the_work_alone():
    app = opened("data", uploaded("mixed"))
    app = checked(app.file_uploader[0].upload("bad.csv", b"a,b\n"))
    assert "no rows" in texts(app.error) and headline(app).startswith("mixed.csv")


def test_an_ambiguous_file_is_asked_about():
    app = checked(opened("data").file_uploader[0].upload("days.csv", b"day,x\n01/02/2024,1\n03/04/2024,2\n"))
    app = checked(labelled(app.button, "The day comes first: 2024-02-01").click())
    assert str(app.session_state["visit"].analyses["upload"].frame["day"][2].date()) == "2024-04-03"


def test_pasted_cells_are_read():
    app = opened("home")
    app.text_area[0].set_value("名前\t点\nあ\t1,5\nい\t2\n")
    assert headline(checked(labelled(app.button, "Read").click())) == "pasted cells: 2 rows and 2 columns"


def test_reading_options_read_the_file_again():
    app = opened("data", uploaded("spaced", "a b\n1 2\n3 4\n"))
    labelled(app.selectbox, "Separator").set_value(" ")
    app = checked(labelled(app.button, "Read again").click())
    assert headline(app) == "spaced.csv: 2 rows and 2 columns"


def test_an_order_can_be_changed():
    analysis = open_example("vegetation")
    app = opened("data", analysis)
    app.multiselect[0].set_value(["highest", "low"])
    checked(labelled(app.button, "Apply").click())
    assert list(analysis.frame["ELEVATION"].cat.categories) == ["highest", "low", "medium", "high"]


def test_a_number_column_made_a_category_gets_its_text_back():
    analysis = uploaded("codes", "code,y\n1.10,a\n1.1,b\n2,a\nspare,b\n")
    change_kind(analysis, "code", Kind.CATEGORY)
    assert analysis.frame["code"].tolist() == ["1.10", "1.1", "2", "spare"]


def test_the_steps_go_forward():
    labelled(in_tab(app := opened("segments"), "segments", "Watch it work").button, "Forward").click()
    assert "600 changed group" in texts(in_tab(app, "segments", "Watch it work").markdown)


def test_each_uploaded_case_gets_a_result():
    app = opened("similar_cases", example="new_hire", **{"cases.from": '"file"'})
    app = checked(
        app.file_uploader[0].upload("new.csv", b"who;Education;AGE;Job Area\nA;14;39;MIS\nB;18;47;accounting\n")
    )
    assert app.dataframe[1].value[["who", "best match"]].values.tolist() == [["A", 5], ["B", 3]]
    app = checked(app.file_uploader[0].upload("short.csv", b"age\n39\n"))
    assert "lack “job_area” and “education”" in texts(app.error) and len(app.dataframe[1].value) == 2


def test_the_same_name_with_one_cell_changed_gives_the_new_answer():
    rows = [f"{number * 0.5},{number % 7}" for number in range(60_000)]
    app, answers = opened("data"), []
    for last in ("15000.25,111", "15000.25,222"):
        checked(app.switch_page("pages/data.py"))
        checked(
            app.file_uploader[0].upload("data.csv", "\n".join(["x,y", *rows[:31_000], last, *rows[31_000:]]).encode())
        )
        checked(app.switch_page("pages/similar_cases.py"))
        answers.append(headline(checked(labelled(app.number_input, "x").set_value(15000.25))))
    assert ["y 111" in answers[0], "y 222" in answers[1]] == [True, True]


CHANGES = [
    {},
    {
        "metric": "euclidean",
        "weight.row": 2.5,
        "adjust": "percent",
        "same": ["rank"],
        "direction.row": "more",
        "tree.algorithm": "c45",
    },
    {"cases.from": "row", "cases.row": 3, "alike.group": [["R&D", "10:30", 0.5]], "tree.force": {"root": "rank"}},
    {
        "target": "group",
        "segments.start": "labels",
        "segments.scale.row": "max",
        "segments.weight.row": 3.0,
        "tree.balance": True,
    },
]


@pytest.mark.parametrize("make_story", STORIES)
@pytest.mark.parametrize(
    ("table", "changes"), [("new_hire", {}), ("edited", {}), *(("mixed", each) for each in CHANGES)]
)
def test_the_python_lines_reproduce_the_page(make_story, table, changes, tmp_path, monkeypatch):
    analysis = open_example(table) if table in EXAMPLES else uploaded("mixed")
    analysis.settings |= json.loads(json.dumps(changes))
    if table == "edited":
        analysis.edit(analysis.frame[:50], "the edit")
    (tmp_path / "mixed.csv").write_text(FILES["mixed"], "utf-8")
    (tmp_path / "table.parquet").write_bytes(to_parquet(analysis.frame))
    monkeypatch.chdir(ROOT if table in EXAMPLES else tmp_path)
    story, made = make_story(analysis), {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(list(story.python())[1].source, made)
    if isinstance(story, SimilarCases | Classify):
        assert made["model"].predict(made["new"])[0] == pytest.approx(story.result.explanation.answer)
        assert made["model"].explain(made["new"]).matches.index[0] == story.result.explanation.matches.index[0]
    elif isinstance(story, Segments):
        assert list(made["labels"]) == list(story.result.grouped().iloc[:, -2])
    elif isinstance(story, Trees):
        assert made["tree"].rules().equals(story.result.model.rules())
        assert made["tree"].answers(made["new"])["node"][0] == story.result.path[-1]
    else:
        assert made["result"].scores.equals(story.comparison.scores)


def test_the_new_hire_report_shows_how_the_similarity_came_about():
    page = report(SimilarCases(open_example("new_hire")))
    assert "age: |35 − 39| / 55 = 0.0727" in page
    assert "distance = 1 × 0.0727 + 0.15 × 0.0000 + 1.5 × 0.1111 = 0.2394" in page
    assert "similarity = 1 / (1 + 0.2394) = 0.8068" in page


def test_the_vegetation_report_is_an_answer_key():
    page = report(Trees(open_example("vegetation")))
    assert "−(3/7 × log₂(3/7) + 2/7 × log₂(2/7) + 2/7 × log₂(2/7)) = 1.5567 bits" in page
    assert "information gain = 1.5567 − 0.6793 = 0.8774" in page and "= 0.9183" in page


@pytest.mark.parametrize("make_story", STORIES)
@pytest.mark.parametrize("table", ["classes", "mixed", "two rows"])
def test_reports_keep_text_as_text(make_story, table):
    body = report(make_story(uploaded(table))).partition("<body>")[2]
    assert "<h2>Settings</h2>" in body and "<none>" not in body
