"""The words that a tree asks about, cut by rules so plain that every database can follow them exactly.

A word is a run of `LETTERS`, in any case. Accents count, because SQL has no common way to set them aside.
"""

import re
import sys
import unicodedata
from functools import cache

from engine.cells import HANGUL, IDEOGRAPHS, UNSPACED_LETTERS

# The inside of a pattern's brackets: digits, and the alphabets with their marks, less their common punctuation.
LETTERS = (
    "0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0587\u0591-\u060b\u0620-\u06d3\u06d5-\u0963\u0966-\u0df3"
    "\u10a0-\u135a\u1e00-\u1ffc\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
)
APOSTROPHES = "'’"

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KATAKANA = "\u30a1-\u30fa\u30fc\uff66-\uff9f"
_WORD = re.compile(f"[{LETTERS}]+")
# So that a rule can say “didn't”, and not only “didn”. Looking ahead finds both pairs in `a'b'c`.
_CONTRACTION = re.compile(f"(?<![{LETTERS}])(?=([{LETTERS}]+'[{LETTERS}]+))")
# Where spaces or endings hide the words, a tree asks about runs of these lengths, wherever they stand.
_RUNS = (
    (_HAN + HANGUL, (1,)),
    (IDEOGRAPHS + HANGUL, (2,)),
    (_HAN, (3, 4)),
    (_KATAKANA + HANGUL, (3, 4, 5, 6)),
    (UNSPACED_LETTERS, (3, 4, 5)),
)
_FRAGMENTS = [re.compile(f"(?=([{characters}]{{{length}}}))") for characters, lengths in _RUNS for length in lengths]


def whole_words(text: str) -> list[str]:
    """Each once, and as the one copy that all texts share, since a large column holds millions."""
    if text.isascii():
        plain = text.lower()
        fragments = []
    else:
        plain = unicodedata.normalize("NFC", text).translate(_plain_forms())
        fragments = [fragment for pattern in _FRAGMENTS for fragment in pattern.findall(plain)]
    contractions = _CONTRACTION.findall(plain) if "'" in plain else []
    return list(map(sys.intern, dict.fromkeys(_WORD.findall(plain) + contractions + fragments)))


def is_fragment(word: str) -> bool:
    """Whether it counts even inside a longer run of characters."""
    return not _WORD.match(word)


def ways_to_write(character: str) -> str:
    """Every character that stands for this one of a word's, itself first."""
    return character + _other_forms().get(character, "")


@cache
def _plain_forms() -> dict[int, str]:
    """Lower case, a letter at a time."""
    letters = "".join(_WORD.findall("".join(map(chr, range(0x10000)))))
    lowered = {ord(each): each.lower() for each in letters if each.lower() != each}
    forms = {point: lower for point, lower in lowered.items() if len(lower) == 1 and _WORD.match(lower)}
    return forms | {ord("İ"): "i"} | {ord(each): APOSTROPHES[0] for each in APOSTROPHES[1:]}


@cache
def _other_forms() -> dict[str, str]:
    others: dict[str, str] = {}
    for point, plain in _plain_forms().items():
        others[plain] = others.get(plain, "") + chr(point)
    return others
