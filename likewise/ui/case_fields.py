"""A widget for each kind of field in the new case."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from likewise.analysis import NewCase
from likewise.analysis.settings import CategoryCell, DateCell, NumberCell, Setting, TagsCell, TextCell
from likewise.ui.controls import Control, S

_TEXT_HEIGHT = 92  # Pixels: two lines.
_LONGEST_HINT = 200


@dataclass
class Field(Control[S]):
    placeholder: str  # What it says while it is empty.


@dataclass
class _NumberField(Field[NumberCell]):
    def draw(self) -> None:
        value = None if self.setting.value is None else float(self.setting.value)
        bound = self._bind(value, can_be_cleared=True)
        st.number_input(value=None, step=self.setting.step, format="%.12g", placeholder=self.placeholder, **bound)


@dataclass
class _DateField(Field[DateCell]):
    def draw(self) -> None:
        day = None if self.setting.value is None else datetime.datetime.fromisoformat(self.setting.value).date()
        bound = self._bind(day, lambda picked: picked and picked.isoformat(), can_be_cleared=True)
        st.date_input(value=None, min_value=datetime.date.min, max_value=datetime.date.max, **bound)


@dataclass
class _CategoryField(Field[CategoryCell]):
    def draw(self) -> None:
        value = self.setting.value
        options = list(dict.fromkeys([*self.setting.options, *([] if value is None else [value])]))
        bound = self._bind(value, can_be_cleared=True)
        st.selectbox(options=options, index=None, accept_new_options=True, placeholder=self.placeholder, **bound)


@dataclass
class _TextField(Field[TextCell]):
    def draw(self) -> None:
        text = self.setting.value or ""
        bound = self._bind(text, lambda typed: typed if typed.strip() else None)
        st.text_area(value=text, height=_TEXT_HEIGHT, placeholder=self.placeholder[:_LONGEST_HINT], **bound)


@dataclass
class _TagsField(Field[TagsCell]):
    def draw(self) -> None:
        tags = self.setting.tags
        options = list(dict.fromkeys([*self.setting.options, *tags]))
        bound = self._bind(tags, self.setting.written)
        st.multiselect(options=options, default=tags, accept_new_options=True, placeholder=self.placeholder, **bound)


@dataclass
class _WrittenField(Field[Setting[Any]]):
    """For what the browser's own fields would misread or cut short: decimal commas, and times of day."""

    text: str
    read: Callable[[str], Any]

    def draw(self) -> None:
        st.text_input(value=self.text, placeholder=self.placeholder, **self._bind(self.text, self.read))


def is_wide(field: Control[Any]) -> bool:
    """Whether it needs a line of the form to itself."""
    return isinstance(field.setting, TextCell)


def field_for(case: NewCase, cell: Setting[Any], column: str, label: str, placeholder: str) -> Control[Any]:
    """For any setting that holds a value of this column."""
    match cell:
        case TagsCell():
            return _TagsField(cell, label, placeholder)
        case TextCell():
            return _TextField(cell, label, placeholder)
        case CategoryCell():
            return _CategoryField(cell, label, placeholder)
        case NumberCell() if case.decimal_mark == ".":
            return _NumberField(cell, label, placeholder)
        case DateCell(has_times=False):
            return _DateField(cell, label, placeholder)
    return _WrittenField(cell, label, placeholder, case.written(cell.value), partial(case.read, column))
