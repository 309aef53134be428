"""Sources, footnotes and other remarks under a table."""

import re

import numpy as np

from engine.compute import Bools, Ints
from engine.files.grid import Excerpt, Grid

_ROWS_SEEN = 100
_OPENING = re.compile(
    r"(?i)[*※©†¹²³]|# |```|\(?\d\) |(?:sources?|notes?|quellen?)\s?:"
    r"|(?:generated|exported|printed|end of) |[주注]\s?[\d)）]"
)
# Signs of a remark in any language, unless the table's own labels have them too.
_SIGNS = (_OPENING, re.compile(r".*(?:：|\D:|:\D)"), re.compile(r"[(\[（]"), re.compile(r"(?:\S+\s+){5}|.*。$"))


def find_footnotes(body: Grid) -> Bools:
    """The last rows, from the first that holds a remark in place of a case."""
    notes = np.zeros(len(body), bool)
    first, last = ([cell for cell in body.row(at) if cell] for at in (0, len(body) - 1))
    if len(last) >= max(len(first), 2) and not any(sign.match(last[0]) for sign in _SIGNS):
        return notes
    tail = Excerpt(body.between(len(body) - _ROWS_SEEN, len(body)))
    typed = tail.typed()
    has_values = (tail.values & typed).sum(axis=1) > 0
    is_case = has_values if typed.any() else tail.counts >= np.median(tail.counts)
    start = None
    for row in range(len(tail) - 1, 0, -1):
        cases = np.flatnonzero(is_case[:row])
        if len(cases) and _is_remark(tail, row, cases, typed):
            start = row
        elif is_case[row] and (tail.counts[row] > 1 or tail.counts.max() == 1):
            break
    if start is not None:
        notes[len(body) - len(tail) + start :] = True
    return notes


def _is_remark(tail: Excerpt, row: int, cases: Ints, typed: Bools) -> bool:
    column = int(tail.filled[row].argmax())
    text = tail.text[row, column]
    if text == "```":
        return True
    labels = tail.text[cases, column]
    signs = [sign for sign in _SIGNS if sign.match(text) and not any(map(sign.match, labels))]
    if tail.values[row, column] or not (tail.words[row, column] or signs):
        return False
    under_values = bool(tail.values[cases, column].any() and not tail.words[cases, column].any())
    if tail.counts[cases].max() == 1:
        return bool(signs) and under_values
    set_apart = bool(tail.after_gap[row] and not tail.after_gap[cases[1:]].any())
    out_of_shape = tail.grid.widths[row] not in tail.grid.widths[cases]
    if tail.counts[row] > 1:
        return bool(signs) and _is_cut_remark(tail, row, typed, _OPENING in signs, set_apart, out_of_shape)
    if tail.filled[cases, :column].any():
        # Away from the first column, and with the label that every case has left out.
        return bool(signs and tail.filled[cases, :column].all(axis=0).any() and (under_values or set_apart))
    # In bytes, since a Chinese character says more than a letter.
    longest = max(len(label.encode()) for label in labels)
    is_long = len(text.encode()) > (longest + 2 if out_of_shape else 2 * longest + 8)
    return bool(signs or under_values or set_apart or is_long)


def _is_cut_remark(tail: Excerpt, row: int, typed: Bools, opens: bool, set_apart: bool, out_of_shape: bool) -> bool:
    """Whether a row of several cells is a remark that its own commas have cut, or a label and its value."""
    cells = tail.text[row, tail.filled[row]]
    is_sparse = tail.counts[row] < np.median(tail.counts[:row])
    has_values = (tail.values[row] & typed).any()
    announces = cells[0].endswith((":", "："))
    if out_of_shape:
        return bool(opens or set_apart or not has_values or tail.grid.widths[row] < tail.grid.widths[:row].min())
    if has_values:
        return bool((opens and cells[0][0].isalpha() and ":" in cells[0]) or (is_sparse and set_apart and announces))
    all_signed = all(any(sign.match(cell) for sign in _SIGNS) for cell in cells)
    misplaced = (tail.words[row] & typed).any()
    return bool(set_apart or announces or all_signed or misplaced or (opens and is_sparse))
