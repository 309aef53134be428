"""The compiled loops of Lloyd's algorithm. They share one distance, so numba's cache keeps them in one file."""

from typing import NamedTuple

import numpy as np

from engine.compute import TIE, Array, Floats, Ints, aligned, compiled_kernel, inlined
from engine.kmeans.points import Points

_LANES = 64  # Rows measured together, so that the loops vectorise across rows.
# Where each part of `Scratch.lanes` starts, once that is flattened.
_BEST = _LANES
_RUNNER_UP = 2 * _LANES
_WINNER = 3 * _LANES


class Scratch(NamedTuple):
    block: Floats  # [column, lane], with zeros up to a multiple of four columns
    lanes: Floats  # [this centre, best, second best, winning centre][lane]
    rows: Ints
    centres: Floats  # The dense part, padded like the block.
    lengths: Floats  # The squared length of each centre's categories.


def new_scratch(points: Points, k: int) -> Scratch:
    padded = -(-points.dense.shape[1] // 4) * 4
    lanes = aligned(padded + 4, _LANES)
    rows = np.zeros(_LANES, np.int64)
    return Scratch(lanes[4:], lanes[:4], rows, np.zeros((k, padded)), np.empty(k))


@inlined
def _prepare(points: Points, centres: Floats, scratch: Scratch) -> None:
    for group in range(len(centres)):
        scratch.lengths[group] = 0.0
        for at in range(points.width):
            if at < points.dense.shape[1]:
                scratch.centres[group, at] = centres[group, at]
            else:
                scratch.lengths[group] += centres[group, at] ** 2


@inlined
def _load(points: Points, count: int, scratch: Scratch) -> None:
    """Copy the first `count` of `scratch.rows` into the block, a column to a line."""
    cells = points.dense.reshape(-1)
    width = points.dense.shape[1]
    block = scratch.block.reshape(-1)
    # One read from each cache line first, so that the waits for memory all overlap.
    for column in range(0, width + 7 if width else 0, 8):
        for lane in range(count):
            block[lane] = cells[np.uint64(scratch.rows[lane] * width + min(column, width - 1))]
    for lane in range(count):
        row = cells[scratch.rows[lane] * width :]
        into = block[lane:]
        for column in range(width):
            into[column * _LANES] = row[column]


@inlined
def _category_part(points: Points, row: int, centre: Floats, length: float) -> float:
    for column in range(points.slots.shape[1]):
        height = points.heights[row, column]
        length += height * (height - 2 * centre[points.slots[row, column]])
    return max(length, 0.0)


@inlined
def _measure(points: Points, count: int, centres: Floats, group: int, scratch: Scratch) -> None:
    """The squared distance of each loaded row from one centre."""
    total = scratch.lanes[0]
    centre = scratch.centres[group]
    cells = scratch.block.reshape(-1)
    for lane in range(_LANES):
        total[lane] = 0.0
    for lane in range(count if points.slots.shape[1] else 0):
        total[lane] = _category_part(points, scratch.rows[lane], centres[group], scratch.lengths[group])
    for column in range(0, len(centre), 4):
        four = cells[column * _LANES :]
        a, b, c, d = centre[column], centre[column + 1], centre[column + 2], centre[column + 3]
        for lane in range(_LANES):
            w, x = four[lane] - a, four[_LANES + lane] - b
            y, z = four[2 * _LANES + lane] - c, four[3 * _LANES + lane] - d
            total[lane] = total[lane] + w * w + x * x + y * y + z * z


@inlined
def _rank(lanes: Floats, group: int) -> None:
    """Let the centre just measured compete for each row. Of tied centres, the first keeps it."""
    for lane in range(_LANES):
        distance = lanes[lane]
        least, next_least = lanes[_BEST + lane], lanes[_RUNNER_UP + lane]
        wins = distance < least * (1 - TIE)
        # As arithmetic, because a choice here compiles to a branch that is mispredicted.
        lanes[_WINNER + lane] += wins * (group - lanes[_WINNER + lane])
        lanes[_RUNNER_UP + lane] = min(next_least, max(distance, least))
        lanes[_BEST + lane] = min(distance, least)


@inlined
def _tally(points: Points, row: int, sums: Floats, sign: float) -> None:
    cells = points.dense[row]
    for column in range(len(cells)):
        sums[column] += sign * cells[column]
    for column in range(points.slots.shape[1]):
        sums[points.slots[row, column]] += sign * points.heights[row, column]
    sums[points.width] += sign


@inlined
def _assign(
    points: Points,
    candidates: Ints,
    centres: Floats,
    drift: Floats,
    labels: Array,
    margins: Floats,
    sums: Floats,
    first: Floats,
    second: Floats,
    scratch: Scratch,
) -> int:
    """Measure each candidate row whose margin the drift has used up, and keep `labels` and `sums` in step."""
    _prepare(points, centres, scratch)
    lanes = scratch.lanes.reshape(-1)
    rows = scratch.rows
    moved = 0
    at = np.uint64(0)
    stop = np.uint64(len(candidates))
    while at < stop:
        count = 0
        while at < stop and count < _LANES:
            candidate = np.uint64(candidates[at])
            rows[np.uint64(count)] = candidate
            count += margins[candidate] <= drift[np.uint64(max(labels[candidate], 0))]
            at += np.uint64(1)
        _load(points, count, scratch)
        for lane in range(_LANES):
            lanes[_BEST + lane] = lanes[_RUNNER_UP + lane] = np.inf
        for group in range(len(centres) if count else 0):
            _measure(points, count, centres, group, scratch)
            _rank(lanes, group)
        for lane in range(_LANES):
            lanes[lane] = np.sqrt(lanes[_RUNNER_UP + lane]) * (1 - 1e-7) - np.sqrt(lanes[_BEST + lane])
        for lane in range(count):
            row = rows[lane]
            group = int(lanes[_WINNER + lane])
            margins[row] = lanes[lane] + drift[group]
            if len(first):
                first[row], second[row] = lanes[_BEST + lane], lanes[_RUNNER_UP + lane]
            if group != labels[row]:
                if labels[row] >= 0:
                    _tally(points, row, sums[labels[row]], -1.0)
                _tally(points, row, sums[group], 1.0)
                labels[row] = group
                moved += 1
    return moved


@compiled_kernel
def move_centres(sums: Floats, on_sphere: bool, centres: Floats, drift: Floats, steps: Floats) -> int:
    """Move every centre and return -1, or return the first empty group and move none.

    `sums` is [part, group, coordinate], with the count last. `steps` gets how far each centre moved, and
    `drift` grows by how much nearer another centre can have come to that group's rows.
    """
    k, width = centres.shape
    for group in range(k):
        steps[group] = 0.0
        for part in sums:
            steps[group] += part[group, width]
        if steps[group] == 0:
            return group
    longest = second_longest = 0.0
    for group in range(k):
        divisor = steps[group]
        step = 0.0
        # On the sphere, a first pass finds the length to divide by.
        for normalising in range(1 if on_sphere else 0, -1, -1):
            length = 0.0
            for at in range(width):
                total = 0.0
                for part in sums:
                    total += part[group, at]
                length += total * total
                if not normalising:
                    step += (total / divisor - centres[group, at]) ** 2
                    centres[group, at] = total / divisor
            divisor = np.sqrt(length) if length > 0 else 1.0
        steps[group] = np.sqrt(step)
        second_longest = max(second_longest, min(longest, steps[group]))
        longest = max(longest, steps[group])
    for group in range(k):
        drift[group] += steps[group] + (second_longest if steps[group] == longest else longest)
    return -1


@compiled_kernel
def iterate(
    points: Points,
    part: int,
    candidates: Ints,
    rounds: int,
    settled: int,
    centres: Floats,
    drift: Floats,
    steps: Floats,
    labels: Array,
    margins: Floats,
    sums: Floats,
    first: Floats,
    second: Floats,
    scratch: Scratch,
) -> tuple[int, int]:
    """Up to `rounds` assignments with moves between. Returns the rows moved in the last, and the rounds done."""
    done = 0
    while True:
        moved = _assign(points, candidates, centres, drift, labels, margins, sums[part], first, second, scratch)
        done += 1
        if done == rounds or moved <= settled or move_centres(sums, points.on_sphere, centres, drift, steps) >= 0:
            return moved, done


@compiled_kernel
def own_distances(
    points: Points, start: int, stop: int, centres: Floats, labels: Array, scratch: Scratch, out: Floats
) -> None:
    """`out` gets each row's squared distance from its own centre."""
    _prepare(points, centres, scratch)
    for row in range(start, stop):
        centre = centres[labels[row]]
        cells = points.dense[row]
        total = _category_part(points, row, centre, scratch.lengths[labels[row]])
        for column in range(len(cells)):
            total += (cells[column] - centre[column]) ** 2
        out[row] = total


@compiled_kernel
def all_distances(points: Points, centres: Floats, scratch: Scratch, out: Floats) -> None:
    """`out` is [centre, row], and gets the squared distances."""
    _prepare(points, centres, scratch)
    for start in range(0, out.shape[1], _LANES):
        count = min(_LANES, out.shape[1] - start)
        for lane in range(count):
            scratch.rows[lane] = start + lane
        _load(points, count, scratch)
        for group in range(len(centres)):
            _measure(points, count, centres, group, scratch)
            into = out[group, start:]
            for lane in range(count):
                into[lane] = scratch.lanes[0, lane]
