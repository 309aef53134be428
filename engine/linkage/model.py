"""Fellegi and Sunter's model: what each level of agreement in each field is worth, in bits of evidence.

A level is worth log2(m / u), where m is its chance between rows that are one thing and u its chance between other
rows. A pair's score is the sum over its fields.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.compute import Array, Bools, Floats
from engine.linkage.fields import Part
from engine.linkage.levels import Level, among
from engine.linkage.records import Comparison, Records
from engine.linkage.roles import FEW_AMOUNTS

# Names at these levels leave it open whether the rows are one thing or related things.
UNSURE_NAMES = tuple(Level(level) for level in range(Level.WORDS_LEFT_OUT, Level.DIFFERENT) if level != Level.NEAR)
_OTHER_NAMES = (Level.OTHER_WORD, Level.OTHER_NUMBER, Level.DIFFERENT)


class Grade(NamedTuple):
    """How the evidence of a name rises with its cosine, within a level."""

    typical: float  # The cosine at which a pair gets just the level's own evidence.
    slope: float  # Bits for each unit of cosine.
    offset: float | None = None  # Bits above the line on which the loose levels all lie; None for no such tie.


class Quoting(NamedTuple):
    """Of a field that tends to have other fields' words written inside it."""

    parts: list[int]
    besides: float  # The bits that agreeing in the rest of it is worth.


SLOPE = 18
GRADES = {
    Level.SAME_CODE: Grade(0.7, 8),
    Level.WORDS_LEFT_OUT: Grade(0.75, 8),
    Level.RELATED_CODE: Grade(0.65, SLOPE),
    Level.ALIKE: Grade(0.78, SLOPE, 0),
    Level.PARTLY_ALIKE: Grade(0.55, SLOPE, 0),
    Level.FAINTLY_ALIKE: Grade(0.28, SLOPE, 0),
    Level.ALIKE_BUT_FOR_NUMBERS: Grade(0.35, SLOPE, -4),
    Level.OTHER_WORD: Grade(0.6, SLOPE, -2),
    Level.OTHER_NUMBER: Grade(0.6, SLOPE, -4),
    Level.DIFFERENT: Grade(0.05, SLOPE),
}
_TYPICAL, _SLOPES = np.array([GRADES.get(level, Grade(0, 0))[:2] for level in Level]).T
_UNDER_SAME = 3  # Bits below agreeing, for a name that is not alike at all.
_UNEQUAL = -1  # The most bits for one of many amounts that is not the same.
_STILL_AGAINST = 0.3  # The least share of its weight that a difference keeps, after a related field's.
_HELD_BELOW = 3  # Bits under an even chance: one in nine.
_SQUEEZE = 8  # The bits below that into which all the pairs that are held back are pressed.


