import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from likewise import InputError, Neighbors
from tests.conftest import example, frame
from tests.random_tables import random_table, seeds


def fitted(table, **settings):
    return Neighbors(k=1, **settings).fit(table)


def test_the_rest_are_ranked_by_the_harmonic_mean_of_their_distances():
    table = frame(x=[0, 100, 1, 97, 50, 0]).set_axis(list("abcdef"))
    found = fitted(table, scale="none").resembling(["a", "b"])
    assert list(found["case"]) == list(found.index) == ["f", "c", "d", "e"]
    assert list(found["example"]) == ["a", "a", "b", "a"]
    assert list(found["distance"]) == pytest.approx([0, 2 / (1 + 1 / 99), 2 / (1 / 3 + 1 / 97), 50])
    assert list(found["rank"]) == [1, 2, 3, 4]


@settings(max_examples=20)
@given(seeds)
def test_one_example_ranks_the_rows_as_a_search_for_it_does(seed):
    random = np.random.default_rng(seed)
    table = random_table(random, 25)
    table = pd.concat([table.bfill()[:1], table[1:]])
    options = {"metric": random.choice(["manhattan", "euclidean"]), "scale": random.choice(["range", "standard"])}
    model = Neighbors(k=25, **options).fit(table)
    searched = model.search(table.iloc[[0]]).set_index("case")["distance"].drop(0)
    assert model.resembling([0])["distance"].to_dict() == pytest.approx(searched.to_dict())


def test_columns_in_which_the_examples_agree_count_for_more():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((500, 8))).add_prefix("noise ").assign(size=random.random(500).round(2))
    large = table.index[table["size"] > 0.9]
    model = fitted(table)

    def found(**options):
        return model.resembling(large[:10], **options)["case"][:20].isin(large).mean()

    assert found() >= 0.9 and found(emphasise=False) < 0.6
    common = model.in_common(large[:10]).iloc[0]
    assert common["column"] == "size" and common["examples"] >= 0.8 and common["others"] < 0.1


def test_what_the_examples_have_in_common_is_counted_exactly():
    penguins = example("penguins")
    examples = penguins.index[penguins["species"] == "Gentoo"][:10]
    common = fitted(penguins).in_common(examples).set_index("column")
    assert list(common.loc["species"]) == ["is “Gentoo”", 1, pytest.approx(114 / 334)]
    assert "sex" not in common.index


def test_examples_from_a_file_may_lack_columns_and_hold_new_values():
    table = frame(age=[20, 40, 60], city=["Oslo", "Rome", "Oslo"], income=[1, 2, 3])
    examples = frame(Age=[58, 39], city=["oslo", "Lima"]).set_axis(["ann", "bo"])
    found = fitted(table).resembling(examples, emphasise=False)
    assert list(found["case"]) == [2, 0, 1]
    assert list(found["example"]) == ["ann", "ann", "bo"]
    assert found.loc[1, "distance"] == pytest.approx(2 / (1 / (1 + 18 / 40) + 1 / (1 + 1 / 40)))


def test_stored_rows_given_as_a_frame_are_not_ranked_but_others_under_their_labels_are():
    table = frame(x=[1, 2, 9], tag=["a", "b", None]).set_axis(["p", "q", "r"])
    assert list(fitted(table).resembling(table.loc[["r"]])["case"]) == ["q", "p"]
    assert list(fitted(table).resembling(table.loc[["r"]].assign(x=8))["case"]) == ["r", "q", "p"]


def test_filters_and_directions_hold():
    table = frame(rooms=[3, 5, 2, 3], city=["a", "a", "a", "b"])
    found = fitted(table, same=["city"], directions={"rooms": "more"}).resembling([0])
    assert found["similarity"].to_dict() == pytest.approx({1: 1, 2: 0.75, 3: 0})
    assert pd.isna(found.loc[3, "example"])


def test_a_mask_names_rows_and_every_row_may_be_an_example():
    table = frame(x=[1, 2, 9])
    assert list(fitted(table).resembling(table["x"] > 5)["case"]) == [1, 0]
    assert fitted(table).resembling(table.index).empty


@pytest.mark.parametrize(
    ("examples", "words"),
    [
        ([], "no examples"),
        ([7], "no row labelled “7”"),
        ([[0]], "index labels"),
        (frame(z=[1]), "none of"),
        ([2], "blank"),
    ],
)
def test_bad_examples_are_refused(examples, words):
    with pytest.raises(InputError, match=words):
        fitted(frame(x=[1, 2, None])).resembling(examples)


@pytest.mark.parametrize("from_a_file", [False, True])
def test_text_tags_and_places(from_a_file):
    table = frame(
        note=["refund please", "my refund is late", "where is the refund", *["my card is late", "the app"] * 6],
        tags=["pay|web", "pay", "pay|shop", *["web", "shop"] * 6],
        lat=[0, 0, 0, *range(10, 22)],
        lon=[179.5, -179.5, 179.9, *[0] * 12],
    )
    examples = table[:2].assign(note=lambda rows: rows["note"] + "!") if from_a_file else [0, 1]
    model = fitted(
        table[2:] if from_a_file else table, kinds={"note": "text", "tags": "tags"}, places={"at": ("lat", "lon")}
    )
    assert model.resembling(examples)["case"].iloc[0] == 2
    assert model.in_common(examples).set_index("column")["trait"].to_dict() == {
        "note": "contains the word “refund”",
        "tags": "has the tag “pay”",
        "at": "is within 111.2 km of 0, -179.5",
    }


def test_an_example_with_blanks_is_not_the_nearest_for_that():
    table = frame(x=[0, 10, 4], y=[0, None, 4], z=[0, None, 4])
    assert list(fitted(table, scale="none").resembling([0, 1], emphasise=False)["example"]) == [0]


def test_rounding_hides_no_tie_among_large_numbers():
    found = fitted(frame(x=[600_000.2, 400_000.1, 800_000.3, 0]), scale="none").resembling([0])
    assert list(found["rank"]) == [1, 1, 3]
