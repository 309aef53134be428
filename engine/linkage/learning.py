"""Learning the model without labels, by expectation-maximisation.

The candidates hold nearly every pair that is one thing, and a random sample stands for all the other pairs.
"""

from dataclasses import replace

import numpy as np

from engine.compute import Array, Floats, Progress
from engine.linkage.arrays import packed, unpacked
from engine.linkage.fields import Field, Part
from engine.linkage.levels import Belief, Level, among, counts_by_level
from engine.linkage.model import UNSURE_NAMES, Model, chance_of
from engine.linkage.records import Comparison, Records
from engine.linkage.related import RelatedFields, u_among
from engine.linkage.restraint import Restraint
from engine.linkage.sampling import random_pairs

_MOST_CELLS_LEARNED_FROM = 200_000
_RANDOM_PAIRS = 10_000
_MOST_ROUNDS = 40
_SETTLED = 0.002
# How many pairs the beliefs count as.
_BELIEF_IN_M = 10
_BELIEF_IN_U = 100
_NEVER = Belief(1e-6, 1)
_OPENING_SHARE = 0.3  # Of the rows, taken to have a partner until the table says otherwise.
_UNLIKELY = 0.1
_COMMON = 8  # More rows than are usually one thing.
_LONG = 16  # Characters. Values this long agree by chance far less often.
_LEAST_EVEN = 3
_CLAIMING_ROUNDS = 5


def learn(records: Records, candidates: Comparison, one_to_one: bool, progress: Progress) -> Model:
    learner = _Learner(records, candidates, one_to_one)
    model = learner.opening()
    if records.is_anonymous:
        # With no name to go by, learning would find the table's natural groups and take them for duplicates.
        return learner.with_related_fields(model)
    before = np.full(1, np.inf)
    for number in range(_MOST_ROUNDS):
        chances = learner.chances(model)
        model = learner.updated(model, chances)
        progress(number / _MOST_ROUNDS)
        if np.abs(chances - before).sum() <= _SETTLED * (chances.sum() + 1):
            break
        before = chances
    return model


