import pytest

from engine.columns import Declared, suggest_declared
from tests.conftest import example, frame


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("c", ["my card is lost", "cannot log in today", "where is my refund", "the app keeps closing"], "text"),
        ("c", ["カードをなくしてしまいました", "アプリにログインできません", "返金はいつになりますか教えて"], "text"),
        ("title", ["Toy Story (1995)", "Heat (1995)", "The Big Sleep (1946)"], "text"),
        ("c", ["drama|comedy", "comedy|war", "drama", "war|drama"], "tags"),
        ("c", ["nuts, milk", "milk", "egg, nuts", "milk, egg, soy"], "tags"),
        ("genres", ["drama|comedy", "horror", "war|western"], "tags"),
        ("c", ["Austin, TX", "Dallas, TX", "Reno, NV", "Austin, MN"], None),
        ("c", ["Braund, Mr. Owen Harris", "Allen, Mr. William Henry", "Moran, Mr. James"], None),
        ("customer", ["ann de la rue", "jo van der berg", "al bin al noor"], None),
        ("address", ["Flat 2, 14 Elm Street, Old Town, North York", "9 Oak Rd, Leeds", "1 The Mall, London"], None),
        ("c", ["neither agree nor disagree with it", "I agree with it in full"] * 3, None),
        ("c", ["yes", "no", "yes/no", "no/yes"], None),
        ("c", ["a3f9-11", "b771-02", "c0de-99"], None),
        ("c", ["http://a.org/x/y", "http://a.org/y/z", "http://b.org/x/q"], None),
    ],
)
def test_text_and_tags_are_told_from_names_and_categories(name, cells, kind):
    assert suggest_declared(frame(**{name: cells})).kinds.get(name) == kind


def test_places_are_paired_by_name_if_they_could_be_degrees():
    table = frame(pickup_lat=[1.5], dropLng=[3.0], pickup_lon=[2.5], dropLat=[4.0], lat=[410000], long=[2.0])
    assert suggest_declared(table).places == {
        "pickup place": ("pickup_lat", "pickup_lon"),
        "drop place": ("dropLat", "dropLng"),
    }


def test_the_reference_tables_get_the_kinds_that_a_person_would_give_them(reference):
    assert suggest_declared(reference("text/banking_train.csv")).kinds == {"text": "text"}
    assert suggest_declared(reference("text/abt.csv")).kinds == {"title": "text", "description": "text"}
    for table in (*map(reference, ["text/restaurants.csv", "tables/wage.csv", "weka/credit-g.csv"]), example("mall")):
        assert suggest_declared(table) == Declared()
