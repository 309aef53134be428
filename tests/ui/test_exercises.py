"""Exercise sheets hide what their keys show, and the keys have the textbooks' figures."""

import html
import re

import pytest

from engine.columns import Role
from likewise.analysis import open_example
from likewise.analysis.textbook import by_hand
from likewise.ui.teaching.panel import EXERCISES
from tests.awkward import uploaded
from tests.conftest import MARKUP
from tests.ui.driving import checked, go, labelled, opened, texts


def sheet_and_key(analysis, page):
    exercise = EXERCISES[page](by_hand(analysis))
    return exercise.sheet(""), exercise.key("")


def words(page):
    body = page[page.index("<body>") :]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def example_with(name, choices):
    analysis = open_example(name)
    analysis.choices |= choices
    return analysis


def eight_points():
    analysis = uploaded("points", "x,y\n2,10\n2,5\n8,4\n5,8\n7,5\n6,4\n1,2\n4,9\n")
    analysis.set_target(None)
    centres = [{"x": 2, "y": 10}, {"x": 5, "y": 8}, {"x": 1, "y": 2}]
    analysis.choices |= {("segments", "k"): 3, ("segments", "start"): "given", ("segments", "centres"): centres}
    return analysis


@pytest.mark.parametrize(
    ("make", "page", "answers"),
    [
        (lambda: open_example("new_hire"), "similar_cases", ["0.6755", "0.6502", "It is row 5, at 0.8068"]),
        (lambda: open_example("shapes"), "classify", ["shape: triangle", "k = 1: circle"]),
        (eight_points, "segments", ["B 3, 4, 5, 6, 8 6 6", "C 2, 7 1.5 3.5", "A 1, 4, 8 3.6667 9", "= 14.33"]),
        (lambda: open_example("vegetation"), "tree", ["1.5567", "0.3060", "0.5774", "0.8774", "0.9183"]),
        (
            lambda: example_with("suit_and_hair", {("tree", "algorithm"): "cart"}),
            "tree",
            ["Gini impurity = 1 − ((3/6)² + (3/6)²) = 0.5000", "gain = 0.5000 − 0.4000 = 0.1000"],
        ),
    ],
    ids=["similar cases", "kNN", "k-means", "ID3", "CART"],
)
def test_the_answers_are_in_the_key_alone(make, page, answers):
    sheet, key = sheet_and_key(make(), page)
    assert [answer for answer in answers if answer not in words(key)] == []
    assert [answer for answer in answers if answer in words(sheet)] == []
    assert not re.search(r'class="lit"|<svg', sheet) and not re.search(r"<script|src=|href=", sheet + key)


@pytest.mark.parametrize("page", EXERCISES)
def test_a_table_with_blanks_dates_and_markup_gives_an_exercise(page):
    rows = [
        f'"{text}",{at % 5 or ""},2024-03-{10 + at},{"<b>yes" if at % 3 else "no"}'
        for at, text in enumerate(MARKUP * 2)
    ]
    analysis = uploaded("odd", "\n".join(["<i>kind,size,day,answer", *rows]))
    analysis.set_role("day", Role.FEATURE)
    sheet, key = sheet_and_key(analysis, page)
    assert "<none>" in words(sheet) and not re.search("<none>|<b>|<i>|nan", key[key.index("<body>") :])


def test_the_row_that_stands_as_the_case_is_not_in_the_table():
    analysis = example_with("new_hire", {("new_case", "source"): "row", ("new_case", "row"): 5})
    sheet, _ = sheet_and_key(analysis, "similar_cases")
    assert "the new case 35 mis 16" in words(sheet) and "58" not in words(sheet)


def test_the_switch_holds_from_page_to_page_and_each_names_its_conventions():
    app = opened("tree", open_example("penguins"))
    assert "conventions" not in texts(app.caption)
    assert "Nothing is pruned." in texts(checked(labelled(app.toggle, "Textbook").set_value(True)).caption)
    assert "not scaled" in texts(go(app, "segments").caption) and labelled(app.toggle, "Textbook").value
