"""What holds for every page."""

import pytest

from likewise.analysis import EXAMPLES, open_example
from likewise.analysis.defaults import defaults_in_use
from likewise.analysis.examples import example_picture
from likewise.ui.frame import TITLES
from tests.awkward import FILES, uploaded
from tests.ui.driving import analysis_of, checked, go, headline, in_tab, labelled, opened, press, texts


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("data", "Palmer penguins: 344 rows and 7 columns"),
        ("similar_cases", "Closest is row 5, with income 58: similarity 0.8068"),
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
    for title in [tab.label for tab in app.tabs]:
        app = in_tab(app, page, title) if title != app.tabs[0].label else app
        for fold in app.main.expander:
            analysis_of(app).open_parts[fold.label] = True
        app = checked(app) if app.main.expander else app
        assert len(labelled(app.tabs, title).children) > 1
        assert table not in ("mixed", "classes", "wide", "seoul") or not app.error


def test_the_gallery_opens_each_example():
    for key, example in EXAMPLES.items():
        app = checked(opened("home").button(key).click())
        shown = (app.title[0].value, labelled(app.selectbox, "Table").value, len(app.error))
        assert shown == (TITLES[example.page], key, 0)


def test_the_gallery_has_a_picture_of_each_example():
    assert [key for key in EXAMPLES if not example_picture(key).exists()] == []


def test_the_home_page_offers_to_save_only_what_is_open():
    app = opened("home")
    assert not app.get("download_button")
    assert not go(go(app, "data"), "home").get("download_button")
    assert len(opened("home", uploaded("mixed")).get("download_button")) == 1


def test_settings_survive_a_change_of_page():
    app = opened("similar_cases")
    app = checked(labelled(app.slider, "job_area").set_value(0.0))
    changed = headline(checked(labelled(app.slider, "education").set_value(0.0)))
    assert headline(go(go(app, "tree"), "similar_cases")) == changed
    assert changed.startswith("Closest is row 6")


def test_a_change_of_table_can_be_undone():
    app = opened("similar_cases", uploaded("mixed"))
    before = headline(app)
    assert "0.8068" in headline(checked(labelled(app.selectbox, "Table").set_value("new_hire")))
    assert headline(press(app, "Undo the change of table")) == before


def test_a_link_carries_an_examples_settings():
    app = checked(labelled(opened("classify").slider, "Neighbours (k)").set_value(1))
    assert dict(app.query_params) == {"example": "shapes", "neighbors.k.classify": "1"}
    expected = "Predicted shape: circle, with 1 of 1 vote"
    assert headline(opened("classify", **app.query_params)) == headline(app) == expected
    assert headline(opened("classify", example="shapes", **{"classify.k": "1"})) == expected


def test_a_link_never_carries_an_upload():
    app = checked(labelled(opened("similar_cases", uploaded("mixed")).slider, "Neighbours (k)").set_value(1))
    assert not app.query_params and "send the file" in texts(app.markdown)


JUNK = ["{", "null", "-1", "1e999", "NaN", '"x"', "[[1]]", '{"root": []}', "true", "9" * 30]
JUNK += ['[{"name": 1, "members": [0], "size": 0, "branches": [-1], "column": [], "this": [], "leaves": 0}]']


@pytest.mark.parametrize("junk", JUNK)
def test_junk_in_a_link_falls_back_to_defaults(junk):
    names = {".".join(path) for path in defaults_in_use(open_example("new_hire"))}
    names |= {"columns.target", "columns.roles.age", "new_case.number", "neighbors.similarities.job_area"}
    names |= {"tree.forced.income", "tree.size", "segments.names", "view.top_node", "view.node", "view.first_row"}
    names |= {"new_case.values.age", "new_case.changes.age", "scenarios.kept", "view.classify_job", "view.row_sought"}
    names |= {"tree.force", "tree.top", "tree.leaves.0", "segments.name.x", "alike.job_area"}  # Format 1's.
    for page in list(TITLES)[1:]:
        app = opened(page, example="new_hire", **dict.fromkeys(names, junk))
        assert len(app.header) or len(app.error)


def test_forgetting_removes_the_table():
    app = press(opened("data", uploaded("mixed")), "Forget my data")
    assert analysis_of(app).example == "penguins" and "removed" in texts(app.success)
    assert not [button for button in app.button if button.label.startswith(("Undo", "Forget"))]


def test_compare_calls_a_tie_a_tie():
    rows = "".join(f"{value},{value > 100}\n" for value in [*range(20), *range(200, 220)])
    app = opened("compare", uploaded("apart", f"x,y\n{rows}"))
    methods = "Learned kNN, Best single match, kNN, ID3, C4.5 and CART"
    assert headline(app) == f"{methods} tie in predicting y: 100.0% right"
    assert "The lead" not in texts(app.markdown)
