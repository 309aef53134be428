"""Changes by hand to an analysis's table. Each is one step to undo.

A change goes to where its column comes from, the source table or a step, and so outlasts a change of the steps.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from engine import prepare
from engine.columns import Declared, Kind, Role
from engine.errors import InputError
from engine.files import Limits, Sheet
from engine.words import exact, listing, quoted
from likewise.analysis.amendments import AddedRow, Amendment, Edit, Merge, NewKind, RowId, RowIds
from likewise.analysis.renumbering import put_version
from likewise.analysis.shaping import shaped
from likewise.analysis.stages import Plan
from likewise.analysis.state import Analysis
from likewise.analysis.tables import Version

_MOST_ORDERED = 200


def edit_cells(analysis: Analysis, cells: Mapping[int, Mapping[str, str | None]]) -> None:
    """Typed text, by row and column."""
    with analysis.change("the edit"):
        put_version(analysis, _edited(analysis.version, cells))


def add_row(analysis: Analysis, cells: Mapping[str, Any], retained_case: str | None = None) -> int:
    """Returns the new row's number. `retained_case` identifies the case that it was made from."""
    version = analysis.version
    row = len(version.frame) + 1
    grown = prepare.add_rows(version.sheet, [cells])
    if version.stages:
        texts = grown.take([row - 1]).texts().iloc[0].dropna()
        version = _with_row(version, {str(name): text for name, text in texts.items()}, retained_case)
    else:
        version = _with_source_row(version, grown, retained_case)
    with analysis.change(f"adding row {row}"):
        put_version(analysis, version)
    return len(version.frame)


def change_kind(analysis: Analysis, name: str, kind: Kind, order: Sequence[str] | None = None) -> None:
    """To a kind that a dtype gives. `declaring` has the others."""
    with analysis.change(f"the new {'order' if order else 'kind'} of {name}"):
        put_version(analysis, with_kind(analysis.version, name, kind, order))


def with_kind(version: Version, name: str, kind: Kind, order: Sequence[str] | None = None) -> Version:
    if kind == Kind.ORDERED and version.frame[name].nunique() > _MOST_ORDERED:
        raise InputError(f"{quoted(name)} has more than {_MOST_ORDERED} values to put in order; keep it as it is.")
    return _amended(version, name, NewKind(name, kind.value, None if order is None else list(order)))


def put_declared(analysis: Analysis, version: Version, declared: Declared) -> None:
    put_version(analysis, _with_source(version, declared=declared))


def near_duplicates(analysis: Analysis) -> dict[str, dict[str, str]]:
    """For each column of categories that has any, its rare spellings and the common ones that they resemble."""

    def find() -> dict[str, dict[str, str]]:
        used = [name for name, role in roles.items() if role in (Role.FEATURE, Role.TARGET)]
        written = analysis.version.declared_for(used).kinds
        found = {name: prepare.near_duplicates(analysis.frame[name]) for name in used if name not in written}
        return {name: spellings for name, spellings in found.items() if spellings}

    roles = analysis.roles()
    return analysis.results.quick("near duplicates", (analysis.version.serial, tuple(roles.values())), find)


def merge_spellings(analysis: Analysis, name: str, spellings: Mapping[str, str]) -> None:
    merged = listing(f"{quoted(rare)} as {quoted(common)}" for rare, common in spellings.items())
    note = f"Merged since, in {quoted(name)}: every method counts {merged}. The cells stay as you typed them."
    version = _amended(analysis.version, name, Merge(name, dict(spellings)))
    with analysis.change(f"the merge in {name}"):
        put_version(analysis, _with_source(version, notes=(*version.notes, note)))


def _with_source(version: Version, **fields: Any) -> Version:
    if "sheet" in fields:
        return shaped(replace(version.unshaped, is_as_read=False, **fields), version.plans, Limits())
    return shaped(replace(version.unshaped, **fields), version.plans, Limits(), version.stages)


def _with_plans(version: Version, plans: Sequence[Plan]) -> Version:
    return shaped(version.unshaped, plans, Limits(), version.stages)


def _amended(version: Version, name: str, amendment: Amendment) -> Version:
    at = version.lineage.maker(name)
    if at is None:
        return _with_source(version, sheet=amendment.apply(version.unshaped.sheet, RowIds())[0])
    amendment.apply(version.stages[at].sheet, version.stages[at].ids)  # A stage would pass over one that fails.
    plans = version.plans
    plans[at] = plans[at].amended(amendment)
    return _with_plans(version, plans)


def _edited(version: Version, cells: Mapping[int, Mapping[str, str | None]]) -> Version:
    # On the table as it is shown, so that a refusal names the row as the person sees it.
    sheet = prepare.edit_cells(version.sheet, cells)
    source = version.unshaped
    if not version.stages:
        return _with_source(version, sheet=sheet, edits=source.edits + sum(map(len, cells.values())))
    plans = version.plans
    of_source: dict[int, dict[str, str | None]] = {}
    for number, row in cells.items():
        row_id = _id_of(version, number)
        for name, text in row.items():
            if (at := version.lineage.maker(name)) is None:
                of_source.setdefault(int(row_id), {})[name] = text
            else:
                plans[at] = plans[at].amended(Edit(row_id, name, text))
    if not of_source:
        return _with_plans(version, plans)
    edits = source.edits + sum(map(len, of_source.values()))
    return shaped(_with_source(source, sheet=prepare.edit_cells(source.sheet, of_source), edits=edits), plans, Limits())


def _id_of(version: Version, number: int) -> RowId:
    found = version.row_ids[number - 1]
    return found if isinstance(found, str) else int(found)


def _with_source_row(source: Version, grown: Sheet, retained_case: str | None) -> Version:
    retained = {**source.retained, retained_case: len(grown.frame)} if retained_case else source.retained
    return _with_source(source, sheet=grown, retained=retained, edits=source.edits + 1)


def _with_row(version: Version, texts: dict[str, str], retained_case: str | None) -> Version:
    """The row joins the latest summary, or else the source, and takes the steps that follow."""
    home = version.last_reshape
    own = {name: text for name, text in texts.items() if version.lineage.maker(name) == home}
    source = version.unshaped
    plans = version.plans
    row_id: RowId
    if home is None:
        source = _with_source_row(source, prepare.add_rows(source.sheet, [own]), retained_case)
        row_id = len(source.frame)
    else:
        row_id = f"added {len(plans[home].amendments) + 1}"
        plans[home] = plans[home].amended(AddedRow(row_id, own, retained_case))
    for at in range(0 if home is None else home + 1, len(plans)):
        if isinstance(plans[at].step, prepare.Filter):
            plans[at] = replace(plans[at], spared=(*plans[at].spared, row_id))
    grown = shaped(source, plans, Limits(), () if home is None else version.stages)
    differing = {name: text for name, text in texts.items() if name not in own and not _comes_out(grown, name, text)}
    return _edited(grown, {len(grown.frame): differing}) if differing else grown


def _comes_out(version: Version, name: str, text: str) -> bool:
    """Whether the steps gave the last row the value that it was meant to have in a column that they make."""
    last = version.sheet.take([len(version.frame) - 1]).select([name])
    meant = prepare.edit_cells(last, {len(version.frame): {name: text}})
    found: pd.Series[Any] = last.frame[name]
    return exact(found.iloc[0]) == exact(meant.frame[name].iloc[0])