@dataclass(frozen=True, eq=False)
class Model:
    records: Records
    m: Floats  # [field, level]
    u: Floats  # For the same value, it is that of a value which no other row has.
    frequencies: list[Floats]  # By field, each value's share of the other rows, and then 0 for a blank.
    even: float  # The score at which a pair is as likely to be one thing as two.
    # u where an earlier field agrees, as a city does wherever its postcode does: [level] by (earlier, field).
    u_after: dict[tuple[int, int], Floats]
    quoted: dict[int, Quoting]
    u_if_unsure: Floats  # [field, level]: u between rows whose names are somewhat alike, as a product's variants are.

    def evidence(self, pairs: Comparison, counted: Bools | None = None) -> Array:
        """[field, pair], in bits."""
        evidence = np.zeros(pairs.levels.shape, np.float32)
        counted = np.ones(len(evidence), bool) if counted is None else counted
        names = [at for at in self.records.with_part(Part.NAME) if counted[at]]
        is_unsure = np.asarray(among(pairs.levels[names], *UNSURE_NAMES).any(axis=0))
        for at in np.flatnonzero(counted).tolist():
            evidence[at] = self._field_evidence(at, pairs, is_unsure, counted)
        self._discount_close_amounts(evidence, pairs.levels, counted)
        self._discount_quotations(evidence, pairs.levels)
        for at in names:
            self._hold_back_relatives(evidence, pairs.levels[at], at)
        if not self.records.with_part(Part.NAME):
            self._hold_back_unpicked(evidence, pairs.levels, counted)
        return evidence

    def worth(self, at: int) -> tuple[float, float, float]:
        """The bits for sharing a field's rarest value, for sharing its commonest, and for differing."""
        frequencies = self.frequencies[at][:-1] if len(self.frequencies[at]) > 1 else np.ones(1)
        rare, common = self._if_same(at, np.array([frequencies.min(), frequencies.max()]))
        return rare, common, min(0, np.log2(self.m[at, Level.DIFFERENT] / self.u[at, Level.DIFFERENT]))

    def _if_same(self, at: int, frequency: Floats) -> Floats:
        agreeing = self.m[at, : Level.OTHER_WORD].sum()
        return np.asarray(np.log2(agreeing / (frequency + self.u[at, Level.SAME])).clip(min=0))

    def _field_evidence(self, at: int, pairs: Comparison, is_unsure: Bools, counted: Bools) -> Floats:
        field = self.records.fields[at]
        levels = pairs.levels[at]
        u = np.maximum(self.u[at][levels], is_unsure * self.u_if_unsure[at][levels])
        surprise = np.ones(len(levels))
        for (earlier, later), after in self.u_after.items():
            if later == at and counted[earlier]:
                u = np.maximum(u, (pairs.levels[earlier] <= Level.ABBREVIATED) * after[levels])
                # Somebody who has moved has another city as well as another street, which is no second surprise.
                if field.part != Part.NAME:
                    surprise[pairs.levels[earlier] == Level.DIFFERENT] *= max(1 - after[Level.SAME], _STILL_AGAINST)
        bits = np.log2(self.m[at][levels] / u)
        bits *= np.where(levels == Level.DIFFERENT, surprise.clip(min=_STILL_AGAINST), 1)
        # Term frequency. Nearly agreeing is never worth more than agreeing on the commoner of the two values.
        frequencies = self.frequencies[at]
        frequency = np.maximum(frequencies[field.codes[pairs.left]], frequencies[field.codes[pairs.right]])
        bits = np.where(levels == Level.SAME, self._if_same(at, u - self.u[at, Level.SAME]), bits)
        most = self._if_same(at, frequency)
        if field.part == Part.NAME:
            bits += _SLOPES[levels] * (pairs.likeness[at] - _TYPICAL[levels])
            most -= np.minimum(_UNDER_SAME, most / 4) * (1 - pairs.likeness[at])
        bits = np.minimum(bits, np.where(levels == Level.DIFFERENT, 0, most))
        return np.where(levels == Level.BLANK, 0, bits)

    def _discount_close_amounts(self, evidence: Array, levels: Array, counted: Bools) -> None:
        """Measurements rise and fall together, so being close in many of them shows only that two rows are alike."""
        if len(amounts := self.records.amounts) > FEW_AMOUNTS:
            is_unequal = ~among(levels[amounts], Level.SAME, Level.BLANK) & counted[amounts, None]
            evidence[amounts] = np.where(is_unequal, evidence[amounts].clip(max=_UNEQUAL), evidence[amounts])

    def _discount_quotations(self, evidence: Array, levels: Array) -> None:
        """An email address is worth only what it adds to the name in it."""
        for whole, (parts, besides) in self.quoted.items():
            added = evidence[whole] - evidence[parts].clip(min=0).sum(axis=0)
            least = besides * (levels[whole] <= Level.TYPING_ERROR)
            evidence[whole] = np.minimum(evidence[whole], np.maximum(added, least))

    def _hold_back_unpicked(self, evidence: Array, levels: Array, counted: Bools) -> None:
        """With no name, rows are one thing only if they agree in something that picks a row out."""
        if picking := [at for at in self.records.with_part(Part.OWN, Part.CONTACT) if counted[at]]:
            is_held = levels[picking].min(axis=0) > Level.ABBREVIATED
            hold_back(evidence, _only(picking, evidence) & is_held, self.even)

    def _hold_back_relatives(self, evidence: Array, names: Array, at: int) -> None:
        """A household shares an address and a phone, and a product's variants share all but a word or a number.

        So with different names, only what is a row's own can show that two rows are one thing.
        """
        own_fields = self.records.with_part(Part.OWN)
        own = evidence[own_fields].sum(axis=0)
        is_another = among(names, *_OTHER_NAMES) & ((own < _HELD_BELOW) | (names == Level.OTHER_NUMBER))
        hold_back(evidence, _only([at], evidence) & is_another, self.even)
        is_contradicted = (names >= Level.ABBREVIATED) & (names != Level.BLANK) & (own < -_HELD_BELOW)
        hold_back(evidence, _only(own_fields, evidence) & (evidence < 0) & is_contradicted & ~is_another, self.even)


def hold_back(evidence: Array, is_to_blame: Bools, even: float, below: float = _HELD_BELOW) -> None:
    """Count these [field, pair] cells against their pairs until those are unlikely, but still in their order."""
    start = even - below - _SQUEEZE
    at = np.flatnonzero(is_to_blame.any(axis=0) & (evidence.sum(axis=0) > start))
    excess = evidence[:, at].sum(axis=0) - start
    removed = excess - _SQUEEZE * excess / (excess + _SQUEEZE)
    evidence[:, at] -= is_to_blame[:, at] * removed / is_to_blame[:, at].sum(axis=0)


def _only(fields: list[int], evidence: Array) -> Bools:
    return np.isin(np.arange(len(evidence)), fields)[:, None]


def chance_of(bits: Array) -> Floats:
    """From the logarithm of the odds."""
    return np.asarray(1 / (1 + np.exp2(-np.clip(bits, -200, 200), dtype=np.float64)))
