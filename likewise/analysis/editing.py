"""Changes to an analysis's table. Each is one step to undo."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine import prepare
from engine.columns import Kind, Role, Suggestion
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.prepare import Pivot
from engine.words import listing, quoted
from likewise.analysis.group_names import GROUP_NAMES
from likewise.analysis.state import PREDICTS_GROUPS, TARGET, Analysis
from likewise.analysis.tables import Version

_MOST_ORDERED = 200


def edit_cells(analysis: Analysis, cells: Mapping[int, Mapping[str, str | None]]) -> None:
    """Typed text, by row and column."""
    with analysis.change("the edit"):
        _replace_sheet(analysis, prepare.edit_cells(analysis.version.sheet, cells))


def add_row(analysis: Analysis, cells: Mapping[str, Any], retained_case: str | None = None) -> int:
    """Returns the new row's number. `retained_case` identifies the case that it was made from."""
    version = analysis.version
    row = len(version.frame) + 1
    retained = {**version.retained, retained_case: row} if retained_case else version.retained
    with analysis.change(f"adding row {row}"):
        _replace_sheet(analysis, prepare.add_rows(version.sheet, [cells]), retained=retained)
    return row


def change_kind(analysis: Analysis, name: str, kind: Kind, order: Sequence[str] | None = None) -> None:
    if kind == Kind.ORDERED and analysis.frame[name].nunique() > _MOST_ORDERED:
        raise InputError(f"{quoted(name)} has more than {_MOST_ORDERED} values to put in order; keep it as it is.")
    with analysis.change(f"the new {'order' if order else 'kind'} of {name}"):
        _replace_sheet(analysis, prepare.change_kind(analysis.version.sheet, name, kind, order))


def near_duplicates(analysis: Analysis) -> dict[str, dict[str, str]]:
    """For each column of categories that has any, its rare spellings and the common ones that they resemble."""

    def find() -> dict[str, dict[str, str]]:
        used = [name for name, role in roles.items() if role in (Role.FEATURE, Role.TARGET)]
        found = {name: prepare.near_duplicates(analysis.frame[name]) for name in used}
        return {name: spellings for name, spellings in found.items() if spellings}

    roles = analysis.roles()
    return analysis.results.quick("near duplicates", (analysis.version.serial, tuple(roles.values())), find)


def merge_spellings(analysis: Analysis, name: str, spellings: Mapping[str, str]) -> None:
    with analysis.change(f"the merge in {name}"):
        merged = listing(f"{quoted(rare)} as {quoted(common)}" for rare, common in spellings.items())
        note = f"Merged since, in {quoted(name)}: every method counts {merged}. The cells stay as you typed them."
        sheet = prepare.merge_spellings(analysis.version.sheet, name, spellings)
        _replace_sheet(analysis, sheet, notes=(*analysis.version.notes, note))


def suggested_pivot(analysis: Analysis) -> Pivot | None:
    return analysis.results.quick("pivot", analysis.version.serial, lambda: prepare.suggest_pivot(analysis.frame))


def pivot(analysis: Analysis, customer: str, item: str, amount: str | None, limits: Limits) -> None:
    """The customer names each row, every item is a feature, and there is nothing to predict."""
    sheet, notes = prepare.pivot(analysis.version.sheet, customer, item, amount, limits)
    suggestions = dict.fromkeys(map(str, sheet.frame), Suggestion(Role.FEATURE)) | {customer: Suggestion(Role.LABEL)}
    with analysis.change("the pivot"):
        analysis.version = Version(sheet.numbered(), suggestions, notes=tuple(notes))
        # These were about the long table's rows and columns.
        for path in list(analysis.choices):
            if path in (TARGET, PREDICTS_GROUPS, GROUP_NAMES) or path[:2] == ("columns", "roles"):
                del analysis.choices[path]


def _replace_sheet(analysis: Analysis, sheet: Sheet, **changes: Any) -> None:
    analysis.version = replace(analysis.version, sheet=sheet, is_as_read=False, **changes)
