"""An uploaded file of new cases: taking it in, reading it in a method's columns, and giving it back with answers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from engine.columns import find_column
from engine.compute import Bools
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.prepare import ConformedCases, conform_cases
from likewise.analysis.case_steps import CaseSteps, SummarisedFile, is_log, steps_for_file, summarised, under_own_names
from likewise.analysis.opening import cases_sheet
from likewise.analysis.row_names import RowNames
from likewise.analysis.settings import Whole
from likewise.analysis.state import Analysis
from likewise.analysis.tables import CasesFile, Upload, Version

ALL_BLANK = "Every column that counts is blank, so there is nothing to go by."


@dataclass(frozen=True)
class Derivation:
    """How a method's columns are made from the table's own, which are the ones that a file has."""

    sources: list[str]
    apply: Callable[[pd.DataFrame], pd.DataFrame]


class FileCases:
    def __init__(
        self, analysis: Analysis, version: Version, columns: list[str], derivation: Derivation, is_in_use: bool
    ) -> None:
        self.analysis = analysis
        self.columns = columns
        self._version = version
        self._derivation = derivation
        self.file = self._file_of_cases() if is_in_use else None
        self.number = Whole(
            analysis.choices, ("new_case", "number"), 1, 1, len(self.file.sheet.frame) if self.file else 1
        )

    @property
    def absent_columns(self) -> list[str]:
        """Those that came into use after the file was uploaded, and that it lacks. They count as blank."""
        if not self.file:
            return []
        present = list(self.file.sheet.frame)
        return [name for name in self._steps_for(self.file.sheet).inputs if find_column(name, present) is None]

    @property
    def notes(self) -> list[str]:
        return [*self.file.notes, *self.conformed().notes] if self.file else []

    def upload(self, upload: Upload, limits: Limits, admit: Callable[[object], None]) -> None:
        """`admit` may refuse the file once it has been read."""
        sheet, notes = cases_sheet(upload, limits)
        self.take(sheet, upload.name, notes, admit)

    def take(self, sheet: Sheet, name: str, notes: list[str], admit: Callable[[object], None]) -> None:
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

    def conformed(self) -> ConformedCases:
        """The file's cases in the method's columns."""
        file = self.file
        assert file is not None

        def conform() -> ConformedCases:
            steps = self._steps_for(file.sheet)
            absent = self.absent_columns
            present = [name for name in steps.inputs if name not in absent]
            optional = set(present).difference(self._required(present))
            cases = conform_cases(file.sheet, self.analysis.version.sheet, present, optional)
            if isinstance(file, SummarisedFile):
                of_rows = pd.Series(file.problems, cases.problems.index, "str")
                cases = replace(cases, problems=of_rows.fillna(cases.problems))
            frame = steps.complete(cases.frame.reindex(index=file.sheet.frame.index, columns=steps.inputs))
            cases = replace(cases, frame=self._derivation.apply(frame[self._derivation.sources]))
            return cases.fitting(self._version.declared_for(self.columns))

        key = (self._version.serial, file.serial, tuple(self.columns))
        return self.analysis.results.quick("file cases", key, conform)

    def answers(
        self,
        rows: slice,
        answer: Callable[[pd.DataFrame], pd.DataFrame],
        are_blank: Callable[[pd.DataFrame], Bools] | None = None,
    ) -> pd.DataFrame:
        """`answer` for some of the file's cases. One that cannot be answered has only the reason, under `flags`."""
        conformed = self.conformed()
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

    def with_answers(self, answers: pd.DataFrame, rows: slice = slice(None)) -> Sheet:
        """The file's own cells as typed, and then the answers."""
        assert self.file is not None
        return self.file.sheet.take(rows).beside(answers)

    def listing(self, answers: pd.DataFrame, rows: slice) -> pd.DataFrame:
        """For reading: each case's number and name, then its answer, and the inputs last."""
        assert self.file is not None
        own = self.file.sheet.take(rows)
        read = self._steps_for(own).inputs
        inputs = [name for name in own.frame if find_column(name, read) is not None]
        joined = own.beside(answers).beside(pd.DataFrame({"case": own.frame.index}), before=True).frame
        return joined[[*(name for name in joined if name not in inputs), *inputs]]

    def name(self, number: int) -> str:
        """A case is named as a stored row is, if the file has the same column."""
        assert self.file is not None
        found = (find_column(name, list(self.file.sheet.frame)) for name in RowNames(self.analysis).columns)
        own = self.file.sheet.select([str(name) for name in found if name is not None]).take([number - 1])
        name = " ".join(own.texts().iloc[0].dropna())
        return f"{name} (case {number})" if name else f"case {number}"

    def unread(self) -> list[int]:
        problems = self.conformed().problems
        return list(problems.index[problems != ""])

    def _required(self, names: list[str]) -> list[str]:
        """The column to predict can form groups, but a new case may well lack it, or say `TBD` there."""
        return [name for name in names if name != self.analysis.target] or names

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
