"""From scored pairs to groups. Two groups join only if their rows are alike on the whole, so no chain runs on."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from engine.compute import Array, Bools, Floats, Ints
from engine.linkage.arrays import packed, pairs_within, ranks_within, unordered, unpacked
from engine.linkage.decisions import Decisions
from engine.linkage.scoring import Scorer

_LARGEST_CHECKED_WHOLE = 120
_MOST_PAIRS_CHECKED = 1_000_000
# In bits from the cut-off. One pair that is plainly two things outweighs one that is plainly one.
_MOST_FOR = 6
_MOST_AGAINST = -8
_OF_COPIES = 1e9  # Copies join each other before any other row.


def group_rows(scorer: Scorer, least: float, decisions: Decisions) -> Ints:
    """For each row, the first row of its group."""
    records = scorer.records
    rows = np.arange(records.size)
    # A row that stands for others is their leader. Rows that a person has told apart each stand for themselves.
    is_free = ~np.isin(rows, unpacked(decisions.different))
    copies = records.copies[scorer.scores(records.original_of[records.copies], records.copies) >= least]
    leaders = rows.copy()
    leaders[copies[is_free[copies]]] = records.original_of[copies[is_free[copies]]]

    is_over = scorer.candidate_scores >= least
    found = packed(scorer.candidates.left[is_over], scorer.candidates.right[is_over])
    certain = np.concatenate([decisions.same, packed(records.original_of[copies], copies)])
    edges = np.concatenate([certain, found])
    strengths = np.concatenate([np.full(len(certain), np.inf), scorer.candidate_scores[is_over]])
    linked = _thin_out(scorer, least, leaders, is_free, edges, strengths)

    left, right = pairs_within(linked)
    keys = packed(left, right)
    margins = scorer.scores(left, right) - least
    margins[(records.original_of[left] == records.original_of[right]) & (margins >= 0)] = _OF_COPIES
    margins[np.isin(keys, _between(leaders, decisions.same))] = np.inf
    margins[np.isin(keys, decisions.different)] = -np.inf
    mixed = np.flatnonzero(np.isin(linked[left], linked[left[margins < 0]]))
    groups = linked.copy()
    for pairs in np.split(mixed, np.flatnonzero(np.diff(linked[left[mixed]])) + 1) if len(mixed) else []:
        members, places = np.unique([left[pairs], right[pairs]], return_inverse=True)
        groups[members] = members[_average_linkage(len(members), places.reshape(2, -1), margins[pairs])]
    return _firsts(groups[leaders])


def _thin_out(scorer: Scorer, least: float, leaders: Ints, is_free: Bools, edges: Ints, strengths: Floats) -> Ints:
    """The connected sets of leaders, each small enough to have all its pairs checked. It updates `leaders`.

    In a larger set, the row with most edges comes to lead all that match it. If few do, the weaker edges are cut.
    """
    while True:
        between = _between(leaders, edges)
        linked = components(len(leaders), between)
        crowd = np.flatnonzero(are_too_large(linked))
        ends = unpacked(between)
        is_weak = np.isin(ends[0], crowd) & (ends[0] != ends[1]) & np.isfinite(strengths)
        if not is_weak.any():
            return linked
        degrees = np.bincount(np.concatenate(ends), minlength=len(leaders))
        hubs = crowd[ranks_within(linked[crowd], degrees[crowd]) == 0]
        hub_of = np.zeros(len(leaders), np.int64)
        hub_of[linked[hubs]] = hubs
        joins = is_free[crowd] & (scorer.scores(*unpacked(unordered(crowd, hub_of[linked[crowd]]))) >= least)
        moved = np.arange(len(leaders))
        moved[crowd[joins]] = hub_of[linked[crowd[joins]]]
        leaders[:] = moved[leaders]
        if np.count_nonzero(moved[crowd] != crowd) < len(crowd) / 10:
            is_kept = ~is_weak | (strengths > np.median(strengths[is_weak]))
            edges = edges[is_kept]
            strengths = strengths[is_kept]


def _between(leaders: Ints, pairs: Ints) -> Ints:
    left, right = unpacked(pairs)
    return unordered(leaders[left], leaders[right])


def _firsts(labels: Array) -> Ints:
    """For each row, the first with the same label."""
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return firsts[places]


def components(size: int, edges: Ints) -> Ints:
    """For each row, the first of those that it is connected to."""
    graph = sparse.coo_array((np.ones(len(edges), bool), unpacked(edges)), (size, size))
    _, labels = connected_components(graph, directed=False)
    return _firsts(labels)


def are_too_large(groups: Ints) -> Bools:
    """Which rows are in groups with too many pairs to go through."""
    sizes = np.bincount(groups)
    ascending = np.sort(sizes[sizes <= _LARGEST_CHECKED_WHOLE])
    affordable = ascending[np.cumsum(ascending * (ascending - 1) // 2) <= _MOST_PAIRS_CHECKED]
    largest = _LARGEST_CHECKED_WHOLE if len(affordable) == len(ascending) else max(affordable.max() - 1, 4)
    return np.asarray(sizes[groups] > largest)


def _average_linkage(size: int, places: Array, margins: Floats) -> Ints:
    """Groups within a few rows, given the margin of every pair. What a person said goes before any score."""
    totals = np.zeros((size, size))
    totals[places[0], places[1]] = np.where(np.isinf(margins), 0, margins.clip(_MOST_AGAINST, _MOST_FOR))
    totals[places[0], places[1]] += np.where(margins == -np.inf, -np.inf, 0)
    totals += totals.T
    groups = np.arange(size)
    # The surest pairs come first, which the clipped margins could not tell.
    for pair in np.argsort(-margins, kind="stable")[: np.count_nonzero(margins >= 0)]:
        kept, joining = sorted(groups[places[:, pair]])
        is_wanted = totals[kept, joining] >= 0 or margins[pair] == np.inf
        if kept != joining and is_wanted and totals[kept, joining] > -np.inf:
            totals[kept] += totals[joining]
            totals[:, kept] = totals[kept]
            groups[groups == joining] = kept
    return groups
