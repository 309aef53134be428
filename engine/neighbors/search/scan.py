"""The kernels of the search: each column's difference, and the k nearest rows with all their ties.

They share one definition of a difference, so numba's cache keeps them, and the heap that they use, in one file.
"""

from typing import NamedTuple

import numpy as np

from engine.compute import TIE, Array, Floats, Ints, inlined, kernel
from engine.neighbors.search.terms import EQUAL, LEFT_OUT, LOOK_UP, NUMBER, ONE_SIDED, Query
from engine.neighbors.search.tiles import LANES, Boxes, Tiles

# Stands for the distance to a row that shares no column with the query: listed last, but listed.
INCOMPARABLE = 1e300
RUNGS = 32  # For a k up to this, the least distances so far are kept in order, and not in a heap.
_WIDEST_LOOK_UP = 4 * LANES  # A box that spans more codes than this is not worth bounding by them.


class Scratch(NamedTuple):
    total: Floats  # [lane]
    present: Floats  # [lane]
    lanes: Array  # Those whose rows are near enough.
    tile: Floats  # [1, column, lane]
    ladder: Floats  # [rung]: the least distances so far, in order.
    waiting: Ints  # A stack of the boxes and tiles still to visit,
    bounds: Floats  # and the least distance to each.


class Fences(NamedTuple):
    """What keeps stored rows from a stored row that is held out. An empty array keeps none."""

    units: Ints  # [row]: it passes over its own unit,
    periods: Ints  # [row]: and over its own period and later ones.
    earliest: Ints  # [tile]: the earliest period in it.


@inlined
def _is_fenced_off(row: int, own_row: int, fences: Fences) -> bool:
    if own_row < 0:
        return False
    if len(fences.units) and fences.units[row] == fences.units[own_row]:
        return True
    return row == own_row or (len(fences.periods) > 0 and fences.periods[row] >= fences.periods[own_row])


@inlined
def _add_term(total: Floats, cells: Floats, term: Array, tables: Floats, squared: bool) -> None:
    """The one definition of a difference: add its weighted size for each lane."""
    weight = term["weight"]
    value = term["value"]
    above, below = term["above"], term["below"]
    blank = weight * (term["blank"] ** 2 if squared else term["blank"])
    if term["mode"] == NUMBER and squared:
        for lane in range(LANES):
            gap = (cells[lane] - value) * above
            total[lane] += weight * gap * gap if gap == gap else blank
    elif term["mode"] == NUMBER or term["mode"] == ONE_SIDED:
        for lane in range(LANES):
            gap = cells[lane] - value
            gap = gap * above if gap > 0 else -gap * below
            total[lane] += weight * (gap * gap if squared else gap) if gap == gap else blank
    elif term["mode"] == EQUAL:
        for lane in range(LANES):
            cell = cells[lane]
            total[lane] += 0.0 if cell == value else weight if cell == cell else blank
    elif term["mode"] == LOOK_UP:
        for lane in range(LANES):
            if cells[lane] == cells[lane]:
                gap = tables[np.uint64(term["look_up"] + int(cells[lane]))]
                total[lane] += weight * (gap * gap if squared else gap) if gap > 0 else 0.0
            else:
                total[lane] += blank


@kernel
def differences(values: Floats, rows: Ints, query: Query, scratch: Scratch, out: Floats) -> None:
    """out[q, t, i] is term t's share of the distance, before any root, from query q to rows[q, i]."""
    cells = scratch.present
    total = scratch.total
    for q in range(len(rows)):
        for t in range(out.shape[1]):
            term = query.terms[q, t]
            for first in range(0, rows.shape[1], LANES):
                count = min(LANES, rows.shape[1] - first)
                for lane in range(LANES):
                    cells[lane] = values[term["column"], rows[q, first + min(lane, count - 1)]]
                    total[lane] = 0.0
                _add_term(total, cells, term, query.tables, query.squared)
                for lane in range(count):
                    out[q, t, first + lane] = total[lane]


@inlined
def _measure(tile: Floats, terms: Array, query: Query, scratch: Scratch) -> None:
    """The distance, before any root, to each row of a tile, left in `scratch.total`."""
    total = scratch.total
    present = scratch.present
    for lane in range(LANES):
        total[lane] = 0.0
    for term in terms:
        _add_term(total, tile[term["column"]], term, query.tables, query.squared)
    if query.full_weight > 0:
        for lane in range(LANES):
            present[lane] = 0.0
        for term in terms:
            if term["mode"] != LEFT_OUT and term["weight"] < np.inf:
                cells = tile[term["column"]]
                weight = term["weight"]
                for lane in range(LANES):
                    present[lane] += weight if cells[lane] == cells[lane] else 0.0
        for lane in range(LANES):
            scaled = total[lane] * (query.full_weight / present[lane])
            total[lane] = scaled if present[lane] > 0 else max(total[lane], INCOMPARABLE)


