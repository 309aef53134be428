"""The stored rows laid out for search: near rows share a tile, and tiles nest in bounding boxes.

A box bounds the distance to its rows under any weights, so a slider never rebuilds the layout.
"""

from typing import NamedTuple

import numpy as np

from engine.compute import THREADS, Bools, Floats, Ints, aligned, chunks, in_threads, inlined, kernel

LANES = 64  # Rows in a tile and children in a box. As a constant it lets the loops over them vectorise.
_PROBES = 12
_ROWS_WORTH_THREADS = 20_000


class Tiles(NamedTuple):
    cells: Floats  # [tile, column, lane]
    rows: Ints  # [tile, lane], with -1 past the last row.


class Boxes(NamedTuple):
    """Node 0 is the root. A child below zero is tile `-1 - child`; any other is a node."""

    low: Floats  # [node, column, lane]
    high: Floats
    children: Ints  # [node, lane]
    counts: Ints


def lay_out(values: Floats, rates: Floats) -> Tiles:
    """`rates` is [2, column]: what a difference counts for each unit of its size, and for being one at all."""
    columns, count = values.shape
    tiles = -(-count // LANES)
    order = np.pad(near_together(values, rates), (0, tiles * LANES - count), "edge")
    cells = aligned(tiles, columns, LANES)
    in_threads(lambda at: _gather(values, order, at, cells), range(columns), worthwhile=count > _ROWS_WORTH_THREADS)
    order[count:] = -1
    return Tiles(cells, order.reshape(tiles, LANES))


def near_together(values: Floats, rates: Floats) -> Ints:
    """An order of the rows in which each tile's worth are near each other."""
    count = values.shape[1]
    tiles = -(-count // LANES)
    order = np.arange(count)
    keys = np.empty(count)

    def divide(part: tuple[int, int], smallest: int) -> None:
        _divide(values, rates, order, keys, part[0], part[1], smallest, np.empty((128, 2), np.int64))

    # The first cuts make one part for each thread; they are the same cuts on any number of threads.
    tiles_a_part = -(-tiles // (2 * THREADS))
    size = LANES << (tiles_a_part - 1).bit_length() if count > _ROWS_WORTH_THREADS else tiles * LANES
    divide((0, count), size)
    in_threads(lambda part: divide((part.start, part.stop), LANES), chunks(count, size))
    return order


def bound(tiles: Tiles, blanks_are_free: bool) -> Boxes:
    """With `blanks_are_free`, a tile with a blank is unbounded in that column."""
    low, high = np.empty((2, *tiles.cells.shape[:2]))
    _extremes(tiles.cells, blanks_are_free, low, high)
    members = -1 - np.arange(len(low))
    levels: list[Boxes] = []
    sizes = [-(-len(low) // LANES)]
    while sizes[-1] > 1:
        sizes.append(-(-sizes[-1] // LANES))
    for depth, nodes in enumerate(sizes):
        places = np.minimum(np.arange(nodes * LANES), len(low) - 1).reshape(nodes, LANES)
        counts = np.minimum(len(low) - np.arange(nodes) * LANES, LANES)
        level = Boxes(low[places].transpose(0, 2, 1), high[places].transpose(0, 2, 1), members[places], counts)
        levels.insert(0, level)
        low, high = np.fmin.reduce(level.low, axis=2), np.fmax.reduce(level.high, axis=2)
        members = sum(sizes[depth + 1 :]) + np.arange(nodes)
    return Boxes(*(np.ascontiguousarray(np.concatenate(parts)) for parts in zip(*levels, strict=True)))


def only(tiles: Tiles, eligible: Bools) -> Tiles:
    return Tiles(tiles.cells, np.where(eligible[tiles.rows], tiles.rows, -1))


@kernel
def _gather(values: Floats, order: Ints, column: int, cells: Floats) -> None:
    """Copy one column of [column, row] into the tiles, in the given order of rows."""
    for tile in range(len(cells)):
        for lane in range(LANES):
            cells[tile, column, lane] = values[column, np.uint64(order[tile * LANES + lane])]


@kernel
def _extremes(cells: Floats, blanks_are_free: bool, low: Floats, high: Floats) -> None:
    """`low` and `high` are [tile, column]; NaN where a tile has only blanks."""
    for tile in range(len(cells)):
        for column in range(cells.shape[1]):
            least, most = np.inf, -np.inf
            blanks = 0
            for lane in range(LANES):
                cell = cells[tile, column, lane]
                least = cell if cell < least else least
                most = cell if cell > most else most
                blanks += cell != cell
            if blanks and blanks_are_free:
                least, most = -np.inf, np.inf
            elif blanks == LANES:
                least = most = np.nan
            low[tile, column], high[tile, column] = least, most


@kernel
def _divide(
    values: Floats, rates: Floats, order: Ints, keys: Floats, first: int, last: int, smallest: int, stack: Ints
) -> None:
    """Cut the rows in two along their most varied column, again and again, at multiples of a tile."""
    stack[0, 0], stack[0, 1] = first, last
    depth = 1
    while depth:
        depth -= 1
        start, end = stack[depth, 0], stack[depth, 1]
        if end - start <= smallest:
            continue
        middle = LANES
        while 2 * middle < end - start:
            middle *= 2
        middle += start
        column = _most_varied(values, rates, order, start, end)
        for at in range(start, end):
            key = values[column, np.uint64(order[np.uint64(at)])]
            keys[np.uint64(at)] = key if key == key else np.inf
        _select(keys, order, start, end, middle)
        stack[depth, 1] = middle
        stack[depth + 1, 0], stack[depth + 1, 1] = middle, end
        depth += 2


@inlined
def _most_varied(values: Floats, rates: Floats, order: Ints, start: int, end: int) -> int:
    step = (end - start - 1) // _PROBES
    best = 0
    most = -1.0
    for column in range(len(values)):
        varied = 0.0
        for at in range(start, start + _PROBES * step, step):
            gap = abs(values[column, order[at]] - values[column, order[at + step]])
            if gap > 0:
                varied += gap * rates[0, column] + rates[1, column]
        if varied > most:
            best, most = column, varied
    return best


@inlined
def _select(keys: Floats, order: Ints, start: int, end: int, middle: int) -> None:
    """Quickselect, with no branch on the data: the keys before `middle` end up the smallest."""
    seed = middle
    while end - start > 1 and start < middle < end:
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        a, b, c = keys[start + seed % (end - start)], keys[(start + end) // 2], keys[end - 1]
        pivot = max(min(a, b), min(max(a, b), c))
        for taking_equals in range(2):
            cut = np.uint64(start)
            for at in range(np.uint64(start), np.uint64(end)):
                key, row = keys[at], order[at]
                keys[at], order[at] = keys[cut], order[cut]
                keys[cut], order[cut] = key, row
                cut += np.uint64(key <= pivot if taking_equals else key < pivot)
            if int(np.int64(cut)) > start:
                break
        if int(np.int64(cut)) <= middle or taking_equals:
            start = int(np.int64(cut))
        else:
            end = int(np.int64(cut))
