import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.tree.whole_words import whole_words
from likewise import DecisionTree, InputError
from tests.conftest import example, frame
from tests.random_tables import random_target, seeds

KINDS = {"note": "text", "genres": "tags"}
NOTES = frame(
    note=["Refund, please", "a late REFUND", "card refund", "card lost", "lost card", "refunded it", None, None],
    genres=["Drama|Sci Fi", "drama", "sci fi", "Sci Fi", "drama", "drama", "sci fi", None],
)
TEAMS = pd.Series(["money", "money", "money", "cards", "cards", "other", "silent", "silent"], name="team")


def fitted(**options):
    return DecisionTree(kinds=KINDS, **options).fit(NOTES, TEAMS)


@settings(max_examples=20)
@given(seeds, st.sampled_from(["id3", "c45", "cart"]), st.booleans(), st.booleans())
def test_the_best_word_gains_what_the_best_of_a_column_for_each_word_gains(seed, algorithm, numeric, balance):
    random = np.random.default_rng(seed)
    words = ["aa", "bb", "cc", "dd", "ee", "ff"]
    holds = pd.DataFrame(random.random((40, 6)) < 0.3, columns=words)
    notes = [" ".join(holds.columns[row]) or None for row in holds.to_numpy()]
    holds["blank"] = ~holds.any(axis=1)
    y = random_target(random, 40, numeric)
    options = {"algorithm": algorithm, "balance": balance, "min_leaf": int(random.integers(1, 4))}
    options["task"] = "regression" if numeric else "classification"
    tree = DecisionTree(kinds={"note": "text"}, **options).fit(frame(note=notes), y)
    for node in np.flatnonzero(tree.tree.nodes["children"])[:3].tolist():
        rows = tree.tree.rows_of(node)
        if balance and node:  # Class weights come from the whole table.
            break
        plain = DecisionTree(max_depth=0, **options).fit(holds.iloc[rows].astype(int), y.iloc[rows])
        measure = "gini_gain" if algorithm == "cart" and not numeric else "gain"
        assert tree.candidates(node)[measure].item() == pytest.approx(plain.candidates()[measure].max(), abs=1e-9)
    order = random.permutation(40)
    shuffled = DecisionTree(kinds={"note": "text"}, **options).fit(frame(note=notes).iloc[order], y.iloc[order])
    assert list(shuffled.rules()["rule"]) == list(tree.rules()["rule"])


def test_rules_name_whole_words_and_blanks():
    assert list(fitted().rules()["rule"]) == [
        "IF note contains the word “refund” THEN team = money",
        "IF note contains the word “card” but not “refund” THEN team = cards",
        "IF note contains the word “refunded” but not “refund” or “card” THEN team = other",
        "IF note does not contain the word “refund”, “card” or “refunded” THEN team = silent",
    ]
    blanks = DecisionTree(kinds={"note": "text"}).fit(NOTES[["note"]], NOTES["note"].isna().rename("y"))
    assert list(blanks.rules()["rule"]) == ["IF note is (blank) THEN y = True", "IF note is not blank THEN y = False"]


def test_new_texts_and_tags_take_the_branches_of_their_terms():
    new = frame(note=["where is my refund?!", "CARD", "prefund", None], genres="x")
    assert list(fitted().predict(new)) == ["money", "cards", "silent", "silent"]
    tags = DecisionTree(kinds={"genres": "tags"}).fit(NOTES[["genres"]], [1, 0, 1, 1, 0, 0, 1, 0])
    assert tags.node().question == "genres has the tag “Sci Fi”?"
    assert list(tags.predict(frame(genres=["new| SCI  FI", "sci", None]))) == [1, 0, 0]


def test_workings_importance_drawing_and_the_smallest_change():
    tree = fitted()
    assert tree.candidates()["split"][0] == "contains the word “refund” | does not contain the word “refund”"
    # Gini falls from 46/64 to 5/8 of 16/25.
    assert tree.workings().best_terms("note", 1).to_dict() == pytest.approx({"refund": 46 / 64 - 0.4})
    assert tree.importance()["note"] == pytest.approx(1)
    assert tree.term_importance(1).to_dict() == pytest.approx({("note", "refund"): 1 - 0.4 * 64 / 46})
    assert "“refund”?" in tree.to_svg() and ">yes<" in tree.to_svg()
    change = tree.smallest_change({"note": "my card was lost", "genres": None})
    assert (change.needs, change.answer) == (["note contains the word “refund”"], "money")
    assert change.example == {"note": "card refund"}


def test_pruning_keeps_the_word_that_matters_and_none_of_the_noise():
    random = np.random.default_rng(0)
    notes = [" ".join(f"w{word}" for word in random.integers(300, size=8)) for _ in range(300)]
    urgent = random.random(300) < 0.4
    table = frame(note=np.where(urgent, np.char.add(notes, " now"), notes))
    tree = DecisionTree(prune=True, kinds={"note": "text"}).fit(table, urgent ^ (random.random(300) < 0.1))
    assert (tree.n_leaves_, tree.node().question) == (2, "note contains the word “now”?")
    assert tree.validate().error == pytest.approx(0.1, abs=0.04)


def test_a_pruned_tree_does_not_pass_over_words_for_numbers_that_are_noise():
    tickets = example("help_desk")
    noise = np.random.default_rng(0).random((len(tickets), 2))
    table = tickets[["message"]].assign(x=noise[:, 0], z=noise[:, 1])
    assert DecisionTree(prune=True, kinds={"message": "text"}).fit(table, tickets["fix"]).validate().error < 0.15


def test_a_place_is_split_by_its_coordinates_as_written():
    table = frame(lat=[10, 10, 10, 10], lon=["170", "175", "185", "190"])
    tree = DecisionTree(places={"at": ("lat", "lon")}).fit(table, list("wwee"))
    assert tree.node(1).reasons() == "lon ≤ 180"
    assert list(tree.predict({"lat": 0, "lon": 200})) == ["e"]
    with pytest.raises(InputError, match="latitude"):
        DecisionTree(places={"at": ("lon", "lat")}).fit(table, list("wwee"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Didn’t ÉTÉ_2", ["didn", "t", "été", "2", "didn't"]),
        ("cafe\u0301", ["café"]),
        ("iPhone退款", ["iphone", "退", "款", "退款"]),
        ("किताब। نعم؟", ["किताब", "نعم"]),
    ],
)
def test_words_are_cut_in_any_script(text, words):
    assert whole_words(text) == words
