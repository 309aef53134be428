import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.lists import KINDS, listed, pair_scores
from likewise import InputError, find_duplicates
from tests.conftest import example, frame


def groups_of(table, **chosen):
    """The sets of more than one row."""
    groups = find_duplicates(table, **chosen).groups
    return sorted(sorted(rows.index) for _, rows in groups.groupby(groups) if len(rows) > 1)


def share_joined(table):
    return find_duplicates(table).groups.duplicated(keep=False).mean()


def rows(*lines, columns="name|address|phone"):
    return pd.DataFrame([[cell or None for cell in line.split("|")] for line in lines], columns=columns.split("|"))


def among_strangers(added, count=150):
    """The added rows come first."""
    strangers, _ = listed("people", count, repeated=0)
    return pd.concat([added, strangers[list(added.columns)]], ignore_index=True)


def test_restaurants(reference):
    table = reference("text/restaurants.csv")
    things = table.pop("unique_id")
    assert pair_scores(find_duplicates(table).groups, things)[2] >= 0.93
    assert share_joined(table[~things.duplicated()]) < 0.005


def test_a_catalogue_of_variants_has_no_duplicates(reference):
    assert share_joined(reference("text/abt.csv").drop(columns="unique_id")) < 0.005


@pytest.mark.parametrize("kind", KINDS)
def test_lists_with_and_without_duplicates(kind):
    table, things = listed(kind, 600, seed=5)
    assert pair_scores(find_duplicates(table).groups, things)[2] >= (0.98 if kind == "people" else 0.97)
    assert share_joined(table[~things.duplicated()]) < 0.005


@pytest.mark.parametrize("name", ["tables/titanic_891.csv", "weka/vote.csv", "weka/labor.csv"])
def test_rows_of_measurements_coincide_by_chance(reference, name):
    assert share_joined(reference(name)) < 0.005


def test_copies_among_measurements_are_found():
    penguins = example("penguins")
    assert groups_of(penguins) == []
    assert groups_of(pd.concat([penguins, penguins[10:12]], ignore_index=True)) == [[10, 344], [11, 345]]


def test_a_few_yes_or_no_columns_repeat_by_chance_unless_told_otherwise():
    answers = pd.DataFrame(np.random.default_rng(0).choice(["yes", "no"], (200, 3)))
    found = find_duplicates(answers)
    assert found.groups.is_unique and found.repeats_by_chance == 192
    assert found.with_settings(join_identical=True).groups.nunique() == 8


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("John Smith", "Jhon Smith"),
        ("John Smith", "SMITH, John"),
        ("Robert Kowalski", "Bob Kowalski"),
        ("José Müller", "jose muller"),
        ("Acme Trading Limited", "ACME Trading Ltd."),
        ("Acme Manufacturing", "Acme Mfg"),
        ("DeWalt Masonry Bit 50mm", "MASONRY BIT 50 MM DEWALT"),
        ("Wal-Mart Stores", "Walmart Stores"),
        ("International Business Machines", "IBM"),
        ("Sony Bravia KDL-40W600 TV", "TV Sony KDL40W600"),
        ("东京电力株式会社", "东京电力 株式会社"),
    ],
)
def test_one_thing_written_two_ways(one, other):
    table = rows(f"{one}|12 Main Street|555-0134", f"{other}|12 Main St|5550134", "Mary Jones|9 Oak Road|555-7781")
    assert groups_of(table) == [[0, 1]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("TV 40 inch", "TV 60 inch"),
        ("Samsung Crystal UHD Smart TV 40 inch black", "Samsung Crystal UHD Smart TV 60 inch black"),
        ("Milk 2.5 l", "Milk 25 l"),
        ("USB stick 16GB", "USB stick 64GB"),
        ("Rocky II", "Rocky III"),
        ("Oak dining chair red", "Oak dining chair blue"),
        ("Stanley Wood Screws 50mm", "Stanley angle grinder, 50mm"),
        ("Northern Paper Co", "Northern Power Co"),
        ("Cotton shirt S", "Cotton shirt M"),
        ("Sony DSC-W120", "Sony DSC-W150"),
        ("John Smith", "Mary Smith"),
        ("김민수", "김민지"),
    ],
)
def test_a_word_or_a_number_makes_two_things(one, other):
    assert groups_of(rows(f"{one}|12 Main Street|555-0134", f"{other}|12 Main Street|555-0134")) == []


def test_two_rows_of_one_column_are_enough():
    assert groups_of(frame(name=["TV 40 inch", "TV 60 inch"])) == []
    assert groups_of(frame(name=["Jonathan Miller", "Jonathan Miler"])) == [[0, 1]]


def test_cells_that_have_changed_columns():
    table = among_strangers(
        rows("Zoltan|Quigley|4 Elm Row", "Quigley|Zoltan|4 Elm Row", columns="first_name|surname|address")
    )
    found = find_duplicates(table)
    assert groups_of(table) == [[0, 1]]
    assert list(found.explain(0, 1)["agreement"]) == ["swapped", "swapped", "same"]


