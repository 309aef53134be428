import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from engine.neighbors import Outliers
from engine.neighbors.outliers import scoring
from likewise import InputError, Neighbors
from tests.conftest import example, frame
from tests.random_tables import random_table, seeds


def people(rows=400, seed=0):
    random = np.random.default_rng(seed)
    height = random.normal(170, 10, rows).round()
    return frame(
        height=height,
        weight=(height - 100 + random.normal(0, 2, rows)).round(),
        age=random.integers(20, 70, rows).astype(float),
        city=random.choice(["Oslo", "Rome", "Lima"], rows),
    )


def outliers(table, **settings):
    return Neighbors(k=1, **settings).fit(table).outliers()


def test_a_wild_value_leads_with_its_cell_and_what_its_neighbours_have():
    table = people().set_axis([f"p{row}" for row in range(400)])
    was = table.loc["p7", "weight"]
    table.loc["p7", "weight"] = 7000
    first = outliers(table).iloc[0]
    assert (first.name, first["case"], first["columns"], first["stands_out"]) == ("p7", "p7", ("weight",), True)
    opening, usual = first["reason"].rstrip(".").rsplit(" ", 1)
    assert opening == "“weight” is 7000, where its neighbours typically have"
    assert abs(float(usual) - was) < 8


def test_usual_values_that_do_not_go_together_are_found_beside_a_wild_one():
    table = people()
    table.loc[3, ["height", "weight"]] = 155, 85
    table.loc[9, "weight"] = 1e9
    found = outliers(table)
    assert list(found["case"][:2]) == [9, 3]
    assert set(found.loc[3, "columns"]) == {"height", "weight"}


def test_a_total_that_is_not_the_sum_of_its_parts():
    table = pd.DataFrame(np.random.default_rng(0).integers(100, size=(300, 6))).add_prefix("part ")
    table["total"] = table.sum(axis=1)
    table.loc[5, "total"] += 40
    found = outliers(table)
    assert list(found.index[found["stands_out"]]) == [5]
    cells = Outliers(Neighbors().fit(table).retrieval).cells(5).set_index("column")
    expected = cells.loc["total", ["suggested", "neighbours"]].dropna().iloc[0]
    assert abs(expected - (table.loc[5, "total"] - 40)) < 20


def test_a_category_that_its_neighbours_contradict():
    penguins = example("penguins")
    gentoo = penguins.index[penguins["species"] == "Gentoo"][10]
    penguins.loc[gentoo, "species"] = "Adelie"
    reason = outliers(penguins)["reason"].iloc[:3].loc[gentoo]
    assert reason.startswith("“species” is “Adelie”, where its neighbours typically have “Gentoo”")


def test_one_of_many_towns_that_does_not_go_with_its_postcode():
    table = people(900).assign(
        postcode=[f"P{row % 60}" for row in range(900)], city=lambda rows: "town " + rows["postcode"]
    )
    table.loc[7, "city"] = "town P8"
    first = outliers(table).iloc[0]
    assert first["case"] == 7 and first["stands_out"] and set(first["columns"]) <= {"city", "postcode"}


def test_a_misspelling_stands_out_and_another_code_or_number_does_not():
    table = people().assign(code=["type a", "type b"] * 200, size=["40 inch", "tiny"] * 200)
    table.loc[[1, 2, 3], ["city", "code", "size"]] = [
        ["Olso", "type b", "tiny"],
        ["Rome", "type c", "40 inch"],
        ["Rome", "type b", "60 inch"],
    ]
    found = outliers(table)
    assert found.loc[found["stands_out"], "reason"].to_dict() == {
        1: "“city” is “Olso”, which looks like a misspelling of “Oslo”."
    }


def test_rare_categories_flags_and_blanks_do_not_fill_the_list():
    table = people().assign(flag=0.0, bonus=0.0)
    table.loc[:9, "city"] = [f"village {row}" for row in range(10)]
    table.loc[10:14, "flag"] = 1
    table.loc[15:29, "bonus"] = np.linspace(100, 300, 15)
    table.loc[30:49, "height"] = np.nan
    table.loc[50:54] = np.nan
    table.loc[[100, 200], "weight"] += 25
    found = outliers(table)
    assert set(found["case"][:2]) == {100, 200}
    assert not found.loc[range(55), "stands_out"].any()
    assert (found["case"][:20] < 55).mean() < 0.5


