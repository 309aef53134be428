"""New cases in the table's original form, taken through the steps that make columns."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from engine.columns import find_column
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.prepare import ColumnStep, ConformedCases, Filter, Reshape, Step, conform_cases
from engine.words import counted, listing, quoted
from likewise.analysis.amendments import written_keys
from likewise.analysis.stages import Stage
from likewise.analysis.tables import CasesFile, Version


class CaseSteps:
    """The steps after the last summary that lead to the `wanted` columns. One that `is_given` is not worked out."""

    def __init__(
        self, version: Version, wanted: Sequence[str], is_given: Callable[[str], bool] = lambda name: False
    ) -> None:
        self._stages: list[Stage] = []
        self.made: dict[str, tuple[str, ...]] = {}  # Each column that is worked out, in order, and from which.
        needed = dict.fromkeys(wanted)
        first = 0 if version.last_reshape is None else version.last_reshape + 1
        for stage in reversed(version.stages[first:]):
            if made := {name: own for name, own in stage.made.items() if name in needed and not is_given(name)}:
                self._stages.insert(0, stage)
                self.made = made | self.made
                needed |= dict.fromkeys(stage.step.needs)
        self.inputs = [name for name in needed if name not in self.made]

    def following_from(self, names: Collection[str], settled: Collection[str] = ()) -> list[str]:
        """The columns that are worked out from any of these, at first hand or not. Those `settled` follow from none."""
        found: list[str] = []
        for name, sources in self.made.items():
            if name not in settled and any(source in names or source in found for source in sources):
                found.append(name)
        return found

    def tied(self) -> set[str]:
        """The columns that cannot change alone: those that are worked out, and those that they come from."""
        return {*self.made, *(source for sources in self.made.values() for source in sources)}

    def varied(self, case: Mapping[str, Any], name: str, values: "pd.Series[Any]") -> pd.DataFrame | None:
        """The case with each of the values in one column, and others worked out afresh. None if none follows."""
        following = self.following_from([name])
        if not following or any(each not in case for each in self.inputs):
            return None
        held = {each: value for each, value in case.items() if each not in following}
        return self.complete(pd.DataFrame(held | {name: values}))

    def complete(self, cases: pd.DataFrame) -> pd.DataFrame:
        """With each column that it lacks worked out."""
        for stage in self._stages:
            if lacking := [name for name in stage.made if name in self.made and name not in cases]:
                cases = pd.concat([cases, _columns_of(stage, cases)[lacking]], axis="columns")
        return cases


def steps_for_file(version: Version, wanted: Sequence[str], file: Sheet) -> CaseSteps:
    """A column that the file has is taken as it is."""
    return CaseSteps(version, wanted, lambda name: _has(file, name))


def under_own_names(file: CasesFile, aliases: Mapping[str, str]) -> CasesFile:
    """A column that was renamed in a newer file is known by that name among new cases too."""
    sheet = file.sheet
    names = {alias: name for alias, name in aliases.items() if alias in sheet.frame and not _has(sheet, name)}
    if not names or len(set(names.values())) < len(names):
        return file
    renamed = replace(sheet, frame=sheet.frame.rename(columns=names), cells=sheet.cells.rename(columns=names))
    taken = listing(f"{quoted(alias)} as {quoted(name)}" for alias, name in names.items())
    return replace(file, sheet=renamed, notes=(*file.notes, f"Taken under their earlier names: {taken}."))


def is_log(version: Version, wanted: Sequence[str], file: Sheet) -> bool:
    """Whether the file is more like the rows that were summarised than like the summary."""
    if version.last_reshape is None:
        return False
    of_log = [_has(file, name) for name in _log_steps(version)[0]]
    of_summary = [_has(file, name) for name in steps_for_file(version, wanted, file).inputs]
    return not all(of_summary) and sum(of_log) * len(of_summary) > sum(of_summary) * len(of_log)


@dataclass(frozen=True, eq=False)
class SummarisedFile(CasesFile):
    problems: Mapping[int, str] = field(default_factory=dict)  # By case: a cell in its rows that could not be read.


def summarised(version: Version, log: CasesFile) -> SummarisedFile:
    """A case for each customer in the log. It is filtered as the stored log was, so that their figures compare."""
    names, stages = _log_steps(version)
    rows = conform_cases(log.sheet, version.unshaped.sheet, names)
    frame = rows.frame
    notes: list[str] = []
    for stage in stages:
        step = stage.step
        if isinstance(step, Reshape):
            outcome = step.for_new_cases(stage.given.frame).run(Sheet(frame), Limits())
            frame = outcome.sheet.frame.reindex(columns=list(stage.made), fill_value=step.absent_value)
            notes += outcome.notes
        elif isinstance(step, Filter):
            is_kept = step.mask(frame)
            if not is_kept.any():
                raise InputError(f"The table summarises only rows where {step.condition()}, and this file has none.")
            if not is_kept.all():
                notes.append(_left_out_in_words(frame[~is_kept], step, stage.given.frame))
            frame = frame[is_kept]
        else:
            frame = pd.concat([frame, _columns_of(stage, frame)], axis="columns")
    made = f"The steps made {counted(len(frame), 'case')} of its {counted(len(rows.frame), 'row')}."
    sheet = Sheet(frame, conventions=rows.conventions).numbered()
    problems = _problems_by_case(rows, sheet.frame, stages[-1].step)
    return SummarisedFile(sheet, log.name, (*log.notes, *rows.notes, made, *notes), problems)


def _problems_by_case(rows: ConformedCases, cases: pd.DataFrame, summary: Step) -> dict[int, str]:
    """A cell that cannot be read would make its customer's figures wrong, and so costs that one case its answer."""
    assert isinstance(summary, Reshape)
    unread = rows.problems[rows.problems != ""]
    if unread.empty:
        return {}
    problems = pd.Series([f"In row {row:,}, {problem}" for row, problem in unread.items()], unread.index)
    keys = list(summary.keys)
    if not set(keys) <= set(rows.frame.columns):
        raise InputError(f"{problems.iloc[0]} Correct it, since it is part of a summary.")
    firsts = problems.groupby(written_keys(rows.frame.loc[problems.index, keys])).first()
    found = written_keys(cases[keys]).map(firsts).dropna()
    return dict(zip(found.index, found, strict=True))


