"""From the source table, through the steps, to the table that the methods see."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from engine.columns import Suggestion
from engine.errors import InputError
from engine.files import Limits
from likewise.analysis.amendments import AddedRow, RowId, RowIds
from likewise.analysis.stages import Plan, Stage, run_stage
from likewise.analysis.tables import Version

MOST_STEPS = 50
_MOST_COPIES = 4  # Of the largest table that the limits allow, among all the steps' results.


class StepError(InputError):
    """`cause` is why the step at position `at` could not be done."""

    def __init__(self, at: int, plan: Plan, cause: InputError) -> None:
        super().__init__(f"Step {at + 1} ({plan.describe()}) would fail. {cause}")
        self.at = at
        self.cause = cause


def shaped(source: Version, plans: Sequence[Plan], limits: Limits, done: Sequence[Stage] = ()) -> Version:
    """`done` are stages of the same source, which are used again as far as the plans are the same."""
    if len(plans) > MOST_STEPS:
        raise InputError(f"An analysis takes {MOST_STEPS} steps; download the table, and go on from that file.")
    stages: list[Stage] = []
    sheet = source.sheet
    ids = RowIds()
    suggestions: dict[str, Suggestion] = dict(source.suggestions)
    retained: dict[str, RowId] = dict(source.retained)
    for at, plan in enumerate(plans):
        if at < len(done) and done[at].plan is plan:
            stage = done[at]
        else:
            done = ()
            try:
                stage = run_stage(plan, sheet, ids, limits)
            except InputError as error:
                raise StepError(at, plan, error) from None
        stages.append(stage)
        if sum(each.own_cells for each in stages) > _MOST_COPIES * limits.cells:
            raise InputError("The steps' results would not fit in memory; put first the filter that keeps fewest rows.")
        sheet = stage.sheet
        ids = stage.ids
        suggestions = dict(stage.suggestions) if stage.reshapes else suggestions | dict(stage.suggestions)
        retained |= {
            row.retained_case: row.row for row in plan.amendments if isinstance(row, AddedRow) and row.retained_case
        }
    if not stages:
        return source
    version = replace(source, sheet=sheet.numbered(), suggestions=suggestions, is_as_read=False)
    return _with_retained(replace(version, source=source, stages=tuple(stages)), retained)


def _with_retained(version: Version, retained: Mapping[str, RowId]) -> Version:
    if not retained:
        return version
    places = version.row_ids.get_indexer(pd.Index(retained.values(), dtype=object))
    return replace(version, retained={case: int(at) + 1 for case, at in zip(retained, places, strict=True) if at >= 0})


def compacted(version: Version) -> Version:
    """The same table in less memory, which takes a moment."""
    source = version.unshaped
    return shaped(replace(source, sheet=source.sheet.compact()), version.plans, Limits())
