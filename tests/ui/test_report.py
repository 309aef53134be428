"""The downloaded report."""

import pytest

from likewise.analysis import open_example
from likewise.ui.report import report
from tests.awkward import uploaded
from tests.ui.driving import STORIES, SimilarCases, Trees, fit_for


def in_full(story):
    story.analysis.choices["report", "in_full"] = True
    return report(story)


def test_the_new_hire_report_shows_how_the_similarity_came_about():
    page = in_full(SimilarCases(open_example("new_hire")))
    assert "age: |35 − 39| / 55 = 0.0727" in page
    assert "distance = 1 × 0.0727 + 0.15 × 0.0000 + 1.5 × 0.1111 = 0.2394" in page
    assert "similarity = 1 / (1 + 0.2394) = 0.8068" in page


def test_the_vegetation_report_is_an_answer_key():
    page = in_full(Trees(open_example("vegetation")))
    assert "−(3/7 × log₂(3/7) + 2/7 × log₂(2/7) + 2/7 × log₂(2/7)) = 1.5567 bits" in page
    assert "information gain = 1.5567 − 0.6793 = 0.8774" in page and "= 0.9183" in page


@pytest.mark.parametrize("make_story", STORIES)
@pytest.mark.parametrize("table", ["classes", "mixed", "two rows"])
def test_reports_keep_text_as_text(make_story, table):
    body = in_full(make_story(fit_for(make_story, uploaded(table)))).partition("<body>")[2]
    assert "<h2>Settings</h2>" in body and "<none>" not in body
