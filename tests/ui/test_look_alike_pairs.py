"""Duplicates and Match two lists, as a page, a report and lines of Python."""

import html

from engine.files import Limits
from likewise.analysis import Upload, open_example, open_upload
from likewise.ui.look_alikes.duplicates import FindDuplicates
from likewise.ui.look_alikes.two_lists import MatchTwoLists
from likewise.ui.report import report
from tests.conftest import MARKUP
from tests.ui.driving import checked, go, headline, labelled, opened, press, upload
from tests.ui.test_python_tab import run_lines

PEOPLE = b"name,town\nAnn Lee,Leeds\nAnne Lee,Leeds\nBob Ray,York\n"


def test_deciding_undoing_and_a_second_list():
    app = opened("look_alikes", open_upload(Upload("people.csv", PEOPLE), Limits()))
    assert headline(app) == "1 pair looks like the same thing"
    app = go(go(press(app, "Different"), "data"), "look_alikes")
    assert headline(app) == "No duplicates among 3 rows"
    assert headline(press(app, "Undo the decision")) == "1 pair looks like the same thing"
    app = checked(labelled(app.segmented_control, "Question").set_value("two_lists"))
    assert headline(app) == "Upload the list to match with people.csv" and not app.tabs
    assert (
        headline(upload(app, "guests.csv", b"guest\nRobert Ray\nZed Zane\n")) == "1 of 3 rows has a match in guests.csv"
    )


def test_the_python_lines_reproduce_the_page(tmp_path):
    analysis = open_example("customers")
    FindDuplicates(analysis).result.decisions.decide((1, 2), True)
    analysis.choices |= {("duplicates", "fill"): True, ("duplicates", "weights", "town"): 2.0}
    analysis.choices |= {("two_lists", "one_to_one"): True, ("two_lists", "cutoff"): 0.9}
    story = FindDuplicates(analysis)
    made = run_lines(story, tmp_path)
    assert made["groups"].equals(story.result.found.groups)
    assert made["cleaned"].astype(str).equals(story.result.cleaned().frame.astype(str))
    story = MatchTwoLists(analysis)
    assert run_lines(story, tmp_path)["pairs"].equals(story.result.found.pairs)


def test_a_report_shows_cells_as_text():
    cells = " ".join(MARKUP)
    raw = f'name,<i>note\nAnn Lee,"{cells}"\nAnn Lee,"{cells} <script>"\n'.encode()
    analysis = open_upload(Upload("people.csv", raw), Limits())
    analysis.choices["report", "in_full"] = True
    page = report(FindDuplicates(analysis))
    assert html.escape(cells) in page and "&lt;<mark>script</mark>&gt;" in page and "<i>note" not in page
