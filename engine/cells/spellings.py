"""Rare spellings that probably mean a common category, such as `acounting` beside many `accounting`."""

import re
import unicodedata

import numpy as np
import pandas as pd

from engine.compute import Ints

_TIMES_COMMONER = 4  # For a slip of the keyboard. For mere punctuation, twice as common is enough.
_MOST_PHRASES = 50
_SPACES_IN_PROSE = 4
_MOST_CATEGORIES = 200_000
_MOST_PAIRS = 3_000_000
_SHORTEST_WORD = 5  # One letter turns a shorter word into another: Iran and Iraq, male and mile.

_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# Signs that carry meaning stay, as in A+, A-, C# and 1.5. The first look-ahead only hurries past plain text.
_PUNCTUATION = re.compile(r"""(?=[^a-z0-9 ])(?:(?<!\d)[.,:/]+(?!\d)|[.,:]+$|[;!_"'“”‘’·・。、]+|(?<=\w)-(?=[^\W\d]))""")


def misspelt_categories(column: pd.Categorical) -> dict[str, str]:
    """Each rare spelling, and the commoner one that it differs from by punctuation, accents or one slip."""
    uses = np.bincount(column.codes + np.intp(1), minlength=len(column.categories) + 1)[1:]
    if not _has_common_and_rare(uses[uses > 0]):
        return {}
    by_use = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), _MOST_CATEGORIES)]
    spellings = column.categories[by_use].astype("str").tolist()
    if len(spellings) > _MOST_PHRASES and np.mean([spelling.count(" ") for spelling in spellings]) >= _SPACES_IN_PROSE:
        return {}  # Free text, in which near twins are no slips.
    words = list(map(_words, spellings))
    meant = _one_slip_apart(words, uses[by_use]) | _same_but_for_punctuation(words, uses[by_use])
    found = {}
    for rare, common in sorted(meant.items()):
        while common in meant:
            common = meant[common]
        found[spellings[rare]] = spellings[common]
    return found


def _has_common_and_rare(uses: Ints) -> bool:
    """Among thousands of names or codes, some come up a few times more than others by chance alone."""
    if len(uses) > 1000:
        return bool(uses.max() >= 10 * np.median(uses))
    return len(uses) > 1 and bool(uses.max() >= 2 * uses.min())


def _words(spelling: str) -> str:
    """Without case, Latin accents, or punctuation that only parts words."""
    text = spelling.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return text if text.isalnum() else " ".join(_PUNCTUATION.sub(" ", text).split())


def _same_but_for_punctuation(words: list[str], uses: Ints) -> dict[int, int]:
    """The position of each such spelling, and that of its commonest form. The commonest come first."""
    commonest: dict[str, int] = {}
    meant = {}
    for at, text in enumerate(words):
        first = commonest.setdefault(text.replace(" ", ""), at)
        if first != at and uses[first] >= 2 * uses[at] and any(map(str.isalpha, text)):
            same_numbers = re.findall(r"\d+", text) == re.findall(r"\d+", words[first])
            if same_numbers:
                meant[at] = first
    return meant


def _one_slip_apart(words: list[str], uses: Ints) -> dict[int, int]:
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    rare = np.flatnonzero((lengths >= _SHORTEST_WORD - 1) & (uses * _TIMES_COMMONER <= uses[0]))
    common = np.flatnonzero((lengths >= _SHORTEST_WORD) & (uses >= _TIMES_COMMONER * uses[-1]))
    if not len(common) or not len(rare):
        return {}
    common = common[: _MOST_PAIRS // len(rare)]
    # A slip is in a word of letters, which codes lack.
    rare = rare[[any(map(str.isalpha, words[at].split())) for at in rare.tolist()]]
    near_rare, near_common = _one_edit_apart(words, lengths, rare, common)
    is_commoner = uses[near_rare] * _TIMES_COMMONER <= uses[near_common]
    # A spelling that is one letter from several categories is one more of their series.
    is_alone = np.bincount(near_rare[is_commoner], minlength=len(words))[near_rare] == 1
    kept = is_commoner & is_alone
    pairs = zip(near_rare[kept].tolist(), near_common[kept].tolist(), strict=True)
    return {at: of for at, of in pairs if _is_slip(words[at], words[of])}


def _one_edit_apart(words: list[str], lengths: Ints, rare: Ints, common: Ints) -> Ints:
    """[2, pair]: the positions of a rare and a common spelling. Only those of about one length are compared."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    texts = np.array(words, object)
    pairs = [np.zeros((2, 0), np.int64)]
    for length in np.unique(lengths[rare]):
        typed = rare[lengths[rare] == length]
        meant = common[np.abs(lengths[common] - length) <= 1]
        distances = cdist(texts[meant], texts[typed], scorer=OSA.distance, score_cutoff=1, dtype=np.uint8)
        of, at = np.divmod(np.flatnonzero(distances == 1), len(typed))
        pairs.append(np.array([typed[at], meant[of]]))
    return np.hstack(pairs)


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
