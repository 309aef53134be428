"""The downloaded report."""

import numpy as np
import pandas as pd
import pytest

from likewise.analysis import open_example
from likewise.ui.blocks import Table
from likewise.ui.printing import printed_parts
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


def test_the_first_page_has_the_persons_own_words_and_no_working():
    analysis = open_example("new_hire")
    analysis.choices["report", "title", "similar_cases"] = "Offer <for> R&D"
    analysis.choices["report", "note", "similar_cases"] = "<script>x</script>"
    body = report(SimilarCases(analysis)).partition("<body>")[2]
    assert "<h1>Offer &lt;for&gt; R&amp;D</h1>" in body and "&lt;script&gt;x" in body
    assert "How it was checked" in body and body.count("<figure>") == 1 and "distance =" not in body


def test_a_wide_table_is_printed_in_parts_that_lose_no_column():
    frame = pd.DataFrame(np.arange(120).reshape(3, 40) * 1001).add_prefix("column_")
    parts = printed_parts(Table("wide", frame))
    assert len(parts) > 3 and all(part.titles[0] == "column_0" for part in parts)
    assert [title for part in parts for title in part.titles[1:]] == list(frame)[1:]