class _Learner:
    def __init__(self, records: Records, candidates: Comparison, one_to_one: bool) -> None:
        self._records = records
        self._one_to_one = one_to_one
        self._seekers, self._rivals = (max(1, len(rows)) for rows in records.sides)
        # Whole rows are sampled, so that each keeps all its candidates.
        self._one_in = 1 + candidates.levels.size // _MOST_CELLS_LEARNED_FROM
        is_drawn = np.random.default_rng(0).integers(self._one_in, size=records.size) == 0
        self._pairs = candidates.take(is_drawn[candidates.left])
        self._name_is_unsure = among(self._pairs.levels[records.with_part(Part.NAME)], *UNSURE_NAMES).any(axis=0)

        beliefs = np.array([[field.beliefs.get(level, _NEVER) for level in Level] for field in records.fields])
        self._believed_m, believed_u, strangers = np.moveaxis(beliefs, 2, 0)
        self._least_u = np.array([self._least_u_of(*each) for each in zip(records.fields, strangers, strict=True)])
        self._other_counts = _counts_among_others(records, candidates) + _BELIEF_IN_U * believed_u
        self._frequencies = [self._frequencies_of(field) for field in records.fields]
        self._related = RelatedFields(records)
        self._restraint = Restraint(records, self._pairs, self._related.quoted)

    def opening(self) -> Model:
        """From the beliefs, and a guess that the pairs which mostly agree are one thing."""
        levels = self._pairs.levels
        mostly_agree = np.sum(levels <= Level.SAME_CODE, axis=0) > np.sum(levels != Level.BLANK, axis=0) / 2
        guesses = np.float64(not self._records.is_anonymous) * (mostly_agree & ~self._name_is_unsure)
        u = self._u(guesses)
        return Model(
            records=self._records,
            m=self._restraint.bounded(self._believed_m, u),
            u=u,
            frequencies=self._frequencies,
            even=self._even(_OPENING_SHARE * self._seekers),
            u_after={},
            quoted=self._related.quoted,
            u_if_unsure=self._u_if_unsure(guesses),
        )

    def chances(self, model: Model) -> Floats:
        """The expectation step."""
        bits = model.evidence(self._pairs).sum(axis=0, dtype=np.float64) - model.even
        if self._records.split is None:
            return chance_of(bits)
        # A row has one partner at most, so its candidates compete with each other and with there being none.
        left = self._pairs.left
        odds = np.exp2(bits.clip(-200, 40))
        is_free = np.ones(len(odds))
        # Belief propagation: how likely each right row is to be free, given the other left rows' claims on it.
        for _ in range(_CLAIMING_ROUNDS if self._one_to_one else 0):
            claims = odds / (1 + _of_the_others(left, odds * is_free))
            is_free = 1 / (1 + _of_the_others(self._pairs.right, claims))
        odds *= is_free
        return np.asarray(odds / (1 + np.bincount(left, odds)[left]))

    def updated(self, model: Model, chances: Floats) -> Model:
        """The maximisation step."""
        chances = self._restraint.believed(chances)
        counts = counts_by_level(self._pairs.levels, chances) + _BELIEF_IN_M * self._believed_m
        u = self._u(chances)
        m = self._restraint.bounded(counts / counts[:, : Level.BLANK].sum(axis=1, keepdims=True), u)
        even = self._even(chances.sum() * self._one_in)
        return self.with_related_fields(replace(model, m=m, u=u, even=even, u_if_unsure=self._u_if_unsure(chances)))

    def with_related_fields(self, model: Model) -> Model:
        # Judged without the last round's findings, which would otherwise feed on themselves.
        return replace(model, u_after=self._related.u_after(replace(model, u_after={})))

    def _even(self, matches: float) -> float:
        """The odds against a pair being one thing, before its cells are looked at."""
        if self._records.split is None:
            against = max(1, self._records.all_pairs - matches)
        else:
            free_rivals = max(0, self._rivals - matches) + 1 if self._one_to_one else self._rivals
            against = (max(0, self._seekers - matches) + 1) * free_rivals
        return float(max(_LEAST_EVEN, np.log2(against / (matches + 1))))

    def _u(self, chances: Floats) -> Floats:
        levels = self._pairs.levels
        strangers = (1 - chances) * self._one_in
        counts = counts_by_level(levels, strangers) + self._other_counts
        compared = counts[:, : Level.BLANK].sum(axis=1, keepdims=True)
        # Agreement in what picks a row out is put down to chance only where the other fields plainly say so.
        plain_strangers = strangers * (chances < _UNLIKELY)
        plain_counts = counts_by_level(levels, plain_strangers) + self._other_counts
        for at in self._records.with_part(Part.NAME, Part.OWN):
            counts[at, : Level.WORDS_LEFT_OUT] = plain_counts[at, : Level.WORDS_LEFT_OUT]
        # Common values have their own frequencies.
        for at, field in enumerate(self._records.fields):
            is_rare = self._frequencies[at][field.codes[self._pairs.left]] == 0
            counts[at, Level.SAME] = plain_strangers[is_rare & (levels[at] == Level.SAME)].sum()
        return np.asarray(np.maximum(counts / compared, self._least_u))

    def _u_if_unsure(self, chances: Floats) -> Floats:
        u = u_among(self._pairs.levels[:, self._name_is_unsure], 1 - chances[self._name_is_unsure])
        u[self._records.with_part(Part.NAME)] = 0
        return u

    def _least_u_of(self, field: Field, strangers: Floats) -> Floats:
        least = strangers / (self._rivals + field.unseen_rows)
        agreeing = slice(Level.SAME_CODE)
        if len(field.values) and np.median(field.lengths) >= _LONG:
            least[agreeing] /= 5
        # Where most values are common, as first names are, a rare one is shared by chance too (Good and Turing).
        common = field.uses[field.uses >= _COMMON].sum() / max(1, field.uses.sum())
        least[agreeing] = np.maximum(least[agreeing], common / self._rivals)
        return least

    def _frequencies_of(self, field: Field) -> Floats:
        """The pair's own rows are left out of the count."""
        codes = field.codes[self._records.sides[1]]
        codes = codes[codes >= 0]
        own_rows = 2 if self._records.split is None else 1
        others = (np.bincount(codes, minlength=len(field.values)) - own_rows).clip(min=0)
        unseen = 0 if field.part == Part.OTHER else field.unseen_rows
        return np.append(others / max(1, len(codes) + unseen), 0)


def _counts_among_others(records: Records, candidates: Comparison) -> Floats:
    """[field, level]: among all the pairs that are not candidates, going by a sample."""
    count = records.all_pairs - len(candidates.left)
    others = random_pairs(records, _RANDOM_PAIRS if count else 0)
    others = others[~np.isin(others, packed(candidates.left, candidates.right), assume_unique=True)]
    levels = records.compare(*unpacked(others)).levels
    return counts_by_level(levels, np.full(len(others), count / max(1, len(others))))


def _of_the_others(owners: Array, amounts: Floats) -> Floats:
    """For each amount, the sum of its owner's other amounts."""
    return np.asarray((np.bincount(owners, amounts)[owners] - amounts).clip(min=0))
