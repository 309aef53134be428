"""The numbers and model codes in texts, which tell a 40-inch set from a 60-inch one however alike the rest is."""

from enum import IntEnum
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from engine.cells import Cells, distinct, matches
from engine.compute import Array, Bools, Ints
from engine.linkage.arrays import incidence, row_sizes
from engine.linkage.lexicon import ORDINALS
from engine.linkage.spelling import squashed, without

# Letters with digits, a long number, or capitals amid small letters; but no amount with its unit, such as 500GB.
_CODE = r"^(?:(?i:[a-z]+\d[a-z\d]*|\d+[a-z]+\d[a-z\d]*|\d{5,}[a-z]*)|\d{3,}[A-Z]+|[A-Z]{5,})$"
_AMOUNT = r"^\d+(?:[KMGT]B|[KMG]?HZ|RPM|MAH|DPI|BTU|[CMK]?[GLMW]|[IPV])$"
_SHORTEST_CODE = 3
_SHORTEST_RARE_CODE = 4
_MOST_HOLDERS = 6  # A code that more texts have is a family's, or a standard's.
_MOST_HOLDERS_OF_A_WORD = 3  # Capitals are also how a brand is written.


class Codes(IntEnum):
    """How the codes of two texts compare."""

    SILENT = 0  # One has none, or they share only common ones.
    SHARED = 1
    RELATED = 2  # They share one, but differ in an ending or in a second code.
    OTHER = 3


class Numerals:
    def __init__(self, written: Cells, words: Cells) -> None:
        """`written` is the texts with their capitals and punctuation, which mark a code and hold it together."""
        self._squashed = squashed(words)
        self._numbers = _numbers(words)
        # Capitals mark nothing in a text that is all capitals, or in a short one such as `Marie DUPONT`.
        has_small_letters = pc.not_equal(written, pc.ascii_upper(written))
        capitals_count = pc.and_(has_small_letters, pc.greater(pc.count_substring(written, " "), 2))
        joined = without(pc.if_else(capitals_count, written, pc.ascii_lower(written)), r"[-/.]")
        split = pc.split_pattern_regex(joined, r"[^A-Za-z\d]+")
        tokens = split.flatten()
        is_code = matches(tokens, _CODE) & ~matches(tokens, _AMOUNT)
        is_code &= np.asarray(pc.binary_length(tokens)) >= _SHORTEST_CODE
        self._code_texts, codes = distinct(pc.ascii_lower(tokens.filter(is_code)))
        owners = np.asarray(split.value_parent_indices())[is_code]
        self.codes = incidence(owners, codes, (len(words), len(self._code_texts)))
        most_holders = np.where(pc.ascii_is_alpha(self._code_texts), _MOST_HOLDERS_OF_A_WORD, _MOST_HOLDERS)
        is_rare = np.bincount(self.codes.indices, minlength=len(self._code_texts)) <= most_holders
        is_rare &= np.asarray(pc.binary_length(self._code_texts)) >= _SHORTEST_RARE_CODE
        self._rare = set(self._code_texts.filter(is_rare).to_pylist())

    def numbers_conflict(self, ours: Ints, theirs: Ints) -> Bools:
        """Whether each has a number, outside any code, that is nowhere in the other."""
        alone, anywhere = self._numbers
        return np.asarray(
            (row_sizes(alone[ours] > anywhere[theirs]) > 0) & (row_sizes(alone[theirs] > anywhere[ours]) > 0)
        )

    def compare_codes(self, ours: Ints, theirs: Ints) -> Array:
        verdicts = np.full(len(ours), Codes.SILENT)
        counts = row_sizes(self.codes)
        at = np.flatnonzero(counts[ours] + counts[theirs])
        codes = [self._codes_of(values[at]) for values in (ours, theirs)]
        texts = [self._squashed.take(values[at]).to_pylist() for values in (ours, theirs)]
        verdicts[at] = list(map(self._verdict, *codes, *texts))
        return verdicts

    def _codes_of(self, values: Ints) -> list[list[str]]:
        held = self.codes[values]
        codes = self._code_texts.take(held.indices).to_pylist()
        return [codes[start:end] for start, end in pairwise(held.indptr.tolist())]

    def _verdict(self, our_codes: list[str], their_codes: list[str], our_text: str, their_text: str) -> Codes:
        """A code is looked for in the other's whole text, so that it is found however it is spaced."""
        only_ours = [code for code in our_codes if code not in their_text]
        only_theirs = [code for code in their_codes if code not in our_text]
        unshared = only_ours + only_theirs
        shared = [code for code in our_codes + their_codes if code not in unshared]
        both_differ = not all(map(str.isalpha, only_ours)) and not all(map(str.isalpha, only_theirs))
        both_differ |= any(ours[:-1] == theirs[:-1] for ours in only_ours for theirs in only_theirs)
        if self._rare.isdisjoint(shared):
            return Codes.OTHER if both_differ else Codes.SILENT
        is_extended = any(longer.startswith(code) for longer in unshared for code in shared)
        return Codes.RELATED if both_differ or is_extended else Codes.SHARED


def _numbers(words: Cells) -> tuple[sparse.csr_array, sparse.csr_array]:
    """[text, number]: those that are a word or begin one, and all of them."""
    marked = pc.replace_substring_regex(words, r"(^| )0*(\d[\d.]*)", r"\1 ^\2 ")
    split = pc.split_pattern(pc.replace_substring_regex(marked, r"([^\d.^])0*(\d[\d.]*)", r"\1 \2 "), " ")
    tokens, positions = distinct(split.flatten())
    is_number = matches(tokens, rf"^\^?\d|{ORDINALS}")
    is_alone = is_number & ~matches(tokens, r"^\d")
    numbers, identities = distinct(pc.if_else(is_number, pc.utf8_ltrim(tokens, "^"), pa.scalar(None, pa.string())))
    owners = np.asarray(split.value_parent_indices())
    alone, anywhere = (
        incidence(owners[kept[positions]], identities[positions[kept[positions]]], (len(words), len(numbers)))
        for kept in (is_alone, is_number)
    )
    return alone, anywhere
