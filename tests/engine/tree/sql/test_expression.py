import numpy as np
import pandas as pd
import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import expressions

from engine.tree import DIALECTS
from likewise import DecisionTree, InputError, read_table
from tests.conftest import MARKUP, frame
from tests.engine.tree.sql.files import fitted_on
from tests.engine.tree.trees import algorithms
from tests.random_tables import random_table, random_target, seeds

NAMES = ['it\'s "so"', "a]b[", "back`tick", "back\\slash", "select", "나이", "50% -- x", "a?"]


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_titanic_as_text_and_typed(database, shared, algorithm):
    path = shared / "reference/tables/titanic_891.csv"
    table = read_table(path)
    features = table.frame.drop(columns=["PassengerId", "Survived"])
    model = DecisionTree(algorithm).fit(features, table.frame["Survived"])
    expected = list(model.predict(features))
    database.import_text(path.read_text("utf-8"))
    assert database.answers(model) == expected
    database.load_typed(table.frame)
    assert database.answers(model, table=table) == expected


@settings(max_examples=20)
@given(seeds, algorithms, st.booleans(), st.booleans())
def test_new_cases_get_the_trees_answers(database, seed, algorithm, numeric, prune):
    random = np.random.default_rng(seed)
    everything = random_table(random, 80, blanks=0.1)
    model = DecisionTree(algorithm, prune=prune).fit(everything[:20], random_target(random, 20, numeric))
    categories = list(everything.select_dtypes("category"))
    new = everything.astype(dict.fromkeys(categories, object))
    new.loc[70:, categories] = "never seen"
    expected = list(model.predict(new))
    database.load_typed(new)
    assert database.answers(model) == expected
    database.import_text(new.to_csv(index=False))
    assert database.answers(model) == expected


def awkward_tree():
    table = pd.DataFrame(np.eye(len(NAMES) + 1, len(NAMES)), columns=NAMES)
    classes = [*MARKUP[:6], "O'Neil 🙂", "two\r\nlines", "'; DROP TABLE cases; --"]
    return table, classes, DecisionTree().fit(table, classes)


def test_names_and_classes_stay_text(database):
    table, classes, model = awkward_tree()
    database.load_typed(table)
    assert database.answers(model) == classes


def test_backslashes_mean_the_same_under_either_setting(database):
    switches = {
        "mysql": ("SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI'", "SET sql_mode = DEFAULT"),
        "postgres": ("SET standard_conforming_strings = off", "RESET standard_conforming_strings"),
    }
    switch, switch_back = switches.get(database.dialect, ("SELECT 1", "SELECT 1"))
    table = frame(x=["C:\\new", "end\\", "C:new"])
    database.load_typed(table)
    database.run(switch)
    try:
        assert database.answers(DecisionTree("id3").fit(table, table["x"])) == list(table["x"])
    finally:
        database.run(switch_back)


def test_a_chain_hundreds_deep(database):
    table = frame(x=range(300))
    model = DecisionTree().fit(table, table["x"] % 2)
    database.load_typed(table[::7])
    assert model.depth_ == 299
    assert database.answers(model) == list(table["x"][::7] % 2)


def bushy_tree():
    """Eight full levels, of numbers that take the longest SQL to read."""
    cells = [f"(1.{at:03},5) EUR" if at % 2 else f"−1 {at:03},5 EUR" for at in range(255)]
    return fitted_on("x;y\n1.255,5- EUR;255\n" + "".join(f"{cell};{at}\n" for at, cell in enumerate(cells)))


def test_a_tree_too_bushy_to_nest(database):
    table, model, expected = bushy_tree()
    database.load({"x": database.text}, [[cell] for cell in table.cells["x"][::5]])
    assert (model.depth_, model.n_leaves_) == (8, 256)
    assert database.answers(model, table=table) == expected[::5]


def test_a_split_with_over_a_thousand_branches(database):
    table = frame(x=[f"shop {at}" for at in range(1100)])
    model = DecisionTree("id3").fit(table, np.arange(1100) % 7)
    database.load_typed(table[::50])
    assert database.answers(model) == list(range(1100)[::50] % np.int64(7))


def test_a_single_leaf(database):
    database.load_typed(frame(x=[1]))
    assert database.answers(DecisionTree().fit(frame(x=[1, 2]), ["same", "same"])) == ["same"]


def test_a_column_that_the_database_lacks_is_an_error(database):
    database.load_typed(frame(other=[1]))
    with pytest.raises(Exception, match=r"(?i)column"):
        database.answers(DecisionTree().fit(frame(x=[1, 2]), ["a", "b"]))


def parsed_for_sql_server(model, **options):
    return sqlglot.parse_one(f"SELECT {model.to_sql('sqlserver', **options)} FROM cases", read="tsql")


def test_sql_server_is_given_the_names_as_names():
    _, _, model = awkward_tree()
    assert {column.name for column in parsed_for_sql_server(model).find_all(expressions.Column)} == set(NAMES)


def test_sql_server_is_given_every_kind_of_column():
    table, model, _ = fitted_on(
        "day;town;y\n25.04.2026;Évry;a\n1.5.2026;Évry;b\n25.04.2026;Lyon;c\n1.5.2026;Lyon;d\n1.5.2026;Lyon;c\n"
    )
    for options in ({}, {"table": table}):
        parsed = parsed_for_sql_server(model, **options)
        assert {column.name for column in parsed.find_all(expressions.Column)} == {"day", "town"}
        assert {"évry", "lyon", "a", "b", "c"} <= {text.name for text in parsed.find_all(expressions.National)}


def test_sql_server_is_never_nested_past_its_ten_levels():
    table, model, _ = bushy_tree()
    depth = deepest = 0
    for word in model.to_sql("sqlserver", table=table).split():
        depth += {"CASE": 1, "END": -1}.get(word.strip("()"), 0)
        deepest = max(deepest, depth)
    assert depth == 0 and 5 < deepest < 10


def test_the_default_is_sqlite():
    model = DecisionTree().fit(frame(x=[1, 2]), ["a", "b"])
    assert list(DIALECTS) == ["sqlite", "postgres", "mysql", "duckdb", "sqlserver"]
    assert model.to_sql() == model.to_sql("sqlite")


@pytest.mark.parametrize(
    ("table", "classes", "options", "message"),
    [
        (frame(x=[1, 2]), ["a", "b"], {"dialect": "oracle"}, "choose sqlite, postgres, mysql, duckdb or sqlserver"),
        (frame(x=[1, 2]), ["a", "b"], {"table": frame(x=[1, 2])}, "what read_table returns"),
        (frame(x=[1, 2], X=[0, 0]), ["a", "b"], {}, "“x” and “X” are the same name"),
        (frame(**{"": [1, 2]}), ["a", "b"], {}, "cannot name the column"),
        (frame(x=[1, 2]), ["a", "b\0"], {}, "null character"),
    ],
)
def test_what_sql_cannot_say_is_refused(table, classes, options, message):
    with pytest.raises(InputError, match=message):
        DecisionTree().fit(table, classes).to_sql(**options)
