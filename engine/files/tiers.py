"""Headers of several rows, in which a name in an upper tier stands over a group of columns."""

import re
from itertools import groupby, pairwise

import numpy as np
import pyarrow as pa

from engine.cells import UNIT, matches
from engine.compute import Bools
from engine.files.grid import Excerpt

YEAR = re.compile(r"(19|20)\d\d[년年]?")
# More than a bare amount: a date, a time, a limit, or a number with a unit.
_DRESSED = re.compile(r"\d[-/]\d|\d\.\d+\.\d{4}$|^(?=.*\d).*[^-−+\d.,eE()'’\s]")
_REMARK = re.compile(r"(?i)^(?:#|```|(?:exported|generated|created|printed)(?: on| by| at)?$|작성일|出力日)|[:：]$")
_UNIT = rf"(?i)^(?:[(\[{{].*[)\]}}]|(?:in )?(?:{UNIT})|[dmy]{{2,4}}[-/.].*)$"
_RULE = re.compile(r"(:?[-=]+:?)?")
_MOST_TIERS = 4
_LONGEST_TIER = 40  # Characters. More is a description of the column, such as a survey's question.


def can_be_name(cell: str) -> bool:
    """Whether a value is of a sort that heads columns of plain numbers, as 2024, 9:00 and <5 do."""
    return bool(YEAR.fullmatch(cell) or _DRESSED.search(cell))


def is_remark(head: Excerpt, row: int) -> bool:
    return bool(_REMARK.search(head.text[row, 0]))


def joined_names(head: Excerpt, tiers: range) -> list[str]:
    """Each column's names from the top down, saying once a name that is merged or repeated downwards."""
    columns = zip(*_spread(head, tiers), strict=True)
    return [" ".join(name for name, _ in groupby(filter(None, names))) for names in columns]


def with_tiers_below(head: Excerpt, row: int, only_if_needed: bool) -> range:
    """The row of names, and those under it that are more of the header."""
    tiers = range(row, row + 1)
    for stop in range(row + 2, min(row + _MOST_TIERS + 1, len(head))):
        deeper = range(row, stop)
        if _is_ruled(head, stop - 1) or _recurs(head, stop - 1):
            break
        # A middle tier may tell no columns apart until the one under it is counted too.
        is_needed = _lacking(head, deeper) < _lacking(head, deeper[:-1])
        may_add = len(deeper) == len(tiers) + 1 and not only_if_needed
        if (is_needed and _names_groups(head, deeper)) or (may_add and _adds_to_names(head, stop - 1)):
            tiers = deeper
        elif not all(map(can_be_name, head.text[stop - 1, head.values[stop - 1]])):
            break
    return tiers


def with_tiers_above(head: Excerpt, tiers: range) -> range:
    """These rows of names, and those over them that group them."""
    while len(tiers) < _MOST_TIERS and _is_tier_above(head, tiers):
        tiers = range(tiers.start - 1, tiers.stop)
    return tiers


def is_subheading(head: Excerpt, row: int) -> bool:
    """Whether the row under the names holds units, descriptions or a ruled line."""
    if row + 1 >= len(head):
        return False
    if _is_ruled(head, row):
        return True
    typed = head.typed(row + 1)
    words = head.text[row, head.words[row] & typed].tolist()
    if head.values[row].any() or not words:
        return False
    describes = len(words) == typed.sum() > 1 and max(map(len, words)) > _LONGEST_TIER
    return describes or bool(matches(pa.array(words, pa.string()), _UNIT).any())


def _names_groups(head: Excerpt, tiers: range) -> bool:
    """Whether the last of these rows names the columns in the groups above it, and is not the first case."""
    row = tiers[-1]
    typed = head.typed(row + 1)
    groups = _groups(head, tiers, row - 1)
    if not groups:
        # A data frame writes the name of its index on a line of its own.
        return bool(len(tiers) > 2 and head.counts[row] == 1 and typed.any() and not head.filled[row, typed].any())
    unlabelled = _is_unlabelled(head, row)
    if head.values[row].any():
        nameable = all(map(can_be_name, head.text[row, head.values[row]]))
        nameable &= not all(map(can_be_name, head.text[row + 1, head.values[row]]))
        alike = _repeats_by_group(head, row, groups) and not _repeats_by_group(head, row + 1, groups)
        has_corner = (head.filled[tiers.start] & ~typed).any()
        return bool((nameable and alike) or ((nameable or alike) and (unlabelled or not has_corner)))
    if (named := head.words[row] & typed).any():
        return unlabelled or 2 * named.sum() > typed.sum()
    # Over text, only the shape of the upper row can tell.
    if typed[np.concatenate(groups)].any():
        return False
    by_gaps = not all(head.filled[row - 1, group].all() for group in groups)
    return unlabelled or (by_gaps and (len(groups) > 1 or _has_merges(head, row - 1)))


