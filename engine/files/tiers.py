"""Headers of several rows, in which a name in an upper tier stands over a group of columns."""

import re
from itertools import groupby, pairwise

import numpy as np
import pyarrow as pa

from engine.cells import UNIT, matches
from engine.compute import Bools
from engine.files.grid import Excerpt

YEAR = re.compile(r"(19|20)\d\d[년年]?")
_DATE = re.compile(r"\d[-/]\d|\d\.\d+\.\d{4}$|^[^\W\d]{3,}\.?[- ]\d\d(?:\d\d)?$|\d[월月]")
_REMARK = re.compile(r"(?i)^(?:#|```|(?:exported|generated|created|printed)(?: on| by| at)?$|작성일|出力日)|[:：]$")
_UNIT = rf"(?i)^(?:[(\[{{].*[)\]}}]|(?:in )?(?:{UNIT})|[dmy]{{2,4}}[-/.].*)$"
_RULE = re.compile(r"(:?[-=]+:?)?")
_LONGEST_TIER = 40  # Characters. More is a description of the column, such as a survey's question.


def is_period(cell: str) -> bool:
    return bool(YEAR.fullmatch(cell) or _DATE.search(cell))


def is_remark(head: Excerpt, row: int) -> bool:
    return bool(_REMARK.search(head.text[row, 0]))


def joined_names(head: Excerpt, tiers: range) -> list[str]:
    """Each column's names from the top down, saying once a name that is merged or repeated downwards."""
    columns = zip(*_spread(head, tiers), strict=True)
    return [" ".join(name for name, _ in groupby(filter(None, names))) for names in columns]


def is_tier_below(head: Excerpt, tiers: range, only_if_needed: bool) -> bool:
    """Whether the row under these names is more of the header. It is needed if it tells columns apart."""
    row = tiers.stop
    if row + 1 >= len(head) or _is_ruled(head, row):
        return False
    typed = head.typed(row + 1)
    lacking = _lacking(head, tiers)
    is_needed = _lacking(head, range(tiers.start, row + 1)) < lacking
    # A case has a label of its own, where a header leaves the cell empty or repeats the name above.
    labels = ~typed & head.filled[row + 1 :].all(axis=0)
    repeats = head.text[row] == head.text[row - 1]
    unlabelled = bool((repeats & head.filled[row]).any() or (labels & ~head.filled[row]).any())
    recurs = (head.text[row + 1 :] == head.text[row]) & head.words[row] & ~repeats
    if recurs[(recurs.sum(axis=1) < head.counts[row] - repeats.sum()) | (head.counts[row] == 1)].any():
        return False

    groups = _groups(head, range(tiers.start, row + 1), row - 1)
    if head.values[row].any():
        under_groups = [tuple(head.text[row, group]) for group in groups]
        alike = len(groups) > 1 and len(set(under_groups)) == 1 and len(set(under_groups[0])) > 1
        periods = all(map(is_period, head.text[row, head.values[row]]))
        periods = periods and not all(map(is_period, head.text[row + 1, head.values[row]]))
        return (
            is_needed
            and bool(groups)
            and (periods or alike)
            and (unlabelled or (periods and alike) or not labels.any())
        )
    named = head.words[row] & typed
    if not named.any():
        if len(tiers) > 1 and is_needed and head.counts[row] == 1:
            return True  # A data frame writes the name of its index on a line of its own.
        is_merged = int(head.grid.lines[row - 1]) in head.grid.merges
        in_groups = groups and not typed[np.concatenate(groups)].any() and (is_merged or unlabelled or len(groups) > 1)
        by_repeats = all(head.filled[row - 1, group].all() for group in groups)
        return bool(is_needed and in_groups and (unlabelled or not by_repeats))
    if is_needed and groups:
        return unlabelled or 2 * named.sum() > typed.sum()
    # The names above would do by themselves, so the row has to be plainly not a case.
    if only_if_needed or is_subheading(head, row):
        return False
    all_named = (named == typed).all() and len(set(head.text[row, named])) > 1 and row + 2 < len(head)
    only_over_values = not (head.words[row] & ~typed & ~repeats).any()
    return bool(all_named or (unlabelled and (only_over_values or named.sum() > 1)))


def is_tier_above(head: Excerpt, tiers: range) -> bool:
    """Whether the row over these names groups them, and is not a title or a detail of the export."""
    row = tiers.start - 1
    if row < 0 or head.after_gap[tiers.start] or is_remark(head, row):
        return False
    used = np.flatnonzero(head.filled[tiers.start :].any(axis=0))
    places = np.flatnonzero(head.filled[row])
    periods = [is_period(cell) for cell in head.text[row, head.values[row]]]
    if not all(periods) or (len(places) == 1 and places[0] <= used[0]):
        return False
    taller = range(row, tiers.stop)
    if _lacking(head, taller) < _lacking(head, tiers):
        return True
    # The names below would do by themselves.
    groups = _groups(head, taller, row)
    is_title = places.tolist() == [used[0], used[-1]] or len(set(head.text[row, used])) == 1
    is_mixed = 0 < len(periods) < len(places)
    if not groups or is_title or is_mixed or head.grid.widths[row] < head.grid.widths[tiers.start]:
        return False
    if len(groups) > 1 or head.filled[row, groups[0]].all():
        return True
    is_merged = int(head.grid.lines[row]) in head.grid.merges
    over_periods = all(map(is_period, head.text[tiers.start, groups[0]]))
    return bool(places[0] > used[0] and (is_merged or over_periods or len(tiers) > 1 or len(places) > 1))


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


def _is_ruled(head: Excerpt, row: int) -> bool:
    return len(head.text[row]) > 1 and all(map(_RULE.fullmatch, head.text[row]))


def _lacking(head: Excerpt, tiers: range) -> int:
    """How many columns with something in them these rows leave without a name of their own."""
    used = head.filled[tiers.stop :].any(axis=0)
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
        named_below = head.filled[row + 1 : tiers.stop].any(axis=0)
        merges = head.grid.merges.get(int(head.grid.lines[row]), [])
        for left, right in pairwise(range(len(names))):
            is_merged = any(left in merge and right in merge for merge in merges)
            continues = is_merged if merges else not starts_group[right]
            if continues and not names[right] and named_below[left] and named_below[right]:
                names[right] = names[left]
        starts_group[1:] |= [left != right for left, right in pairwise(names)] or np.zeros(0, bool)
        spread.append(names)
    return spread
