"""The forms for the steps that make a row for each customer or other key."""

from functools import partial
from typing import Any

import streamlit as st

from likewise import RFM, Pivot, Summarise
from likewise.analysis import Step
from likewise.ui.steps.fields import Fields, Maker

_WAYS: dict[type[Step], str] = {RFM: "Recency, frequency and amount", Summarise: "Counts, sums and dates of my choice"}
_UP_TO = "Count days up to"
_LATEST = "the latest date"


def summary_form(fields: Fields, step: Any) -> Maker[Step]:
    options = fields.options
    likely = options.likely_rfm()
    way: type[Step] = Summarise
    if options.dates and options.numbers:
        way = fields.one_of("Summarise as", _WAYS, type(step) if step else RFM if likely else Summarise)
    own: Any = step if isinstance(step, way) else None
    return _rfm(fields, own or likely) if way is RFM else _measures(fields, own, likely)


def pivot_form(fields: Fields, step: Any) -> Maker[Step]:
    options = fields.options
    names = options.names
    given = step or options.likely_pivot() or Pivot(names[0], names[-1])
    st.caption("Turns a row for each purchase into a row for each customer, with a column for each item.")
    with st.grid(3):
        customer = fields.one_of("Customer", names, given.customer)
        item = fields.one_of("Item", names, given.item)
        amounts: dict[str | None, str] = {name: name for name in options.numbers}
        amount = fields.one_of("Amount", amounts | {None: "(count the rows)"}, given.amount)
    return partial(Pivot, customer, item, amount)


def _rfm(fields: Fields, step: RFM | None) -> Maker[Step]:
    options = fields.options
    with st.grid(3):
        customer = fields.one_of("Customer", options.names, step and step.customer)
        date = fields.one_of("Date", options.dates, step and step.date)
        amount = fields.one_of("Amount", options.numbers, step and step.amount, "A negative one is a return.")
        order = fields.one_of(
            "Order", [None, *options.names], step and step.order, "Without one, a day's rows are one purchase."
        )
        quantity = fields.one_of(
            "Times a quantity", [None, *options.numbers], step and step.quantity, "If the amount is the price of one."
        )
        read_day = fields.cell(_UP_TO, date, step and step.as_of, _LATEST)
    return lambda: RFM(customer, date, amount, order, quantity, read_day())


def _measures(fields: Fields, step: Summarise | None, likely: RFM | None) -> Maker[Step]:
    options = fields.options
    by = fields.several("One row for each", options.names, step.by if step else likely.keys if likely else ())
    measures = fields.several("Work out", options.measures(), step.measures if step else ["rows"])
    counted_from = [measure[1] for measure in measures if measure[0] == "days_since"]
    if not counted_from:
        return partial(Summarise, tuple(by), tuple(measures))
    read_day = fields.cell(_UP_TO, counted_from[0], step and step.as_of, _LATEST)
    return lambda: Summarise(tuple(by), tuple(measures), read_day())
