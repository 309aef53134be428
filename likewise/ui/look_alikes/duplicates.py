"""Which rows are the same thing?"""

from functools import partial
from typing import Any

import streamlit as st

from engine.words import counted
from likewise.analysis import Analysis
from likewise.analysis.look_alikes.duplicates import DuplicateResult
from likewise.ui.blocks import Blocks, Controls, Fold, Text
from likewise.ui.controls import Control, Multiple, Select, Toggle, fold
from likewise.ui.look_alikes import weighing
from likewise.ui.look_alikes.pair_story import OfPairs
from likewise.ui.python_tab import call
from likewise.ui.story import Program, Views
from likewise.ui.tables import SHOWN_ROWS, first_rows

_RULES = {
    "fullest": "The one with fewest blanks",
    "first": "The first",
    "last": "The last",
    "highest": "The latest or highest",
    "lowest": "The earliest or lowest",
}


class FindDuplicates(OfPairs):
    result: DuplicateResult
    sides = ("row", "row")

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.result = DuplicateResult(analysis)

    def own_controls(self) -> list[Control[Any]]:
        return [Multiple(self.result.columns, "Columns to go by")]

    def draw_own_controls(self) -> None:
        if opened := fold(self.analysis, "Columns"):
            with opened:
                st.caption("A column that only numbers the rows is left out, even if it is chosen here.")
                self.own_controls()[0].draw()

    def question(self) -> str:
        return "Which rows are the same thing?"

    def answer(self) -> str:
        if pairs := self.result.pair_count:
            return f"{counted(pairs, 'pair looks', 'pairs look')} like the same thing{self.at_the_cutoff()}"
        return f"No duplicates among {counted(len(self.analysis.frame), 'row')}{self.at_the_cutoff()}"

    def lead(self) -> Blocks:
        result = self.result
        if groups := result.group_count:
            yield Text(
                f"{int((result.sizes > 1).sum()):,} rows fall into {counted(groups, 'group')}. Keeping one row of each "
                f"leaves {result.distinct_rows:,} of {len(self.analysis.frame):,}. Your table stays as it is."
            )
        if repeats := result.found.repeats_by_chance:
            yield Text(
                f"{counted(repeats, 'row repeats', 'rows repeat')} an earlier one in every column compared, but with "
                "so little to tell the rows apart, chance would do that."
            )
        if repeats or result.join_identical.value:
            yield Controls([Toggle(result.join_identical, "Count identical rows as duplicates anyway")], 320)
        yield from self.set_aside()

    def workings(self) -> Views:
        return {
            "See the groups": self._groups,
            "Download a clean table": self._cleaned,
            "See how it weighs": partial(weighing.how_it_weighs, self.result),
        }

    def program(self) -> Program:
        result = self.result
        by = f", by=table[{result.by.value!r}]" if result.keeps_by_a_column else ""
        lines = [
            f"found = {call('find_duplicates', f'table[{result.compared_names!r}]', **result.keywords)}",
            "print(found.pairs[found.pairs['is_match']])",
            "groups = found.groups",
            f"cleaned = table.loc[found.kept({result.keep.value!r}{by})]",
        ]
        if result.fill.value:
            lines += [
                "for name in found.columns['column']:",
                f"    cleaned[name] = table.loc[found.donors(name, {result.keep.value!r}{by}), name].array",
            ]
        return Program(["find_duplicates"], lines)

    def _groups(self) -> Blocks:
        result = self.result
        if not result.group_count:
            yield Text("Every row stands alone.")
            return
        positions = result.duplicated_positions()
        shown = f"The first {SHOWN_ROWS} of the rows" if len(positions) > SHOWN_ROWS else "The rows"
        yield Text(f"{shown} that have a duplicate, group by group. A group goes by the number of its first row.")
        yield first_rows("duplicate rows", result.grouped(before=True).take(positions))
        yield Fold("List the pairs", partial(self.listed, "pairs", result.matches))

    def _cleaned(self) -> Blocks:
        result = self.result
        controls: list[Control[Any]] = [Select(result.keep, "From each group, keep", _RULES)]
        if result.keeps_by_a_column:
            controls.append(Select(result.by, "In the column"))
        yield Controls([*controls, Toggle(result.fill, "Fill its blanks from the others")], 240)
        yield Text(f"One row a group: {counted(result.distinct_rows, 'row')}", "heading")
        yield first_rows("cleaned table", result.cleaned())
        yield Text(f"Every row, with its group: {counted(len(self.analysis.frame), 'row')}", "heading")
        yield first_rows("table with groups", result.grouped())
