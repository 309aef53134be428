"""A step in an analysis: as it was planned, and as it turned out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from engine.columns import Declared, Role, Suggestion, suggest_declared, suggest_roles
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.prepare import BringIn, Filter, Outcome, Pivot, Reshape, Step
from engine.words import counted
from likewise.analysis.amendments import Amendment, RowId, RowIds


@dataclass(frozen=True, eq=False)
class Plan:
    step: Step
    table_name: str = ""  # Of the second table, where the step has one.
    amendments: tuple[Amendment, ...] = ()
    spared: tuple[RowId, ...] = ()  # Rows added while this filter was on, which would otherwise vanish unseen.

    def describe(self) -> str:
        step = self.step
        return step.describe(self.table_name) if isinstance(step, BringIn) and self.table_name else step.describe()

    def amended(self, *amendments: Amendment) -> Self:
        return replace(self, amendments=(*self.amendments, *amendments))

    def for_another_file(self) -> Self:
        return replace(self, amendments=tuple(each for each in self.amendments if not each.is_of_a_row), spared=())


@dataclass(frozen=True, eq=False)
class Stage:
    plan: Plan
    given: Sheet
    sheet: Sheet  # Rows keep the labels that they have in the source, or in the latest summary.
    ids: RowIds
    notes: tuple[str, ...]
    made: Mapping[str, tuple[str, ...]]  # Each new column, and those it comes from.
    suggestions: Mapping[str, Suggestion]  # For the new columns.
    declared: Declared  # What looks like text, tags or a place among those that it brings in.

    @property
    def step(self) -> Step:
        return self.plan.step

    @property
    def reshapes(self) -> bool:
        return isinstance(self.step, Reshape)

    @property
    def own_cells(self) -> int:
        """Those that it does not share with the table that it was given."""
        rows, columns = self.sheet.frame.shape
        return rows * (len(self.made) or columns)

    def counts(self) -> str:
        before = len(self.given.frame)
        after = len(self.sheet.frame)
        return counted(after, "row") if before == after else f"{before:,} → {counted(after, 'row')}"


def run_stage(plan: Plan, given: Sheet, ids: RowIds, limits: Limits) -> Stage:
    step = plan.step
    outcome = _filtered(step, plan, given, ids) if isinstance(step, Filter) else step.run(given, limits)
    sheet = outcome.sheet
    if sheet.frame.empty:
        raise InputError(f"None of the {counted(len(given.frame), 'row')} would be left.")
    if isinstance(step, Reshape):
        ids = RowIds(sheet.frame[list(step.keys)])
    made = sheet.frame[list(outcome.made)]
    declared = suggest_declared(made) if isinstance(step, BringIn) else Declared()
    suggestions = _suggestions(step, made, declared)
    waiting = 0
    for amendment in plan.amendments:
        try:
            sheet, ids = amendment.apply(sheet, ids)
        except InputError:  # It is kept, since another change of the steps may bring its row or column back.
            waiting += 1
    notes = list(outcome.notes)
    if done := len(plan.amendments) - waiting:
        notes.append(f"Then {counted(done, 'change')} of yours by hand.")
    if waiting:
        notes.append(f"Kept for when its row or column is back: {counted(waiting, 'change')} of yours by hand.")
    return Stage(plan, given, sheet, ids, tuple(notes), outcome.made, suggestions, declared)


def _filtered(step: Filter, plan: Plan, given: Sheet, ids: RowIds) -> Outcome:
    if not plan.spared:
        return step.run(given, Limits())
    spared = ids.of(given.frame.index).isin(plan.spared) & ~step.mask(given.frame)
    outcome = step.run_sparing(given, spared)
    note = f"Kept as well, until this step is changed: {counted(spared.sum(), 'row')} that you added."
    return replace(outcome, notes=(*outcome.notes, note)) if spared.any() else outcome


def _suggestions(step: Step, made: pd.DataFrame, declared: Declared) -> dict[str, Suggestion]:
    """No step chooses a target. A summary's keys name its rows, and a pivot's items are all alike."""
    feature = Suggestion(Role.FEATURE)
    found = dict.fromkeys(map(str, made), feature) if isinstance(step, Pivot) else suggest_roles(made, declared)
    keys = step.keys if isinstance(step, Reshape) else ()
    suggestions = {name: feature if each.role == Role.TARGET else each for name, each in found.items()}
    return suggestions | dict.fromkeys(keys, Suggestion(Role.LABEL))
