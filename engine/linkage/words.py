"""Names, addresses, titles and descriptions."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from engine.cells import Cells, matches
from engine.columns import TextColumn
from engine.compute import Array, Bools, Floats, Ints
from engine.linkage.alignment import Tie, Vocabulary
from engine.linkage.arrays import edits, row_products, row_sizes
from engine.linkage.fields import Field, Part
from engine.linkage.levels import Belief, Level
from engine.linkage.numerals import Codes, Numerals
from engine.linkage.spelling import squashed

# Cosines of character n-grams.
ALIKE = 0.7
PARTLY_ALIKE = 0.45
FAINTLY_ALIKE = 0.2
_MOST_ALIGNED = 25  # Longer texts are compared by their cosine alone.
_FEW_WORDS = 3  # These can be abbreviations of each other without sharing any n-gram.
_LONG_ENOUGH = 7  # Among shorter names, one letter's difference is often chance.
_END = 4
_LEVEL_OF_TIE = np.array([Level.SAME, Level.TYPING_ERROR, Level.ABBREVIATED, Level.NEAR])


@dataclass(frozen=True, eq=False)
class WordsField(Field):
    compared_as = "words"
    beliefs: ClassVar = {
        Level.SAME: Belief(0.5, 0.003, 0.1),
        Level.TYPING_ERROR: Belief(0.15, 0.001, 0.02),
        Level.SWAPPED: Belief(0.02, 0.0002, 0.02),
        Level.ABBREVIATED: Belief(0.08, 0.001, 0.02),
        Level.SAME_CODE: Belief(0.05, 0.001, 0.01),
        Level.WORDS_LEFT_OUT: Belief(0.06, 0.004, 0.1),
        Level.NEAR: Belief(0.03, 0.002, 0.1),
        Level.RELATED_CODE: Belief(0.005, 0.002, 0.05),
        Level.ALIKE: Belief(0.02, 0.004, 0.01),
        Level.PARTLY_ALIKE: Belief(0.015, 0.02, 0.1),
        Level.FAINTLY_ALIKE: Belief(0.01, 0.06, 1),
        Level.ALIKE_BUT_FOR_NUMBERS: Belief(0.003, 0.02, 0.3),
        Level.OTHER_WORD: Belief(0.01, 0.04, 0.05),
        Level.OTHER_NUMBER: Belief(0.01, 0.04, 0.2),
        Level.DIFFERENT: Belief(0.04, 0.82),
    }
    unseen_rows = 200

    written: Cells = field(kw_only=True)  # One spelling of each value, as it was typed.

    def grade(self, ours: Ints, theirs: Ints) -> tuple[Array, Floats]:
        cosines = row_products(self.vectors, ours, theirs)
        steps = [Level.DIFFERENT, Level.FAINTLY_ALIKE, Level.PARTLY_ALIKE, Level.ALIKE]
        levels = np.array(steps)[np.digitize(cosines, [FAINTLY_ALIKE, PARTLY_ALIKE, ALIKE])]
        sizes = row_sizes(self.vocabulary.held)
        most_words = np.maximum(sizes[ours], sizes[theirs])
        is_in_reach = (cosines >= FAINTLY_ALIKE / 2) | (most_words <= _FEW_WORDS)

        at = np.flatnonzero(is_in_reach & (most_words <= _MOST_ALIGNED))
        levels[at] = self._by_words(ours[at], theirs[at], levels[at])
        if self.part == Part.NAME:
            is_short = np.maximum(self.lengths[ours], self.lengths[theirs]) < _LONG_ENOUGH
            levels[is_short & (levels == Level.TYPING_ERROR)] = Level.NEAR
            # One word that begins another, as Niger does Nigeria, is often a name in its own right.
            levels[(most_words == 1) & (levels == Level.ABBREVIATED)] = Level.NEAR
        return levels, cosines

    def keys(self) -> sparse.csr_array:
        ends = self._ends(self.squashed, _END) if self.part == Part.NAME else []
        return sparse.hstack([self.vocabulary.held, self._numerals.codes, *ends], format="csr")

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """[value, n-gram]: TF-IDF."""
        column, values = TextColumn.from_cells(pd.Series(self.written, dtype="str"))
        return column.vectors(values, dtype=np.float32)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.values, self.uses)

    @cached_property
    def squashed(self) -> Cells:
        return squashed(self.values)

    @cached_property
    def _numerals(self) -> Numerals:
        return Numerals(self.written, self.values)

    def _by_words(self, ours: Ints, theirs: Ints, by_cosine: Array) -> Array:
        """The first of these findings that holds of a pair decides its level."""
        words = self.vocabulary.align(ours, theirs)
        codes = self._numerals.compare_codes(ours, theirs)
        conflict = self._numerals.numbers_conflict(ours, theirs) | (codes == Codes.OTHER)
        is_alike = by_cosine < Level.DIFFERENT
        shares_code = ((codes == Codes.SHARED) | (codes == Codes.RELATED)) & is_alike
        is_brief = np.maximum(self.vocabulary.sizes[ours], self.vocabulary.sizes[theirs]) <= _FEW_WORDS
        has_pairs = words.paired > 0
        is_replaced = (words.fewer_left > 0) & (words.more_left <= 2) & has_pairs & is_alike & words.like_for_like
        one_replaced = is_replaced & (words.more_left == 1)
        all_pair = (words.more_left == 0) & has_pairs
        is_related = shares_code & (codes == Codes.RELATED)
        is_variant = is_related & (words.spelt_left == 1) & (words.fewer_spelt_left == 1)  # Such as another colour.
        findings: list[tuple[Bools, Level | Array]] = [
            (is_variant, Level.OTHER_WORD),
            (is_related | (shares_code & (conflict | one_replaced)), Level.RELATED_CODE),
            (conflict & is_alike & (words.spelt_left <= 1), Level.OTHER_NUMBER),
            (conflict & is_alike, Level.ALIKE_BUT_FOR_NUMBERS),
            (conflict, Level.DIFFERENT),
            (all_pair & (words.loosest <= Tie.MISTYPED), _LEVEL_OF_TIE[words.loosest]),
            (self._are_respaced(ours, theirs), Level.TYPING_ERROR),
            (all_pair & is_brief, _LEVEL_OF_TIE[words.loosest]),
            (all_pair, Level.ABBREVIATED),
            (self._is_acronym(ours, theirs) | self._is_acronym(theirs, ours), Level.ABBREVIATED),
            (shares_code, Level.SAME_CODE),
            ((words.fewer_left == 0) & has_pairs & is_alike, Level.WORDS_LEFT_OUT),
            (is_replaced, Level.OTHER_WORD),
            # Joseph and Joshua share some letters, and nothing else.
            (is_brief & ~has_pairs & (by_cosine > Level.ALIKE), Level.DIFFERENT),
        ]
        return np.select([holds for holds, _ in findings], [level for _, level in findings], by_cosine)

    def _are_respaced(self, ours: Ints, theirs: Ints) -> Bools:
        """Whether they are within a keystroke of each other once their spaces are gone."""
        distance = edits(*(np.asarray(self.squashed.take(values)) for values in (ours, theirs)), most=1)
        sizes = row_sizes(self.vocabulary.held)
        # With as many words in each, a keystroke is the words' own affair; and a last lone letter is a word.
        may_slip = (sizes[ours] != sizes[theirs]) & (self.lengths[ours] >= _LONG_ENOUGH)
        may_slip &= ~self._ends_in_a_letter[ours] & ~self._ends_in_a_letter[theirs]
        return np.asarray(distance <= may_slip)

    @cached_property
    def _ends_in_a_letter(self) -> Bools:
        return matches(self.values, " .$")

    def _is_acronym(self, ours: Ints, theirs: Ints) -> Bools:
        return np.asarray(self._acronyms[theirs] == ours)

    @cached_property
    def _acronyms(self) -> Array:
        """For each value, the one that is its initials, or -1."""
        initials = pc.replace_substring_regex(self.values, r"(\pL)\pL* ?", r"\1")
        initials = pc.if_else(pc.greater(pc.utf8_length(initials), 1), initials, pa.scalar(None, pa.string()))
        return np.asarray(pc.index_in(initials, self.values).fill_null(-1))
