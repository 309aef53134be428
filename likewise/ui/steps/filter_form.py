"""The form for keeping rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from engine.errors import InputError
from engine.words import exact
from likewise import KeepBlank, KeepNear, KeepRange, KeepRecent, KeepText, KeepValues
from likewise.analysis import Step, StepOptions
from likewise.ui.steps.fields import Fields, Maker

_NEAR = "\0near"  # No column can have this name.

Condition = tuple[type[Step], bool]  # A filter, and whether it excludes.
_CONDITIONS: dict[Condition, str] = {
    (KeepRange, False): "is in a range",
    (KeepRecent, False): "is in the last so many days",
    (KeepValues, False): "is one of",
    (KeepValues, True): "is not one of",
    (KeepText, False): "contains",
    (KeepText, True): "does not contain",
    (KeepBlank, True): "is filled in",
    (KeepBlank, False): "is blank",
}


def filter_form(fields: Fields, step: Any, label: str = "Keep rows by") -> Maker[Step]:
    options = fields.options
    columns = {name: name for name in options.names}
    if len(options.numbers) > 1:
        columns[_NEAR] = "(the distance from a place)"
    first, second = st.columns(2)
    with first:
        column = fields.one_of(label, columns, _NEAR if isinstance(step, KeepNear) else step and step.column)
    if column == _NEAR:
        return _near(fields, step if isinstance(step, KeepNear) else None)
    fields = fields.about(column)
    own = step if getattr(step, "column", None) == column else None
    with second:
        chosen = (type(own), getattr(own, "exclude", False))
        kind, exclude = fields.one_of("Condition", _conditions(options, column), chosen)
    return _FORMS[kind](fields, column, own if isinstance(own, kind) else None, exclude)


def _conditions(options: StepOptions, column: str) -> dict[Condition, str]:
    traits = options.traits(column)
    suits: dict[type[Step], bool] = {
        KeepRange: traits.has_direction,
        KeepRecent: traits.is_time,
        KeepText: not traits.is_measured,
    }
    return {condition: words for condition, words in _CONDITIONS.items() if suits.get(condition[0], True)}


def _values(fields: Fields, column: str, step: KeepValues | None, exclude: bool) -> Maker[Step]:
    given = [exact(value) for value in step.values] if step else []
    values = fields.several("Values", fields.options.values(column), given, takes_others=True)
    return partial(KeepValues, column, tuple(values), exclude)


def _range(fields: Fields, column: str, step: KeepRange | None, exclude: bool) -> Maker[Step]:
    options = fields.options
    low, high = (step.low, step.high) if step else (None, None)
    with st.grid(2):
        if options.traits(column).has_levels:
            levels = [None, *options.values(column)]
            return partial(KeepRange, column, fields.one_of("From", levels, low), fields.one_of("To", levels, high))
        lowest, highest = options.ends(column)
        read_low = fields.cell("From", column, low, f"the lowest is {lowest}")
        read_high = fields.cell("To", column, high, f"the highest is {highest}")
    return lambda: KeepRange(column, read_low(), read_high())


def _recent(fields: Fields, column: str, step: KeepRecent | None, exclude: bool) -> Maker[Step]:
    days = fields.whole("Days, up to the table's latest", step.days if step else 90)
    return partial(KeepRecent, column, days)


def _text(fields: Fields, column: str, step: KeepText | None, exclude: bool) -> Maker[Step]:
    return partial(KeepText, column, fields.text("Text", step.text if step else ""), exclude)


def _blank(fields: Fields, column: str, step: KeepBlank | None, exclude: bool) -> Maker[Step]:
    return partial(KeepBlank, column, exclude)


def _near(fields: Fields, step: KeepNear | None) -> Maker[Step]:
    options = fields.options
    pair = step.needs if step else options.likely_place() or options.numbers[:2]
    with st.grid(2):
        latitude = fields.one_of("Latitude column", options.numbers, pair[0])
        longitude = fields.one_of("Longitude column", options.numbers, pair[1])
    fields = fields.about(latitude, longitude)
    centre = step.centre if step else (options.middle(latitude), options.middle(longitude))
    with st.grid(3):
        km = fields.amount("Within so many km", step.km if step else 5)
        read_north = fields.cell("Of latitude", latitude, centre[0])
        read_east = fields.cell("And longitude", longitude, centre[1])

    def make() -> Step:
        if read_north() is None or read_east() is None:
            raise InputError("Give the place's latitude and longitude.")
        return KeepNear(latitude, longitude, (read_north(), read_east()), km)

    return make


_FORMS: dict[type[Step], Callable[[Fields, str, Any, bool], Maker[Step]]] = {
    KeepValues: _values,
    KeepRange: _range,
    KeepRecent: _recent,
    KeepText: _text,
    KeepBlank: _blank,
}
