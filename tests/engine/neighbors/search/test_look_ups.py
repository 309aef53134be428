"""Text, tags and places in the one search, against the plain rules."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.neighbors.search import paired_differences
from likewise import InputError, Neighbors
from tests import slow, slow_kinds
from tests.conftest import frame

DECLARED = {"kinds": {"note": "text", "tags": "tags"}, "places": {"at": ("lat", "lon")}}
WORDS = ["red", "chair", "chairs", "tv40", "7", "a", "oak"]
ROW = st.fixed_dictionaries(
    {
        "note": st.none() | st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join),
        "tags": st.none() | st.lists(st.sampled_from("abcd"), min_size=1, max_size=3).map("|".join),
        "at": st.none() | st.tuples(st.sampled_from([-60, 0, 0.01, 45]), st.sampled_from([-179.5, 0, 10, 177])),
        "size": st.none() | st.integers(0, 3),
    }
)
RULES = st.fixed_dictionaries(
    {
        "weights": st.fixed_dictionaries(dict.fromkeys(slow_kinds.RULES, st.sampled_from([0.5, 1, 3]))),
        "metric": st.sampled_from(["manhattan", "euclidean"]),
        "missing": st.sampled_from(["worst", "skip"]),
    }
)


def as_table(rows):
    table = pd.DataFrame(rows).astype({"size": float})
    table[["lat", "lon"]] = np.array([place or (np.nan, np.nan) for place in table.pop("at")], float)
    return table


def random_rows(count, seed):
    random = np.random.default_rng(seed)
    return [
        {
            "note": " ".join(random.choice([*WORDS, *map(str, range(30))], 3)) if random.random() > 0.05 else None,
            "tags": "|".join(random.choice(list("abcdefgh"), 3)),
            "at": tuple(random.uniform(-80, 80, 2)) if random.random() > 0.05 else None,
            "size": int(random.integers(5)),
        }
        for _ in range(count)
    ]


@settings(max_examples=60)
@given(st.lists(ROW, min_size=2, max_size=8), st.lists(ROW, min_size=1, max_size=3), RULES)
def test_new_cases_get_the_plain_distances_and_ranks(rows, cases, rules):
    found = Neighbors(len(rows), **rules, **DECLARED).fit(as_table(rows)).search(as_table(cases))
    for at, case in enumerate(cases):
        expected = slow_kinds.distances(rows, case, **rules)
        own = found[found["query"] == at]
        assert list(own["distance"]) == pytest.approx(sorted(expected))
        assert list(zip(own["rank"], own["case"], strict=True)) == slow.ranked(expected, len(rows))


@settings(max_examples=40)
@given(st.lists(ROW, min_size=3, max_size=8), RULES)
def test_a_row_left_out_is_compared_as_if_the_table_lacked_it(rows, rules):
    model = Neighbors(1, **rules, **DECLARED).fit(as_table(rows))
    retrieval = model.retrieval
    every_row = np.arange(len(rows))
    [found] = retrieval.base.index.search(retrieval.distance, retrieval.table.values.T, 9, lambda each: each, every_row)
    for at, row in enumerate(rows):
        expected = sorted(slow_kinds.distances(rows[:at] + rows[at + 1 :], row, **rules))
        assert list(found.distances[found.owners == at]) == pytest.approx(expected)


def test_a_part_of_the_table_takes_its_scales_from_itself():
    table = as_table(random_rows(40, seed=0))
    whole = Neighbors(**DECLARED).fit(table).retrieval.table
    few = np.arange(10)
    from_part = Neighbors().fit(whole.take(few)).search(whole.take(np.arange(10, 40)))
    pd.testing.assert_frame_equal(from_part, Neighbors(**DECLARED).fit(table[:10]).search(table[10:]))


@pytest.mark.parametrize("missing", ["worst", "skip"])
@pytest.mark.parametrize("alone", ["note", "tags", "at"])
def test_boxes_rule_out_no_match(alone, missing):
    rows, cases = random_rows(300, seed=1), random_rows(20, seed=2)
    columns = ["lat", "lon"] if alone == "at" else [alone]
    declared = {"places": DECLARED["places"]} if alone == "at" else {"kinds": {alone: DECLARED["kinds"][alone]}}
    model = Neighbors(len(rows), missing=missing, **declared).fit(as_table(rows)[columns])
    everything = model.search(as_table(cases)).groupby("query").head(3).reset_index(drop=True)
    pd.testing.assert_frame_equal(model.with_settings(k=3).search(as_table(cases)), everything)


def test_pairs_of_stored_rows_differ_as_they_do_in_a_search():
    table = as_table(random_rows(30, seed=3)).dropna().reset_index(drop=True)
    model = Neighbors(len(table), **DECLARED).fit(table)
    retrieval = model.retrieval
    partners = np.arange(len(table))
    paired = paired_differences(retrieval.table.values, retrieval.distance, partners * 0, partners, plain=True)
    assert paired == pytest.approx(model.explain(table.iloc[0]).differences.sort_index().to_numpy())


def test_a_weight_range_ends_where_another_row_takes_over():
    model = Neighbors(1, **DECLARED).fit(as_table(random_rows(30, seed=4)))
    case = as_table([{"note": "red stool", "tags": "a|z", "at": (70, -70), "size": 2}])
    ranges = model.weight_ranges(case).dropna(subset="above")
    assert {"note", "at"} <= set(ranges["column"])
    for name, high, rival in ranges[["column", "high", "above"]].itertuples(index=False):
        below, above = (model.with_settings(weights={name: high * by}).search(case)["case"][0] for by in (0.99, 1.01))
        assert (below, above) == (model.search(case)["case"][0], rival)


def test_within_keeps_only_rows_so_near_whatever_the_weight():
    table = frame(lat=[0, 0, 0, None], lon=[0.1, 0.5, 2, 0], size=[9, 5, 1, 1])
    model = Neighbors(4, {"at": 0}, places=DECLARED["places"], within={"at": 60}).fit(table)
    assert list(model.search({"lat": 0, "lon": 0, "size": 1})["case"]) == [1, 0]
    assert len(model.search({"lat": None, "lon": 0, "size": 1})) == 4
    assert model.answers({"lat": 50, "lon": 0, "size": 1})["flags"][0].endswith("No stored row passes the filters.")


@pytest.mark.parametrize("within", [{"at": -1}, {"at": "5"}, {"size": 5}, {"there": 5}, 5])
def test_a_wrong_within_is_refused(within):
    with pytest.raises(InputError):
        Neighbors(1, within=within, **DECLARED).fit(as_table(random_rows(5, seed=0)))
