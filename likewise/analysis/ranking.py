"""Cases in order of their chance of an outcome, and where to cut the list."""

from typing import Any

import numpy as np
import pandas as pd

from engine.compute import Ints, Progress
from engine.errors import InputError
from engine.files import Sheet
from engine.neighbors import RankedList
from engine.validation import Cutoff
from engine.words import exact
from likewise.analysis.case_cells import plain
from likewise.analysis.neighbors import NeighborResult
from likewise.analysis.settings import Amount, Choice, Whole

_REASONS = 3


class Ranking:
    """Of the uploaded new cases if they are in use, and otherwise of the stored rows, by held-out chances."""

    def __init__(self, result: NeighborResult) -> None:
        self._result = result
        choices = result.analysis.choices
        target = result.target
        self._classes = dict(zip(map(exact, target.classes), target.classes, strict=True))
        rarest = exact(target.classes[int(target.class_counts.argmin())])
        self.outcome = Choice(choices, ("ranking", "outcome"), rarest, self._classes)
        self.cut_by = Choice(choices, ("ranking", "cut_by"), "count", ("count", "profit"))
        self.cost = Amount(choices, ("ranking", "cost"), 1.0)
        self.worth = Amount(choices, ("ranking", "worth"), 5.0)
        self.is_of_new_cases = result.case.file is not None

    @property
    def outcome_label(self) -> Any:
        return plain(self._classes[self.outcome.value])

    @property
    def ranked(self) -> RankedList:
        result = self._result
        file = result.case.file

        def rank(progress: Progress) -> RankedList:
            cases = result.case.uploaded.conformed().frame.iloc[self._sound_cases()] if file else None
            return result.whole_model.rank(self.outcome_label, cases, progress)

        return result.for_settings("ranking", (self.outcome.value, file and file.serial), rank)

    @property
    def count(self) -> Whole:
        rows = max(self.ranked.gains.rows, 1)
        return Whole(self._result.analysis.choices, ("ranking", "count"), max(1, round(rows / 10)), 1, rows)

    @property
    def unranked(self) -> int:
        """New cases that cannot be read or are blank; or the earliest stored rows, which have none to go by."""
        return len(self._sheet.frame) - len(self.ranked.table)

    def cutoff(self) -> Cutoff:
        gains = self.ranked.gains
        if self.cut_by.value == "profit":
            return gains.best_cutoff(self.cost.value, self.worth.value)
        return gains.top(self.count.value)

    def listing(self, most: int) -> pd.DataFrame:
        """The top of the list, for reading: each row's name and what was worked out come first."""
        rows = self._sheet.take(self._positions()[:most])
        added = self._added_columns(slice(most))
        added.insert(1, self._number_title, rows.frame.index)
        listed = rows.beside(added, before=True).frame
        naming = [name for name in self._result.problem.row_names.columns if name in rows.frame]
        return listed[list(dict.fromkeys([listed.columns[0], *naming, *listed.columns]))]

    def names(self, most: int) -> list[str]:
        """Of the top of the list."""
        positions = self._positions()[:most]
        if self.is_of_new_cases:
            return [self._result.case.uploaded.name(position + 1) for position in positions]
        return list(self._result.problem.row_names.all_in_full((positions + 1).tolist()).values())

    def summary(self, most: int) -> pd.DataFrame:
        """The top of the list by name, with only the chances and the first reason."""
        added = self._added_columns(slice(most))
        added.insert(1, self._number_title, self.names(most))
        return added.drop(columns="above the cut-off").iloc[:, :4]

    def whole(self) -> Sheet:
        """Every row with its own cells as typed, best first; those without a rank come last."""
        ranked = self._positions()
        rest = np.setdiff1d(np.arange(len(self._sheet.frame)), ranked)
        added = self._added_columns(slice(None)).astype({"rank": "Int64"}).reindex(range(len(ranked) + len(rest)))
        rows = self._sheet.take(np.concatenate([ranked, rest]))
        added.insert(1, self._number_title, rows.frame.index)
        return rows.beside(added)

    @property
    def chance_title(self) -> str:
        return f"chance of {self.outcome.value}"

    @property
    def _number_title(self) -> str:
        return "case" if self.is_of_new_cases else "row"

    @property
    def _sheet(self) -> Sheet:
        file = self._result.case.file
        return file.sheet if file else self._result.problem.version.sheet

    def _sound_cases(self) -> Ints:
        cases = self._result.case.uploaded.conformed()
        is_sound = (cases.problems == "").to_numpy() & ~self._result.whole_model.blank_rows(cases.frame)
        if not is_sound.any():
            raise InputError("No case in the file can be answered, so there is nothing to rank.")
        return np.flatnonzero(is_sound)

    def _positions(self) -> Ints:
        positions = self.ranked.table["position"].to_numpy(np.int64)
        return self._sound_cases()[positions] if self.is_of_new_cases else positions

    def _added_columns(self, places: slice) -> pd.DataFrame:
        table = self.ranked.table.reset_index(drop=True)
        # The cut-off counts the rows whose outcome is known; those among them whose is not yet go with them.
        counts = table["actual"].notna() if "actual" in table else pd.Series(True, table.index)
        is_taken = counts.cumsum().shift(fill_value=0) < self.cutoff().rows
        shown = table.iloc[places]
        columns = {"rank": shown["rank"], self.chance_title: shown["chance"]}
        columns["above the cut-off"] = is_taken.iloc[places].map({True: "yes", False: "no"})
        return pd.DataFrame(columns).join(self._reasons(places, shown))

    def _reasons(self, places: slice, shown: pd.DataFrame) -> pd.DataFrame:
        """A plain model has no reason to give but its matches."""
        found = self.ranked.reasons(places, _REASONS)
        if found.empty:
            had, matches = (shown[name].astype(int).astype(str) for name in ("matches_with_outcome", "matches"))
            return pd.DataFrame({"reason": had + " of its " + matches + f" matches are {self.outcome.value}"})
        parts = zip(found["column"], found["value"], found["effect"], strict=True)
        found["words"] = [
            f"{'for' if effect > 0 else 'against'}: {name} is {exact(value)}" for name, value, effect in parts
        ]
        found["number"] = found.groupby("place").cumcount() + 1
        return found.pivot(index="place", columns="number", values="words").add_prefix("reason ")
