from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.files import Limits, Sheet, read_table
from engine.prepare import RFM, Summarise, suggest_rfm
from tests.conftest import example, frame

LOG = b"""customer,invoice,date,item,quantity,price
007,A1,2024-01-05 09:00,tea,3,2.55
007,A1,2024-01-05 09:00,jam,1,0.10
007,A2,2024-01-05 17:00,tea,1,0.20
007,C3,2024-03-01 10:00,tea,-1,2.55
008,A4,2024-02-10 23:59,jam,2,
009,C5,2024-02-11 10:00,jam,-4,-1.00
,A6,2024-03-10 00:01,tea,9,1.00
Guest,A7,2024-03-02 12:00,tea,9,1.00
"""


def run(step, raw=LOG):
    outcome = step.run(Sheet.of(read_table(raw)), Limits())
    return outcome.sheet.texts().fillna("").to_numpy().tolist(), " ".join(outcome.notes)


def test_a_return_lowers_the_amount_and_is_no_purchase():
    rows, notes = run(RFM("customer", "date", "price", "invoice", "quantity"))
    assert rows == [["007", "65", "2", "5.4"], ["008", "29", "1", ""]]
    for said in (
        "up to 2024-03-10",
        "is no purchase (1 row)",
        "2 rows whose “customer” is blank or “Guest”",
        "1 customer with nothing but returns",
        "adds nothing to it (1 row)",
    ):
        assert said in notes


def test_without_orders_a_purchase_is_a_day():
    assert run(RFM("customer", "date", "quantity"))[0][0] == ["007", "65", "1", "4"]


@pytest.mark.parametrize(("as_of", "recency"), [("2024-03-31", "86"), ("2024-02-01", "65")])
def test_days_are_counted_to_the_chosen_day_unless_the_log_goes_past_it(as_of, recency):
    assert run(RFM("customer", "date", "quantity", as_of=as_of))[0][0][1] == recency


@pytest.mark.parametrize(("last", "recencies"), [("2052-02-01", [1, 0, 0]), ("2024-03-01", [31, 30, 0])])
def test_one_mistyped_year_does_not_age_everybody(last, recencies):
    lines = [f"{'ba'[1 - day % 2]},2024-01-{day:02},5" for day in range(1, 32)]
    raw = "\n".join(["who,day,paid", *lines, f"c,{last},5"]).encode()
    rows, notes = run(RFM("who", "day", "paid"), raw)
    assert [int(row[1]) for row in rows] == recencies
    assert (f"taken for a slip, and counts as that day: {last}" in notes) == (last > "2050")


def test_each_measure_of_one_customer():
    of_numbers = [(how, "price") for how in ("sum", "mean", "min", "max", "count")]
    of_dates = [(how, "date") for how in ("first", "last", "days_since")]
    step = Summarise("customer", ["rows", *of_numbers, *of_dates, ("distinct", "item"), ("commonest", "item")])
    rows, notes = run(step)
    dates = ["2024-01-05 09:00:00", "2024-03-01 10:00:00"]
    assert rows[0] == ["007", "4", "5.4", "1.35", "0.1", "2.55", "4", *dates, "9", "2", "tea"]
    assert rows[1][:7] == ["008", "1", "", "", "", "", "0"]
    assert "Left out 1 row with a blank “customer”" in notes and "Blanks in “price”" in notes


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from([1, 2, None]), st.integers(-3, 3)), min_size=1))
def test_a_summary_by_two_keys_agrees_with_a_plain_loop(rows):
    rows = [("a", 1, 0), *rows]
    step = Summarise(["p", "q"], ["rows", ("sum", "n"), ("distinct", "n"), ("commonest", "n")])
    found = step.apply(pd.DataFrame(rows, [7] * len(rows), ["p", "q", "n"]))
    expected = []
    for key in sorted({row[:2] for row in rows if row[1]}):
        own = Counter(row[2] for row in rows if row[:2] == key)
        expected.append([*key, own.total(), sum(own.elements()), len(own), max(sorted(own), key=own.get)])
    assert found.to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Summarise("customer", [("sum", "item")]), "“item” does not hold numbers"),
        (lambda: Summarise("customer", [("last", "price")]), "“price” does not hold dates"),
        (lambda: Summarise("customer", [("median", "price")]), "choose sum, mean"),
        (lambda: Summarise("customer", ("sum", "price")), "give a list"),
        (lambda: Summarise([]), "columns to summarise by"),
        (lambda: RFM("customer", "date", "date"), "different columns"),
    ],
)
def test_a_bad_summary_says_what_is_wrong(make, message):
    with pytest.raises(InputError, match=message):
        run(make())


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("CustomerID,InvoiceNo,InvoiceDate,Quantity,UnitPrice", (0, 2, 4, 1, 3)),
        ("client,till,day,qty,total", (0, 2, 4)),
        ("고객번호,주문번호,주문일,수량,금액", (0, 2, 4, 1)),
    ],
)
def test_a_log_is_recognised(header, expected):
    lines = [f"{100 + n % 7},{n},2024-01-{1 + n % 28:02},{1 + n % 3},{n * 7 % 11}.5" for n in range(40)]
    log = read_table("\n".join([header, *lines]).encode()).frame
    assert suggest_rfm(log) == RFM(*log.columns[list(expected)])


def test_a_table_with_a_row_for_each_customer_is_no_log():
    customers = frame(customer=range(30), joined=pd.date_range("2024-01-01", periods=30), total=range(30))
    assert suggest_rfm(customers.assign(customer_type=["new", "old"] * 15)) is None
    assert suggest_rfm(customers) is None and suggest_rfm(example("penguins")) is None
