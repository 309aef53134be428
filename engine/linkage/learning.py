"""Learning the model without labels, by expectation-maximisation.

The candidates hold nearly every pair that is one thing, and a random sample stands for all the other pairs.
"""

from dataclasses import replace

import numpy as np

from engine.compute import Array, Floats, Progress
from engine.linkage.arrays import packed, unpacked
from engine.linkage.candidates import pairs_sharing, random_pairs
from engine.linkage.copies import is_anonymous
from engine.linkage.fields import Field, Part
from engine.linkage.levels import Belief, Level, among
from engine.linkage.model import GRADES, SLOPE, UNSURE_NAMES, Model, chance_of
from engine.linkage.records import Comparison, Records
from engine.linkage.words import WordsField

_MOST_CELLS_LEARNED_FROM = 200_000
_RANDOM_PAIRS = 10_000
_PAIRS_SHARING = 500
_MOST_RELATED_FIELDS = 12
_MOST_ROUNDS = 40
_SETTLED = 0.002
# How many pairs the beliefs count as.
_BELIEF_IN_M = 10
_BELIEF_IN_U = 100
_BELIEF_IN_INDEPENDENCE = 10
_OPENING_SHARE = 0.3  # Of the rows, taken to have a partner until the table says otherwise.
_RELATED = 3  # How many times likelier a level has to be after another field agrees.
_PLAINLY = 6  # Bits below an even chance.
_COMMON = 8  # More rows than are usually one thing.
_UNSURE_FOR_EACH_SURE = 0.2
_LEAST_DIFFERING = 0.01
_MOST_DIFFERING = 0.5
_LEAST_LOOSE = 0.03
_LEAST_EVEN = 3
_CLAIMING_ROUNDS = 5
_NEVER = Belief(1e-6, 1)


