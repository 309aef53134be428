import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.files import Limits, Sheet, read_table
from engine.prepare import BringIn, suggest_keys
from tests.conftest import frame


def run(ours, theirs, *arguments, **keywords):
    step = BringIn(Sheet.of(read_table(theirs)), *arguments, **keywords)
    outcome = step.run(Sheet.of(read_table(ours)), Limits())
    return outcome.sheet.texts().fillna("").to_dict("list"), " ".join(outcome.notes)


def test_rows_without_a_partner_stay_and_are_counted():
    ours = b"town,rent\nLeeds,1\nHull,2\n,3\nYork,4\n"
    columns, notes = run(ours, b"name,rent\nYORK,$7.50\nleeds,$9\n,$1\n", "town", "name")
    assert columns["rent (2)"] == ["$9", "", "", "$7.50"] and columns["rent"] == list("1234")
    assert "2 rows found no partner and got blanks, such as “Hull” and a blank" in notes


def test_a_number_finds_a_code_that_kept_its_zeros_but_codes_differ_by_them():
    theirs = b"shop,size\n007,big\n012,small\n"
    assert run(b"shop,n\n12,1\n7,2\n", theirs, "shop")[0]["size"] == ["small", "big"]
    assert run(b"shop,n\n012,1\n07,2\n", theirs, "shop")[0]["size"] == ["small", ""]


def test_codes_that_lost_their_zeros_on_either_side_are_found():
    assert run(b"shop,n\n7,1\nweb,2\nx,3\ny,4\n", b"shop,size\n007,big\n", "shop")[0]["size"][0] == "big"
    assert run(b"shop,n\n007,1\n", b"shop,size\n7,big\nweb,a\nx,b\ny,c\n", "shop")[0]["size"] == ["big"]


def test_the_keys_are_guessed_by_their_values():
    log = frame(order=range(1000, 1060), qty=[1, 2, 3] * 20, buyer=[f"{n % 20 + 1:03}" for n in range(60)])
    assert suggest_keys(log, frame(region=["north", "south"] * 12, id=range(1, 25))) == ("buyer", "id")


def test_rows_are_never_multiplied():
    ours = b"id,n\na,1\nb,2\n"
    theirs = b"id,v\na,1\na,2\nb,3\nb,3\nc,4\nc,5\n"
    with pytest.raises(InputError, match="several different rows for 1 key, such as “a”"):
        run(ours, theirs, "id")
    assert run(ours, theirs, "id", repeats="first")[0]["v"] == ["1", "3"]
    assert run(ours, theirs, "id", repeats="last")[0]["v"] == ["2", "3"]


def test_keys_with_nothing_in_common_are_refused():
    with pytest.raises(InputError, match="No row found a partner"):
        run(b"id,n\na,1\n", b"id,v\nb,1\n", "id")


@settings(max_examples=15)
@given(st.lists(st.none() | st.integers(0, 6)), st.dictionaries(st.integers(0, 6), st.integers(0, 9)))
def test_it_agrees_with_a_dictionary(keys, known):
    keys = [0, *keys]
    known = known | {0: 5}
    joined = BringIn(frame(k=list(known), v=list(known.values())), "k").apply(frame(k=keys).set_axis([3] * len(keys)))
    assert [None if pd.isna(value) else value for value in joined["v"]] == [known.get(key) for key in keys]
