"""The groups, what they are like, and the table with its groups."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from engine.columns import Encoded, encode
from engine.compute import TIE, Ints, Progress
from engine.errors import InputError
from engine.files import Sheet
from engine.kmeans import (
    KMeans,
    Leaning,
    Profile,
    Sweep,
    Trait,
    go_together,
    group_rules,
    in_like_units,
    profile,
    typical_and_odd,
)
from engine.ranking import top_in_order
from likewise.analysis.file_cases import ALL_BLANK
from likewise.analysis.group_names import GROUP_NAMES, NO_GROUP, GroupNames
from likewise.analysis.new_case import NewCase
from likewise.analysis.segment_settings import MOST_GROUPS, SegmentSettings
from likewise.analysis.settings import Choice, Setting, Whole
from likewise.analysis.state import Analysis
from likewise.analysis.suggested_names import suggested_names

T = TypeVar("T")
Rows = Sequence[int] | Ints | slice  # Positions.

_FAR = 2
_FAR_FROM_ALL = "Far from every group: over twice as far from its centre as any stored row is."


@dataclass(frozen=True)
class Distinctness:
    silhouette: float
    rows_measured: int
    beats_noise: bool


class SegmentResult:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.settings = SegmentSettings(analysis)
        self.most_tried = Whole(
            analysis.choices, ("view", "most_groups"), 15 if self.settings.is_by_terms else 10, 2, MOST_GROUPS
        )

    @cached_property
    def space_key(self) -> str:
        return repr((self.analysis.version.serial, self.settings.columns.value, self.settings.preparation))

    @cached_property
    def key(self) -> str:
        settings = self.settings
        return self.space_key + repr((settings.keywords, settings.from_labels and settings.labels.value))

    @cached_property
    def case(self) -> NewCase:
        return NewCase(self.analysis, self.analysis.version, self.settings.columns.value)

    @property
    def model(self) -> KMeans:
        return self.kept("groups", None, self._fit)

    @property
    def labels(self) -> Ints:
        """Each row's group. A row that is blank in every column that counts has NO_GROUP."""
        model = self.model
        return self.kept("labels", None, lambda _: np.where(model.blank_rows(), NO_GROUP, model.labels_))

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=self.model.k + 1)[1:]

    @property
    def shares(self) -> list[float]:
        return list(self.sizes / max(self.sizes.sum(), 1))

    @property
    def rows_without_a_group(self) -> int:
        return len(self.analysis.frame) - int(self.sizes.sum())

    @property
    def profile(self) -> Profile:
        usable = self.settings.usable
        model = self.model

        def describe(_: Progress) -> Profile:
            table = encode(self.analysis.frame[usable], self.settings.described)
            return profile(*self._forming_rows(table), model.k)

        return self.kept("profile", tuple(usable), describe)

    @cached_property
    def names(self) -> list[str]:
        """The person's, or else those suggested."""
        version = self.analysis.version
        suggested = self.kept(
            "suggested names", self.settings.is_basket, lambda _: suggested_names(self._traits, version)
        )
        given = self.group_names.follow()
        return [given.get(group, name) for group, name in enumerate(suggested)]

    @property
    def group_names(self) -> GroupNames:
        return GroupNames(self.analysis.choices, self.labels)

    @cached_property
    def titles(self) -> list[str]:
        """The names numbered, and padded so that they sort by number and keep their colours as classes."""
        width = len(str(self.model.k))
        return [f"{number:0{width}}. {name}" for number, name in enumerate(self.names, 1)]

    def name_settings(self) -> list[Setting[str]]:
        return [_Name({}, (*GROUP_NAMES, str(group)), name, self, group) for group, name in enumerate(self.names)]

    def group_choice(self) -> Choice[int]:
        return Choice(self.analysis.choices, ("view", "group"), 0, range(self.model.k))

    def as_classes(self) -> pd.Categorical:
        return pd.Categorical.from_codes(self.labels, pd.Index(self.titles, dtype="str"))

    def distinctness(self) -> Distinctness:
        def judge(_: Progress) -> Distinctness:
            silhouettes = self.model.silhouettes()
            return Distinctness(float(silhouettes.mean()), len(silhouettes), self.model.beats_noise())

        return self.kept("distinctness", None, judge)

    def sweep(self) -> Sweep:
        most = self.most_tried.value
        model = self.model
        key = (self.space_key, most, model.seed)
        return self.analysis.results.long("group sweep", key, lambda progress: model.sweep(most, progress))

    def stability(self) -> float:
        return self.kept("stability", None, self.model.stability)

    @property
    def columns_in_like_units(self) -> list[str]:
        """Of the numbers that form the groups, those that can be ranked against each other."""
        numbers = self.settings.numbers
        if self.settings.is_basket:
            return numbers
        version = self.analysis.version
        key = (version.serial, tuple(numbers))
        return self.analysis.results.quick("like units", key, lambda: in_like_units(version.frame[numbers]))

    def most_telling(self, names: list[str], most: int) -> list[str]:
        """The number columns that differ most between groups, in table order."""
        largest = self.profile.deviations[names].abs().max().fillna(0).to_numpy()
        return [names[at] for at in top_in_order(largest, most)]

    @property
    def mixed_groups(self) -> list[int]:
        """Those of texts or tags that no few words cover, which hold whatever fits no other group."""
        return [group for group, own in enumerate(self._traits) if own and own[0].leaning == Leaning.MIXED]

    def named_numbers(self, most: int) -> list[str]:
        """Those that the suggested names speak of, so that a reader can check them; or else the most telling."""
        numbers = self.settings.numbers
        by_place = [trait for place in zip_longest(*self._traits) for trait in place if trait]
        named = list(dict.fromkeys(str(trait.column) for trait in by_place if trait.column in numbers))[:most]
        return [name for name in numbers if name in named] or self.most_telling(numbers, most)

    def rules(self) -> pd.DataFrame:
        model = self.model
        return self.kept("group rules", None, lambda _: group_rules(*self._forming_rows(model.prepared.table), model.k))

    def pairs(self) -> pd.DataFrame:
        numbers = self.settings.numbers
        is_basket = self.settings.is_basket
        return self.kept("pairs", is_basket, lambda _: go_together(self.analysis.frame[numbers], is_basket))

    def members(self, group: int) -> Ints:
        return np.flatnonzero(self.labels == group)

    def typical_and_odd(self, group: int) -> tuple[Ints, Ints]:
        return typical_and_odd(self.model.groups.misses, self.labels, group)

    def grouped(self, rows: Rows = slice(None)) -> Sheet:
        """The person's rows, whole and in order, with their group."""
        positions: Any = rows
        return self.analysis.version.sheet.take(rows).beside(self._group_columns(self.labels[positions]))

    def grouped_and_filled(self, rows: slice = slice(None)) -> Sheet:
        """Where the groups began from a label column, that column is added as the groups would fill it."""
        if not self.settings.from_labels:
            return self.grouped(rows)
        name = self.settings.labels.value
        labels = self.analysis.frame[name]
        filled = {
            f"{name}, blanks filled": self.model.fill_labels(labels)[rows],
            f"{name}, by group": self.model.fill_labels(labels, overwrite=True)[rows],
        }
        return self.grouped(rows).beside(pd.DataFrame(filled))

    def case_group(self) -> tuple[int, "pd.Series[float]"]:
        """The new case's group, and its distance from each centre."""
        model = self.model
        case = self.case.frame
        if model.blank_rows(case).all():
            raise InputError(f"{ALL_BLANK} Fill in a column, or pick another case.")
        return int(model.predict(case)[0]), model.distances(case).iloc[0]

    def answers(self, rows: slice = slice(None)) -> pd.DataFrame:
        """For the cases of the uploaded file."""
        model = self.model
        farthest_row = model.prepared.table.take(np.array([model.groups.misses.argmax()]))
        # Where every stored row lies on a centre, there is no distance to go by.
        far = _FAR * model.distances(farthest_row).to_numpy().min() if model.inertia_ > TIE else np.inf

        def assign(cases: pd.DataFrame) -> pd.DataFrame:
            distances = model.distances(cases).rename(columns=lambda group: f"distance to {group + 1}")
            flags = np.where(distances.min(axis="columns") > far, _FAR_FROM_ALL, "")
            return self._group_columns(model.predict(cases)).set_axis(cases.index).join(distances).assign(flags=flags)

        return self.case.uploaded.answers(rows, assign, model.blank_rows)

    def kept(self, task: str, key: Hashable, work: Callable[[Progress], T]) -> T:
        return self.analysis.results.long(task, (self.key, key), work)

    @property
    def _traits(self) -> list[list[Trait]]:
        settings = self.settings
        return self.kept(
            "traits", settings.is_basket, lambda _: self.profile.traits(settings.compared, settings.is_basket)
        )

    def _fit(self, progress: Progress) -> KMeans:
        frame = self.analysis.frame
        settings = self.settings
        if not settings.columns.value:
            raise InputError("No column forms the groups; choose at least one.")
        labels = frame[settings.labels.value] if settings.from_labels else None
        return KMeans(**settings.keywords).fit(frame[settings.columns.value], labels, progress)

    def _forming_rows(self, table: Encoded) -> tuple[Encoded, Ints]:
        """Those rows of a table that formed the groups, and their groups."""
        rows = self.model.prepared.forming
        return table if len(rows) == len(table) else table.take(rows), self.model.labels_[rows]

    def _group_columns(self, labels: Ints) -> pd.DataFrame:
        numbers = pd.Series(labels + 1, dtype="Int64").mask(labels == NO_GROUP)
        names = np.array([*self.names, None], object)
        return pd.DataFrame({"group": numbers, "group name": names[labels]})


@dataclass(frozen=True, eq=False)
class _Name(Setting[str]):
    result: SegmentResult
    group: int

    def allows(self, value: Any) -> bool:
        return isinstance(value, str)

    def set(self, value: str) -> None:
        self.result.group_names.give(self.group, value)


def carry_group_names(old: Analysis, new: Analysis) -> None:
    """Names are tied to rows by number, and a corrected file may have moved its rows. The old centres find them."""
    if not new.choices.pop(GROUP_NAMES, None):
        return
    with suppress(InputError):
        groups = SegmentResult(old)
        carried = GroupNames(new.choices, groups.model.predict(new.frame))
        for group, name in groups.group_names.given().items():
            carried.give(group, name)
