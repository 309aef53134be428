"""The Segments page."""

from likewise.analysis import open_example
from likewise.analysis.problem import problem_of
from tests.awkward import uploaded
from tests.conftest import ROOT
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


def explained(app):
    return press(in_tab(go(app, "segments"), "segments", "Use the groups"), "Explain the groups with a tree")


def test_a_tree_explains_the_present_groups_by_their_shares():
    app = opened("segments")
    app = explained(checked(labelled(app.text_input, "Group 1").set_value("Families")))
    assert headline(app).count("tells most about segment") and "(% of row)" in headline(app) + texts(app.markdown)
    assert problem_of(analysis_of(app)).target_column().cat.categories[0] == "1. Families"

    app = explained(checked(labelled(go(app, "segments").slider, "Groups (k)").set_value(3)))
    problem = problem_of(analysis_of(app))
    assert problem.target_column().nunique() == 3
    assert all(name.endswith("(% of row)") for name in problem.features)
    assert analysis_of(app).frame.equals(open_example("mall").frame)


def test_a_tree_explains_the_groups_after_a_file_was_assigned():
    app = in_tab(opened("segments", example="mall", **{"new_case.source": '"file"'}), "segments", "Use the groups")
    app = unfolded(app, "Find the group of a new case")
    lines = (ROOT / "data" / "mall.csv").read_text().splitlines()[:31]
    app = upload(app, "new.csv", "\n".join(line.split(",", 3)[3] for line in lines).encode())
    assigned = app.dataframe[-1].value["group"].tolist()
    app = explained(app)
    predicted = [int(title[0]) for title in app.dataframe[0].value["predicted segment"]]
    assert not app.error and sum(map(int.__eq__, assigned, predicted)) >= 28


def test_a_name_stays_with_its_group_when_the_start_changes():
    app = checked(labelled(opened("segments").text_input, "Group 1").set_value("Families"))
    for start in ("k-means++", "partition", "best"):
        app = checked(labelled(app.selectbox, "Start").set_value(start))
        assert "“Families”" in headline(app) + texts(app.markdown)


def test_the_iteration_limit_stops_the_best_start():
    app = checked(labelled(opened("segments").number_input, "Iteration limit").set_value(1))
    assert "after 1 iteration." in texts(app.caption) and "iteration limit stopped it" in texts(app.warning)


def test_the_steps_go_forward():
    app = in_tab(opened("segments"), "segments", "Watch it work")
    assert labelled(app.selectbox, "Start to watch").value == "best"
    assert "600 changed group" in texts(press(app, "Forward").markdown)


def test_a_long_table_is_pivoted_and_then_segmented():
    wide = open_example("mall").frame.drop(columns=["age", "gender"])
    long = wide.melt("customer", var_name="tenant", value_name="visits")
    app = opened("segments", uploaded("long", long.to_csv(index=False)))
    assert "pivot it" in texts(app.warning)
    app = press(go(app, "data"), "Get a column for each tenant")
    assert "600 rows and 15 columns" in headline(app) and "14 features, and nothing to predict" in texts(app.markdown)
    assert headline(go(app, "segments")).startswith("4 groups")
