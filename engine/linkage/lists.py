"""`link`: for each row of one list, its partner in another."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from engine.columns import as_frame
from engine.compute import Bools, Floats, Ints, Progress, quiet, stage
from engine.errors import InputError
from engine.linkage.arrays import packed, ranks_within, sorted_set, unpacked
from engine.linkage.decisions import Labels, Pairs
from engine.linkage.pairing import checked_pairing, compared_together, joined, pair_columns
from engine.linkage.records import Records
from engine.linkage.result import CUTOFF, Result, Settings
from engine.linkage.scoring import DOUBT, Scorer

_CLOSE_RIVAL = 2  # Bits.
_LEFT_OVER = 0.15
_HOPELESS = 25  # Bits below the cut-off.
_CERTAIN = 1e5  # What a pair that a person has confirmed is worth in the assignment.


def link(
    left: Any,
    right: Any,
    one_to_one: bool = False,
    columns: Mapping[Hashable, Any] | None = None,
    cutoff: float = CUTOFF,
    weights: Mapping[Any, float] | None = None,
    same: Pairs = (),
    different: Pairs = (),
    progress: Progress = quiet,
) -> pd.DataFrame:
    """A row for each left row, with its best right row and whether that is the same thing."""
    settings = {"cutoff": cutoff, "weights": {} if weights is None else weights, "same": same, "different": different}
    return match_lists(left, right, one_to_one, columns, progress).with_settings(**settings).pairs


def match_lists(
    left: Any,
    right: Any,
    one_to_one: bool = False,
    columns: Mapping[Hashable, Any] | None = None,
    progress: Progress = quiet,
) -> "Matches":
    """As `link`, with the working, and settings that can be changed without learning again."""
    ours = as_frame(left, "left")
    theirs = as_frame(right, "right")
    if ours.empty or theirs.empty:
        raise InputError(
            f"The {'left' if ours.empty else 'right'} table is empty; give one with some rows and columns."
        )
    pairing = pair_columns(ours, theirs) if columns is None else checked_pairing(columns, ours, theirs)
    if not pairing:
        raise InputError("No column of one list is paired with a column of the other; say which hold the same thing.")
    stacked = {
        paired.name: pd.concat([joined(ours, paired.left), joined(theirs, paired.right)], ignore_index=True)
        for paired in compared_together(pairing)
    }
    records = Records.of(stacked, len(ours), stage(progress, 0, 0.15))
    scorer = Scorer.learned(records, one_to_one, stage(progress, 0.15, 1))
    return Matches(scorer, Labels(ours.index, theirs.index, len(ours)), Settings(one_to_one=one_to_one))


class _Options(NamedTuple):
    """The pairs from which partners are chosen."""

    left: Ints
    right: Ints
    scores: Floats
    is_confirmed: Bools


class Matches(Result):
    def with_settings(self, **changes: Any) -> "Matches":
        """Under another `one_to_one`, `cutoff`, `weights`, `same` or `different`, without comparing again."""
        settings = self._settings.changed(changes, "join_identical")
        return Matches(self._scorer.assuming(settings.one_to_one), self._labels, settings)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each left row, in order. Its `right` is missing if it is blank, or no row is left for it."""
        table = self._rows(self._chosen).set_axis(self._options.left[self._chosen])
        if len(table) == len(self._labels.left):
            return table.reset_index(drop=True)
        # Whole numbers would turn into floats beside a blank.
        table["right"] = table["right"].convert_dtypes() if table["right"].dtype.kind in "iu" else table["right"]
        table = table.reindex(pd.RangeIndex(len(self._labels.left)))
        is_match = table["is_match"].fillna(False).astype(bool)
        return table.assign(
            left=self._labels.left.to_flat_index(), similarity=table["similarity"].fillna(0), is_match=is_match
        )

    @cached_property
    def doubtful(self) -> pd.DataFrame:
        """The undecided pairs that are near the cut-off, or have a close rival; the closest first."""
        left, _, scores, is_confirmed = self._options
        chosen = self._chosen
        is_rival = np.ones(len(left), bool)
        is_rival[chosen] = False
        if self._settings.one_to_one:
            is_rival &= ~np.isin(self._options.right, self._options.right[chosen[self._are_matches(chosen)]])
        rivals = np.full(len(self._labels.left), -np.inf)
        np.maximum.at(rivals, left[is_rival], scores[is_rival])
        margins = scores[chosen] - self._least
        lead = np.where(margins >= 0, scores[chosen] - rivals[left[chosen]], np.inf)
        at = np.flatnonzero(((np.abs(margins) < DOUBT) | (lead < _CLOSE_RIVAL)) & ~is_confirmed[chosen])
        closeness = np.minimum(np.abs(margins), lead)[at]
        return self._rows(chosen[at[np.argsort(closeness, kind="stable")]])

    def _rows(self, at: Ints) -> pd.DataFrame:
        left, right, scores, _ = self._options
        return self._table(left[at], right[at], scores[at], self._are_matches(at))

    def _are_matches(self, at: Ints) -> Bools:
        return np.asarray((self._options.scores[at] >= self._least) | self._options.is_confirmed[at])

    @cached_property
    def _options(self) -> _Options:
        same, different = self._decisions
        keys = sorted_set(np.concatenate([packed(self._scorer.candidates.left, self._scorer.candidates.right), same]))
        keys = keys[~np.isin(keys, different)]
        return _Options(*unpacked(keys), self._scorer.scores(*unpacked(keys)), np.isin(keys, same))

    @cached_property
    def _chosen(self) -> Ints:
        """Positions among the options, in the order of the left rows."""
        left, right, scores, is_confirmed = self._options
        margins = scores - self._least
        if not self._settings.one_to_one or not len(left):
            return np.flatnonzero(ranks_within(left, margins + _CERTAIN * is_confirmed) == 0)
        # A match is worth its margin. Any other pair is worth little, so that it seldom takes a match's partner.
        gains = margins.clip(0, _CERTAIN / 100) + _LEFT_OVER * (margins + _HOPELESS).clip(0.01, _CERTAIN / 100)
        gains += _CERTAIN * is_confirmed
        # Each left row also has a column of its own, for having no partner.
        own = np.arange(self._labels.offset)
        entries = np.concatenate([gains + 1, np.ones(len(own))])
        ends = np.hstack([[left, right], [own, own]]).astype(np.int32)
        graph = sparse.csr_array((entries, tuple(ends)))
        rows, partners = min_weight_full_bipartite_matching(graph, maximize=True)
        return np.flatnonzero(np.isin(packed(left, right), packed(rows, partners)))