def test_a_rare_value_counts_for_more_than_a_common_one():
    lines = [
        "Ann|Quigley|Leeds",
        "Ann|Quigley|Leeds ",
        *(f"{name}|Smith|Leeds" for name in ["Bo", "Cy", "Di", "Ed", "Flo", "Gus"]),
    ]
    found = find_duplicates(among_strangers(rows(*lines, columns="first_name|surname|city")))
    rare, common = (found.explain(*pair).set_index("column")["evidence"] for pair in ((0, 1), (2, 3)))
    assert rare["surname"] > rare["city"] and rare["surname"] > common["surname"] + 2


@pytest.mark.parametrize("placeholder", ["000-0000", "n/a", "555-1212"])
def test_a_placeholder_is_no_evidence(placeholder):
    table, _ = listed("people", 90, repeated=0)
    table["phone"] = [placeholder if row % 3 == 0 else f"555-{row * 97:04}" for row in range(90)]
    found = find_duplicates(table)
    assert found.groups.is_unique
    for pair in ((0, 3), (0, 1)):
        assert found.explain(*pair).set_index("column").loc["phone", "evidence"] == 0


@pytest.mark.parametrize("chosen", [{}, {"cutoff": 0.001}, {"join_identical": True}])
def test_empty_rows_are_not_duplicates(chosen):
    assert [1, 2] not in groups_of(rows("Ann Lee|1 Elm Row|555-0134", "||", "||"), **chosen)
    assert groups_of(rows("||", "||"), **chosen) == []


def test_the_first_of_a_run_of_codes_is_no_placeholder():
    table, _ = listed("products", 30, repeated=0)
    table["sku"] = [f"{row // 2:04}" for row in range(30)]
    assert find_duplicates(table).columns["placeholders"].sum() == []


def test_rows_that_share_only_a_city_are_not_duplicates():
    assert groups_of(among_strangers(rows("||Leeds", "||Leeds", columns="first_name|surname|city"))) == []


def test_namesakes_are_not_joined_by_an_email_address_made_from_their_name():
    table, _ = listed("people", 1500, repeated=0)
    table["email"] = (table["first_name"] + "." + table["surname"] + "@example.com").str.lower()
    assert table["email"].duplicated().sum() > 30
    assert share_joined(table[["first_name", "surname", "born", "city", "email"]]) < 0.005


def test_somebody_who_has_moved_is_known_by_name_and_email_address():
    table, _ = listed("people", 300, repeated=0)
    moved = table[:20].assign(address=table["address"][100:120].array, city=table["city"][100:120].array)
    both = pd.concat([table, moved], ignore_index=True)[["first_name", "surname", "address", "city", "email"]]
    assert groups_of(both) == [[row, 300 + row] for row in range(20)]


def test_places_with_like_names_and_close_figures_are_two_things():
    figures = np.random.default_rng(0).normal(size=(6, 1)).repeat(2, axis=0) * 50 + np.arange(96).reshape(12, 8) / 20
    names = [
        "Austria",
        "Australia",
        "India",
        "Indonesia",
        "Niger",
        "Nigeria",
        "Iran",
        "Iraq",
        "Mali",
        "Malawi",
        "Slovakia",
        "Slovenia",
    ]
    assert groups_of(pd.DataFrame(figures).assign(country=names)) == []


def test_a_chain_does_not_join_its_ends():
    table = rows(
        "John Smith|12 Main Street|555-0134",
        "John Smith|12 Main St|555-0134",
        "J Smith|12 Main Street|555-0134",
        "Jane Smith|12 Main Street|555-0134",
        "Jane Smith|12 Main St|555-0134",
    )
    found = find_duplicates(table)
    assert all(found.explain(2, end)["evidence"].sum() > found.score_needed for end in (0, 3))
    assert found.groups[0] == found.groups[1] != found.groups[3] == found.groups[4]


@pytest.mark.parametrize("copies", [60, 500])
def test_many_copies_are_one_group(copies):
    people, _ = listed("people", 40, repeated=0)
    found = find_duplicates(pd.concat([people, *[people[:1]] * (copies - 1)], ignore_index=True))
    assert found.groups.value_counts().tolist() == [copies] + [1] * 39
    assert list(found.kept()) == list(range(40))


def test_many_near_copies_are_one_group():
    people, _ = listed("people", 400, repeated=0)
    copies = pd.concat([people[:1]] * 200).assign(visit=np.random.default_rng(0).random(200))
    assert groups_of(pd.concat([people, copies], ignore_index=True)) == [[0, *range(400, 600)]]


