"""The Tree page."""

from likewise.analysis import open_example
from likewise.ui.trees.story import Trees
from tests.awkward import uploaded
from tests.ui.driving import checked, go, headline, in_tab, labelled, opened, press, texts, upload


def with_slope_forced():
    app = checked(
        labelled(
            opened("tree", open_example("vegetation"), "See the working").selectbox, "Work through the column"
        ).set_value("SLOPE")
    )
    return press(app, "Split on SLOPE here instead")


def test_forcing_a_split_regrows_the_tree():
    app = with_slope_forced()
    assert headline(app).endswith("because SLOPE is moderate") and "Left alone" in texts(app.caption)
    assert "ELEVATION" in headline(press(app, "Release the forced splits"))


def test_a_forced_split_belongs_to_its_target():
    app = checked(labelled(with_slope_forced().selectbox, "Column to predict").set_value("STREAM"))
    assert "You forced" not in texts(app.caption) and "because you forced" not in texts(app.markdown)


def test_a_forced_split_does_not_shape_the_comparison():
    app = go(with_slope_forced(), "compare")
    assert app.dataframe[0].value.equals(opened("compare", open_example("vegetation")).dataframe[0].value)
    assert "not used here" in texts(app.caption)


def test_the_trees_headline_keeps_a_category_as_typed():
    analysis = uploaded("teams", "team,y\nR AND D,a\nR AND D,a\nsales,b\n")
    assert "“b” where team is sales" in Trees(analysis).answer()
    analysis.choices["new_case", "values", "team"] = "R AND D"
    assert Trees(analysis).answer() == "Predicted y: a, because team is R AND D"


def test_the_size_slider_walks_along_the_pruning_path():
    app = in_tab(opened("tree", open_example("penguins")), "tree", "Choose the size")
    assert "The tree has 2 leaves" in texts(checked(labelled(app.select_slider, "Leaves").set_value(2)).caption)


def test_a_file_that_holds_the_target_is_a_test_set(shared):
    analysis = uploaded("seoul", (shared / "reference/seoul/district_train.csv").read_text())
    analysis.choices |= {("new_case", "source"): "file", ("tree", "depth"): 4, ("tree", "leaf"): 2}
    app = upload(opened("tree", analysis), "dongs.csv", (shared / "reference/seoul/dong_test.csv").read_bytes())
    assert "As a test set: 100.0% right" in texts(app.subheader)


def test_the_sql_follows_the_chosen_database():
    app = in_tab(opened("tree"), "tree", "Export")
    for dialect, name in (("postgres", '"ELEVATION"'), ("mysql", "`ELEVATION`"), ("sqlserver", "[ELEVATION]")):
        assert name in checked(labelled(app.selectbox, "Database").set_value(dialect)).code[-1].value


def test_c45_says_which_ratio_it_passed_over():
    app = opened("tree", example="vegetation", **{"tree.algorithm": '"c45"'})
    app = in_tab(app, "tree", "See the working")
    assert "at least the mean gain, 0.5869. SLOPE has a higher ratio" in texts(app.markdown)
