"""Settings that live in the analysis, not in their widgets.

So they survive a change of page, can be read where no widget is drawn, and go into links and saved
files. Those come from outside, so a stored value is used only if it is one that the widget allows.
"""

import datetime
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any

import pandas as pd
import streamlit as st

from engine.errors import between
from engine.words import exact, listing
from likewise.analysis import Analysis
from likewise.ui.text import markdown

_LARGEST = 1e100


@dataclass
class Setting:
    analysis: Analysis
    key: str
    label: str
    default: Any
    _: KW_ONLY
    help: str | None = None

    @property
    def value(self) -> Any:
        stored = self.analysis.settings.get(self.key, self.default)
        return stored if self.allows(stored) else self.default

    def set(self, value: Any) -> None:
        self.analysis.settings[self.key] = value

    def allows(self, value: Any) -> bool:
        raise NotImplementedError

    def shown(self) -> str:
        return exact(self.value)

    def draw(self) -> None:
        raise NotImplementedError

    def _widget(self, widget: Callable[..., Any], current: Any, **options: Any) -> None:
        key = f"{self.analysis.serial}:{type(self).__name__}:{self.key}"
        # Writing an unchanged value would pull the widget back from under a moving hand.
        if key not in st.session_state or st.session_state[key] != current:
            st.session_state[key] = current
        explanation = markdown(self.help) if self.help else None
        widget(markdown(self.label), key=key, help=explanation, on_change=self._changed, args=(key,), **options)

    def _changed(self, key: str) -> None:
        self.set(st.session_state[key])


@dataclass
class Choice(Setting):
    options: Mapping[Any, str]
    buttons: bool = False

    def allows(self, value: Any) -> bool:
        return isinstance(value, str | int | None) and value in self.options

    def shown(self) -> str:
        return self.options[self.value]

    def draw(self) -> None:
        if self.buttons:
            self._widget(
                st.segmented_control,
                self.value,
                options=list(self.options),
                required=True,
                format_func=lambda option: markdown(self.options[option]),
            )
        else:
            self._widget(st.selectbox, self.value, options=list(self.options), format_func=self.options.get)


@dataclass
class Several(Setting):
    options: list[str]

    def allows(self, value: Any) -> bool:
        known = isinstance(value, list) and all(isinstance(each, str) and each in self.options for each in value)
        return known and len(set(value)) == len(value)

    def shown(self) -> str:
        return listing(self.value, most=30) or "none"

    def draw(self) -> None:
        self._widget(st.multiselect, list(self.value), options=self.options, placeholder="None")


@dataclass
class Toggle(Setting):
    def allows(self, value: Any) -> bool:
        return isinstance(value, bool)

    def shown(self) -> str:
        return "on" if self.value else "off"

    def draw(self) -> None:
        self._widget(st.toggle, self.value)


@dataclass
class Whole(Setting):
    least: int
    most: int
    slider: bool = False

    def allows(self, value: Any) -> bool:
        return type(value) is int and self.least <= value <= self.most

    def draw(self) -> None:
        if self.most > self.least:
            widget = st.slider if self.slider else st.number_input
            self._widget(widget, self.value, min_value=self.least, max_value=self.most, step=1)


@dataclass
class Stops(Setting):
    """A slider that stops only at the given values."""

    options: list[int]

    def allows(self, value: Any) -> bool:
        return type(value) is int and value in self.options

    def draw(self) -> None:
        if len(self.options) > 1:
            self._widget(st.select_slider, self.value, options=self.options)


@dataclass
class Weight(Setting):
    top: float = 5.0

    def allows(self, value: Any) -> bool:
        return between(value, 0, 1e6)

    def draw(self) -> None:
        top = float(max(self.top, self.value))
        self._widget(st.slider, float(self.value), min_value=0.0, max_value=top, step=0.05, format="%g")


@dataclass
class Words(Setting):
    def allows(self, value: Any) -> bool:
        return isinstance(value, str) and bool(value.strip())

    def draw(self) -> None:
        self._widget(st.text_input, self.value, max_chars=200)


@dataclass
class NumberCell(Setting):
    step: float = 1.0

    def allows(self, value: Any) -> bool:
        return value is None or between(value, -_LARGEST, _LARGEST)

    def draw(self) -> None:
        current = None if self.value is None else float(self.value)
        self._widget(st.number_input, current, value=None, step=self.step, format="%g", placeholder="blank")


@dataclass
class CategoryCell(Setting):
    options: list[str]

    def allows(self, value: Any) -> bool:
        return value is None or isinstance(value, str)

    def draw(self) -> None:
        options = self.options if self.value is None or self.value in self.options else [*self.options, self.value]
        self._widget(
            st.selectbox, self.value, options=options, index=None, accept_new_options=True, placeholder="blank"
        )


@dataclass
class DateCell(Setting):
    """Held as ISO text."""

    def allows(self, value: Any) -> bool:
        with suppress(TypeError, ValueError):
            return value is None or datetime.datetime.fromisoformat(value).tzinfo is None
        return False

    def draw(self) -> None:
        current = None if self.value is None else pd.Timestamp(self.value).date()
        self._widget(st.date_input, current, value=None, min_value=datetime.date.min, max_value=datetime.date.max)

    def _changed(self, key: str) -> None:
        day = st.session_state[key]
        self.set(day.isoformat() if day else None)


def plain(names: Iterable[str]) -> dict[str, str]:
    """Options that are shown as they are."""
    return {name: name for name in names}


def in_batches(analysis: Analysis, key: str, settings: list[Setting], size: int = 15) -> list[Setting]:
    """The settings to draw: all of them, or a picker and one batch, since hundreds would stall the page."""
    if len(settings) <= size:
        return settings
    firsts = range(0, len(settings), size)
    names = {first: f"{first + 1} to {min(first + size, len(settings))}: {settings[first].label}…" for first in firsts}
    picker = Choice(analysis, key, "Columns shown", 0, names)
    return [picker, *settings[picker.value : picker.value + size]]