@pytest.mark.parametrize("numbers", [range(1, 201), [f"C-{number:04}" for number in range(200, 0, -1)]])
def test_an_id_column_changes_nothing(numbers):
    table, _ = listed("people", 200)
    numbered = find_duplicates(table.assign(id=numbers))
    assert numbered.left_out == ["id"]
    pd.testing.assert_frame_equal(numbered.pairs, find_duplicates(table).pairs)


def test_the_evidence_adds_up_to_the_score_under_any_weights():
    table, _ = listed("people", 120, repeated=0.5)
    plain = find_duplicates(table)
    weighted = plain.with_settings(weights={"city": 2, "email": 0})
    for pair in weighted.pairs[::5].itertuples():
        evidence = weighted.explain(pair.left, pair.right).set_index("column")["evidence"]
        assert evidence.sum() == pytest.approx(pair.score) and evidence["email"] == 0
        assert pair.similarity == pytest.approx(1 / (1 + 2 ** (weighted.score_needed - pair.score)))


def test_a_higher_cutoff_keeps_fewer_pairs():
    table, _ = listed("companies", 200, repeated=0.5)
    found = find_duplicates(table)
    counts = [found.with_settings(cutoff=cutoff).pairs["is_match"].sum() for cutoff in (0.01, 0.5, 0.999999)]
    assert counts[0] >= counts[1] > counts[2]


def test_decisions_go_before_scores():
    table = rows(*["Ann Lee|1 Elm Row|555-0134"] * 3, "Bob Ray|9 Oak Road|555-7781", "Cy Young|3 Fir Way|555-2290")
    table.index = list("abcde")
    assert groups_of(table) == [["a", "b", "c"]]
    assert groups_of(table, different=[("b", "a")]) in ([["a", "c"]], [["b", "c"]])
    assert groups_of(table, different=[("a", "b"), ("a", "c")]) == [["b", "c"]]
    assert groups_of(table, same=[("c", "d")]) == [["a", "b", "c", "d"]]
    assert groups_of(table, same=[("d", "e")]) == [["a", "b", "c"], ["d", "e"]]


def test_the_rules_for_cleaning():
    table = rows("Ann Lee|1 Elm Row|000-0000", "Ann Lee|1 Elm Row|555-0134", "Bob Ray||", "Ann Lee||555-0134")
    found = find_duplicates(table)
    seen = pd.Series([1, np.nan, 5, 2])
    kept = {rule: list(found.kept(rule, seen)) for rule in ("fullest", "first", "last", "highest", "lowest")}
    assert kept == {"fullest": [1, 2], "first": [0, 2], "last": [2, 3], "highest": [2, 3], "lowest": [0, 2]}
    assert list(found.donors("phone", "first")) == [1, 2]


def test_the_order_of_the_rows_hardly_matters():
    table, _ = listed("people", 400)
    assert groups_of(table) == groups_of(table[::-1])


@pytest.mark.parametrize(
    "call",
    [
        lambda table: find_duplicates("customers.csv"),
        lambda table: find_duplicates(table[:0]),
        lambda table: find_duplicates(table.assign(tags=[["a"], ["b"]])),
        lambda table: find_duplicates(table, cutoff=50),
        lambda table: find_duplicates(table, weights={"nome": 1}),
        lambda table: find_duplicates(table, weights={"name": 0}),
        lambda table: find_duplicates(table, weights=[1]),
        lambda table: find_duplicates(table, same=[(0, 9)]),
        lambda table: find_duplicates(table, same=(0, 1)),
        lambda table: find_duplicates(table, same=[(0, 0)]),
        lambda table: find_duplicates(table, same=[(0, 1)], different=[(1, 0)]),
        lambda table: find_duplicates(table).with_settings(threshold=0.9),
        lambda table: find_duplicates(table).kept("highest"),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call(frame(name=["Ann Lee", "Bob Ray"]))


CELLS = st.sampled_from(
    [
        None,
        "",
        " ",
        "Ann Lee",
        "Anne Lee",
        "n/a",
        "+",
        "0",
        "1e999",
        "2024-01-02",
        "1/2/2024",
        "a@b.c",
        "港区",
        "$5",
        "G2",
        7,
        2.5,
        True,
    ]
)


@settings(max_examples=15)
@given(st.integers(1, 3).flatmap(lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=1, max_size=8)))
def test_any_table_gets_groups_that_agree_with_its_pairs(cells):
    table = pd.DataFrame(cells, index=[f"r{row}" for row in range(len(cells))])
    found = find_duplicates(table)
    groups = found.groups
    together = {
        (one, other) for one in table.index for other in table.index if one < other and groups[one] == groups[other]
    }
    matched = found.pairs[found.pairs["is_match"]]
    assert set(zip(matched["left"], matched["right"], strict=True)) == together
    assert groups.index.equals(table.index) and (groups[groups].to_numpy() == groups).all()
    assert found.pairs["similarity"].between(0, 1).all()
