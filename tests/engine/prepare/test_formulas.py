import math
import re
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.files import Limits, Sheet, read_table
from engine.prepare import FUNCTIONS, Compute, FormulaError, reference
from engine.prepare.formulas import parse
from tests.conftest import MARKUP, frame

HOUSES = read_table(
    "price,floor area,listed,sold,town,कीमत\n"
    "100,40,2024-02-27,2024-03-01 12:00,Leeds,1\n"
    "2.675,0,2023-12-30,2023-12-31 00:00,York,2\n"
    ",5,,,Hull,3\n".encode()
)


def computed(formula):
    outcome = Compute("new", formula).run(Sheet.of(HOUSES), Limits())
    return outcome.sheet.text("new").fillna("").tolist(), outcome.notes


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=price / [floor area]", ["2.5", "", ""]),
        ("कीमत × 0.1 + 0.2", ["0.3", "0.4", "0.5"]),
        ("-कीमत ^ 2 + 2 ^ 3 ^ 2 - 8 / 4 / 2", ["510", "507", "502"]),
        ("price ^ 0", ["1", "1", ""]),
        ("ROUND(price; 2)", ["100", "2.68", ""]),
        ("round(-कीमत * 25, -1)", ["-30", "-50", "-80"]),
        ("max(price, [floor area], 50)", ["100", "50", ""]),
        ("sold - listed", ["3.5", "1", ""]),
        ('"2024-03-01" - listed', ["3", "62", ""]),
        ("listed + 3", ["2024-03-01", "2024-01-02", ""]),
        ("year(sold) * 100 + month(sold)", ["202403", "202312", ""]),
        ("weekday(sold)", ["Friday", "Sunday", ""]),
        ("bands([floor area], 5, 40)", ["40 or more", "under 5", "5 to under 40"]),
        ("bands(कीमत * 0.1 * 3 - 0.6, -0.2, 0.4)", ["under -0.2", "-0.2 to under 0.4", "-0.2 to under 0.4"]),
        ("listed + 1e9", ["", "", ""]),
    ],
)
def test_a_formula_gives_what_a_person_works_out(formula, expected):
    assert computed(formula)[0] == expected


def test_each_blank_is_counted_under_its_reason():
    values, notes = computed("sqrt(50 - price) + 1 / (1 / [floor area])")
    assert values == ["", "", ""]
    assert [note.removesuffix(" gave a blank in 1 row.") for note in notes] == [
        "Division by zero",
        "A result that is undefined or too large",
        "A blank in a column that it reads",
    ]


def test_bands_and_weekdays_are_in_order():
    days = Compute("day", "weekday(sold)").apply(HOUSES.frame)["day"]
    assert days.cat.ordered and days.iloc[0] < days.iloc[1]


@pytest.mark.parametrize(
    ("formula", "at_fault", "message"),
    [
        ("price / * 2", "*", "At character 9, after “price /”: a number"),
        ("price +", "", "At the end of the formula"),
        ("2 * (price + 1", "(", "never closed"),
        ("price + 1)", ")", "closes nothing"),
        ("price / floor area", "area", "in [brackets] if it has spaces"),
        ("price / [flor area]", "[flor area]", "Did you mean [floor area]?"),
        ("price * 2,5", ",", "with a point"),
        ("1 + [price", "[", "never closed"),
        ("mnth(sold)", "mnth", "Did you mean month(sold)?"),
        ("month(price)", "month", "cannot be worked out from a number"),
        ("sold + listed", "+", "from a date and a date"),
        ("town * 2", "town", "neither numbers nor dates"),
        ("bands(price, 9, 3)", "bands", "have to rise"),
        ("bands(price, price)", "bands", "plain numbers"),
        ("price * 1e999", "1e999", "too large"),
        ("price % 2", "%", "no meaning"),
        ("__import__('os') + price", "__import__", "no function"),
        ("price.__class__", "price.__class__", "no column"),
    ],
)
def test_a_fault_is_pointed_at(formula, at_fault, message):
    with pytest.raises(FormulaError, match=re.escape(message)) as caught:
        computed(formula)
    start, end = caught.value.span
    assert formula[start:end] == at_fault
    assert caught.value.pointer().splitlines()[1].index("^") == start


@pytest.mark.parametrize("name", ["unit-price", "Area (m2)"])
def test_a_name_with_signs_in_it_is_shown_in_its_brackets(name):
    with pytest.raises(FormulaError, match=re.escape(f"Did you mean [{name}]?")):
        Compute("new", f"2 * {name}").apply(pd.DataFrame({name: [1]}))


def test_length_and_nesting_are_limited():
    assert computed("(" * 20 + "price" + ")" * 20)[0][0] == "100"
    assert computed("price" + "+1" * 247)[0][0] == "347"
    for deep in ("(" * 21 + "price" + ")" * 21, "-" * 21 + "price", "price" + "^1" * 21, "abs(" * 21 + "price"):
        with pytest.raises(FormulaError, match="more than 20 deep"):
            computed(deep)
    with pytest.raises(InputError, match="the limit is 500"):
        computed("price" + "+1" * 248)


def test_a_computed_column_replaces_none():
    with pytest.raises(InputError, match="“floor area” already"):
        Compute("Floor_Area", "price * 2").apply(HOUSES.frame)


@given(st.sampled_from(MARKUP) | st.text("ab1 .]['×é가", min_size=1))
def test_any_column_can_be_named(name):
    assert parse(reference(name)).columns == (name,)


ARITHMETIC = st.recursive(
    st.sampled_from(["a", "b", "3", "0.5"]),
    lambda part: st.tuples(part, st.sampled_from("+-*"), part).map(" ".join) | part.map("-({})".format),
    max_leaves=8,
)


@settings(max_examples=60)
@given(ARITHMETIC)
def test_precedence_is_pythons(formula):
    formula += " - a / 4 * b"
    found = Compute("new", formula).apply(frame(a=[7], b=[-2.5]))["new"].iloc[0]
    assert math.isclose(found, eval(formula, {"a": 7, "b": -2.5}), abs_tol=1e-9)


PIECES = [
    *"()[]+-*/^,.\"' ",
    "price",
    "sold",
    "town",
    "0",
    "1e308",
    '"2024-01-01"',
    *(f"{name}(" for name in FUNCTIONS),
]
VALUES = st.recursive(
    st.sampled_from(["price", "[floor area]", "sold", "0", "-1", "1e308", "1e-320", '"0001-01-01"']),
    lambda part: (
        st.tuples(part, st.sampled_from("+-*/^"), part).map("({0[0]} {0[1]} {0[2]})".format)
        | st.builds("{}({})".format, st.sampled_from(list(FUNCTIONS)), st.lists(part, max_size=3).map(",".join))
    ),
    max_leaves=6,
)


@settings(max_examples=200)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=15).map("".join) | VALUES)
def test_any_text_gives_a_finite_column_or_an_input_error(formula):
    with suppress(InputError):
        column = Compute("new", formula).apply(HOUSES.frame)["new"]
        assert len(column) == 3 and not any(isinstance(value, float) and math.isinf(value) for value in column)
        assert isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "ifM"
