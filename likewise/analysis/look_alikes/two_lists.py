"""A table matched with a second list: the pairing of their columns, the join, and what is left over."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Progress
from engine.errors import InputError
from engine.files import Sheet
from engine.linkage import Matches, Paired, compared_together, match_lists, pair_columns
from engine.words import unused_name
from likewise.analysis.look_alikes.decisions import carry_to_second_list
from likewise.analysis.look_alikes.pairs import PairResult
from likewise.analysis.look_alikes.question import TWO_LISTS
from likewise.analysis.settings import Several, Switch
from likewise.analysis.state import Analysis
from likewise.analysis.tables import SecondTable


def second_list(analysis: Analysis) -> SecondTable | None:
    return analysis.second_tables.get(TWO_LISTS)


def keep_second_list(analysis: Analysis, table: SecondTable | None) -> None:
    """As one step to undo. None takes it away."""
    with analysis.change(f"the upload of {table.name}" if table else "removing the second list"):
        earlier = second_list(analysis)
        analysis.keep_second_table(TWO_LISTS, table)
        if earlier and table and earlier.sheet.frame.columns.equals(table.sheet.frame.columns):
            carry_to_second_list(analysis, earlier.sheet, table.sheet)
        else:
            analysis.forget_section((TWO_LISTS,))


class ListResult(PairResult[Matches]):
    question = TWO_LISTS

    def __init__(self, analysis: Analysis, second: SecondTable) -> None:
        super().__init__(analysis, second.sheet, second.sheet.frame.index)
        self.second = second
        self.one_to_one = Switch(analysis.choices, (TWO_LISTS, "one_to_one"), False)
        self._tables = (analysis.version.serial, second.serial)
        suggested = analysis.results.quick(
            "paired columns",
            (self._tables, tuple(self.usable)),
            lambda: pair_columns(self.left.frame[self.usable], self.right.frame),
        )
        theirs = list(map(str, self.right.frame.columns))
        self.partners = {
            name: Several(
                analysis.choices, (TWO_LISTS, "columns", name), list(map(str, suggested.get(name, []))), theirs
            )
            for name in analysis.version.names
        }

    @cached_property
    def pairing(self) -> dict[Any, Any]:
        return {name: partners.value for name, partners in self.partners.items() if partners.value}

    @cached_property
    def compared(self) -> list[Paired]:
        return compared_together(self.pairing)

    @property
    def found(self) -> Matches:
        self.check_size(len(self.left.frame) + len(self.right.frame))
        if not self.pairing:
            raise InputError("No column is paired with one of the second list; pair some in the sidebar.")
        results = self.analysis.results
        key = (self._tables, repr(self.pairing), self.one_to_one.value)

        def learn(progress: Progress) -> Matches:
            return match_lists(self.left.frame, self.right.frame, self.one_to_one.value, self.pairing, progress)

        learned = results.long("two lists", key, learn)
        return results.quick("partners", (key, repr(self.keywords)), lambda: learned.with_settings(**self.keywords))

    @cached_property
    def unmatched(self) -> pd.DataFrame:
        """The left rows that have no partner, each with its nearest, the most alike first."""
        pairs = self.found.pairs
        return pairs[~pairs["is_match"] & pairs["right"].notna()].sort_values("score", ascending=False, kind="stable")

    @property
    def shared_partners(self) -> int:
        """How many rows of the second list are the partner of several."""
        return int((self.matches["right"].value_counts() > 1).sum())

    def joined(self) -> Sheet:
        """Every row of the table, beside its partner's cells."""
        pairs = self.found.pairs
        partners = pairs["right"].where(pairs["is_match"]).astype("Int64")
        verdicts = {
            "match": np.where(pairs["is_match"], "match", "no match"),
            "chance": pairs["similarity"].where(pairs["is_match"]).round(4),
            "row in second list": partners,
        }
        sheet = self.left.beside(pd.DataFrame(verdicts))
        names: list[str] = []
        for name in map(str, self.right.frame.columns):
            taken = [*sheet.frame.columns, *names]
            names.append(name if unused_name(name, taken) == name else unused_name(f"{name} (second list)", taken))

        def added(cells: pd.DataFrame) -> pd.DataFrame:
            # Beside a blank, long whole numbers would lose their last digits.
            whole = dict.fromkeys(cells.select_dtypes("integer").columns, "Int64")
            aligned = cells.astype(whole).reindex(partners.fillna(0).to_numpy(np.int64))
            return aligned.set_axis(sheet.frame.index).set_axis(names, axis="columns")

        frame = pd.concat([sheet.frame, added(self.right.frame)], axis="columns")
        return replace(sheet, frame=frame, cells=pd.concat([sheet.cells, added(self.right.texts())], axis="columns"))

    def left_over(self) -> tuple[Sheet, Sheet]:
        """The rows of each list that have no partner."""
        left = np.flatnonzero(~self.left.frame.index.isin(self.matches["left"]))
        right = np.flatnonzero(~self.right.frame.index.isin(self.matches["right"]))
        return self.left.take(left), self.right.take(right)
