"""Pairing off the words of two texts, in any order, through typing errors and abbreviations."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Prefix

from engine.cells import HANGUL, IDEOGRAPHS, Cells, distinct, matches
from engine.compute import Array, Bools, Ints
from engine.linkage.arrays import crossed, edits, incidence, once_each, packed, row_owners, row_sizes
from engine.linkage.lexicon import FILLERS, SHORT_FORMS

# A word that this many rows have is a word in its own right, unless its look-alike is far commoner.
_ESTABLISHED = 3
_FAR_COMMONER = 10


class Tie(IntEnum):
    """How a word answers to one in the other text, from the closest."""

    EQUAL = 0
    MISTYPED = 1
    SHORTENED = 2
    SPELT_ALIKE = 3
    NONE = 4


class Alignment(NamedTuple):
    """For each pair of texts."""

    fewer_left: Array  # Words with no partner, on the side that has fewer of them. Fillers do not count.
    more_left: Array
    spelt_left: Array  # As `more_left`, without the words that are numbers or codes.
    like_for_like: Bools  # Whether as many of those are left on one side as on the other.
    paired: Array  # Words with a partner, on the side that has fewer of those.
    loosest: Array  # The loosest tie between partners.


class Vocabulary:
    """The words of a column's distinct texts."""

    def __init__(self, texts: Cells, uses: Ints) -> None:
        split = pc.split_pattern(texts, " ")
        self.words, positions = distinct(split.flatten())
        self.held = incidence(np.asarray(split.value_parent_indices()), positions, (len(texts), len(self.words)))
        self.uses = uses @ self.held
        self.lengths = np.asarray(pc.utf8_length(self.words))
        self.is_filler = np.asarray(pc.is_in(self.words, pa.array(sorted(FILLERS))))
        self.sizes = self.held @ (~self.is_filler).astype(np.int32)
        self._is_number = matches(self.words, r"^\d|\d.*\d")
        self._is_syllabic = matches(self.words, f"[{IDEOGRAPHS}{HANGUL}]")
        self._is_consonants = matches(self.words, "^.[^aeiou]*$")
        known = [pc.index_in(pa.array(side), self.words).fill_null(-1) for side in zip(*SHORT_FORMS, strict=True)]
        self._short_forms = packed(*map(np.asarray, known))

    def align(self, ours: Ints, theirs: Ints) -> Alignment:
        our_words = self.held[ours]
        their_words = self.held[theirs]
        unshared = [our_words > their_words, their_words > our_words]
        _, *places = crossed(*map(row_sizes, unshared))
        ties = once_each(self._ties, unshared[0].indices[places[0]], unshared[1].indices[places[1]])
        loosest = np.zeros(len(ours), np.int8)
        left_over = []
        spelt = []
        for words, at in zip(unshared, places, strict=True):
            closest = np.full(words.nnz, Tie.NONE, np.int8)
            np.minimum.at(closest, at, ties)
            owners = row_owners(words)
            is_alone = closest == Tie.NONE
            is_filler = self.is_filler[words.indices]
            np.maximum.at(loosest, owners, np.where(is_alone, Tie.SHORTENED * is_filler, closest).astype(np.int8))
            left_over.append(np.bincount(owners[is_alone & ~is_filler], minlength=len(ours)))
            spelt.append(
                np.bincount(owners[is_alone & ~is_filler & ~self._is_number[words.indices]], minlength=len(ours))
            )
        paired = np.minimum(self.sizes[ours] - left_over[0], self.sizes[theirs] - left_over[1])
        return Alignment(
            np.minimum(*left_over), np.maximum(*left_over), np.maximum(*spelt), spelt[0] == spelt[1], paired, loosest
        )

    def _ties(self, ours: Ints, theirs: Ints) -> Array:
        is_shorter = self.lengths[ours] <= self.lengths[theirs]
        short = np.where(is_shorter, ours, theirs)
        long = np.where(is_shorter, theirs, ours)
        texts = [np.asarray(self.words.take(words)) for words in (short, long)]
        distance = edits(*texts, most=2)
        common = process.cpdist(*texts, scorer=LCSseq.similarity)
        start = process.cpdist(*texts, scorer=Prefix.similarity)
        is_spelt = ~(self._is_number[short] & self._is_number[long])
        # One character of a Chinese or Korean name is a third of it.
        is_spelt &= ~self._is_syllabic[long] | (self.lengths[long] > 4)

        longer = self.lengths[long]
        keeps_letters = common >= np.maximum(self.lengths[short] - (longer == self.lengths[short]), 2)
        is_slip = (distance == 1) & ((longer > 3) | ((longer == 3) & keeps_letters & (start > 0)))
        is_slip |= (distance == 2) & (longer >= 8)
        is_alike = is_slip | ((distance == 2) & (longer >= 6))

        is_within = (common == self.lengths[short]) & (start > 0) & (longer >= self.lengths[short] + 2)
        is_shortened = is_within & ((start >= np.minimum(self.lengths[short], 3)) | self._is_consonants[short])
        is_shortened &= is_spelt & ~self._is_number[long]
        # An initial could stand for many words.
        is_initial = is_shortened & (self.lengths[short] == 1)
        is_shortened &= ~is_initial
        is_shortened |= np.isin(packed(short, long), self._short_forms) | np.isin(
            packed(long, short), self._short_forms
        )
        is_mistyped = is_spelt & is_slip & ~self._are_both_established(short, long)
        found = [Tie.MISTYPED, Tie.SHORTENED, Tie.SPELT_ALIKE]
        return np.select([is_mistyped, is_shortened, is_initial | (is_spelt & is_alike)], found, Tie.NONE).astype(
            np.int8
        )

    def _are_both_established(self, ours: Ints, theirs: Ints) -> Bools:
        rarer = np.minimum(self.uses[ours], self.uses[theirs])
        commoner = np.maximum(self.uses[ours], self.uses[theirs])
        return np.asarray((rarer >= _ESTABLISHED) & (rarer * _FAR_COMMONER > commoner))
