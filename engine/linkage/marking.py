"""Where two cells differ, for showing them side by side."""

import re
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from engine.cells import folded

Pieces = list[tuple[str, bool]]  # A text in order, each piece with whether it is marked.

_ALIKE = 0.6


def differences(text: str, other: str) -> Pieces:
    """`text` with the words that `other` lacks marked, or just the letters where it has a word much like one.

    >>> differences("Jon Smith, Leeds", "SMITH John")
    [('Jon Smith, ', False), ('Leeds', True)]
    """
    is_marked = [False] * len(text)
    theirs = {folded(word): word for word in re.findall(r"\w+", other)}
    if "".join(map(folded, re.findall(r"\w+", text))) != "".join(map(folded, re.findall(r"\w+", other))):
        for word in re.finditer(r"\w+", text):
            if folded(word[0]) not in theirs:
                is_marked[word.start() : word.end()] = _differing_letters(word[0], list(theirs.values()))
        for gap in re.finditer(r"(?<=\w)\W+(?=\w)", text):
            is_marked[gap.start() : gap.end()] = [is_marked[gap.start() - 1] and is_marked[gap.end()]] * len(gap[0])
    runs = groupby(zip(text, is_marked, strict=True), key=lambda letter: letter[1])
    return [("".join(letter for letter, _ in run), marked) for marked, run in runs]


def _differing_letters(word: str, others: list[str]) -> list[bool]:
    nearest = process.extractOne(word, others, scorer=OSA.normalized_similarity, processor=folded, score_cutoff=_ALIKE)
    differs = [True] * len(word)
    if nearest:
        ours, theirs = ([folded(letter) for letter in each] for each in (word, nearest[0]))
        for block in Indel.opcodes(ours, theirs).as_matching_blocks():
            differs[block.a : block.a + block.size] = [False] * block.size
    return differs
