"""The new case: typed into a form, changed from a stored row, or one of an uploaded file's."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import pandas as pd

from engine.columns import column_class, find_column, ordinary_position
from engine.compute import Bools
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.prepare import ConformedCases, conform_cases, read_cell
from likewise.analysis.case_cells import empty_cell, plain, written
from likewise.analysis.case_steps import CaseSteps, SummarisedFile, is_log, steps_for_file, summarised, under_own_names
from likewise.analysis.opening import cases_sheet
from likewise.analysis.row_names import RowNames
from likewise.analysis.settings import Choice, Setting, Whole
from likewise.analysis.state import Analysis
from likewise.analysis.tables import CasesFile, Upload, Version

SOURCES = ("typed", "row", "file")
ALL_BLANK = "Every column that counts is blank, so there is nothing to go by."
_TYPED = ("new_case", "values")
_CHANGED = ("new_case", "changes")


@dataclass(frozen=True)
class Derivation:
    """How a method's columns are made from the table's own, which are the ones that a file has."""

    sources: list[str]
    apply: Callable[[pd.DataFrame], pd.DataFrame]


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
        self.file = self._file_of_cases() if self.source.value == "file" else None
        self.number = Whole(choices, ("new_case", "number"), 1, 1, len(self.file.sheet.frame) if self.file else 1)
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
    def absent_columns(self) -> list[str]:
        """Those that came into use after the file was uploaded, and that it lacks. They count as blank."""
        if not self.file:
            return []
        present = list(self.file.sheet.frame)
        return [name for name in self._steps_for(self.file.sheet).inputs if find_column(name, present) is None]

    @property
    def file_notes(self) -> list[str]:
        return [*self.file.notes, *self.file_cases().notes] if self.file else []

    @property
    def decimal_mark(self) -> str:
        return self._version.sheet.conventions.decimal or "."

    def written(self, value: Any) -> str:
        return written(value, self.decimal_mark)

    def read(self, name: str, text: str) -> Any:
        """What text typed for a column stands for, going by the file's decimal mark and date order."""
        return plain(read_cell(self._version.sheet, name, text))

    def upload(self, upload: Upload, limits: Limits, admit: Callable[[object], None]) -> None:
        """`admit` may refuse the file once it has been read."""
        sheet, notes = cases_sheet(upload, limits)
        self.take_file(sheet, upload.name, notes, admit)

    def take_file(self, sheet: Sheet, name: str, notes: list[str], admit: Callable[[object], None]) -> None:
        version = self.analysis.version
        file = CasesFile(sheet, name, tuple(notes))
        cases = self._as_cases(file).sheet
        conventions = conform_cases(cases, version.sheet, self._required(self._steps_for(cases).inputs)).conventions
        file = replace(file, sheet=replace(sheet, conventions=conventions))
        admit(file)
        with self.analysis.change(f"the upload of {name}"):
            self.analysis.cases_file = file
            self.number.reset()

    def is_summarised(self, file: Sheet) -> bool:
        """Whether the file is a log, whose rows make cases only when they are taken together."""
        named = under_own_names(CasesFile(file), self.analysis.aliases)
        return is_log(self.analysis.version, self._derivation.sources, named.sheet)

    def file_cases(self) -> ConformedCases:
        """The file's cases in the method's columns."""
        file = self.file
        assert file is not None

        def conform() -> ConformedCases:
            steps = self._steps_for(file.sheet)
            absent = self.absent_columns
            present = [name for name in steps.inputs if name not in absent]
            cases = conform_cases(file.sheet, self.analysis.version.sheet, present)
            if (required := self._required(present)) != present:
                cases = replace(
                    cases, problems=conform_cases(file.sheet, self.analysis.version.sheet, required).problems
                )
            if isinstance(file, SummarisedFile):
                of_rows = pd.Series(file.problems, cases.problems.index, "str")
                cases = replace(cases, problems=of_rows.fillna(cases.problems))
            frame = steps.complete(cases.frame.reindex(index=file.sheet.frame.index, columns=steps.inputs))
            cases = replace(cases, frame=self._derivation.apply(frame[self._derivation.sources]))
            return cases.fitting(self._version.declared_for(self.columns))

        key = (self._version.serial, file.serial, tuple(self.columns))
        return self.analysis.results.quick("file cases", key, conform)

    def file_answers(
        self,
        rows: slice,
        answer: Callable[[pd.DataFrame], pd.DataFrame],
        are_blank: Callable[[pd.DataFrame], Bools] | None = None,
    ) -> pd.DataFrame:
        """`answer` for some of the file's cases. One that cannot be answered has only the reason, under `flags`."""
        conformed = self.file_cases()
        cases = conformed.frame.iloc[rows]
        problems = conformed.problems.iloc[rows]
        if are_blank:
            problems = problems.mask((problems == "") & are_blank(cases), ALL_BLANK)
        is_sound = problems == ""
        answers = answer(cases).set_axis(cases.index)
        flags = answers.pop("flags") if "flags" in answers else ""
        whole_numbers = dict.fromkeys(answers.select_dtypes("integer"), "Int64")
        answers = answers.astype(whole_numbers).where(is_sound, axis="index")
        return answers.assign(flags=problems.where(~is_sound, flags))

    def file_with(self, answers: pd.DataFrame, rows: slice = slice(None)) -> Sheet:
        """The file's own cells as typed, and then the answers."""
        assert self.file is not None
        return self.file.sheet.take(rows).beside(answers)

    def file_listing(self, answers: pd.DataFrame, rows: slice) -> pd.DataFrame:
        """For reading: each case's number and name, then its answer, and the inputs last."""
        assert self.file is not None
        own = self.file.sheet.take(rows)
        read = self._steps_for(own).inputs
        inputs = [name for name in own.frame if find_column(name, read) is not None]
        joined = own.beside(answers).beside(pd.DataFrame({"case": own.frame.index}), before=True).frame
        return joined[[*(name for name in joined if name not in inputs), *inputs]]

    def name_in_file(self, number: int) -> str:
        """A case is named as a stored row is, if the file has the same column."""
        assert self.file is not None
        found = (find_column(name, list(self.file.sheet.frame)) for name in RowNames(self.analysis).columns)
        own = self.file.sheet.select([str(name) for name in found if name is not None]).take([number - 1])
        name = " ".join(own.texts().iloc[0].dropna())
        return f"{name} (case {number})" if name else f"case {number}"

    def unread_cases(self) -> list[int]:
        problems = self.file_cases().problems
        return list(problems.index[problems != ""])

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

    def _required(self, names: list[str]) -> list[str]:
        """The column to predict can form groups, but a new case may well lack it, or say `TBD` there."""
        return [name for name in names if name != self.analysis.target] or names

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

    def _steps_for(self, file: Sheet) -> CaseSteps:
        return steps_for_file(self.analysis.version, self._derivation.sources, file)

    def _file_of_cases(self) -> CasesFile | None:
        """A log that the present steps cannot summarise stays as it is, and is then said to lack their columns."""
        file = self.analysis.cases_file
        if file:
            with suppress(InputError):
                key = (self.analysis.version.serial, file.serial, self.is_summarised(file.sheet))
                return self.analysis.results.quick("file as cases", key, partial(self._as_cases, file))
        return file

    def _as_cases(self, file: CasesFile) -> CasesFile:
        named = under_own_names(file, self.analysis.aliases)
        return summarised(self.analysis.version, named) if self.is_summarised(file.sheet) else named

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
            cases = self.file_cases()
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
