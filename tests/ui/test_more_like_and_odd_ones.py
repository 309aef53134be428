"""Two of the Look-alikes page's questions: the rows like some examples, and the rows like no other."""

import contextlib
import io

import pytest

from engine.files import Limits, to_csv
from likewise import InputError, KeepRange, KeepValues
from likewise.analysis import Upload, read_second_table, reopen, save, steps
from likewise.analysis.look_alikes.chosen_examples import ChosenExamples
from likewise.analysis.look_alikes.more_like import MoreLikeResult
from likewise.analysis.look_alikes.question import MORE_LIKE, ODD_ONES, look_alike_question
from likewise.ui.look_alikes.choosing import look_alike_story
from likewise.ui.python_tab import python_lines
from likewise.ui.report import report
from tests.awkward import uploaded
from tests.ui.driving import analysis_of, checked, headline, labelled, opened, press, upload

SHOPS = "shop,town,staff,sales\n" + "".join(
    f"Shop {name}{number},{town},{staff + number % 3},{(staff + number % 3) * 100 + number}.50\n"
    for name, town, staff in (("A", "York", 2), ("B", "<b>Bath</b>", 20))
    for number in range(20)
).replace("Shop A7,York,3,307.50", "Shop A7,York,3,30750.00")


def asked(question, analysis=None):
    analysis = analysis or uploaded("shops", SHOPS)
    look_alike_question(analysis).set(question)
    return analysis


def story_of(analysis):
    return look_alike_story(analysis)(analysis)


def with_file(analysis, text):
    examples = ChosenExamples(analysis)
    examples.source.set("file")
    examples.keep_file(read_second_table(Upload("best.csv", text.encode()), Limits()))
    return analysis


def run_lines(story, folder):
    (folder / "shops.csv").write_text(SHOPS)
    made = {}
    with contextlib.redirect_stdout(io.StringIO()), contextlib.chdir(folder):
        exec(list(python_lines(story))[1].source, made)
    return made


def test_the_odd_row_is_named_explained_and_downloaded_as_typed(tmp_path):
    story = story_of(asked(ODD_ONES))
    assert story.answer() == "One row stands out: Shop A7"
    assert next(story.lead()).words.startswith("“sales” is 30750, where its neighbours typically have 3")
    assert to_csv(story.result.listed()).decode().splitlines()[1].endswith('"Shop A7","York","3","30750.00"')
    assert run_lines(story, tmp_path)["odd"].equals(story.result.found.table)
    story.result.compared.weights["sales"].set(0.0)
    assert story_of(story.analysis).answer() == "No row stands out among 40"


@pytest.mark.parametrize(
    ("source", "file"),
    [
        ("name", ""),
        ("filter", ""),
        ("file", "Shop\nshop b1\nShop B2\nShop Z\n"),
        ("file", "shop,staff\nShop B1,21\nShop B2,22\nNewcomer,22\n"),
    ],
)
def test_examples_by_name_by_a_filter_and_from_a_file(source, file, tmp_path):
    analysis = asked(MORE_LIKE)
    examples = ChosenExamples(analysis)
    examples.source.set(source)
    assert story_of(analysis).answer().startswith("Choose some examples")
    if source == "name":
        examples.named.set([22, 23])
    elif source == "filter":
        examples.add_filter(KeepValues("shop", ("Shop B1", "Shop B2", "Shop A1")))
        examples.add_filter(KeepRange("sales", low=1000))
    else:
        (tmp_path / "best.csv").write_text(file)
        with_file(analysis, file)
    story = story_of(reopen(save(analysis), Limits()))
    ranked = story.result.ranked
    assert set(ranked["case"][:18]) == set(range(21, 41)) - {22, 23} and len(ranked) == 38
    assert story.result.listed().frame["nearest example"].iloc[0].startswith("Shop B1 (row ")
    assert ("sales" in story.result.compared.names) == (source != "filter")
    assert list(run_lines(story_of(analysis), tmp_path)["ranked"]["case"]) == list(ranked["case"])


