"""The new case: typed into a form, picked from the table, or one of an uploaded file's."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from engine.columns import Kind, column_class, commonest_levels, find_column, typical_row
from engine.compute import Bools
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.prepare import ConformedCases, conform_cases
from engine.words import exact
from likewise.analysis.opening import cases_sheet
from likewise.analysis.settings import CategoryCell, Choice, Choices, DateCell, NumberCell, Path, Setting, Whole
from likewise.analysis.state import Analysis
from likewise.analysis.tables import CasesFile, Upload, Version

SOURCES = ("typed", "row", "file")
ALL_BLANK = "Every column that counts is blank, so there is nothing to go by."
_MOST_OPTIONS = 300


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
        choices = analysis.choices
        self.source = Choice(choices, ("new_case", "source"), "typed", SOURCES)
        self.row = Whole(choices, ("new_case", "row"), 1, 1, len(version.frame))
        self.file = analysis.cases_file if self.source.value == "file" else None
        self.number = Whole(choices, ("new_case", "number"), 1, 1, len(self.file.sheet.frame) if self.file else 1)
        self.cells = {name: self._cell(name) for name in columns}

    @property
    def all_settings(self) -> list[Setting[Any]]:
        return [self.source, self.row, *self.cells.values()]

    @property
    def stored_row(self) -> int | None:
        return self.row.value if self.source.value == "row" else None

    @cached_property
    def key(self) -> str:
        """Until a file is uploaded, the typed case stands in for it."""
        if self.file:
            identity: object = (self.file.serial, self.number.value)
        else:
            identity = self.stored_row or [cell.value for cell in self.cells.values()]
        return repr((self.columns, identity))

    @property
    def frame(self) -> pd.DataFrame:
        """One row."""
        return self.analysis.results.quick("case", (self._version.serial, self.key), self._frame)

    @cached_property
    def values(self) -> dict[str, Any]:
        """As plain Python values, which read back as the same case."""
        return dict(zip(self.columns, map(_plain, self.frame.astype(object).iloc[0]), strict=True))

    @property
    def absent_columns(self) -> list[str]:
        """Those that came into use after the file was uploaded, and that it lacks. They count as blank."""
        present = list(self.file.sheet.frame) if self.file else self._derivation.sources
        return [name for name in self._derivation.sources if find_column(name, present) is None]

    @property
    def file_notes(self) -> list[str]:
        return [*self.file.notes, *self.file_cases().notes] if self.file else []

    @property
    def decimal_mark(self) -> str:
        return self._version.sheet.conventions.decimal or "."

    def written(self, name: str) -> str:
        """The typed case's value as it would be written in the person's file."""
        value = self.cells[name].value
        if value is None or isinstance(value, str):
            return value or ""
        return exact(value).replace(".", self.decimal_mark)

    def read(self, name: str, text: str) -> Any:
        """What text typed for a column stands for, going by the file's decimal mark and date order."""
        stored = self._version.sheet
        typed = pd.DataFrame({name: [text.strip() or None]}, dtype="str")
        case = conform_cases(Sheet(typed, typed, stored.conventions), stored, [name])
        if problem := case.problems.iloc[0]:
            raise InputError(problem)
        return _plain(case.frame[name].iloc[0])

    def upload(self, upload: Upload, limits: Limits, admit: Callable[[object], None]) -> None:
        """`admit` may refuse the file once it has been read."""
        sheet, notes = cases_sheet(upload, limits)
        cases = conform_cases(sheet, self.analysis.version.sheet, self._derivation.sources)
        file = CasesFile(replace(sheet, conventions=cases.conventions), upload.name, tuple(notes))
        admit(file)
        with self.analysis.change(f"the upload of {upload.name}"):
            self.analysis.cases_file = file
            self.number.reset()

    def file_cases(self) -> ConformedCases:
        """The file's cases in the method's columns."""
        file = self.file
        assert file is not None

        def conform() -> ConformedCases:
            sources = self._derivation.sources
            absent = self.absent_columns
            present = [name for name in sources if name not in absent]
            cases = conform_cases(file.sheet, self.analysis.version.sheet, present)
            frame = cases.frame.reindex(index=file.sheet.frame.index, columns=sources)
            return replace(cases, frame=self._derivation.apply(frame))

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
        inputs = [name for name in own.frame if find_column(name, self._derivation.sources) is not None]
        joined = own.beside(answers).beside(pd.DataFrame({"case": own.frame.index}), before=True).frame
        return joined[[*(name for name in joined if name not in inputs), *inputs]]

    def unread_cases(self) -> list[int]:
        problems = self.file_cases().problems
        return list(problems.index[problems != ""])

    def cells_to_store(self) -> dict[str, Any]:
        """The case as a row of the table, with an uploaded case's other columns too, such as its name."""
        own = self.frame.astype(object).iloc[0]
        cells = {name: None if pd.isna(value) else value for name, value in zip(self.columns, own, strict=True)}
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
            if column_class(self._version.kinds[name]).is_measured and self.read(name, typed) == _plain(value):
                return typed
        return value

    def _frame(self) -> pd.DataFrame:
        if self.stored_row:
            return self._version.frame.loc[[self.stored_row], self.columns]
        if self.file:
            cases = self.file_cases()
            if problem := cases.problems.iloc[self.number.value - 1]:
                raise InputError(f"Case {self.number.value} has no answer. {problem}")
            return cases.frame.iloc[[self.number.value - 1]]
        kinds = self._version.kinds
        return pd.DataFrame(
            {
                name: pd.Series([cell.value], dtype=column_class(kinds[name]).typed_dtype)
                for name, cell in self.cells.items()
            }
        )

    def _cell(self, name: str) -> Setting[Any]:
        version = self._version
        results = self.analysis.results
        typical = results.quick("typical row", version.serial, lambda: typical_row(version.frame))[name]
        make = _CELLS[version.kinds[name]]
        path = ("new_case", "values", name)
        return results.quick(
            f"cell {name}", version.serial, lambda: make(self.analysis.choices, path, typical, version.frame[name])
        )


def _number_cell(choices: Choices, path: Path, typical: Any, column: "pd.Series[Any]") -> Setting[Any]:
    number = _plain(typical)
    is_whole = not number or number == round(number)
    step = 1.0 if is_whole else 10.0 ** min(-1, math.floor(math.log10(abs(number))) - 2)
    return NumberCell(choices, path, number, step)


def _date_cell(choices: Choices, path: Path, typical: Any, column: "pd.Series[Any]") -> Setting[Any]:
    moments = column.dropna()
    return DateCell(choices, path, _plain(typical), has_times=bool((moments != moments.dt.normalize()).any()))


def _category_cell(choices: Choices, path: Path, typical: Any, column: "pd.Series[Any]") -> Setting[Any]:
    return CategoryCell(choices, path, _plain(typical), commonest_levels(column, _MOST_OPTIONS))


_CELLS = {Kind.NUMBER: _number_cell, Kind.DATE: _date_cell, Kind.ORDERED: _category_cell, Kind.CATEGORY: _category_cell}


def _plain(value: Any) -> Any:
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return exact(value)
    value = value.item() if hasattr(value, "item") else value
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else value
