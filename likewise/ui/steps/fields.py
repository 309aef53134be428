"""The fields of a step's form. They hold a draft, which reaches the analysis only when the form is confirmed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from likewise.analysis import StepOptions
from likewise.ui.text import markdown

T = TypeVar("T")

NONE = "(none)"
Maker = Callable[[], T]  # It reads the fields, and raises InputError if they make no step.


@dataclass(frozen=True, eq=False)
class Fields:
    options: StepOptions
    identity: str  # Another form, or another table, starts with fresh fields.

    def about(self, *subject: object) -> "Fields":
        """Fields that start afresh when what they are about changes."""
        return Fields(self.options, f"{self.identity}:{subject!r}")

    def one_of(
        self, label: str, choices: Sequence[T] | Mapping[T, str], given: Any = None, help: str | None = None
    ) -> T:
        names = (
            choices if isinstance(choices, Mapping) else {each: NONE if each is None else str(each) for each in choices}
        )
        listed = list(names)
        # By position, since a box would take None for no choice at all.
        start = listed.index(given) if given in listed else 0
        return listed[
            st.selectbox(label, range(len(listed)), start, lambda at: names[listed[at]], self._key(label), help)
        ]

    def several(
        self, label: str, choices: Sequence[T] | Mapping[T, str], given: Sequence[T] = (), takes_others: bool = False
    ) -> list[T]:
        names = choices if isinstance(choices, Mapping) else {each: str(each) for each in [*choices, *given]}
        chosen: list[Any] = st.multiselect(
            label,
            list(names),
            [each for each in given if each in names],
            lambda each: names.get(each, str(each)),
            self._key(label),
            accept_new_options=takes_others,
        )
        return chosen

    def text(self, label: str, given: str = "", placeholder: str | None = None, help: str | None = None) -> str:
        return st.text_input(label, given, key=self._key(label), placeholder=placeholder, help=help and markdown(help))

    def cell(self, label: str, column: str, given: Any = None, placeholder: str | None = None) -> Maker[Any]:
        """A number or a date, typed as the column's own cells are."""
        typed = self.text(label, self.options.written(given), placeholder)
        return lambda: self.options.read(column, typed)

    def whole(self, label: str, given: int) -> int:
        return st.number_input(label, 1, value=given, key=self._key(label))

    def amount(self, label: str, given: float) -> float:
        return st.number_input(label, 0.0, value=float(given), step=1.0, format="%g", key=self._key(label))

    def _key(self, label: str) -> str:
        return f"step:{self.identity}:{label}"