def test_a_row_of_nothing_but_rare_values_is_the_oddest():
    table = pd.DataFrame(np.random.default_rng(0).choice(list("abc"), (200, 4))).assign(name=list(map(str, range(200))))
    table.iloc[17, :4] = "z"
    table.iloc[18, 0] = "y"
    found = outliers(table)
    assert list(found.index[found["stands_out"]]) == [17]


def test_a_distant_crowd_is_not_odd_and_a_lone_row_is():
    random = np.random.default_rng(0)
    points = np.vstack([random.normal(size=(900, 2)), random.normal(40, 1, (20, 2)), [[20, -10]]])
    found = outliers(pd.DataFrame(points))
    assert found["case"].iloc[0] == 920
    assert found.loc[range(900, 920), "oddness"].median() < 3


@pytest.mark.parametrize("values", [[10, 11, 12, 13, 900], [5] * 30 + [500], [*range(1, 60), -400]])
def test_one_column_and_few_rows(values):
    first = outliers(frame(x=values)).iloc[0]
    assert first["case"] == len(values) - 1 and first["stands_out"]


@pytest.mark.parametrize("shape", [(2000, 6), (600, 100)])
def test_noise_has_almost_no_row_that_stands_out(shape):
    assert outliers(pd.DataFrame(np.random.default_rng(0).normal(size=shape)))["stands_out"].mean() < 0.005


def test_a_column_without_weight_makes_no_row_odd():
    table = people()
    table.loc[7, "age"] = 999
    assert outliers(table)["case"].iloc[0] == 7
    assert not outliers(table, weights={"age": 0}).loc[7, "stands_out"]


def test_a_large_table_is_held_against_a_sample(monkeypatch):
    monkeypatch.setattr(scoring, "_REFERENCE_ROWS", (300, 300))
    table = people(3000)
    table.loc[[5, 1500, 2999], "weight"] += 30
    found = outliers(table)
    assert set(found["case"][:3]) == {5, 1500, 2999}
    assert found["nearest"].nunique() <= 300


def test_two_rows_are_too_few():
    with pytest.raises(InputError, match="at least 3"):
        outliers(frame(x=[1, 2]))


@settings(max_examples=20)
@given(seeds)
def test_every_row_is_listed_once_and_the_order_of_the_file_does_not_matter(seed):
    random = np.random.default_rng(seed)
    table = random_table(random, int(random.integers(3, 60)))
    found = outliers(table)
    assert sorted(found["case"]) == list(table.index)
    assert found["oddness"].is_monotonic_decreasing and np.isfinite(found["oddness"]).all()
    assert found["stands_out"].is_monotonic_decreasing
    assert (found["nearest"] != found["case"]).all()
    shuffled = outliers(table.sample(frac=1, random_state=0))
    assert shuffled["oddness"].to_numpy() == pytest.approx(found["oddness"].to_numpy(), abs=1e-6)


def messages(rows=300):
    random = np.random.default_rng(0)
    openings = random.choice(["my card", "the app", "our invoice", "this transfer"], rows)
    endings = random.choice(["has not arrived", "is not working", "was charged twice", "looks wrong to me"], rows)
    return frame(
        note=[f"{openings[row]} {endings[row]} {row}" for row in range(rows)],
        tags=random.choice(["a|b", "b|c", "c"], rows),
        lat=random.normal(52, 0.1, rows).round(3),
        lon=random.normal(13, 0.1, rows).round(3),
    )


@pytest.mark.parametrize("reference_rows", [100, 1000])
def test_a_text_like_no_other_and_a_place_far_away(monkeypatch, reference_rows):
    monkeypatch.setattr(scoring, "_REFERENCE_ROWS", (reference_rows, reference_rows))
    table = messages()
    table.loc[4, "note"] = "Zxqy jjkk!!"
    table.loc[8, ["lat", "lon"]] = 13, 52
    table.loc[10:12, "tags"] = ["x", "y", "z"]
    table.loc[20:25, ["note", "tags", "lat"]] = None
    found = outliers(table, kinds={"note": "text", "tags": "tags"}, places={"at": ("lat", "lon")})
    assert found.loc[found["stands_out"], "columns"].to_dict() == {8: ("at",), 4: ("note",)}
    assert re.match(r"“at” is 55\d\d km from the closest of its neighbours: \(13, 52\) against", found.loc[8, "reason"])
    assert found.loc[4, "reason"].startswith("“note” is “Zxqy jjkk!!”, where the closest among its neighbours is “")
