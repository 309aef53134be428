"""The examples of "More like these": rows chosen by name or by a filter, or the rows of a file."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Role, find_column
from engine.compute import Ints
from engine.errors import InputError
from engine.prepare import Filter, Step, conform_cases, step_as_data, step_from_data
from engine.words import listing, quoted
from likewise.analysis.look_alikes.named_rows import rows_named_in
from likewise.analysis.look_alikes.question import MORE_LIKE
from likewise.analysis.row_names import RowNames
from likewise.analysis.settings import Choice, Records, Setting, Words, are_whole_numbers
from likewise.analysis.state import Analysis
from likewise.analysis.tables import SecondTable

NAMED_EXAMPLES = (MORE_LIKE, "rows")
EXAMPLES_FILE = "examples"  # The purpose of the second table.
BY_NAME, BY_FILTER, FROM_A_FILE = SOURCES = ("name", "filter", "file")
_MOST_OFFERED = 100


@dataclass(frozen=True, eq=False)
class RowNumbers(Setting[list[int]]):
    """Rows of the table. One that is no longer there drops out."""

    rows: int

    @property
    def value(self) -> list[int]:
        return [row for row in dict.fromkeys(super().value) if 0 < row <= self.rows]

    def allows(self, value: Any) -> bool:
        return are_whole_numbers(value)


@dataclass(frozen=True, eq=False)
class Given:
    """What the examples come to."""

    rows: list[int]  # The stored rows that are examples, or that the file names.
    cases: pd.DataFrame | None = None  # The file's rows, unless they are all stored rows.
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows if self.cases is None else self.cases)


class ChosenExamples:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        choices = analysis.choices
        self.source = Choice(choices, (MORE_LIKE, "source"), BY_NAME, SOURCES)
        self.named = RowNumbers(choices, NAMED_EXAMPLES, [], len(analysis.frame))
        self.sought = Words(choices, ("view", "example_sought"), "")
        self._filters = Records(choices, (MORE_LIKE, "filters"), [])

    @property
    def are_chosen(self) -> bool:
        return bool({BY_NAME: self.named.value, BY_FILTER: self.filters, FROM_A_FILE: self.file}[self.source.value])

    @property
    def key(self) -> str:
        return repr((self.source.value, self.named.value, self._filters.value, self.file and self.file.serial))

    def given(self, compared: list[str]) -> Given:
        if self.source.value == BY_NAME:
            return Given(self.named.value)
        key = (self.analysis.version.serial, self.key, tuple(compared), tuple(self.analysis.with_role(Role.LABEL)))
        is_filtered = self.source.value == BY_FILTER
        return self.analysis.results.quick(
            "examples", key, lambda: self._filtered() if is_filtered else self._from_file(compared)
        )

    # By name

    @cached_property
    def found(self) -> list[int]:
        """The rows that have the words sought; none while there are no words."""
        sought = self.sought.value.strip()
        return RowNames(self.analysis).find(sought) if sought else []

    def offered(self) -> dict[int, str]:
        """The rows chosen and the first of those found, with their names."""
        others = self.found if self.sought.value.strip() else range(1, len(self.analysis.frame) + 1)
        return RowNames(self.analysis).all_in_full(list(dict.fromkeys([*self.named.value, *others[:_MOST_OFFERED]])))

    def add_found(self) -> None:
        with self.analysis.change("adding the examples"):
            self.named.set(list(dict.fromkeys([*self.named.value, *self.found])))
            self.sought.reset()

    # By a filter

    @property
    def filters(self) -> list[Filter]:
        """An example passes them all. A damaged one is passed over."""
        steps = []
        for data in self._filters.value:
            with suppress(InputError):
                steps.append(step_from_data(data))
        return [step for step in steps if isinstance(step, Filter)]

    @property
    def filtered_columns(self) -> list[str]:
        """The other rows differ from the examples in these by design, so they say nothing of who is alike."""
        return [name for each in self.filters for name in each.needs] if self.source.value == BY_FILTER else []

    def add_filter(self, added: Step) -> None:
        """One that would leave no example, or no other row, is refused."""
        assert isinstance(added, Filter)
        passed = len(self._passing([*self.filters, added]))
        if passed in (0, len(self.analysis.frame)):
            outcome = "Every row is one" if passed else "No row would be left"
            raise InputError(f"{outcome} where {added.condition()}; change the condition.")
        with self.analysis.change("the new condition"):
            self._filters.set([step_as_data(each) for each in [*self.filters, added]])

    def remove_filter(self, at: int) -> None:
        with self.analysis.change("removing the condition"):
            self._filters.set([step_as_data(each) for place, each in enumerate(self.filters) if place != at])

    # From a file

    @property
    def file(self) -> SecondTable | None:
        return self.analysis.second_tables.get(EXAMPLES_FILE)

    def keep_file(self, table: SecondTable) -> None:
        names = self.analysis.version.names
        shares_a_column = any(find_column(name, list(table.sheet.frame)) for name in names)
        if not shares_a_column and not rows_named_in(self.analysis, table.sheet)[0]:
            examples = listing(map(quoted, names[:2]), "or")
            raise InputError(f"It names no row of the table, and has none of the table's columns, such as {examples}.")
        with self.analysis.change(f"the upload of {table.name}"):
            self.analysis.keep_second_table(EXAMPLES_FILE, table)

    def _filtered(self) -> Given:
        return Given((self._passing(self.filters) + 1).tolist())

    def _passing(self, filters: list[Filter]) -> Ints:
        return np.flatnonzero(np.logical_and.reduce([each.mask(self.analysis.frame) for each in filters]))

    def _from_file(self, compared: list[str]) -> Given:
        assert self.file is not None
        sheet = self.file.sheet
        rows, unknown = rows_named_in(self.analysis, sheet)
        present = [name for name in compared if find_column(name, list(sheet.frame))]
        described = set(present) - set(RowNames(self.analysis).columns)
        if rows and not (unknown and described):
            lacking = f"No row of the table is called {listing(map(quoted, unknown), 'or')}."
            return Given(rows, notes=(lacking,) if unknown else ())
        if not present:
            raise InputError(f"{self.file.name} names no row of the table, and has none of the columns compared.")
        cases = conform_cases(sheet, self.analysis.version.sheet, present)
        notes = [*cases.notes, *cases.problems[cases.problems != ""].iloc[:1]]
        if absent := [quoted(name) for name in compared if name not in present]:
            notes.append(f"The file has no {listing(absent, 'or')}, so the ranking goes without.")
        return Given(rows, cases.frame, tuple(notes))
