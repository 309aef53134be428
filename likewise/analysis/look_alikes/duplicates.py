"""The duplicates in a table, and the table with its groups or cleaned of them."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import column_class
from engine.compute import Ints
from engine.errors import InputError
from engine.files import Sheet
from engine.linkage import RULES, Duplicates, Paired, find_duplicates
from likewise.analysis.look_alikes.pairs import PairResult
from likewise.analysis.look_alikes.question import DUPLICATES
from likewise.analysis.settings import Choice, Several, Switch
from likewise.analysis.state import Analysis

_RULES_BY_A_COLUMN = ("highest", "lowest")


class DuplicateResult(PairResult[Duplicates]):
    question = DUPLICATES

    def __init__(self, analysis: Analysis) -> None:
        version = analysis.version
        super().__init__(analysis, version.sheet, version.row_ids)
        choices = analysis.choices
        self.columns = Several(choices, (DUPLICATES, "columns"), self.usable, version.names)
        ordered = [name for name, kind in version.kinds.items() if column_class(kind).has_direction]
        dates = [name for name in ordered if version.frame[name].dtype.kind == "M"]
        rules = [rule for rule in RULES if ordered or rule not in _RULES_BY_A_COLUMN]
        self.keep = Choice(choices, (DUPLICATES, "keep"), RULES[0], rules)
        self.by = Choice(choices, (DUPLICATES, "by"), ["", *ordered, *dates][-1], ordered)
        self.fill = Switch(choices, (DUPLICATES, "fill"), False)
        self.join_identical = Switch(choices, (DUPLICATES, "join_identical"), False)

    @property
    def keywords(self) -> dict[str, Any]:
        return super().keywords | ({"join_identical": True} if self.join_identical.value else {})

    @cached_property
    def compared(self) -> list[Paired]:
        return [each for each in self.shown if each.name in self.columns.value]

    @cached_property
    def shown(self) -> list[Paired]:
        return [Paired([name], [name]) for name in self.analysis.version.names]

    @property
    def compared_names(self) -> list[str]:
        """In the table's order, so that the order of picking them changes nothing."""
        return [each.name for each in self.compared]

    @property
    def found(self) -> Duplicates:
        self.check_size(len(self.left.frame))
        if not (names := self.compared_names):
            raise InputError("No column is compared; choose at least one in the sidebar.")
        results = self.analysis.results
        key = (self.analysis.version.serial, tuple(names))
        learned = results.long(
            "duplicates", key, lambda progress: find_duplicates(self.left.frame[names], progress=progress)
        )
        return results.quick(
            "duplicate groups", (key, repr(self.keywords)), lambda: learned.with_settings(**self.keywords)
        )

    @cached_property
    def sizes(self) -> "pd.Series[int]":
        """By row, how many rows its group has."""
        groups = self.found.groups
        return groups.map(groups.value_counts())

    @property
    def pair_count(self) -> int:
        return int((self.sizes - 1).sum()) // 2

    @property
    def group_count(self) -> int:
        """Of those with more than one row."""
        return self.found.groups[self.sizes > 1].nunique()

    @property
    def distinct_rows(self) -> int:
        return self.found.groups.nunique()

    @property
    def keeps_by_a_column(self) -> bool:
        return self.keep.value in _RULES_BY_A_COLUMN

    def grouped(self, before: bool = False) -> Sheet:
        """The whole table. A group is known by the number of its first row."""
        is_kept = self.left.frame.index.isin(self.found.kept(**self._rule))
        added = {"group": self.found.groups, "rows in group": self.sizes, "kept": np.where(is_kept, "yes", "no")}
        return self.left.beside(pd.DataFrame(added), before)

    def duplicated_positions(self) -> Ints:
        """Of the rows that have a duplicate, one group after another."""
        return np.asarray(self.found.groups[self.sizes > 1].sort_values(kind="stable").index - 1)

    def cleaned(self) -> Sheet:
        sheet = self.left.take(self.found.kept(**self._rule).to_numpy() - 1)
        for name in self.found.columns["column"] if self.fill.value else ():
            given = self.left.select([name]).take(self.found.donors(name, **self._rule).to_numpy() - 1)
            typed = given.cells[name].set_axis(sheet.frame.index) if name in given.cells else None
            sheet = sheet.with_column(name, given.frame[name].set_axis(sheet.frame.index), typed)
        return sheet

    @property
    def _rule(self) -> dict[str, Any]:
        return {"keep": self.keep.value, "by": self.left.frame[self.by.value] if self.keeps_by_a_column else None}