def _left_out_in_words(rows: pd.DataFrame, step: Filter, stored: pd.DataFrame) -> str:
    """A value that the table never had may be a new word for one that it keeps."""
    said = f"Left out {counted(len(rows), 'row')}, since the table summarises only those where {step.condition()}."
    for name, column in rows[list(step.needs)].select_dtypes("category").items():
        if unseen := [quoted(value) for value in column[~column.isin(stored[name].cat.categories)].dropna().unique()]:
            said += f" Among them are some with {listing(unseen, 'or')}, which the table never had."
    return said


def _log_steps(version: Version) -> tuple[list[str], list[Stage]]:
    """The source's columns that go into the last summary, and the steps from those to it."""
    assert version.last_reshape is not None
    needed: dict[str, None] = {}
    stages: list[Stage] = []
    for stage in reversed(version.stages[: version.last_reshape + 1]):
        if not isinstance(stage.step, ColumnStep) or needed.keys() & stage.made.keys():
            stages.insert(0, stage)
            needed = {name: None for name in needed if name not in stage.made} | dict.fromkeys(stage.step.needs)
    return list(needed), stages


def _columns_of(stage: Stage, cases: pd.DataFrame) -> pd.DataFrame:
    """Under the names, and of the kinds, that they have in the table."""
    assert isinstance(stage.step, ColumnStep)
    names = list(stage.made)
    columns = stage.step.columns_for(cases).set_axis(names, axis="columns")
    if not stage.plan.amendments:
        return columns
    return conform_cases(Sheet(columns, conventions=stage.sheet.conventions), stage.sheet, names).frame


def _has(file: Sheet, name: str) -> bool:
    return find_column(name, list(file.frame.columns)) is not None
