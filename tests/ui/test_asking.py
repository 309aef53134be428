"""From an upload to an answer, by a question."""

import numpy as np
import pandas as pd
import pytest

from likewise.analysis import SegmentResult
from likewise.analysis.questions import Question, Questions
from likewise.ui.frame import TITLES
from tests.awkward import uploaded
from tests.ui.driving import analysis_of, checked, go, headline, opened, press, texts, upload


def shoppers(last="amount spent", rows=36):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"name": [f"Shop {number}" for number in range(rows)], "age": random.integers(20, 70, rows)})
    table["member"] = random.choice(["gold", "plain"], rows)
    table["visits"] = random.integers(1, 30, rows)
    table[last] = (table["visits"] * 12.5 + 200 + random.normal(0, 9, rows)).round(2)
    return table.to_csv(index=False).encode()


def arrived(raw):
    return upload(opened("home"), "shoppers.csv", raw)


@pytest.mark.parametrize(
    ("button", "page", "words"),
    [
        ("estimate:amount spent", "similar_cases", "Estimated amount spent for the example (Shop "),
        ("predict", "classify", "Predicted member for the example (Shop "),
        ("rank", "classify", "whose member is"),
        ("similar", "similar_cases", "Closest to the example (Shop "),
        ("groups", "segments", "groups; the largest is"),
        ("rules:amount spent", "tree", "visits tells most about amount spent"),
    ],
)
def test_each_question_lands_on_its_answer(button, page, words):
    app = arrived(shoppers())
    assert headline(app) == "shoppers.csv: 36 rows and 5 columns" and analysis_of(app).target is None
    app = checked(app.button(f"ask:{button}").click())
    assert app.title[0].value == TITLES[page] and words in headline(app) and not app.error
    assert len(app.tabs) <= 5


def test_only_what_the_table_allows_is_offered():
    numbers = Questions(uploaded("numbers", "a,b\n1,2\n2,5\n3,4\n"))
    assert not {Question.PREDICT, Question.RANK, Question.GROUPS} & set(numbers.offered)
    assert Question.ESTIMATE not in Questions(uploaded("all categories")).offered


def test_a_guessed_target_still_forms_the_groups():
    analysis = analysis_of(arrived(shoppers("price")))
    assert analysis.target == "price" and "price" in SegmentResult(analysis).settings.columns.value
    Questions(analysis).ask(Question.ESTIMATE, "price")
    Questions(analysis).ask(Question.GROUPS)
    assert "price" in SegmentResult(analysis).settings.columns.value


def test_a_page_with_nothing_to_predict_asks_and_a_number_is_not_classified():
    app = go(arrived(shoppers()), "tree")
    assert headline(app).startswith("Which column") and not app.error
    app = go(press(app, "visits"), "classify")
    assert headline(app) == "visits is a number, so it is estimated on Similar cases"
    assert headline(press(app, "Estimate visits")).startswith("Estimated visits")


def test_a_top_three_is_given_only_in_like_units():
    assert "top three by mean" in opened("segments").table[0].value
    columns = list(go(arrived(shoppers()), "segments").table[0].value)
    assert not any("top three" in name for name in columns) and "mean visits" in columns


def test_the_reading_notes_are_shown_with_the_preview():
    app = arrived(b"Sales report\n\ncity,sold\nUlm,3\nBonn,4\nGera,5\n")
    assert "Sales report" in texts(app.info) and list(app.dataframe[0].value) == ["city", "sold"]
    assert "What do you want to find out?" in texts(app.subheader)
