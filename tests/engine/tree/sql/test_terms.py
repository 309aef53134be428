import numpy as np
import pytest
import sqlglot

from likewise import DecisionTree
from tests.conftest import frame

WORDS = ["card", "Card", "cards", "CAFÉ", "café", "cafe", "didn't", "DIDN’T", "t", "Привет", "ПРИВЕТ", "İş", "iş", "7"]
WORDS += ["ǅ", "ǆ", "ß", "ẞ", "退款", "退", "환불을", "환불", "คืนเงิน", "किताब", "نعم", "ｃａｒｄ", "𠀀𠀁"]
GAPS = [" ", "", ", ", "\n", "_", "%", "'", "\\", "。", "—", "😀", "؟", "[", "\u00a0"]
TAGS = [
    "drama",
    "DRAMA",
    "sci fi",
    "scifi",
    "Sci  Fi",
    "Café",
    "cafe",
    "c++",
    "c",
    "50%",
    "[a]b",
    "it's",
    "a_b",
    "喜剧",
]
TAGS += ["a*b?", "x\\y", "(z)", "^", "ÄRGER", "ärger", "a.b"]


def drawn(pieces, gaps, rows, seed):
    random = np.random.default_rng(seed)

    def cell():
        return "".join(random.choice(gaps) + random.choice(pieces) for _ in range(random.integers(4)))

    return [cell() or None for _ in range(rows)]


def check(database, kind, stored, new, algorithm="cart"):
    """Every stored row has a class of its own, so the tree asks about nearly every term."""
    tree = DecisionTree(algorithm, kinds={"x": kind}).fit(frame(x=stored), [f"row {at}" for at in range(len(stored))])
    cells = [*stored, *new, "", "  ", None]
    database.load({"x": database.lenient_text}, [[cell] for cell in cells])
    assert database.answers(tree) == list(tree.predict(frame(x=cells)))
    return tree


def test_words_in_any_script_case_and_company(database):
    stored = WORDS + drawn(WORDS, GAPS, 20, seed=0)
    tree = check(database, "text", stored, drawn(WORDS, GAPS, 150, seed=1))
    assert tree.n_leaves_ > 25
    sqlglot.parse_one(f"SELECT {tree.to_sql('sqlserver')} FROM t", read="tsql")


def test_a_word_far_into_a_long_text_and_one_with_its_accent_apart(database):
    tree = check(database, "text", ["cafe\u0301 open", "cafe open", "shut"], ["café", "x " * 5000 + "CAFE"])
    assert "NVARCHAR(MAX)" in tree.to_sql("sqlserver")


@pytest.mark.parametrize("separators", [["|", " | ", "||", "\t|   "], [",", ", ", "，", " ,"]])
def test_tags_however_they_are_spaced(database, separators):
    stored = TAGS + drawn(TAGS, separators, 15, seed=0)
    tree = check(database, "tags", stored, drawn(TAGS, separators, 150, seed=1), "c45")
    assert tree.n_leaves_ > 20


def test_tags_printed_as_lists(database):
    check(database, "tags", ["['a', 'b c']", '["a"]', "['b c']", "[]", "['it\"s']"], ["['b c', 'z']", "a"])
