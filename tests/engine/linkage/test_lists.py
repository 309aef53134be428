from itertools import permutations

import pandas as pd
import pytest

from benchmarks.lists import KINDS, two_lists
from engine.linkage import differences, pair_columns
from likewise import InputError, link, match_lists
from tests.conftest import frame


def partners(pairs):
    matched = pairs[pairs["is_match"]]
    return dict(zip(matched["left"], matched["right"], strict=True))


def test_abt_buy(reference):
    abt, buy = (reference(f"text/{name}.csv") for name in ("abt", "buy"))
    ours, theirs = abt.pop("unique_id"), buy.pop("unique_id")
    pairs = link(abt, buy, one_to_one=True)
    assert (pairs["right"].map(theirs) == ours).mean() >= 0.95
    assert pairs["right"].dropna().is_unique
    assert link(abt[ours % 2 == 0], buy[theirs % 2 == 1])["is_match"].mean() < 0.005


@pytest.mark.parametrize("kind", KINDS)
def test_lists_that_overlap_and_lists_that_do_not(kind):
    left, right, truth = two_lists(kind, 200, seed=3)
    pairs = link(left, right)
    assert (pairs["right"].where(pairs["is_match"], -1) == truth).mean() >= 0.98
    strangers = link(left[:90], right)
    assert not strangers["is_match"].any() and strangers["right"].notna().all()


def test_the_result_has_a_row_for_each_left_row_by_its_label():
    left = frame(name=["Acme Ltd", None, "TV 40 inch"]).set_axis(list("abc"))
    right = frame(name=["TV 60 inch", "ACME Limited"]).set_axis([10, 20])
    for one_to_one in (False, True):
        pairs = link(left, right, one_to_one)
        assert list(pairs.columns[:4]) == ["left", "right", "similarity", "is_match"]
        assert list(pairs["left"]) == list("abc") and list(pairs["is_match"]) == [True, False, False]
        assert pairs["right"].tolist() == [20, pd.NA, 10]


def test_one_to_one_gives_the_best_total_and_no_row_twice():
    left = frame(name=["Jonathan Miller", "Jonathon Miller", "Jonathan Millers"], city=["Leeds", "York", "Leeds"])
    right = frame(name=["Jonathan Miller", "Jonathon Miler"], city=["Leeds", "York"])
    assert partners(link(left, right)) == {0: 0, 1: 1, 2: 0}
    found = match_lists(left, right, one_to_one=True)
    totals = {
        order: sum(found.explain(ours, theirs)["evidence"].sum() for theirs, ours in enumerate(order))
        for order in permutations(range(3), 2)
    }
    assert partners(found.pairs) == {ours: theirs for theirs, ours in enumerate(max(totals, key=totals.get))}


def test_decisions_go_before_scores():
    left = frame(name=["Ann Lee", "Bob Ray"])
    right = frame(name=["Ann Lee", "Anne Lee", "R. Ray & Sons"])
    assert partners(link(left, right, same=[(1, 2)], different=[(0, 0)]))[1] == 2
    assert link(left, right, different=[(0, 0)])["right"][0] == 1
    assert partners(link(left, right, True, same=[(1, 0)]))[1] == 0


def test_row_numbers_that_both_lists_have_are_no_evidence():
    left, right, _ = two_lists("people", 60, shared=0)
    found = match_lists(left.assign(id=range(1, 61)), right.assign(id=range(1, 61)))
    assert found.left_out == ["id"] and not found.pairs["is_match"].any()


def test_a_key_alone_is_enough():
    assert partners(link(frame(sku=["AB-1042", "ZX-7731"]), frame(code=["zx7731", "QQ-5009", "AB 1042"]))) == {
        0: 2,
        1: 0,
    }


def test_columns_are_paired_by_title_then_by_content_and_parts_with_their_whole():
    left, right, truth = two_lists("people", 150)
    other = pd.DataFrame(
        {
            "Ort": right["city"],
            "Kunde": right["first_name"].fillna("") + " " + right["surname"].fillna(""),
            "E Mail": right["email"],
            "Anschrift": right["address"],
            "Umsatz": 12.5,
        }
    )
    expected = {"first_name": "Kunde", "surname": "Kunde", "address": "Anschrift", "city": "Ort", "email": "E Mail"}
    assert pair_columns(left, other) == {ours: [theirs] for ours, theirs in expected.items()}
    assert pair_columns(other, left)["Kunde"] == ["first_name", "surname"]
    pairs = link(left, other)
    assert (pairs["right"].where(pairs["is_match"], -1) == truth).mean() >= 0.95


@pytest.mark.parametrize("columns", [{}, {"name": "nome"}, {"nome": "name"}, ["name"]])
def test_a_bad_pairing_is_refused(columns):
    with pytest.raises(InputError):
        link(frame(name=["Ann"]), frame(name=["Ann"]), columns=columns)


@pytest.mark.parametrize(
    ("text", "other", "marked"),
    [
        ("John Smith", "SMITH, Jon", ["h"]),
        ("12 Main Street", "14 main street", ["12"]),
        ("Página <b>", "pagina", ["b"]),
        ("555-0134", "5550134", []),
    ],
)
def test_differences_are_marked(text, other, marked):
    pieces = differences(text, other)
    assert "".join(piece for piece, _ in pieces) == text
    assert [piece for piece, is_marked in pieces if is_marked] == marked
