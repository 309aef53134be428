"""The step that adds a column worked out by a formula."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from engine.columns import name_key
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.prepare.formulas import Formula, evaluate, parse
from engine.prepare.step import ColumnStep, Outcome
from engine.words import counted, quoted

_LONGEST_NAME = 200


@dataclass(frozen=True)
class Compute(ColumnStep):
    tag = "compute"
    name: str
    formula: str

    def __post_init__(self) -> None:
        if not self._parsed.columns:
            raise InputError("The formula reads no column, so every row would be the same; use one in it.")
        if not isinstance(self.name, str) or not self.name.strip() or not self.name.isprintable():
            raise InputError("Give the new column a name.")
        if len(self.name) > _LONGEST_NAME:
            raise InputError(f"The new column's name is longer than {_LONGEST_NAME} characters; shorten it.")

    @property
    def needs(self) -> tuple[str, ...]:
        return self._parsed.columns

    def describe(self) -> str:
        return f"Compute {quoted(self.name)} as {' '.join(self.formula.split()).removeprefix('=').strip()}"

    def with_column_renamed(self, old: str, new: str) -> Self:
        return replace(self, formula=self._parsed.with_column_renamed(old, new))

    def columns_for(self, frame: pd.DataFrame) -> pd.DataFrame:
        return evaluate(self._parsed, frame).values.to_frame(self.name)

    def run(self, sheet: Sheet, limits: Limits) -> Outcome:
        """The formula itself points at a column that the table lacks."""
        return self._run(sheet, limits)

    @cached_property
    def _parsed(self) -> Formula:
        return parse(self.formula)

    def _run(self, sheet: Sheet, limits: Limits) -> Outcome:
        frame = sheet.frame
        # New cases are matched by such keys, and could not tell the two columns apart.
        if taken := [name for name in frame.columns if name_key(name) == name_key(self.name)]:
            raise InputError(f"The table has a column {quoted(taken[0])} already; give the new one another name.")
        limits.check_shape(len(frame), frame.shape[1] + 1)
        values, divided_by_zero, undefined = evaluate(self._parsed, frame)
        lacking = int(frame[list(self.needs)].isna().any(axis="columns").sum())
        reasons = {
            "Division by zero": divided_by_zero,
            "A result that is undefined or too large": undefined,
            "A blank in a column that it reads": lacking,
        }
        notes = [f"{reason} gave a blank in {counted(rows, 'row')}." for reason, rows in reasons.items() if rows]
        return Outcome(sheet.with_column(self.name, values), tuple(notes), {self.name: self.needs})
