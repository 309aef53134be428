"""The character n-grams of texts, each packed into one integer.

A gram is three characters in a row of one word, with a space at each end of the word. A character that is a syllable
or a word, as in Chinese, Japanese and Korean, is also a gram alone and with the next. Runs of four and five count
too where they hold a digit, because a size or a model number is no near miss of another.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from engine.cells import HANGUL, IDEOGRAPHS, UNSPACED_LETTERS, folded
from engine.columns.bags import Bags
from engine.compute import Array, Ints, in_threads

_BITS = 21  # Of a code point.
_BATCH = 150_000  # Characters cut up at once, which bounds the working memory.
_GAP, _JOINER, _MARK, _DIGIT, _LETTER, _UNSPACED, _SYLLABLE = range(7)
_LENGTHS_WITH_A_DIGIT = (4, 5)
_MIXER = np.uint64(0xBF58476D1CE4E5B9)
_SPACE = ord(" ")
_IS_SYLLABLE = re.compile(f"[{IDEOGRAPHS}{HANGUL}]")
_IS_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]")
_JOINERS = "-‐‑'/"  # `PS-LX350` is `PSLX350`, and `can't` is `cant`.
_MEANINGFUL = "#%&*@"  # Unicode calls these punctuation, but `C#` is not `C`.


def gram_bags(texts: Sequence[str]) -> Bags:
    return Bags.joined(in_threads(lambda batch: Bags.of(*_grams(batch)), _batches(texts)))


def _batches(texts: Sequence[str]) -> list[Sequence[str]]:
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)))
    firsts = np.flatnonzero(np.diff(ends // _BATCH)) + 1
    return [texts[first:last] for first, last in pairwise([0, *firsts.tolist(), len(texts)])]


def _grams(texts: Sequence[str]) -> tuple[Ints, Array, int]:
    """The grams, the text that holds each, and how many texts there are."""
    padded = [f" {folded(text)} " for text in texts]
    points = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(texts), dtype=np.int32), np.fromiter(map(len, padded), np.int64))
    points, classes, owners = _without_punctuation(points, _classes(points), owners)
    wide = points.astype(np.int64)
    pairs = wide[:-1] << _BITS | wide[1:]
    triples = pairs[:-1] << _BITS | wide[2:]
    is_inside = points[1:-1] != _SPACE
    found = [(triples[is_inside], owners[1:-1][is_inside])]
    if classes.max(initial=0) >= _UNSPACED:
        is_single = classes == _SYLLABLE
        is_pair = (classes[:-1] >= _UNSPACED) & (classes[1:] >= _UNSPACED)
        found += [(wide[is_single], owners[is_single]), (pairs[is_pair], owners[1:][is_pair])]
    found += _around_digits(points, np.flatnonzero(classes == _DIGIT), owners)
    grams, holders = map(np.concatenate, zip(*found, strict=True))
    return grams, holders, len(texts)


def _around_digits(points: Array, digits: Ints, owners: Array) -> Iterator[tuple[Ints, Array]]:
    """The longer grams that hold a digit. They are hashed, to below zero, where no other gram is."""
    for length in _LENGTHS_WITH_A_DIGIT if len(digits) else ():
        is_first = np.zeros(len(points) + length, bool)
        for offset in range(length):
            is_first[digits - offset] = True
        firsts = np.flatnonzero(is_first[: max(len(points) - length + 1, 0)])
        for offset in range(1, length - 1):
            firsts = firsts[points[firsts + offset] != _SPACE]
        hashes = np.full(len(firsts), length, np.uint64)
        for offset in range(length):
            hashes = (hashes ^ hashes >> np.uint64(29) ^ points[firsts + offset]) * _MIXER
        yield ~(hashes >> np.uint64(1)).astype(np.int64), owners[firsts + 1]


def _without_punctuation(points: Array, classes: Array, owners: Array) -> tuple[Array, Array, Array]:
    """Punctuation becomes one space, except inside a number and in a text that has nothing else."""
    is_punctuation = (classes == _JOINER) | (classes == _MARK)
    is_digit = classes == _DIGIT
    is_letter = classes >= _DIGIT
    has_letters = np.zeros(owners.max(initial=0) + 1, bool)
    has_letters[owners[is_letter]] = True
    joins = (classes == _JOINER) & np.roll(is_letter, 1) & np.roll(is_letter, -1)
    is_in_number = (classes == _MARK) & np.roll(is_digit, 1) & np.roll(is_digit, -1)
    is_gap = (classes == _GAP) | (is_punctuation & ~joins & ~is_in_number & has_letters[owners])
    repeats_gap = is_gap & np.roll(is_gap, 1) & (owners == np.roll(owners, 1))
    repeats_gap[:1] = False
    kept = np.flatnonzero(~joins & ~repeats_gap)
    return np.where(is_gap, _SPACE, points)[kept], classes[kept], owners[kept]


def _classes(points: Array) -> Array:
    by_point = np.zeros(points.max(initial=0) + 1, np.uint8)
    by_point[points] = 1
    used = np.flatnonzero(by_point)
    by_point[used] = [_class_of(chr(point)) for point in used.tolist()]
    return by_point[points]


def _class_of(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] == "Z" or category in ("Cc", "Cf"):
        return _GAP
    if category[0] == "P" and character not in _MEANINGFUL:
        return _JOINER if character in _JOINERS else _MARK
    if _IS_SYLLABLE.match(character):
        return _SYLLABLE
    if _IS_UNSPACED.match(character):
        return _UNSPACED
    return _DIGIT if category == "Nd" else _LETTER