@pytest.mark.parametrize("heading", ["Branch\n", ""])
def test_a_list_of_names_is_known_by_its_content_and_says_which_it_lacks(heading):
    given = MoreLikeResult(with_file(asked(MORE_LIKE), f"{heading}Shop B1\nSHOP B2\nShop Z\n")).given
    assert (given.rows, given.notes) == ([22, 23], ("No row of the table is called “Shop Z”.",))


def test_the_report_keeps_cells_as_text():
    analysis = asked(MORE_LIKE)
    ChosenExamples(analysis).named.set(list(range(21, 31)))
    analysis.choices["report", "in_full"] = True
    page = report(story_of(analysis))
    assert "town is “&lt;b&gt;Bath&lt;/b&gt;” (100% of them, 33% of the rest)" in page and "<b>Bath" not in page


def test_categories_that_only_the_file_has_are_shown_and_are_not_taken_for_one():
    result = MoreLikeResult(with_file(asked(MORE_LIKE), "town,staff\nRome,3\nOslo,21\n"))
    assert result.found.weights["town"] <= 1.5
    assert result.comparison(1).set_index("column")["example"]["town"] == "Rome"


def test_a_rows_differences_add_up_to_its_distance_from_one_example():
    analysis = asked(MORE_LIKE, uploaded("mixed"))
    ChosenExamples(analysis).named.set([int(analysis.frame.isna().sum(axis=1).idxmax())])
    result = MoreLikeResult(analysis)
    for row, distance in result.ranked["distance"][::10].items():
        assert result.comparison(row)["share"].sum() == pytest.approx(distance)


def test_the_check_tells_examples_that_are_alike_from_those_that_are_not():
    analysis = asked(MORE_LIKE, uploaded("wide"))
    ChosenExamples(analysis).named.set(list(range(1, 11)))
    assert "little better than chance" in story_of(analysis).sureness()
    analysis = asked(MORE_LIKE)
    ChosenExamples(analysis).named.set(list(range(21, 41)))
    assert MoreLikeResult(analysis).held_out_place() == 0


def test_examples_follow_their_rows_through_a_filter_step():
    analysis = asked(MORE_LIKE)
    ChosenExamples(analysis).named.set([1, 25])
    steps.add_step(analysis, KeepRange("staff", low=10), Limits())
    assert ChosenExamples(analysis).named.value == [5]


def test_useless_examples_are_refused_and_change_nothing():
    analysis = asked(MORE_LIKE)
    examples = ChosenExamples(analysis)
    for useless in (KeepRange("staff", low=99), KeepRange("staff", low=0)):
        with pytest.raises(InputError, match="change the condition"):
            examples.add_filter(useless)
    with pytest.raises(InputError, match="none of the table's columns"):
        with_file(analysis, "colour\nred\nblue\n")
    assert not examples.filters and examples.file is None


@pytest.mark.parametrize("question", [MORE_LIKE, ODD_ONES])
@pytest.mark.parametrize("name", ["two rows", "no usable column", "all categories", "mostly blank", "dates", "extreme"])
def test_an_awkward_table_gets_an_answer_or_a_reason(name, question):
    analysis = asked(question, uploaded(name))
    ChosenExamples(analysis).named.set([1, 2])
    story = story_of(analysis)
    if name in ("two rows", "no usable column"):
        with pytest.raises(InputError):
            story.answer()
    else:
        assert story.answer() and story.sureness()
        assert all(list(view()) for view in [story.picture, *story.workings().values()])


def test_choosing_examples_on_the_page():
    app = opened("look_alikes", asked(MORE_LIKE))
    app = checked(labelled(app.text_input, "Find by name or row number").set_value("b1"))
    app = press(app, "Add all 11 found")
    assert headline(app).startswith("The rows most like the 11 examples are Shop B")
    ChosenExamples(analysis_of(app)).source.set("file")
    app = upload(checked(app), "best.csv", b"shop\nShop A1\nShop A4\n")
    assert headline(app).startswith("The rows most like the 2 examples are Shop A")