@kernel
def measure_all(tiles: Tiles, query: Query, scratch: Scratch, out: Floats) -> None:
    """out[q, row] is the distance, before any root, from query q to each row that the tiles list."""
    for q in range(len(out)):
        for tile in range(len(tiles.rows)):
            _measure(tiles.cells[tile], query.terms[q], query, scratch)
            for lane in range(LANES):
                row = tiles.rows[tile, lane]
                if row >= 0:
                    out[q, row] = scratch.total[lane]


@inlined
def _least(gaps: Floats) -> float:
    """None is negative, so they are in the order of their bits, and a minimum of integers vectorises."""
    bits = gaps.view(np.int64)
    least = bits[0]
    for at in range(len(bits)):
        least = min(least, bits[at])
    return float(np.int64(least).view(np.float64))


@inlined
def _bound(low: Floats, high: Floats, terms: Array, query: Query, scratch: Scratch) -> None:
    """The distance to the nearest point of each box, which no row inside can beat."""
    total = scratch.total
    nearest = scratch.present
    for lane in range(LANES):
        total[lane] = 0.0
    for term in terms:
        lows, highs = low[term["column"]], high[term["column"]]
        if term["mode"] == LOOK_UP:
            for lane in range(LANES):
                if highs[lane] - lows[lane] < _WIDEST_LOOK_UP:
                    gap = _least(
                        query.tables[term["look_up"] + int(lows[lane]) : term["look_up"] + int(highs[lane]) + 1]
                    )
                    total[lane] += term["weight"] * (gap * gap if query.squared else gap) if gap > 0 else 0.0
        else:
            value = term["value"]
            for lane in range(LANES):
                least, most = lows[lane], highs[lane]
                point = value if least <= value else least
                nearest[lane] = most if point > most else point
            _add_term(total, nearest, term, query.tables, query.squared)


@inlined
def _sink(distances: Floats, rows: Ints, at: int, size: int) -> None:
    """Restore a heap that keeps its farthest row on top; of equals, the later row counts as farther."""
    distance, row = distances[at], rows[at]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size:
            other = distances[child + 1]
            child += (other > distances[child]) | ((other == distances[child]) & (rows[child + 1] > rows[child]))
        if distances[child] < distance or (distances[child] == distance and rows[child] < row):
            break
        distances[at], rows[at] = distances[child], rows[child]
        at = child
    distances[at], rows[at] = distance, row


