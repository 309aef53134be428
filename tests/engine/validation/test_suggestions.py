"""Noticing a repeating identifier, and the date that puts rows in time."""

import numpy as np
import pandas as pd
import pytest

from engine.validation import suggest_groups, suggest_time_order
from tests.conftest import example, frame
from tests.engine.validation.tables import customers, noise, repeated

RANDOM_NAMES = ["".join(letters) for letters in np.random.default_rng(0).choice(list("aeikmnorst"), (250, 7))]


def ordinary(rows):
    random = np.random.default_rng(1)
    return frame(
        a=random.choice(["north", "south", "east", "west"], rows),
        b=random.choice(RANDOM_NAMES[:30], rows),
        c=random.integers(18, 80, rows),
        d=random.integers(1990, 2024, rows),
        school=random.binomial(18, 0.7, rows),
        region_id=random.integers(40, size=rows),
    )


@pytest.mark.parametrize(
    "written",
    [lambda number: f"K-{number:04}", RANDOM_NAMES.__getitem__, lambda number: number + 1, lambda n: 500_003 + 37 * n],
    ids=["serial", "name", "number", "long number"],
)
def test_an_identifier_is_found_by_its_values_in_a_shuffled_table(written):
    X, _, _ = customers(0)
    table = ordinary(750).join(X).assign(wer=[written(row % 250) for row in range(750)])
    assert suggest_groups(table.sample(frac=1, random_state=0)) == "wer"


@pytest.mark.parametrize("name", ["customer", "PatientID", "Store No", "고객번호", "Kundennummer"])
def test_a_name_is_enough_where_the_values_repeat(name):
    assert suggest_groups(ordinary(600).assign(**{name: np.arange(600) % 15})) == name
    assert suggest_groups(ordinary(600).assign(**{name: np.arange(600)})) is None


def test_a_shop_with_a_row_each_week_is_found():
    weeks = pd.date_range("2023-01-02", periods=60, freq="W")
    table = ordinary(1500).assign(wo=np.repeat(RANDOM_NAMES[:25], 60), wann=np.tile(weeks, 25))
    assert (suggest_groups(table), suggest_time_order(table)) == ("wo", "wann")


def test_categories_measures_copies_and_the_target_are_not_identifiers():
    X, y = noise(0)
    copies, _ = repeated(X.join(ordinary(250)), y)
    for table in (ordinary(200), ordinary(5000), copies, example("penguins"), example("mall"), ordinary(0)):
        assert suggest_groups(table) is None
    assert suggest_groups(frame(customer=np.arange(100) % 20, x=1), target="customer") is None


def test_the_date_of_the_row_is_chosen_and_never_a_birth_or_a_rare_event():
    random = np.random.default_rng(0)

    def days(start, span):
        return pd.Series(pd.Timestamp(start) + pd.to_timedelta(random.integers(span, size=400), "D"))

    table = frame(x=days("1950-01-01", 18_000), Geburtsdatum=days("2010-01-01", 900), y=days("2024-01-01", 300))
    table["cancelled"] = days("2025-01-01", 300).mask(random.random(400) < 0.7)
    assert suggest_time_order(table) == "y"
    assert suggest_time_order(table, target="y") is None
    months = frame(x=random.permutation(pd.date_range("1950-01-01", periods=600, freq="MS")))
    assert suggest_time_order(months) == "x"
