"""The same analysis on a newer file: its reading options, kinds, steps, roles and settings, but no edit by hand."""

import difflib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import Kind, Role, Suggestion, column_class, find_column, kind_of, name_key
from engine.errors import InputError
from engine.files import Limits, Sheet, Table, read_table, sheet_names
from engine.prepare import change_kind, spelt_like
from engine.words import counted, listing, quoted
from likewise.analysis.defaults import defaults_in_use, restore_defaults
from likewise.analysis.look_alikes.decisions import carry_decisions
from likewise.analysis.moves import carry_groups
from likewise.analysis.opening import analysis_of, renamed
from likewise.analysis.renumbering import follow_rows, new_numbers
from likewise.analysis.saving import is_saved_analysis
from likewise.analysis.shaping import shaped
from likewise.analysis.state import TARGET, Analysis
from likewise.analysis.tables import Upload, Version

_MOST_MISSING = 30


class MissingColumnsError(InputError):
    """Offer the file again with `Upload.columns`, which says for each missing column which spare one it is."""

    def __init__(self, missing: list[str], spare: list[str], guesses: dict[str, str], needed: set[str]) -> None:
        super().__init__(f"The file has no column {listing(map(quoted, missing), 'or', _MOST_MISSING)}.")
        self.missing = missing
        self.spare = spare
        self.guesses = guesses
        self.needed = needed  # By a step, so that they cannot be done without.


def use_newer_file(old: Analysis, upload: Upload, limits: Limits) -> Analysis:
    """A new analysis. The old one stays as it is, whatever happens."""
    if is_saved_analysis(upload.name, upload.raw):
        raise InputError("This is a saved analysis; choose a newer table, such as a CSV or Excel file.")
    source = old.version.unshaped
    options = _options_for(upload, old.reading_options, limits)
    table, settled = _read(upload.raw, options, source, limits, {})
    columns = _matched_columns(old, list(table.frame.columns), upload.columns)
    if codes := _read_as_values(renamed(table, columns), source):
        kinds = {columns.get(name) or name: Kind.CATEGORY for name in codes}
        table, settled = _read(upload.raw, options, source, limits, kinds)
    new = analysis_of(upload.name, renamed(table, columns))
    new.recast |= dict.fromkeys(codes, Kind.CATEGORY)
    new.upload = replace(upload, options=settled, columns=columns)
    new.reading_options = options
    new.aliases = {**old.aliases, **{theirs: ours for ours, theirs in columns.items() if theirs}}

    new.version = _shaped_like(new.version, old, columns, limits)
    new.choices = dict(old.choices)
    new.pages_seen = old.pages_seen
    new.cases_file = old.cases_file
    new.second_tables = old.second_tables
    _carry_roles(old, new)
    restore_defaults(new, defaults_in_use(old))
    # A summary's row is known by its key, but another file's row 7 is somebody else.
    has_keys = old.version.last_reshape is not None
    follow_rows(new, new_numbers(old.version, new.version) if has_keys else np.zeros(0, np.int64))
    carry_groups(old, new)
    carry_decisions(old, new)
    return new


def _options_for(upload: Upload, earlier: Mapping[str, Any], limits: Limits) -> dict[str, Any]:
    """Each month's sheet may be named for its month."""
    options = dict(earlier)
    if "sheet" in options and options["sheet"] not in sheet_names(upload.raw, limits):
        del options["sheet"]
    return options | dict(upload.options)


def _read(
    raw: bytes, options: dict[str, Any], source: Version, limits: Limits, kinds: Mapping[str, Kind]
) -> tuple[Table, dict[str, Any]]:
    """What the file leaves open, such as 01/02/2024, is read as before. Also the options that alone read it so."""
    before = source.sheet.conventions
    like = Table(pd.DataFrame(), decimal=before.decimal, date_order=before.date_order)
    table = read_table(raw, limits=limits, like=like, kinds=kinds, **options)
    inherited = {"date_order": table.date_order, "decimal": None if table.separator == "," else table.decimal}
    is_text = table.separator is not None
    return table, {name: value for name, value in inherited.items() if value and is_text} | options


def _read_as_values(table: Table, source: Version) -> list[str]:
    """The columns of categories that this time look like numbers or dates, so that a word among them would be lost."""
    were_categories = source.frame.select_dtypes("category").columns
    return [
        name for name in were_categories if name in table.cells and column_class(kind_of(table.frame[name])).is_measured
    ]