@inlined
def _admit(distances: Floats, rows: Ints, at: int, k: int) -> None:
    """Let entry `at` into the heap of the first k; what it displaces takes its place."""
    if at == k - 1:
        for parent in range(k // 2 - 1, -1, -1):
            _sink(distances, rows, parent, k)
    elif at >= k and (distances[at] < distances[0] or (distances[at] == distances[0] and rows[at] < rows[0])):
        distances[0], distances[at] = distances[at], distances[0]
        rows[0], rows[at] = rows[at], rows[0]
        _sink(distances, rows, 0, k)


@inlined
def _kth_least(distances: Floats, rows: Ints, at: int, k: int, ladder: Floats) -> float:
    """Of the distances up to the new entry `at`, once there are k."""
    if k > RUNGS:
        _admit(distances, rows, at, k)
        return float(distances[0])
    # A pass along all k has no branch to mispredict, so for a few it is quicker than the heap.
    passed = distances[at]
    if passed != ladder[k - 1]:
        for rung in range(k):
            held = ladder[rung]
            ladder[rung] = held if held < passed else passed
            passed = held if held > passed else passed
    return float(ladder[k - 1])


@inlined
def _settle(distances: Floats, rows: Ints, count: int, k: int, slack: float) -> int:
    """Sort the first k, give tied rows one distance, and keep only the k-th's ties after them."""
    changed = True
    k = min(k, count)
    while changed and k:
        for at in range(k - 1, count):
            _admit(distances, rows, at, k)
        for last in range(k - 1, 0, -1):
            distances[0], distances[last] = distances[last], distances[0]
            rows[0], rows[last] = rows[last], rows[0]
            _sink(distances, rows, 0, last)
        changed = False
        kept = 1
        for at in range(1, count):
            leader = distances[min(at, k) - 1]
            if distances[at] <= leader * slack:
                changed |= distances[at] != leader
                distances[kept], rows[kept] = leader, rows[at]
                kept += 1
            elif at < k:
                kept += 1
        count = kept
    return count


@inlined
def _keep_within(distances: Floats, items: Ints, count: int, limit: float) -> int:
    """Move those of the first `count` that are within the limit to the front, and say how many they are."""
    kept = 0
    for at in range(count):
        distance = distances[at]
        distances[np.uint64(kept)], items[np.uint64(kept)] = distance, items[at]
        kept += distance <= limit
    return kept


@inlined
def _closest_last(bounds: Floats, waiting: Ints) -> None:
    """The closest box is visited next, since what it finds may rule the others out."""
    if len(bounds) > 1:
        least = _least(bounds)
        closest = 0
        while bounds[closest] > least:
            closest += 1
        waiting[closest], waiting[-1] = waiting[-1], waiting[closest]
        bounds[closest], bounds[-1] = bounds[-1], bounds[closest]


@kernel
def nearest(
    values: Floats,
    tiles: Tiles,
    boxes: Boxes,
    query: Query,
    k: int,
    excluded: Ints,
    fences: Fences,
    shortlists: Ints,
    scratch: Scratch,
    ends: Ints,
    all_rows: Ints,
    all_distances: Floats,
) -> tuple[int, int]:
    """Search until the buffers might overflow. Returns the queries done and the tiles measured.

    A query whose shortlist starts with a row looks at those rows alone. Each query passes over its
    `excluded` row, and those fenced off from that. Its matches follow the last query's in `all_rows` and
    `all_distances`, up to `ends[q]`.
    """
    slack = (1 + TIE) ** 2 if query.squared else 1 + TIE
    total = scratch.total
    waiting, bounds = scratch.waiting, scratch.bounds
    used = measured = 0
    for q in range(len(ends)):
        if used + values.shape[1] > len(all_rows):
            return q, measured
        terms = query.terms[q]
        rows, distances = all_rows[used:], all_distances[used:]
        shortlisted = len(shortlists) > 0 and shortlists[q, 0] >= 0
        count = 0
        kth = limit = INCOMPARABLE
        waiting[0] = -1 if shortlisted else 0
        bounds[0] = 0.0
        depth = 1
        first = 0  # Where on the stack the children of the latest box start.
        for rung in range(RUNGS):
            scratch.ladder[rung] = np.inf
        while depth:
            depth -= 1
            node = waiting[depth]
            if bounds[depth] > limit:
                continue
            if node >= 0:
                _bound(boxes.low[node], boxes.high[node], terms, query, scratch)
                first = depth
                children = boxes.children[node]
                for lane in range(boxes.counts[node]):
                    waiting[np.uint64(depth)], bounds[np.uint64(depth)] = children[lane], total[lane]
                    depth += total[lane] <= limit
                _closest_last(bounds[first:depth], waiting[first:depth])
                continue
            if excluded[q] >= 0 and len(fences.periods) and fences.earliest[-1 - node] >= fences.periods[excluded[q]]:
                continue
            tile, members = tiles.cells[-1 - node], tiles.rows[-1 - node]
            if shortlisted:
                tile, members = scratch.tile[0], shortlists[q]
                for column in range(len(values)):
                    for lane in range(LANES):
                        if members[lane] < 0:
                            break
                        tile[column, lane] = values[column, members[lane]]
            _measure(tile, terms, query, scratch)
            measured += 1
            within = 0
            for lane in range(LANES):
                within += total[lane] <= limit
            if not within:
                continue
            # Listing the lanes first, with no branch, saves a misprediction for each.
            listed = 0
            for lane in range(LANES):
                scratch.lanes[np.uint64(listed)] = lane
                listed += total[lane] <= limit
            for lane in scratch.lanes[:listed]:
                if members[lane] >= 0 and not _is_fenced_off(members[lane], excluded[q], fences):
                    distances[count], rows[count] = total[lane], members[lane]
                    kth = _kth_least(distances, rows, count, k, scratch.ladder)
                    count += 1
            if count >= k and kth * slack < limit:
                limit = kth * slack
                if depth > first:
                    depth = first + _keep_within(bounds[first:], waiting[first:], depth - first, limit)
                    _closest_last(bounds[first:depth], waiting[first:depth])
        count = _keep_within(distances, rows, count, limit)
        used += _settle(distances, rows, count, k, slack)
        ends[q] = used
    return len(ends), measured
