"""Rare spellings that probably mean a common category, such as `acounting` beside many `accounting`."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.cells.categories import category_keys
from engine.cells.text import Cells
from engine.compute import Ints

_TIMES_COMMONER = 4  # For a slip of the keyboard. Mere punctuation needs only to be the rarer form.
_MOST_COMMON = 300
_MOST_RARE = 5000
_SHORTEST_WORD = 5  # One letter turns a shorter word into another: Iran and Iraq, male and mile.


def _likely_misspellings(spellings: Cells, uses: Ints) -> dict[str, str]:
    """Each rare spelling, and the commoner one that it differs from by punctuation, accents or one slip."""
    if len(spellings) < 2 or uses.max() < 2:
        return {}
    by_use = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    spellings = spellings.take(by_use)
    uses = uses[by_use]
    words = _words(spellings)
    meant = _same_but_for_punctuation(words, uses)
    meant = _one_slip_apart(words, uses) | meant
    found = {}
    for rare, common in sorted(meant.items()):
        while common in meant:
            common = meant[common]
        found[spellings[rare].as_py()] = spellings[common].as_py()
    return found


def _words(spellings: Cells) -> Cells:
    """Without case, Latin accents, or punctuation that only parts words. Signs, as in A+, A- and C#, stay."""
    plain = pc.utf8_normalize(category_keys(spellings).fill_null(""), "NFD")
    plain = pc.replace_substring_regex(plain, r"([a-z])[\x{300}-\x{36f}]+", r"\1")
    plain = pc.replace_substring_regex(plain, r"(\pL)(?:[\s.,;:_'’/·・]+|[\s-]+(\pL))", r"\1 \2")
    plain = pc.replace_substring_regex(plain, r"""^["'“‘\s]+|[.,;:!_"'”’。、\s]+$""", "")
    return pc.utf8_normalize(plain, "NFC")


def _same_but_for_punctuation(words: Cells, uses: Ints) -> dict[int, int]:
    joined = pc.replace_substring_regex(words, r"(\D) +|(\d) +(\D)", r"\1\2\3")
    group = np.asarray(joined.dictionary_encode().indices)
    commonest = np.unique(group, return_index=True)[1][group]
    rarer = (uses[commonest] >= 2 * uses) & np.asarray(pc.match_substring_regex(joined, r"\pL"), dtype=bool)
    return {int(at): int(commonest[at]) for at in np.flatnonzero(rarer)}


def _one_slip_apart(words: Cells, uses: Ints) -> dict[int, int]:
    long_enough = np.asarray(pc.utf8_length(words)) >= _SHORTEST_WORD - 1
    common = np.flatnonzero(long_enough & (uses >= _TIMES_COMMONER))[:_MOST_COMMON]
    rare = np.flatnonzero(long_enough & (uses * _TIMES_COMMONER <= uses[0]))[-_MOST_RARE:]
    if not len(common) or not len(rare):
        return {}
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    rare_words = words.take(rare).to_pylist()
    common_words = words.take(common).to_pylist()
    near = cdist(rare_words, common_words, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8) == 1
    near &= uses[rare, None] * _TIMES_COMMONER <= uses[common]
    # A spelling that is one letter from several categories is one more of their series.
    alone = np.flatnonzero(near.sum(axis=1) == 1)
    pairs = zip(alone.tolist(), near[alone].argmax(axis=1).tolist(), strict=True)
    return {int(rare[at]): int(common[of]) for at, of in pairs if _is_slip(rare_words[at], common_words[of])}


def _is_slip(rare: str, common: str) -> bool:
    """Whether the one difference is in the letters of a long word, and is not how words are told apart."""
    differing = [pair for pair in zip(rare.split(), common.split(), strict=False) if pair[0] != pair[1]]
    if len(differing) != 1 or len(rare.split()) != len(common.split()):
        return False
    typed, meant = differing[0]
    if len(meant) < _SHORTEST_WORD or not (typed + meant).isalpha() or max(typed + meant) >= "\u2e80":
        return False  # In Chinese, Japanese and Korean, one character is a word or a syllable.
    if sorted(typed) == sorted(meant):
        return True
    # Another first letter makes another word (Gambia and Zambia, typical and atypical).
    if typed[0] != meant[0]:
        return False
    # So does another ending (Francis and Frances, Dominica and Dominican), more often in a short word.
    if len(typed) == len(meant):
        return len(meant) > _SHORTEST_WORD + 2 and typed[-1] == meant[-1]
    return typed[-1] == meant[-1] or len(meant) > _SHORTEST_WORD + 1 or typed == meant + "s"


def misspelt_categories(column: pd.Categorical) -> dict[str, str]:
    uses = np.bincount(column.codes + np.intp(1), minlength=len(column.categories) + 1)[1:]
    spellings = pa.chunked_array([pa.array(column.categories.astype("str"), pa.large_string())])
    return _likely_misspellings(spellings.cast(pa.string()).combine_chunks(), uses)