def learn(records: Records, candidates: Comparison, one_to_one: bool, progress: Progress) -> Model:
    learner = _Learner(records, candidates, one_to_one)
    model = learner.opening()
    if is_anonymous(records):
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
        self._one_to_one = one_to_one
        self._records = records
        fields = records.fields
        # Whole rows are sampled, so that each keeps all its rivals.
        self._one_in = 1 + candidates.levels.size // _MOST_CELLS_LEARNED_FROM
        is_drawn = np.random.default_rng(0).integers(self._one_in, size=records.size) == 0
        self._pairs = candidates.take(is_drawn[candidates.left])
        self._seekers = max(1, len(records.sides[0]))
        self._rivals = max(1, len(records.sides[1]))
        self._frequencies = [self._frequencies_of(field) for field in fields]
        self._is_rare = [
            frequencies[field.codes[self._pairs.left]] == 0
            for field, frequencies in zip(fields, self._frequencies, strict=True)
        ]

        beliefs = np.array([[field.beliefs.get(level, _NEVER) for level in Level] for field in fields])
        self._believed_m, self._believed_u, strangers = np.moveaxis(beliefs, 2, 0)
        self._least_u = strangers / (self._rivals + np.array([[field.unseen_rows] for field in fields]))
        for at, field in enumerate(fields):
            # Where most values are common, as first names are, a rare one is shared by chance too (Good and Turing).
            common = field.uses[field.uses >= _COMMON].sum() / max(1, field.uses.sum())
            self._least_u[at, : Level.SAME_CODE] = np.maximum(
                self._least_u[at, : Level.SAME_CODE], common / self._rivals
            )
        # Rows that differ in such a field half the time are not one thing, whatever else they share.
        is_telling = np.array([isinstance(field, WordsField) or field.part != Part.OTHER for field in fields])
        self._most_differing = np.where(is_telling, _MOST_DIFFERING, 1)
        differing = np.count_nonzero(self._pairs.levels[is_telling] == Level.DIFFERENT, axis=0)
        agreeing = np.count_nonzero(self._pairs.levels[is_telling] <= Level.NEAR, axis=0)
        self._mostly_differ = (differing >= 2) & (differing >= agreeing)
        others = np.zeros(0, np.int64)
        if records.all_pairs > len(candidates.left):
            others = random_pairs(records, _RANDOM_PAIRS)
            others = others[~np.isin(others, packed(candidates.left, candidates.right), assume_unique=True)]
        stands_for = (records.all_pairs - len(candidates.left)) / max(1, len(others))
        self._other_counts = _counts(records.compare(*unpacked(others)).levels, np.full(len(others), stands_for))

        # A field's evidence is weighed given the fields that say more than it does.
        rarity = [np.square(field.uses / max(1, field.uses.sum())).sum() for field in fields]
        self._order = np.argsort(rarity, kind="stable").tolist()
        sharing = [pairs_sharing(records, at, _PAIRS_SHARING) for at in self._order[:_MOST_RELATED_FIELDS]]
        self._sharing = records.compare(*unpacked(np.concatenate(sharing)))
        self._shared_field = np.repeat(self._order[:_MOST_RELATED_FIELDS], [len(keys) for keys in sharing])

    def opening(self) -> Model:
        """Pairs whose names agree are left out of u, and all others are taken to be two things."""
        names = self._pairs.levels[self._records.with_part(Part.NAME)]
        agree = (self._pairs.levels <= Level.SAME_CODE).sum(axis=0) > (self._pairs.levels < Level.BLANK).sum(axis=0) / 2
        guesses = (agree & (not is_anonymous(self._records)) & ~among(names, *UNSURE_NAMES).any(axis=0)).astype(
            np.float64
        )
        u = self._u(guesses)
        even = self._even(_OPENING_SHARE * self._seekers)
        return Model(
            self._records,
            self._lined_up(self._believed_m, u),
            u,
            self._frequencies,
            even,
            {},
            self._u_if_unsure(guesses),
        )

    def chances(self, model: Model) -> Floats:
        bits = model.evidence(self._pairs).sum(axis=0, dtype=np.float64) - model.even
        if self._records.split is None:
            return chance_of(bits)
        # A row has one partner at most, so its candidates compete with each other and with there being none.
        odds = np.exp2(bits.clip(-200, 40))
        left, right = self._pairs.left, self._pairs.right
        is_free = np.ones(len(odds))
        # Belief propagation: how likely each right row is to be free, given the other left rows' claims on it.
        for _ in range(_CLAIMING_ROUNDS * self._one_to_one):
            claims = odds / (1 + _of_the_others(left, odds * is_free))
            is_free = 1 / (1 + _of_the_others(right, claims))
        odds *= is_free
        return np.asarray(odds / (1 + np.bincount(left, odds)[left]))

    def _within_reason(self, chances: Floats) -> Floats:
        """Pairs with unsure names, or that mostly differ, are believed only in proportion to the sure pairs.

        Otherwise a list without duplicates would have its families of look-alikes, or its namesakes, taken for them.
        """
        for names in self._pairs.levels[self._records.with_part(Part.NAME)]:
            at_level = np.bincount(names, chances, len(Level))
            unsure = [*UNSURE_NAMES]
            sure = at_level[: Level.BLANK].sum() - at_level[unsure].sum()
            most = (_UNSURE_FOR_EACH_SURE * sure + 0.1) * np.where(np.array(unsure) == Level.WORDS_LEFT_OUT, 2, 1)
            believed = np.ones(len(Level))
            believed[unsure] = most / np.maximum(at_level[unsure], most)
            chances = chances * believed[names]
        most = _UNSURE_FOR_EACH_SURE * chances[~self._mostly_differ].sum() + 0.1
        return np.where(self._mostly_differ, most / max(chances[self._mostly_differ].sum(), most), 1) * chances

    def updated(self, model: Model, chances: Floats) -> Model:
        chances = self._within_reason(chances)
        counts = _counts(self._pairs.levels, chances) + _BELIEF_IN_M * self._believed_m
        m = counts / counts[:, : Level.BLANK].sum(axis=1, keepdims=True)
        m[:, Level.DIFFERENT] = m[:, Level.DIFFERENT].clip(_LEAST_DIFFERING, self._most_differing)
        even = self._even(chances.sum() * self._one_in)
        u = self._u(chances)
        model = replace(model, m=self._lined_up(m, u), u=u, even=even, u_if_unsure=self._u_if_unsure(chances))
        return self.with_related_fields(model)

    def with_related_fields(self, model: Model) -> Model:
        return replace(model, u_after=self._u_after(replace(model, u_after={})))

    def _lined_up(self, m: Floats, u: Floats) -> Floats:
        """With the name's loose levels on one line, so that a likelier name never counts for less."""
        m = m.copy()
        loose = [level for level, grade in GRADES.items() if grade.offset is not None]
        line = np.exp2([SLOPE * GRADES[level].typical + (GRADES[level].offset or 0) for level in loose])
        for at in self._records.with_part(Part.NAME):
            height = max(m[at, loose].sum(), _LEAST_LOOSE) / (u[at, loose] @ line)
            m[at, loose] = height * line * u[at, loose]
            for level in (Level.WORDS_LEFT_OUT, Level.RELATED_CODE):
                m[at, level] = max(m[at, level], height * np.exp2(SLOPE * GRADES[level].typical) * u[at, level])
            closer = [Level.TYPING_ERROR, Level.ABBREVIATED]
            m[at, closer] = np.maximum(
                m[at, closer], u[at, closer] * m[at, Level.SAME_CODE] / u[at, Level.SAME_CODE] / 4
            )
        return m

    def _frequencies_of(self, field: Field) -> Floats:
        """The pair's own rows are left out of the count."""
        codes = field.codes[self._records.sides[1]]
        codes = codes[codes >= 0]
        own_rows = 2 if self._records.split is None else 1
        others = (np.bincount(codes, minlength=len(field.values)) - own_rows).clip(min=0)
        unseen = 0 if field.part == Part.OTHER else field.unseen_rows
        return np.append(others / max(1, len(codes) + unseen), 0)

    def _even(self, matches: float) -> float:
        """The odds against a pair being one thing, before its cells are looked at."""
        if self._records.split is None:
            against = max(1, self._records.all_pairs - matches)
        elif self._one_to_one:
            against = (max(0, self._seekers - matches) + 1) * (max(0, self._rivals - matches) + 1)
        else:
            against = (max(0, self._seekers - matches) + 1) * self._rivals
        return float(max(_LEAST_EVEN, np.log2(against / (matches + 1))))

    def _u(self, chances: Floats) -> Floats:
        strangers = (1 - chances) * self._one_in
        counts = _counts(self._pairs.levels, strangers) + self._other_counts + _BELIEF_IN_U * self._believed_u
        compared = counts[:, : Level.BLANK].sum(axis=1, keepdims=True)
        # Names that agree are counted as chance only where the other fields plainly say so.
        plain = _counts(self._pairs.levels, strangers * (chances < 0.1)) + self._other_counts
        for at in self._records.with_part(Part.NAME):
            counts[at, : Level.WORDS_LEFT_OUT] = (plain + _BELIEF_IN_U * self._believed_u)[at, : Level.WORDS_LEFT_OUT]
        for at, is_rare in enumerate(self._is_rare):
            counts[at, Level.SAME] = strangers[is_rare & (chances < 0.1) & (self._pairs.levels[at] == Level.SAME)].sum()
        return np.asarray(np.maximum(counts / compared, self._least_u))

    def _u_if_unsure(self, chances: Floats) -> Floats:
        names = self._records.with_part(Part.NAME)
        is_unsure = among(self._pairs.levels[names], *UNSURE_NAMES).any(axis=0)
        u = _shares(self._pairs.levels[:, is_unsure], 1 - chances[is_unsure])
        u[names] = 0
        return u

    def _u_after(self, model: Model) -> dict[tuple[int, int], Floats]:
        strangers = chance_of(model.even - _PLAINLY - model.evidence(self._sharing).sum(axis=0))
        by_chance = model.u.copy()
        for at, field in enumerate(self._records.fields):
            by_chance[at, Level.SAME] += field.uses @ self._frequencies[at][:-1] / max(1, field.uses.sum())
        found = {}
        for place, earlier in enumerate(self._order[:_MOST_RELATED_FIELDS]):
            shares_it = self._shared_field == earlier
            u = _shares(self._sharing.levels[:, shares_it], strangers[shares_it])
            is_related = (u > np.minimum(_RELATED * by_chance, (1 + by_chance) / 2)) & (u > _RELATED / _PAIRS_SHARING)
            for later in self._order[place + 1 :]:
                if is_related[later].any():
                    found[earlier, later] = u[later] * is_related[later]
        return found


def _counts(levels: Array, weights: Floats) -> Floats:
    """[field, level]."""
    return np.array([np.bincount(of_field, weights, len(Level)) for of_field in levels], np.float64)


def _shares(levels: Array, strangers: Floats) -> Floats:
    """[field, level]: the share of the strangers among these pairs at each level of some agreement.

    Where nearly all the pairs are one thing, the few that seem not to be are mostly mistakes, and count for little.
    """
    counts = _counts(levels, strangers)
    compared = counts[:, : Level.BLANK].sum(axis=1, keepdims=True)
    shares = counts / (compared + _BELIEF_IN_INDEPENDENCE + 0.1 * (1 - strangers).sum())
    shares[:, Level.DIFFERENT :] = 0
    return np.asarray(shares)


def _of_the_others(owners: Array, amounts: Floats) -> Floats:
    """For each amount, the sum of its owner's other amounts."""
    return np.asarray((np.bincount(owners, amounts)[owners] - amounts).clip(min=0))
