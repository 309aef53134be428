"""Text, tags and places on the Tree and Segments pages, in their reports and in their Python tabs."""

import sqlite3

import pytest

from engine.columns import Kind
from engine.files import Limits
from likewise.analysis import ComparisonResult, TreeResult, declaring, predict_groups, reopen, save
from likewise.analysis.segment_pictures import SegmentPictures
from likewise.ui.report import report
from tests.awkward import uploaded
from tests.ui.driving import Segments, Trees, analysis_of, headline, opened, press, texts
from tests.ui.test_python_tab import check_against_the_api

SUBJECTS = {"billing": "my refund is late", "access": "the password <b>fails</b>", "post": "a parcel was crushed"}
TAGS = ["web|R&D", "shop", "shop|phone", ""]
TICKETS = "message,channel,lat,lon,team\n" + "".join(
    f"{text} {row},{TAGS[row % 4]},{row % 2 * 10 + row / 100},{185 - row / 100},{team}\n"
    for row, (team, text) in enumerate([*SUBJECTS.items()] * 20)
)


@pytest.fixture
def tickets(tmp_path):
    (tmp_path / "tickets.csv").write_text(TICKETS)
    analysis = uploaded("tickets", TICKETS)
    declaring.set_kind(analysis, "message", Kind.TEXT)
    declaring.set_kind(analysis, "channel", Kind.TAGS)
    declaring.make_place(analysis, "lat", "lon")
    analysis.set_target("team")
    return analysis


def test_the_tree_asks_about_words_everywhere(tickets, tmp_path):
    tickets.choices["new_case", "values", "message"] = "Forgot my PASSWORD!"
    story = Trees(tickets)
    assert story.answer().startswith("Predicted team: access, because message contains the word “password”")
    assert "contains the word “password”" in report(story)
    check_against_the_api(story, tmp_path)
    database = sqlite3.connect(":memory:")
    tickets.version.sheet.texts().to_sql("tickets", database)
    answers = database.execute(f"SELECT {story.result.sql()} = team FROM tickets").fetchall()
    assert answers == [(1,)] * 60
    assert ComparisonResult(tickets).comparison.scores.set_index("method")["error"]["CART"] == 0


def test_a_trees_chosen_size_survives_saving(tickets):
    TreeResult(tickets).leaves().set(1)
    assert TreeResult(reopen(save(tickets), Limits())).model.n_leaves_ == 1


def test_segments_open_on_what_is_written(tickets, tmp_path):
    tickets.choices["segments", "k"] = 3
    story = Segments(tickets)
    assert sorted(story.result.names) == ["crushed / parcel", "password / fails", "refund / late"]
    assert "&lt;b&gt;fails" in report(story) and "<b>fails" not in report(story)
    check_against_the_api(story, tmp_path)
    predict_groups(tickets)
    assert Trees(tickets).result.model.node().question.startswith("message contains the word")


def test_the_leftovers_are_not_given_as_the_main_subject():
    stray = [f"{chr(97 + row) * 5} {chr(0x430 + row) * 4} {'parcel' * (row < 3)}" for row in range(26)]
    analysis = uploaded("notes", "\n".join(["note", *stray, *["my refund is late"] * 20]))
    declaring.set_kind(analysis, "note", Kind.TEXT)
    analysis.choices["segments", "k"] = 2
    story = Segments(analysis)
    assert story.answer() == "2 groups; the largest with one subject is “refund / late”, with 43% of the rows"
    assert next(story.lead()).words.startswith("57% of the rows are in 1 mixed group")


def test_a_place_is_one_column_and_opens_as_a_map(tickets, tmp_path):
    tickets.choices["segments", "columns"] = ["lat", "lon"]
    tickets.choices["segments", "k"] = 2
    story = Segments(tickets)
    assert len(story.result.settings.weights) == 1 and sorted(story.result.names) == ["north", "south"]
    scatter = SegmentPictures(story.result).scatter()
    assert [column.name for column in scatter.columns] == ["lon", "lat"]
    assert scatter.aspect == pytest.approx(1.004, abs=0.001)
    check_against_the_api(story, tmp_path)


def test_one_press_groups_by_the_tags_instead(tickets):
    app = press(opened("segments", tickets), "Group by channel instead")
    assert analysis_of(app).choices["segments", "columns"] == ["channel"]
    assert headline(app).startswith("3 groups") and "Given no group, for want of anything to go by: 15" in texts(
        app.caption
    )
