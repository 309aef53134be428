"""Bounds on what is learned.

Left alone, expectation-maximisation finds whatever pairs stand out most. In a list with no duplicates those are its
households, namesakes and product families, and it would take them for duplicates.
"""

from collections.abc import Collection

import numpy as np

from engine.compute import Floats
from engine.linkage.fields import Part
from engine.linkage.levels import Level, among
from engine.linkage.model import GRADES, SLOPE, UNSURE_NAMES
from engine.linkage.records import Comparison, Records
from engine.linkage.words import WordsField

_UNSURE_FOR_EACH_SURE = 0.2
_VARIED = 0.08  # Two rows agree less often than this in a field that helps to pick a row out.
_LEAST_DIFFERING = 0.02
_MOST_DIFFERING = 0.5
_LEAST_LOOSE = 0.03


class Restraint:
    def __init__(self, records: Records, pairs: Comparison, repeating: Collection[int]) -> None:
        """`repeating` are the fields that repeat others' words, whose agreement is nothing new."""
        self._names = records.with_part(Part.NAME)
        is_telling = np.array([isinstance(field, WordsField) or field.part != Part.OTHER for field in records.fields])
        self._most_differing = np.where(is_telling, _MOST_DIFFERING, 1)
        is_varied = np.array([field.agreement < _VARIED + 2 / records.size for field in records.fields])
        is_new = ~np.isin(np.arange(len(is_telling)), list(repeating)) | (len(is_telling) <= 2)
        levels = pairs.levels
        differing = np.count_nonzero(levels[is_telling] == Level.DIFFERENT, axis=0)
        agreeing = np.count_nonzero(levels[is_telling & is_varied & is_new] <= Level.NEAR, axis=0)
        mostly_differ = (differing >= 2) & (differing >= agreeing)
        if records.split is None:
            # Rows that share a name and have other figures are most likely one subject in different years.
            unequal = np.count_nonzero((levels > Level.WORDS_LEFT_OUT) & (levels != Level.BLANK), axis=0)
            mostly_differ |= (agreeing <= 1) & (unequal >= 2)
        names = levels[self._names]
        mostly_differ &= ~among(names, Level.SAME_CODE, Level.RELATED_CODE).any(axis=0)
        self._unsure = [(names == level).any(axis=0) for level in UNSURE_NAMES] + [mostly_differ]
        self._allowances = [2 if level == Level.WORDS_LEFT_OUT else 1 for level in UNSURE_NAMES] + [1]
        self._is_sure = ~np.any(self._unsure, axis=0)

    def believed(self, chances: Floats) -> Floats:
        """Each kind of unsure pair is believed only in proportion to the sure pairs."""
        most = _UNSURE_FOR_EACH_SURE * chances[self._is_sure].sum() + 0.1
        chances = chances.copy()
        for is_of_kind, allowance in zip(self._unsure, self._allowances, strict=True):
            chances[is_of_kind] *= allowance * most / max(chances[is_of_kind].sum(), allowance * most)
        return chances

    def bounded(self, m: Floats, u: Floats) -> Floats:
        """One thing's rows seldom differ wholly in words or in what is their own, and closer names count for more."""
        m = m.copy()
        m[:, Level.DIFFERENT] = m[:, Level.DIFFERENT].clip(_LEAST_DIFFERING, self._most_differing)
        for at in self._names:
            m[at] = u[at] * _in_order(m[at] / u[at], u[at])
        return m


def _in_order(ratios: Floats, u: Floats) -> Floats:
    """A name's m / u, with its loose levels on one line that rises with the cosine, and the closer ones above."""
    line = {level: np.exp2(SLOPE * grade.typical + (grade.offset or 0)) for level, grade in GRADES.items()}
    loose = [level for level, grade in GRADES.items() if grade.offset is not None]
    shape = np.array([line[level] for level in loose])
    height = max(ratios[loose] @ u[loose], _LEAST_LOOSE) / (shape @ u[loose])
    ratios[loose] = height * shape
    for level in (Level.WORDS_LEFT_OUT, Level.RELATED_CODE):
        ratios[level] = max(ratios[level], height * line[level])
    return ratios
