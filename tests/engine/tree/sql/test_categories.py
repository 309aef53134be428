import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.tree.sql.categories import PADDING
from likewise import DecisionTree
from tests.conftest import MARKUP, frame
from tests.engine.tree.sql.files import file_of, fitted_on

SPELLINGS = {
    "case and spaces": ["Lyon", "Lyon", "lyon ", " LYON", "Paris", "paris\r", "", "NA", "None"],
    "padding": ["a", *(f"{space}b{space}" for space in PADDING), "c", " "],
    "accents": [
        "Évry",
        "Évry",
        "ÉVRY",
        "évry",
        "E\u0301vry",
        "Evry",
        "résumé",
        "RÉSUMé",
        "resume",
        "Straße",
        "Strasse",
    ],
    "alphabets": ["Москва", "Москва", "МОСКВА", "москва", "Οδός", "οδός", "İzmir", "Izmit", "서울", "東京", "🙂", "🙁"],
    "like numbers": ["007", "07", "7", "7.0", "x", "1e3", "1000"],
    "markup": [*MARKUP, "O'Neil", 'a "b"', "50%", "a_b", "a;b", "-- x", "two\nlines", "?", ":name", "'=A1"],
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_text_import_is_answered_whatever_its_collation(database, name):
    content = file_of(SPELLINGS[name])
    table, model, expected = fitted_on(content, "id3", kinds={"x": "category"})
    for kind in (database.text, database.lenient_text):
        database.import_text(content, kind=kind)
        assert database.answers(model) == expected
    assert database.answers(model, table=table) == expected


def test_the_table_gives_spellings_that_cannot_be_guessed(database):
    content = file_of(["Москва", "Москва", "мОсКвА", "AB", "AB", "ＡＢ", "ｶﾀ", "カタ", "カタ", "other"])
    table, model, expected = fitted_on(content, "id3")
    database.import_text(content)
    assert database.answers(model, table=table) == expected
    assert "has to be spelled as listed" in model.to_sql(database.dialect)


@settings(max_examples=15)
@given(st.lists(st.text("aAéÉßẞİıiΣσςяЯ한\u0301Ａ '\\%\u00a0\t🙂", max_size=3), min_size=2, max_size=25))
def test_any_spellings_are_answered_with_the_table(database, cells):
    content = file_of(["first", *cells])
    table, model, expected = fitted_on(content, "id3", kinds={"x": "category"}, separator=",")
    database.import_text(content, kind=database.lenient_text)
    assert database.answers(model, table=table) == expected


@pytest.mark.parametrize(
    ("cells", "kind", "stored"),
    [
        (["true", "false", ""], "BOOLEAN", [True, False, None]),
        (["Yes", "No", ""], "BOOLEAN", [True, False, None]),
        (["1", "0", ""], "BOOLEAN", [True, False, None]),
        (["1", "2", "30", ""], "DOUBLE PRECISION", [1.0, 2.0, 30.0, None]),
        (["1", "2.5", "3.25"], "DECIMAL(6, 3)", [1, 2.5, 3.25]),
        (["007", "012", "100"], "INTEGER", [7, 12, 100]),
        (["a", "bb", "ccc"], "CHAR(5)", ["a", "bb", "ccc"]),
        (["2024-03-15", "2024-03-16", "2024-04-01"], "DATE", ["2024-03-15", "2024-03-16", "2024-04-01"]),
    ],
)
def test_categories_in_a_typed_column(database, cells, kind, stored):
    _, model, expected = fitted_on(file_of(cells), "id3", kinds={"x": "category"})
    database.load({"x": kind}, [[cell] for cell in stored])
    assert database.answers(model) == expected


def test_booleans_of_a_frame_in_text_and_typed(database):
    table = frame(x=[True, False, False])
    model = DecisionTree().fit(table, [False, True, True])
    database.load_typed(table)
    assert database.answers(model) == [False, True, True]
    database.import_text("x\nTRUE\nFalse\n1\n")
    assert database.answers(model) == [False, True, False]


@pytest.mark.parametrize("cells", [["a", "A", "b", None], ["a", "a ", " a", "", " ", None], ["", "(blank)", None]])
def test_categories_that_a_frame_keeps_apart_stay_apart(database, cells):
    table = frame(x=pd.Series(cells, dtype=object))
    classes = [f"row {at}" for at in range(len(cells))]
    database.load({"x": database.lenient_text}, [[cell] for cell in cells])
    assert database.answers(DecisionTree("id3").fit(table, classes)) == classes
