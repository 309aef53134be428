"""What the methods that predict are given: rows, the features to go by, and the target."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from engine.columns import Column, Declared, Encoded, Kind, Role, column_class, encode, encode_target, is_estimated
from engine.errors import InputError
from engine.validation import by_relevance
from engine.words import unused_name
from likewise.analysis.file_cases import Derivation
from likewise.analysis.new_case import NewCase
from likewise.analysis.row_names import RowNames
from likewise.analysis.segments import SegmentResult
from likewise.analysis.settings import Choice, Switch
from likewise.analysis.state import PREDICTS_GROUPS, TARGET, Analysis
from likewise.analysis.tables import Version

THE_GROUPS = "\0groups"  # No column can have this name.


@dataclass(frozen=True, eq=False)
class Problem:
    analysis: Analysis
    version: Version
    features: list[str]
    target: str | None
    labels: list[str]
    derivation: Derivation | None = None  # Only where the target is the groups.

    @property
    def frame(self) -> pd.DataFrame:
        return self.version.frame

    @property
    def predicts_groups(self) -> bool:
        return self.derivation is not None

    @cached_property
    def declared(self) -> Declared:
        return self.version.declared_for(self.features)

    @cached_property
    def compared(self) -> list[str]:
        """The features as neighbours compare them: a place stands for its latitude and longitude."""
        return [str(name) for name in self.declared.names_in(self.features)]

    def sources(self, name: str) -> list[str]:
        """The features that one of `compared` is made of."""
        return [str(source) for source in self.declared.places.get(name, [name])]

    @cached_property
    def key(self) -> str:
        return repr((self.version.serial, self.features, self.target))

    @cached_property
    def case(self) -> NewCase:
        return NewCase(self.analysis, self.version, self.features, self.derivation)

    @property
    def estimates(self) -> bool:
        """Whether the target is a number to estimate."""
        if self.target is None:
            return False
        return self.analysis.results.quick("estimates", self.key, lambda: is_estimated(self.target_column()))

    @property
    def task(self) -> str:
        return "regression" if self.estimates else "classification"

    @cached_property
    def row_names(self) -> RowNames:
        return RowNames(self.analysis)

    @property
    def ranked_features(self) -> list[str]:
        return [source for name in self.ranked_compared for source in self.sources(name)]

    @property
    def ranked_compared(self) -> list[str]:
        """Those that say most about the target first. It is the same order on every page, under any settings."""

        def rank() -> list[str]:
            table = self.encoded()
            target = encode_target(self.target_column(), len(table), self.task)
            return [self.compared[at] for at in by_relevance(table, target)]

        with suppress(InputError):
            return self.analysis.results.quick("ranked features", self.key, rank)
        return self.compared

    def traits(self, name: str) -> type[Column]:
        """What a column's kind allows."""
        return column_class(Kind.PLACE if name in self.declared.places else self.version.kinds[name])

    def can_vary(self, name: str) -> bool:
        """Whether it has values that can be tried in turn."""
        return self.declared.kind_of(name) is None and not self.traits(name).is_compound

    def target_column(self) -> "pd.Series[Any]":
        if self.target is None:
            raise InputError("There is nothing to predict; choose a column to predict.")
        return self.frame[self.target]

    def encoded(self) -> Encoded:
        """The features, encoded once for every method."""
        key = (self.version.serial, tuple(self.features))
        return self.analysis.results.quick("encoded", key, lambda: encode(self.frame[self.features], self.declared))

    def encoded_case(self, table: Encoded) -> Encoded:
        """For a model of `table`. A kept model can hold an earlier encoding of the features than `encoded` does."""
        key = (table.columns, self.case.key)
        return self.analysis.results.quick("encoded case", key, lambda: table.conform(self.case.frame))


@dataclass(frozen=True, eq=False)
class TargetChoice(Choice[str]):
    """A column, empty text for none, or THE_GROUPS. Changing it is a step that can be undone."""

    analysis: Analysis

    @classmethod
    def of(cls, analysis: Analysis) -> "TargetChoice":
        groups = [THE_GROUPS] if _predicts_groups(analysis) else []
        return cls(analysis.choices, TARGET, analysis.target or "", ["", *analysis.version.names, *groups], analysis)

    @property
    def value(self) -> str:
        return THE_GROUPS if _predicts_groups(self.analysis) else self.analysis.target or ""

    def set(self, value: str) -> None:
        if value == THE_GROUPS:
            predict_groups(self.analysis)
        else:
            self.analysis.set_target(value)


def problem_of(analysis: Analysis) -> Problem:
    labels = analysis.with_role(Role.LABEL)
    if _predicts_groups(analysis):
        return _groups_problem(SegmentResult(analysis), labels)
    return Problem(analysis, analysis.version, analysis.features(), analysis.target, labels)


def predict_groups(analysis: Analysis) -> None:
    """Make the groups the target. They are not copied into the table, so they are always the present ones."""
    with analysis.change("predicting the groups"):
        analysis.choices[PREDICTS_GROUPS] = True


def _predicts_groups(analysis: Analysis) -> bool:
    return Switch(analysis.choices, PREDICTS_GROUPS, False).value


def _groups_problem(groups: SegmentResult, labels: list[str]) -> Problem:
    """The features are what formed the groups: those columns alone, and as shares if that is how they were used."""
    analysis = groups.analysis
    sources = groups.settings.columns.value
    shared = groups.settings.numbers if groups.settings.shares.value else []
    titles = {name: unused_name(f"{name} (% of row)", analysis.version.names) for name in shared}
    target = unused_name("segment", analysis.version.names)

    def as_features(rows: pd.DataFrame) -> pd.DataFrame:
        if not shared:
            return rows
        shares = groups.model.as_shares(rows).round(2)
        return rows.assign(**{name: shares[name] for name in shared}).rename(columns=titles)

    def make_version() -> Version:
        shares = as_features(analysis.frame[sources])[list(titles.values())]
        own = analysis.version.sheet.select([*labels, *(name for name in sources if name not in shared)])
        return Version(
            own.beside(shares.assign(**{target: groups.as_classes()})), {}, declared=analysis.version.declared
        )

    version = analysis.results.quick(
        "groups as target", (groups.key, tuple(groups.titles), tuple(labels)), make_version
    )
    features = [titles.get(name, name) for name in sources]
    return Problem(analysis, version, features, target, labels, Derivation(sources, as_features))