def _adds_to_names(head: Excerpt, row: int) -> bool:
    """Whether the row goes on with names that would do by themselves. It has to be plainly not a case."""
    typed = head.typed(row + 1)
    named = head.words[row] & typed
    if head.values[row].any() or not named.any() or is_subheading(head, row):
        return False
    only_words_here = not head.words[row + 1 :, named].any() and row + 2 < len(head)
    if (named == typed).all() and len(set(head.text[row, named])) > 1 and only_words_here:
        return True
    only_over_values = not (head.words[row] & ~typed & ~_repeats_above(head, row)).any()
    return _is_unlabelled(head, row) and (only_over_values or named.sum() > 1)


def _is_tier_above(head: Excerpt, tiers: range) -> bool:
    """Whether the row over these names groups them, and is not a title or a detail of the export."""
    row = tiers.start - 1
    if row < 0 or head.after_gap[tiers.start] or is_remark(head, row):
        return False
    first, last = np.flatnonzero(head.filled[tiers.start :].any(axis=0))[[0, -1]]
    places = np.flatnonzero(head.filled[row] & ~_repeats_above(head, tiers.start)).tolist()
    nameable = [can_be_name(cell) for cell in head.text[row, head.values[row]]]
    if not all(nameable) or not places or places[-1] <= first:
        return False
    taller = range(row, tiers.stop)
    if _lacking(head, taller) < _lacking(head, tiers):
        return True
    # The names below would do by themselves.
    groups = _groups(head, taller, row)
    is_title = places == [first, last] or len(set(head.text[row, first : last + 1])) == 1
    is_mixed = 0 < len(nameable) < len(places)
    if not groups or is_title or is_mixed or head.grid.widths[row] < head.grid.widths[tiers.start]:
        return False
    if head.filled[row, groups[0]].all() or len(places) < head.counts[row]:
        return True
    if len(groups) > 1:
        # A banner over the labels too only divides a whole table into sections.
        return bool(groups[0][0] > first or len(tiers) > 1)
    # One name in a row of gaps may be a centred title.
    over_values = all(map(can_be_name, head.text[tiers.start, groups[0]]))
    return places[0] > first and (_has_merges(head, row) or over_values or len(tiers) > 1 or len(places) > 1)


def _repeats_above(head: Excerpt, row: int) -> Bools:
    return np.asarray((head.text[row] == head.text[row - 1]) & head.filled[row])


def _is_unlabelled(head: Excerpt, row: int) -> bool:
    """A case has a label of its own, where a header leaves the cell empty or repeats the name above."""
    labels = ~head.typed(row + 1) & head.filled[row + 1 :].all(axis=0)
    return bool(_repeats_above(head, row).any() or (labels & ~head.filled[row]).any())


def _recurs(head: Excerpt, row: int) -> bool:
    """Whether a word of the row comes again in its column, other than in a repeat of the whole row."""
    same = head.text[row + 1 :] == head.text[row]
    own_words = head.words[row] & ~_repeats_above(head, row)
    # The next row may repeat a name because it is a tier too.
    is_tier = np.arange(len(same)) < np.argmax(head.values[row + 1 :].any(axis=1))
    return bool(same[~same.all(axis=1) & ~is_tier][:, own_words].any())


def _repeats_by_group(head: Excerpt, row: int, groups: list[list[int]]) -> bool:
    """As in 10, 20, 10, 20."""
    patterns = {tuple(head.text[row, group]) for group in groups}
    return len(groups) > 1 and len(patterns) == 1 and len(set(*patterns)) == len(groups[0])


def _has_merges(head: Excerpt, row: int) -> bool:
    return int(head.grid.lines[row]) in head.grid.merges


def _is_ruled(head: Excerpt, row: int) -> bool:
    return len(head.text[row]) > 1 and all(map(_RULE.fullmatch, head.text[row]))


def _lacking(head: Excerpt, tiers: range) -> int:
    """How many columns with something in them these rows leave without a name of their own."""
    used = head.filled[tiers.stop :].sum(axis=0) > 0
    names = {name for name, is_used in zip(joined_names(head, tiers), used, strict=True) if name and is_used}
    return int(used.sum()) - len(names)


def _groups(head: Excerpt, tiers: range, row: int) -> list[list[int]]:
    """The runs of two or more columns that stand under one name in this row of the tiers."""
    paths = list(zip(*_spread(head, tiers)[: row - tiers.start + 1], strict=True))
    runs = (list(run) for path, run in groupby(range(len(paths)), paths.__getitem__) if any(path))
    return [run for run in runs if len(run) > 1]


def _spread(head: Excerpt, tiers: range) -> list[list[str]]:
    """The tiers, with each name repeated over the columns that it is merged across, or was before it became CSV."""
    spread = []
    starts_group: Bools = np.zeros(head.text.shape[1], bool)
    for row in tiers:
        names = head.text[row].tolist()
        named_below = head.filled[row + 1 : tiers.stop].sum(axis=0) > 0
        merges = head.grid.merges.get(int(head.grid.lines[row]), [])
        for left, right in pairwise(range(len(names))):
            is_merged = any(left in merge and right in merge for merge in merges)
            continues = is_merged if merges else not starts_group[right]
            if continues and not names[right] and named_below[left] and named_below[right]:
                names[right] = names[left]
        starts_group[1:] |= np.array([left != right for left, right in pairwise(names)], bool)
        spread.append(names)
    return spread
