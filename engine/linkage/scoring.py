"""The evidence for any pair of rows, under the weights that a person has chosen."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.columns import check_weights
from engine.compute import Array, Floats, Ints, Progress, chunks, quiet, stage
from engine.errors import InputError
from engine.linkage.arrays import packed, unordered, unpacked
from engine.linkage.candidates import candidate_pairs
from engine.linkage.copies import SUREST, are_near_copies, odds_of_copying
from engine.linkage.learning import learn
from engine.linkage.levels import Level
from engine.linkage.model import Model, chance_of, hold_back
from engine.linkage.records import Comparison, Records
from engine.words import listing, quoted

# Pairs this many bits from the cut-off, on either side, are worth a person's look.
DOUBT = 6
_PAIRS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Scorer:
    model: Model
    candidates: Comparison
    copy_odds: Floats | None  # By row, within one list.
    near_copies: Ints | None  # Where nothing names the rows, the only unequal pairs that can be one thing.
    weights: Floats
    one_to_one: bool
    joins_identical: bool = False  # Even where chance would explain them.

    @classmethod
    def learned(cls, records: Records, one_to_one: bool, progress: Progress) -> "Scorer":
        keys = candidate_pairs(records, stage(progress, 0, 0.3))
        candidates = records.compare(*unpacked(keys), stage(progress, 0.3, 0.8))
        model = learn(records, candidates, one_to_one, stage(progress, 0.8, 1))
        copy_odds = odds_of_copying(records) if records.split is None else None
        near_copies = keys[are_near_copies(records, candidates)] if records.is_anonymous else None
        return cls(model, candidates, copy_odds, near_copies, np.ones(len(records.fields)), one_to_one)

    def assuming(self, one_to_one: bool) -> "Scorer":
        """Where no row can be taken twice, the rows that are left for each other need less evidence."""
        if one_to_one == self.one_to_one:
            return self
        return replace(self, model=learn(self.records, self.candidates, one_to_one, quiet), one_to_one=one_to_one)

    @property
    def records(self) -> Records:
        return self.model.records

    def weighted(self, weights: Mapping[Hashable, float]) -> "Scorer":
        check_weights(weights)
        names = self.records.names
        if unknown := [quoted(name) for name in weights if str(name) not in [*names, *self.records.row_numbers]]:
            raise InputError(
                f"The weights name {listing(unknown)}; the columns compared are {listing(names, most=12)}."
            )
        given = {str(name): weight for name, weight in weights.items()}
        values = np.array([given.get(name, 1) for name in names], np.float64)
        if not values.any():
            raise InputError("Every weight is zero, so there is nothing to go by; raise at least one.")
        return self if np.array_equal(values, self.weights) else replace(self, weights=values)

    def joining_identical(self, wanted: bool) -> "Scorer":
        return self if wanted == self.joins_identical else replace(self, joins_identical=wanted)

    def evidence(self, pairs: Comparison) -> Floats:
        """[field, pair], in bits."""
        evidence = self.model.evidence(pairs, self.weights > 0)
        originals = self.records.original_of
        left, right = originals[pairs.left], originals[pairs.right]
        if self.near_copies is not None:
            # In one list a copy stands for its first row, which is the one that has candidates.
            keys = unordered(left, right) if self.records.split is None else packed(pairs.left, pairs.right)
            differs = np.array([field.codes[left] != field.codes[right] for field in self.records.fields])
            is_to_blame = differs & (self.weights > 0)[:, None] & ~np.isin(keys, self.near_copies)
            hold_back(evidence, is_to_blame, self.model.even, DOUBT)
        if self.copy_odds is not None:
            self._score_copies(evidence, pairs, np.flatnonzero(left == right))
        return np.asarray(evidence * self.weights[:, None])

    @cached_property
    def candidate_scores(self) -> Floats:
        return self._scores(self.candidates)

    def scores(self, left: Ints, right: Ints) -> Floats:
        """Of any pairs. Those that are candidates have been compared already."""
        known = packed(self.candidates.left, self.candidates.right)
        keys = packed(left, right)
        places = np.searchsorted(known, keys)
        is_known = np.append(known, -1)[places] == keys
        scores = np.empty(len(keys))
        scores[is_known] = self.candidate_scores[places[is_known]]
        scores[~is_known] = self._scores(self.records.compare(left[~is_known], right[~is_known]))
        return scores

    def similarity(self, scores: Array) -> Floats:
        return chance_of(scores - self.model.even)

    def least_score(self, cutoff: float) -> float:
        return float(self.model.even + np.log2(cutoff / (1 - cutoff)))

    def _scores(self, pairs: Comparison) -> Floats:
        scores = np.empty(len(pairs.left))
        for part in chunks(len(scores), _PAIRS_AT_ONCE):
            scores[part] = self.evidence(pairs.take(part)).sum(axis=0)
        return scores

    def _score_copies(self, evidence: Array, pairs: Comparison, copies: Ints) -> None:
        """Rows that are the same throughout are judged whole, and each field gets its share of that score."""
        assert self.copy_odds is not None
        own = evidence[:, copies]
        odds = np.full(len(copies), SUREST) if self.joins_identical else self.copy_odds[pairs.left[copies]]
        wanted = (self.model.even + odds).clip(min=0)
        if self.near_copies is None:
            wanted = np.maximum(wanted, own.sum(axis=0))
        shares = own + 1e-3 * (pairs.levels[:, copies] == Level.SAME)
        evidence[:, copies] = wanted * shares / np.maximum(shares.sum(axis=0), 1e-9)
