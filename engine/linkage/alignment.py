"""Pairing off the words of two texts, in any order, through typing errors and abbreviations."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Prefix

from engine.cells import HANGUL, IDEOGRAPHS, Cells, distinct, matches
from engine.compute import Array, Bools, Ints, chunks
from engine.linkage.arrays import crossed, edits, incidence, once_each, packed, row_owners, row_sizes
from engine.linkage.lexicon import FILLERS, SHORT_FORMS

# A word that this many rows have is a word in its own right, unless its look-alike is far commoner.
_ESTABLISHED = 3
_WORD_PAIRS_AT_ONCE = 400_000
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
    fewer_spelt_left: Array  # As `fewer_left`, without the words that are numbers or codes.
    spelt_left: Array  # Likewise, of `more_left`.
    like_for_like: Bools  # Whether as many numbers and codes are left on one side as on the other.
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
        self._last_letters = distinct(pc.utf8_slice_codeunits(self.words, -1))[1]
        known = [pc.index_in(pa.array(side), self.words).fill_null(-1) for side in zip(*SHORT_FORMS, strict=True)]
        self._short_forms = packed(*map(np.asarray, known))

    def align(self, ours: Ints, theirs: Ints) -> Alignment:
        """Each word is tried against each in the other text, so long texts go a few at a time."""
        sizes = row_sizes(self.held)
        word_pairs = int(sizes[ours].astype(np.int64) @ sizes[theirs])
        parts = chunks(len(ours), 1 + _WORD_PAIRS_AT_ONCE * len(ours) // max(word_pairs, 1)) or [slice(0)]
        found = [self._aligned(ours[part], theirs[part]) for part in parts]
        return Alignment(*map(np.concatenate, zip(*found, strict=True)))

    def _aligned(self, ours: Ints, theirs: Ints) -> Alignment:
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
            np.minimum(*left_over),
            np.maximum(*left_over),
            np.minimum(*spelt),
            np.maximum(*spelt),
            left_over[0] - spelt[0] == left_over[1] - spelt[1],
            paired,
            loosest,
        )

    def _ties(self, ours: Ints, theirs: Ints) -> Array:
        is_shorter = self.lengths[ours] <= self.lengths[theirs]
        short = np.where(is_shorter, ours, theirs)
        long = np.where(is_shorter, theirs, ours)
        ties = np.full(len(ours), Tie.NONE, np.int8)
        # Two numbers are equal or not, and one character of a Chinese or Korean name is a third of it.
        is_spelt = ~(self._is_number[short] & self._is_number[long])
        is_spelt &= ~self._is_syllabic[long] | (self.lengths[long] > 4)
        ties[is_spelt] = self._by_spelling(short[is_spelt], long[is_spelt])
        is_known = np.isin(packed(short, long), self._short_forms) | np.isin(packed(long, short), self._short_forms)
        ties[is_known] = Tie.SHORTENED
        return ties

    def _by_spelling(self, short: Ints, long: Ints) -> Array:
        texts = [np.asarray(self.words.take(words)) for words in (short, long)]
        distance = edits(*texts, most=2)
        common = process.cpdist(*texts, scorer=LCSseq.similarity)
        start = process.cpdist(*texts, scorer=Prefix.similarity)
        shorter = self.lengths[short]
        longer = self.lengths[long]
        rarer = np.minimum(self.uses[short], self.uses[long])
        is_stray = rarer * _FAR_COMMONER <= np.maximum(self.uses[short], self.uses[long])

        # The shorter a word, the likelier that a change makes another word.
        is_slip = (distance == 1) & ((longer > 3) | ((longer == 3) & (start > 0) & (common == 2)))
        is_slip |= (distance == 2) & (longer >= 8) & (longer - shorter < 2)
        is_garbled = is_stray & (rarer < _ESTABLISHED) & (shorter > 1) & (distance <= np.minimum(longer // 2, 2))
        is_alike = (
            is_slip
            | is_garbled
            | ((distance == 2) & (longer >= 6) & (shorter >= 5) & ((start > 0) | (longer == shorter)))
        )

        is_within = (common == shorter) & (start > 0) & (longer >= shorter + 2) & ~self._is_number[long]
        keeps_ends = (start >= 3) & (shorter <= 4) & (self._last_letters[short] == self._last_letters[long])
        is_shortened = is_within & ((start == shorter) | keeps_ends | self._is_consonants[short])
        findings = [
            (is_slip & (is_stray | (rarer < _ESTABLISHED)), Tie.MISTYPED),
            (is_shortened & (shorter > 1), Tie.SHORTENED),
            (is_shortened | is_alike, Tie.SPELT_ALIKE),  # An initial could stand for many words.
        ]
        return np.select([holds for holds, _ in findings], [tie for _, tie in findings], Tie.NONE)