def _matched_columns(old: Analysis, present: list[str], given: Mapping[str, str | None]) -> dict[str, str | None]:
    """For each of the old source's columns that the file lacks under that very name, its name there, or None."""
    names = old.version.unshaped.names
    spare = [name for name in present if name not in names]
    absent = [name for name in names if name not in present]
    respelt = {name: str(found) for name in absent if (found := find_column(name, spare)) is not None}
    respelt |= {old.aliases[name]: name for name in spare if old.aliases.get(name) in absent}
    spare = [name for name in spare if name not in respelt.values()]
    missing = [name for name in absent if name not in respelt]
    if len(missing) > _MOST_MISSING:
        lacked = listing(map(quoted, missing))
        raise InputError(f"This seems to be another table: it lacks {lacked}. Upload it as a new one instead.")
    needed = _needed_by_steps(old.version)
    answers = {name: given[name] for name in missing if name in given and given[name] in [*spare, None]}
    if len(answers) < len(missing) or any(answers[name] is None for name in needed & set(missing)):
        raise MissingColumnsError(missing, spare, _guesses(missing, spare, names, present), needed)
    chosen = [name for name in answers.values() if name is not None]
    if twice := [name for name in chosen if chosen.count(name) > 1]:
        raise InputError(f"{quoted(twice[0])} can stand for only one column.")
    return respelt | answers


def _needed_by_steps(version: Version) -> set[str]:
    needed: set[str] = set()
    for stage in version.stages:
        needed.update(stage.step.needs)
        if stage.reshapes:
            break
    return needed


def _guesses(missing: list[str], spare: list[str], names: list[str], present: list[str]) -> dict[str, str]:
    """A column with a like name, or else the one in the same place."""
    guesses: dict[str, str] = {}
    for name in missing:
        left = {name_key(each): each for each in spare if each not in guesses.values()}
        if alike := difflib.get_close_matches(name_key(name), left, n=1):
            guesses[name] = left[alike[0]]
    for name, in_its_place in zip(names, present, strict=False):
        if name in missing and in_its_place in spare and in_its_place not in guesses.values():
            guesses.setdefault(name, in_its_place)
    return guesses


def _shaped_like(fresh: Version, old: Analysis, columns: Mapping[str, str | None], limits: Limits) -> Version:
    source = old.version.unshaped
    sheet = _typed_like(fresh.sheet, source.sheet)
    suggestions = {name: source.suggestions.get(name, Suggestion(Role.IGNORED)) for name in fresh.names}
    is_as_read = sheet is fresh.sheet and not columns
    fresh = replace(fresh, sheet=sheet, suggestions=suggestions, declared=source.declared, is_as_read=is_as_read)
    plans = [plan.for_another_file() for plan in old.version.plans]
    version = shaped(fresh, plans, limits)
    notes = (*_replay_notes(old, version, columns), *fresh.notes)
    return shaped(replace(fresh, notes=notes), plans, limits, version.stages)


def _typed_like(sheet: Sheet, before: Sheet) -> Sheet:
    """With the kinds, orders and merged spellings that the earlier table had."""
    for name in map(str, sheet.frame.columns.intersection(before.frame.columns)):
        earlier = before.frame[name]
        kind = kind_of(earlier)
        traits = column_class(kind)
        if earlier.isna().all():
            continue
        if kind != kind_of(sheet.frame[name]):
            sheet = change_kind(sheet, name, kind)
        if not traits.has_levels:
            continue
        sheet = spelt_like(sheet, before, name)
        if traits.has_direction and not sheet.frame[name].cat.categories.equals(earlier.cat.categories):
            # A level that nobody has this time keeps its place, which is part of every distance.
            levels = earlier.cat.categories.append(sheet.frame[name].cat.categories).unique()
            sheet = sheet.with_column(name, sheet.frame[name].cat.set_categories(levels))
    return sheet


def _replay_notes(old: Analysis, new: Version, columns: Mapping[str, str | None]) -> list[str]:
    version = old.version
    steps = f"{counted(len(version.stages), 'step')}, " if version.stages else ""
    notes = [f"It takes the place of {old.name}, with the same reading options, {steps}roles and settings."]
    edits = version.edits + sum(each.is_of_a_row for plan in version.plans for each in plan.amendments)
    notes.append(
        f"Cells edited and rows added by hand are not replayed{f' (you made {edits:,} such)' if edits else ''}."
    )
    if mapped := [f"{quoted(theirs)} as {quoted(ours)}" for ours, theirs in columns.items() if theirs]:
        notes.append(f"Taken under their earlier names: {listing(mapped, most=_MOST_MISSING)}.")
    if lacking := [quoted(ours) for ours, theirs in columns.items() if not theirs]:
        notes.append(f"The file lacks {listing(lacking, most=_MOST_MISSING)}, so the analysis goes on without.")
    if added := [quoted(name) for name in new.names if name not in version.kinds]:
        notes.append(f"New in this file, and ignored until given a role: {listing(added)}.")
    for name, order in version.unshaped.orders.items():
        if unplaced := new.unshaped.orders.get(name, [])[len(order) :]:
            notes.append(f"New in {quoted(name)}, and put last in its order: {listing(map(quoted, unplaced))}.")
    return notes


def _carry_roles(old: Analysis, new: Analysis) -> None:
    """A step suggests roles afresh for the columns that it makes."""
    if new.target != old.target:
        new.choices[TARGET] = old.target if old.target in new.version.kinds else ""
    before = old.roles()
    for name, role in new.roles().items():
        if role != (wanted := before.get(name, Role.IGNORED)):
            new.choices["columns", "roles", name] = wanted.value
