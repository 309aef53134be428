"""The new case: typed into a form, changed from a stored row, or one of an uploaded file's."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from engine.columns import column_class, find_column, ordinary_position
from engine.errors import InputError
from engine.files import Sheet
from engine.prepare import conform_cases, read_cell
from likewise.analysis.case_cells import empty_cell, plain, written
from likewise.analysis.case_steps import CaseSteps
from likewise.analysis.file_cases import Derivation, FileCases
from likewise.analysis.settings import Choice, Setting, Whole
from likewise.analysis.state import Analysis
from likewise.analysis.tables import Version

SOURCES = ("typed", "row", "file")
_TYPED = ("new_case", "values")
_CHANGED = ("new_case", "changes")


class NewCase:
    def __init__(
        self, analysis: Analysis, version: Version, columns: list[str], derivation: Derivation | None = None
    ) -> None:
        self.analysis = analysis
        self.columns = columns
        self._version = version
        self._derivation = derivation or Derivation(columns, lambda cases: cases)
        self._steps = CaseSteps(version, columns)
        choices = analysis.choices
        self.source = Choice(choices, ("new_case", "source"), "typed", SOURCES)
        self.row = _Row(choices, ("new_case", "row"), self._example_row(), 1, len(version.frame), analysis)
        self.uploaded = FileCases(analysis, version, columns, self._derivation, self.source.value == "file")
        self.file = self.uploaded.file
        self.number = self.uploaded.number
        self.cells = self._cells()

    @property
    def all_settings(self) -> list[Setting[Any]]:
        return [self.source, self.row] if self.source.value == "row" else [self.source]

    @cached_property
    def changed(self) -> list[str]:
        """The fields that were filled in, or that differ from the picked row's."""
        return [name for name, cell in self.cells.items() if cell.value != cell.default]

    @property
    def is_example(self) -> bool:
        """Until there is a case of the person's own, an ordinary stored row stands in for it."""
        return self.source.value != "row" and not self.file and not self.changed

    @property
    def stored_row(self) -> int | None:
        """The row that the case is, or was changed from."""
        if self.is_example:
            return self.row.default
        return self.row.value if self.source.value == "row" else None

    @property
    def unknown(self) -> list[str]:
        """The columns that a typed case was not given. A stored blank can mean something; these do not."""
        unknown = set(self._unknown_fields)
        return [name for name in self.columns if name in unknown]

    def fields_in(self, order: Sequence[str]) -> list[str]:
        """The form's fields, given an order of the columns. Those that a step works out come last."""
        made = [name for name in order if self.is_worked_out(name)]
        return list(dict.fromkeys([*(name for name in order if name not in made), *self._steps.inputs, *made]))

    def is_worked_out(self, name: str) -> bool:
        """Whether a step fills the field in while it is empty."""
        return name in self._steps.made

    @cached_property
    def key(self) -> str:
        if self.file:
            identity: object = (self.file.serial, self.number.value)
        else:
            identity = (
                self.stored_row,
                self._unknown_fields,
                [self.cells[name].value for name in self.changed],
                self.changed,
            )
        return repr((self.columns, identity))

    @property
    def frame(self) -> pd.DataFrame:
        """One row."""
        return self._with_inputs()[self.columns]

    @cached_property
    def values(self) -> dict[str, Any]:
        """As plain Python values, which read back as the same case."""
        return dict(zip(self.columns, map(plain, self.frame.astype(object).iloc[0]), strict=True))

    @cached_property
    def field_values(self) -> dict[str, Any]:
        """As `values`, with the columns that any of those are worked out from."""
        return {str(name): plain(value) for name, value in self._with_inputs().astype(object).iloc[0].items()}

    @property
    def known_values(self) -> dict[str, Any]:
        """The case as it was given: without the fields that are unknown, or that the steps worked out."""
        left_out = set() if self.file else {*self._unknown_fields, *self._steps.made} - set(self.changed)
        return {name: value for name, value in self.field_values.items() if name not in left_out}

    def values_of_row(self, row: int) -> dict[str, Any]:
        cells = self._version.frame.loc[[row], self._fields].astype(object).iloc[0]
        return dict(zip(self._fields, map(plain, cells), strict=True))

    def start_from(self, row: int) -> None:
        self.source.set("row")
        self.row.set(row)

    def start_again(self) -> None:
        """Empty the form, or put back the picked row's own values."""
        with self.analysis.change("clearing the form"):
            self.analysis.forget_section(_CHANGED if self.source.value == "row" else _TYPED)

    def become(self, values: Mapping[str, Any], row: int | None) -> None:
        """Make the case these values: changed from a row if the table has that one, and otherwise typed."""
        is_of_row = row is not None and self.row.allows(row)
        section = _CHANGED if is_of_row else _TYPED
        self.source.set("row" if is_of_row else "typed")
        if row and is_of_row:
            self.row.set(row)
        self.analysis.forget_section(section)
        self.analysis.choices.update({(*section, name): value for name, value in values.items()})

    def on(self, analysis: Analysis) -> "NewCase":
        """The case that a copy of the analysis has."""
        return NewCase(analysis, self._version, self.columns, self._derivation)

    @property
    def decimal_mark(self) -> str:
        return self._version.sheet.conventions.decimal or "."

    def written(self, value: Any) -> str:
        return written(value, self.decimal_mark)

    def read(self, name: str, text: str) -> Any:
        """What text typed for a column stands for, going by the file's decimal mark and date order."""
        return plain(read_cell(self._version.sheet, name, text))

    def cells_to_store(self) -> dict[str, Any]:
        """The case as a row of the table, with an uploaded case's other columns too, such as its name."""
        own = self._with_inputs().astype(object).iloc[0]
        cells = {str(name): None if pd.isna(value) else value for name, value in own.items()}
        if self.file:
            row = self.file.sheet.take([self.number.value - 1])
            for name in self._version.names:
                if (found := find_column(name, list(row.frame))) is not None:
                    cells[name] = self._cell_to_store(row, name, str(found))
        return cells

    def _cell_to_store(self, row: Sheet, name: str, name_in_file: str) -> Any:
        """As it was typed, if the table reads that the same way. One that does not fit its column is blank."""
        own = row.select([name_in_file])
        value = conform_cases(own, self._version.sheet, [name]).frame[name].astype(object).iloc[0]
        if pd.isna(value):
            return None
        typed = own.text(name_in_file).iloc[0]
        with suppress(InputError):
            if column_class(self._version.kinds[name]).is_measured and self.read(name, typed) == plain(value):
                return typed
        return value

    @property
    def _fields(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *self._steps.inputs]))

    @property
    def _unknown_fields(self) -> list[str]:
        if self.file or self.stored_row:
            return []
        unfilled = [name for name in self._steps.inputs if not self.cells[name].is_chosen]
        return unfilled + self._steps.following_from(unfilled, settled=self.changed)

    def _with_inputs(self) -> pd.DataFrame:
        return self.analysis.results.quick("case", (self._version.serial, self.key), self._frame)

    def _frame(self) -> pd.DataFrame:
        steps = self._steps
        if row := self.stored_row:
            changed = {name: self._typed_frame([name])[name].set_axis([row]) for name in self.changed}
            stored = self._version.frame.loc[[row], [*steps.inputs, *steps.made]]
            out_of_date = steps.following_from(self.changed, settled=self.changed)
            return steps.complete(stored.drop(columns=out_of_date).assign(**changed))[self._fields]
        if self.file:
            cases = self.uploaded.conformed()
            if problem := cases.problems.iloc[self.number.value - 1]:
                raise InputError(f"Case {self.number.value} has no answer. {problem}")
            return cases.frame.iloc[[self.number.value - 1]]
        given = list(dict.fromkeys([*steps.inputs, *self.changed]))
        return steps.complete(self._typed_frame(given))[self._fields]

    def _typed_frame(self, names: list[str]) -> pd.DataFrame:
        kinds = self._version.kinds
        return pd.DataFrame(
            {name: pd.Series([self.cells[name].value], dtype=column_class(kinds[name]).typed_dtype) for name in names}
        )

    def _cells(self) -> dict[str, Setting[Any]]:
        """Empty for a typed case. For a picked row they open on its values, and hold what is changed."""
        version = self._version

        def make() -> dict[str, Setting[Any]]:
            return {name: empty_cell(version.kinds[name], version.frame[name]) for name in self._fields}

        cells = self.analysis.results.quick("cells", (version.serial, tuple(self.columns)), make)
        is_of_row = self.source.value == "row"
        section = _CHANGED if is_of_row else _TYPED
        own = self.values_of_row(self.row.value) if is_of_row else {}
        own = {name: value for name, value in own.items() if not self.is_worked_out(name)}
        return {
            name: replace(cell, choices=self.analysis.choices, path=(*section, name), default=own.get(name))
            for name, cell in cells.items()
        }

    def _example_row(self) -> int:
        version = self._version
        target = self.analysis.target
        key = (version.serial, tuple(self.columns), target)
        names = list(dict.fromkeys([*self.columns, *([target] if target in version.kinds else [])]))
        return self.analysis.results.quick("example row", key, lambda: 1 + ordinary_position(version.frame[names]))


@dataclass(frozen=True, eq=False)
class _Row(Whole):
    """Another row starts afresh, without the changes that were made to this one."""

    analysis: Analysis

    def set(self, value: int) -> None:
        if value != self.value:
            self.analysis.forget_section(_CHANGED)
        super().set(value)
