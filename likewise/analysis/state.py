"""One person's work on one table: the table, what was chosen, and the results kept for reuse."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from engine.columns import Kind, Role
from engine.errors import InputError
from engine.files import Table
from likewise.analysis.history import History
from likewise.analysis.results import Results
from likewise.analysis.settings import Choices, Path
from likewise.analysis.shaping import compacted
from likewise.analysis.tables import CasesFile, LearnedState, SecondTable, Upload, Version, next_serial

TARGET = ("columns", "target")  # Empty text for none.
PREDICTS_GROUPS = ("columns", "predicts_groups")
_ROLES = {role.value for role in Role} - {Role.TARGET.value}


class Fact(NamedTuple):
    label: str
    text: str


Facts = dict[str, Fact]  # By a setting's name, or another identifier that no rewording changes.


@dataclass(eq=False)
class Analysis:
    name: str
    version: Version
    choices: Choices = field(default_factory=dict)
    cases_file: CasesFile | None = None
    upload: Upload | None = None
    reading: Table | None = None  # The options that reading the upload came to, without its rows.
    reading_options: Mapping[str, Any] = field(default_factory=dict)  # Those that the person gave.
    aliases: Mapping[str, str] = field(default_factory=dict)  # The column that a name in a newer file stood for.
    recast: dict[str, Kind] = field(default_factory=dict)  # Columns given another kind than the reader's.
    example: str | None = None
    history: History = field(default_factory=History)
    open_parts: dict[str, Any] = field(default_factory=dict)  # Which tab and which folds each page has open.
    pages_seen: tuple[str, ...] = ()  # Each once, the latest last.
    saved_learning: LearnedState | None = None  # From the file that it was opened from.
    second_tables: Mapping[str, SecondTable] = field(default_factory=dict)  # By purpose. Replaced, never changed.
    most_linked_rows: int | None = None  # Set by a server that is short of memory.
    results: Results = field(default_factory=Results, init=False)
    serial: int = field(default_factory=next_serial, init=False)

    @property
    def frame(self) -> pd.DataFrame:
        return self.version.frame

    @property
    def has_own_data(self) -> bool:
        """Whether it holds cells that did not come with the app."""
        has_own_cases = self.cases_file is not None and bool(self.cases_file.name)
        has_own_tables = any(not table.is_bundled for table in self.second_tables.values())
        return self.example is None or not self.version.is_as_read or has_own_cases or has_own_tables

    @property
    def target(self) -> str | None:
        chosen = self.choices.get(TARGET)
        if chosen == "" or (isinstance(chosen, str) and chosen in self.version.kinds):
            return chosen or None
        return next((name for name, each in self.version.suggestions.items() if each.role == Role.TARGET), None)

    def roles(self) -> dict[str, Role]:
        giving_away = set(self.made_with_the_target())
        roles = {name: self._role_unless_target(name, name in giving_away) for name in self.version.kinds}
        if (target := self.target) is not None:
            roles[target] = Role.TARGET
        return roles

    def made_with_the_target(self) -> list[str]:
        """The columns that a step ties to the target. They are ignored unless the person gives them a role."""
        target = self.target
        return self.version.lineage.giving_away(target) if target and self.version.stages else []

    def with_role(self, wanted: Role) -> list[str]:
        return [name for name, role in self.roles().items() if role == wanted]

    def features(self) -> list[str]:
        if not (names := self.with_role(Role.FEATURE)):
            raise InputError("No column can be compared; on the Data page, make at least one a feature.")
        return names

    def set_target(self, name: str | None) -> None:
        with self.change("the change of target"):
            self.choices[TARGET] = name or ""
            self.choices.pop(PREDICTS_GROUPS, None)

    def forget_section(self, section: Path) -> None:
        for path in [path for path in self.choices if path[: len(section)] == section]:
            del self.choices[path]

    def set_role(self, name: str, role: Role) -> None:
        if role == Role.TARGET:
            self.set_target(name)
        else:
            self.set_roles([name], role)

    def set_roles(self, names: list[str], role: Role) -> None:
        """Any role but the target's, as one step."""
        with self.change(f"the new role of {' and '.join(names)}"):
            for name in names:
                if name == self.target:
                    self.choices[TARGET] = ""
                self.choices["columns", "roles", name] = role.value

    def keep_second_table(self, purpose: str, table: SecondTable | None) -> None:
        """None takes it away. Inside `change`, this can be undone."""
        others = {key: kept for key, kept in self.second_tables.items() if key != purpose}
        self.second_tables = others | ({purpose: table} if table else {})

    @contextmanager
    def change(self, what: str) -> Iterator[None]:
        """Whatever the block does to the tables, the new cases and the choices becomes one step to undo."""
        version = self.version
        cases_file = self.cases_file
        second_tables = self.second_tables
        before = dict(self.choices)
        yield
        after = dict(self.choices)
        touched = {path for path in before | after if before.get(path, ...) != after.get(path, ...)}
        if self.version is not version:
            self.results.drop()
        has_other_files = self.cases_file is not cases_file or self.second_tables != second_tables
        if touched or self.version is not version or has_other_files:
            earlier = _part(before, touched)
            self.history.record(_Change(what, self, version, cases_file, second_tables, touched, earlier))

    def compact(self) -> None:
        """Hold the same table in less memory, which takes a moment."""
        self.version = compacted(self.version)

    def copy(self, history: History) -> "Analysis":
        """One that can be changed apart from this. The tables are never changed in place, so they are shared."""
        own: dict[str, Any] = {"choices": dict(self.choices), "open_parts": dict(self.open_parts)}
        return replace(self, history=history, **own)

    def _role_unless_target(self, name: str, gives_target_away: bool) -> Role:
        chosen = self.choices.get(("columns", "roles", name))
        if isinstance(chosen, str) and chosen in _ROLES:
            return Role(chosen)
        suggested = self.version.suggestions[name].role
        if suggested in (Role.FEATURE, Role.TARGET):
            return Role.IGNORED if gives_target_away else Role.FEATURE
        return suggested


@dataclass(eq=False)
class _Change:
    """It holds only the choices that it touched, so undoing it leaves later slider moves alone."""

    change: str
    analysis: Analysis
    version: Version
    cases_file: CasesFile | None
    second_tables: Mapping[str, SecondTable]
    touched: set[Path]
    choices: Choices

    def concerns(self, analysis: object) -> bool:
        return analysis is self.analysis

    def swap(self) -> None:
        analysis = self.analysis
        if analysis.version is not self.version:
            analysis.results.drop()
        analysis.version, self.version = self.version, analysis.version
        analysis.cases_file, self.cases_file = self.cases_file, analysis.cases_file
        analysis.second_tables, self.second_tables = self.second_tables, analysis.second_tables
        present = _part(analysis.choices, self.touched)
        for path in present:
            del analysis.choices[path]
        analysis.choices.update(self.choices)
        self.choices = present


def _part(choices: Choices, paths: set[Path]) -> Choices:
    return {path: choices[path] for path in paths if path in choices}
