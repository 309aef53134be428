"""`find_duplicates`: the rows of one table that are the same thing."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import as_frame
from engine.compute import Floats, Ints, Progress, quiet, stage
from engine.errors import InputError, one_of
from engine.linkage.arrays import packed, pairs_within, sorted_set, unpacked
from engine.linkage.cleaning import donors, preference
from engine.linkage.decisions import Labels, Pairs
from engine.linkage.grouping import are_too_large, group_rows
from engine.linkage.records import Records
from engine.linkage.result import CUTOFF, Result, Settings
from engine.linkage.scoring import DOUBT, Scorer


def find_duplicates(
    X: Any,
    cutoff: float = CUTOFF,
    weights: Mapping[Any, float] | None = None,
    same: Pairs = (),
    different: Pairs = (),
    join_identical: bool = False,
    progress: Progress = quiet,
) -> "Duplicates":
    """Learn from the table itself what agreement in each column is worth, and group the rows that are one thing."""
    frame = as_frame(X, "X")
    if frame.empty:
        raise InputError("The table is empty; give one with some rows and columns.")
    columns = {str(name): cells for name, cells in frame.items()}
    if len(columns) < frame.shape[1]:
        raise InputError("X has two columns whose names are written the same; rename one.")
    records = Records.of(columns, None, stage(progress, 0, 0.15))
    scorer = Scorer.learned(records, False, stage(progress, 0.15, 1))
    settings = Settings(cutoff, {} if weights is None else weights, same, different, join_identical=join_identical)
    return Duplicates(scorer, Labels(frame.index, frame.index, 0), settings)


class Duplicates(Result):
    def with_settings(self, **changes: Any) -> "Duplicates":
        """Under other settings, without learning again."""
        return Duplicates(self._scorer, self._labels, self._settings.changed(changes, "one_to_one"))

    @cached_property
    def groups(self) -> "pd.Series[Any]":
        """For each row, the label of the first row in its group."""
        index = self._labels.left
        # Labels that repeat would run different groups together.
        labels = index[self._groups].to_flat_index() if index.is_unique else self._groups
        return pd.Series(labels, index, name="group")

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The pairs that share a group, and those that nearly do, most alike first."""
        left, right, scores = self._listed
        return self._table(left, right, scores, self._groups[left] == self._groups[right])

    @cached_property
    def doubtful(self) -> pd.DataFrame:
        """The undecided pairs that are near the cut-off, or are grouped against their own score; the closest first."""
        left, right, scores = self._listed
        margins = scores - self._least
        is_doubtful = (np.abs(margins) < DOUBT) | ((margins >= 0) != self.pairs["is_match"].to_numpy())
        at = np.flatnonzero(is_doubtful & self._undecided(packed(left, right)))
        return self.pairs.iloc[at[np.argsort(np.abs(margins[at]), kind="stable")]].reset_index(drop=True)

    @property
    def repeats_by_chance(self) -> int:
        """How many rows repeat an earlier one in every column compared, and are still not taken for its duplicate."""
        return int(np.count_nonzero(self._scorer.scores(*unpacked(self._copies_apart)) < self._least))

    def kept(self, keep: str = "fullest", by: Any = None) -> "pd.Index[Any]":
        """The labels of one row from each group, in the table's order."""
        return self._labels.left.take(np.flatnonzero(self._places(keep, by) == 0))

    def donors(self, column: Hashable, keep: str = "fullest", by: Any = None) -> "pd.Index[Any]":
        """For each kept row, the row of its group to take this cell from: itself, unless its own is unknown."""
        fields = {field.name: field for field in self._scorer.records.fields}
        one_of("column", str(column), fields)
        return self._labels.left[donors(self._groups, self._places(keep, by), fields[str(column)].codes >= 0)]

    def _places(self, keep: str, by: Any) -> Ints:
        is_known = np.array([field.codes >= 0 for field in self._scorer.records.fields])
        return preference(self._groups, is_known, keep, by)

    @cached_property
    def _groups(self) -> Ints:
        return group_rows(self._scorer, self._least, self._decisions)

    @cached_property
    def _listed(self) -> tuple[Ints, Ints, Floats]:
        """A very large group is listed as its first row with each of the others."""
        scorer = self._scorer
        rows = np.arange(len(self._groups))
        is_large = are_too_large(self._groups)
        followers = np.flatnonzero(is_large & (self._groups != rows))
        is_near = scorer.candidate_scores > self._least - DOUBT
        listed = [
            packed(*pairs_within(np.where(is_large, rows, self._groups))),
            packed(self._groups[followers], followers),
            packed(scorer.candidates.left[is_near], scorer.candidates.right[is_near]),
            self._copies_apart[scorer.scores(*unpacked(self._copies_apart)) > self._least - DOUBT],
            *self._decisions,
        ]
        left, right = unpacked(sorted_set(np.concatenate(listed)))
        scores = scorer.scores(left, right)
        order = np.argsort(-scores, kind="stable")
        return left[order], right[order], scores[order]

    @cached_property
    def _copies_apart(self) -> Ints:
        """Packed: each row that is not grouped with the earlier one that it repeats."""
        records = self._scorer.records
        copies = records.copies[self._groups[records.copies] != self._groups[records.original_of[records.copies]]]
        return packed(records.original_of[copies], copies)
