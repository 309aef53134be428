"""Lloyd's algorithm: assign each row to its nearest centre, move each centre to its group's mean.

Each row keeps the margin by which its centre won, and is measured again only when the centres have
drifted far enough to have used that margin up (after Hamerly).
"""

from typing import NamedTuple

import numpy as np

from engine.compute import TIE, Array, Floats, Ints, Progress, aligned, chunks, in_threads, inlined, kernel, quiet

_LANES = 64  # Rows measured together, so that the loops vectorise across rows.
_BEST, _RUNNER_UP, _WINNER = _LANES, 2 * _LANES, 3 * _LANES
_NO_FLOATS = np.empty(0)


class Points(NamedTuple):
    """Rows in scaled units. A centre has the dense coordinates, then one for each category."""

    dense: Floats  # [row, column]
    slots: Array  # [row, category column]: the coordinate that the row's category sets,
    heights: Floats  # and to what; 0 for a blank.
    width: int
    on_sphere: bool  # For the cosine metric, rows and centres have length 1.

    @property
    def rows(self) -> int:
        return len(self.dense)

    def take(self, rows: Ints) -> "Points":
        return self._replace(dense=self.dense[rows], slots=self.slots[rows], heights=self.heights[rows])

    def inertia(self, squares: Floats) -> float:
        """The sum of squared distances, or on the sphere of 1 - cosine."""
        return float(squares.sum()) / (2 if self.on_sphere else 1)

    def coordinates(self, rows: Ints) -> Floats:
        spelled_out = np.zeros((len(rows), self.width))
        spelled_out[np.arange(len(rows))[:, None], self.slots[rows]] = self.heights[rows]
        spelled_out[:, : self.dense.shape[1]] = self.dense[rows]
        return spelled_out


class _Scratch(NamedTuple):
    block: Floats  # [column, lane], with zeros up to a multiple of four columns
    lanes: Floats  # [this centre, best, second best, winning centre][lane]
    rows: Ints
    centres: Floats  # The dense part, padded like the block.
    lengths: Floats  # The squared length of each centre's categories.


def _scratch(points: Points, k: int) -> _Scratch:
    padded = -(-points.dense.shape[1] // 4) * 4
    lanes, rows = aligned(padded + 4, _LANES), np.zeros(_LANES, np.int64)
    return _Scratch(lanes[4:], lanes[:4], rows, np.zeros((k, padded)), np.empty(k))


class Lloyd:
    """One run, which can be taken a step at a time."""

    def __init__(self, points: Points, centres: Floats) -> None:
        self.points, self.centres = points, np.array(centres, np.float64, order="C")
        self.labels = np.full(points.rows, -1, np.int32)
        self.iterations = 0
        self.averaged_labels = self.labels  # The assignment that the centres are the means of.
        self._margins, self._drift = np.full(points.rows, -np.inf), np.zeros(len(centres))
        self._steps = np.empty(len(centres))
        # The parts depend on the table alone, so the sums come out the same on any number of threads.
        parts = min(8, 1 + points.rows // 25_000, 1 + 2_000_000 // self.centres.size)
        self._parts = chunks(points.rows, points.rows // parts + 1)
        self._sums = np.zeros((len(self._parts), len(centres), points.width + 1))  # The last is the count.
        self._scratches = [_scratch(points, len(centres)) for _ in self._parts]

    def assign(self, first: Floats = _NO_FLOATS, second: Floats = _NO_FLOATS) -> int:
        """Returns how many rows changed group. `first` and `second` get the two least squared distances."""
        return sum(in_threads(lambda at: self._advance(at, 1, 0, first, second)[0], range(len(self._parts))))

    def move(self) -> None:
        while (empty := _move(self._sums, self.points.on_sphere, self.centres, self._drift, self._steps)) >= 0:
            self._refill(empty)

    def run(self, max_iter: int, settled: int = 0, progress: Progress = quiet) -> "Lloyd":
        """Until at most `settled` rows change group. It ends on an assignment, so labels match centres."""
        while self.iterations < max_iter:
            if len(self._parts) == 1:
                # On a small table an iteration is quicker than a call from Python, so many go in one.
                moved, done = self._advance(0, min(max_iter - self.iterations, 50), settled, _NO_FLOATS, _NO_FLOATS)
            else:
                moved, done = self.assign(), 1
            self.iterations += done
            if moved <= settled:
                return self
            self.move()
            progress(self.iterations / (self.iterations + 30))
        self.averaged_labels = self.labels.copy()
        self.assign()
        return self

    def _advance(self, at: int, rounds: int, settled: int, first: Floats, second: Floats) -> tuple[int, int]:
        part, state = self._parts[at], (self.centres, self._drift, self._steps, self.labels, self._margins, self._sums)
        return _iterate(
            self.points, at, part.start, part.stop, rounds, settled, *state, first, second, self._scratches[at]
        )

    def misses(self) -> Floats:
        """Each row's squared distance from its own centre."""
        out = np.empty(self.points.rows)
        in_threads(
            lambda part: _own_distances(
                self.points,
                part.start,
                part.stop,
                self.centres,
                self.labels,
                _scratch(self.points, len(self.centres)),
                out,
            ),
            self._parts,
        )
        return out

    def _refill(self, group: int) -> None:
        """An emptied group takes the row farthest from its centre, from a group that can spare it."""
        sizes = np.bincount(self.labels, minlength=len(self.centres))
        row = int(np.where(sizes[self.labels] > 1, self.misses(), -1).argmax())
        sums = next(sums for part, sums in zip(self._parts, self._sums, strict=True) if row < part.stop)
        point = np.append(self.points.coordinates(np.array([row]))[0], 1)
        sums[self.labels[row]] -= point
        sums[group] += point
        self.labels[row], self._margins[row] = group, -np.inf


def nearest_two(points: Points, centres: Floats) -> tuple[Array, Floats, Floats]:
    """Each row's nearest centre, and its squared distance from that and from the next."""
    run, (first, second) = Lloyd(points, centres), np.empty((2, points.rows))
    run.assign(first, second)
    return run.labels, first, second


def squared_distances(points: Points, centres: Floats) -> Floats:
    """[centre, row]"""
    out = np.empty((len(centres), points.rows))
    _all_distances(points, np.array(centres, order="C"), _scratch(points, len(centres)), out)
    return out


def group_centres(points: Points, rows: Ints, labels: Ints, k: int) -> Floats:
    """The mean of the given rows for each label."""
    sums = np.zeros((k, points.width))
    np.add.at(sums[:, : points.dense.shape[1]], labels, points.dense[rows])
    np.add.at(sums, (labels[:, None], points.slots[rows]), points.heights[rows])
    sizes = np.linalg.norm(sums, axis=1) if points.on_sphere else np.bincount(labels, minlength=k)
    return np.asarray(sums / np.where(sizes > 0, sizes, 1)[:, None])


@inlined
def _prepare(points: Points, centres: Floats, scratch: _Scratch) -> None:
    for group in range(len(centres)):
        scratch.lengths[group] = 0.0
        for at in range(points.width):
            if at < points.dense.shape[1]:
                scratch.centres[group, at] = centres[group, at]
            else:
                scratch.lengths[group] += centres[group, at] ** 2


@inlined
def _load(points: Points, count: int, scratch: _Scratch) -> None:
    cells, width, block = points.dense.reshape(-1), points.dense.shape[1], scratch.block.reshape(-1)
    # One read from each cache line first, so that the waits for memory all overlap.
    for column in range(0, width + 7 if width else 0, 8):
        for lane in range(count):
            block[lane] = cells[np.uint64(scratch.rows[lane] * width + min(column, width - 1))]
    for lane in range(count):
        row, into = cells[scratch.rows[lane] * width :], block[lane:]
        for column in range(width):
            into[column * _LANES] = row[column]


@inlined
def _category_part(points: Points, row: int, centre: Floats, length: float) -> float:
    for column in range(points.slots.shape[1]):
        height = points.heights[row, column]
        length += height * (height - 2 * centre[points.slots[row, column]])
    return max(length, 0.0)


@inlined
def _measure(points: Points, count: int, centres: Floats, group: int, scratch: _Scratch) -> None:
    """The squared distance of each loaded row from one centre."""
    total, centre, cells = scratch.lanes[0], scratch.centres[group], scratch.block.reshape(-1)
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
        distance, least, next_least = lanes[lane], lanes[_BEST + lane], lanes[_RUNNER_UP + lane]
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
    start: int,
    stop: int,
    centres: Floats,
    drift: Floats,
    labels: Array,
    margins: Floats,
    sums: Floats,
    first: Floats,
    second: Floats,
    scratch: _Scratch,
) -> int:
    _prepare(points, centres, scratch)
    lanes, rows = scratch.lanes.reshape(-1), scratch.rows
    moved, at = 0, np.uint64(start)
    while at < stop:
        count = 0
        while at < np.uint64(stop) and count < _LANES:
            rows[np.uint64(count)] = at
            count += margins[at] <= drift[np.uint64(max(labels[at], 0))]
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
            row, group = rows[lane], int(lanes[_WINNER + lane])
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


@kernel
def _move(sums: Floats, on_sphere: bool, centres: Floats, drift: Floats, steps: Floats) -> int:
    """Move every centre and return -1, or return the first empty group and move none."""
    k, width = centres.shape
    for group in range(k):
        steps[group] = 0.0
        for part in sums:
            steps[group] += part[group, width]
        if steps[group] == 0:
            return group
    longest = second_longest = 0.0
    for group in range(k):
        divisor, step = steps[group], 0.0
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
        longest, second_longest = max(longest, steps[group]), max(second_longest, min(longest, steps[group]))
    for group in range(k):
        drift[group] += steps[group] + (second_longest if steps[group] == longest else longest)
    return -1


@kernel
def _iterate(
    points: Points,
    part: int,
    start: int,
    stop: int,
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
    scratch: _Scratch,
) -> tuple[int, int]:
    """Up to `rounds` assignments with moves between. Returns the rows moved in the last, and the rounds done."""
    done = 0
    while True:
        moved = _assign(points, start, stop, centres, drift, labels, margins, sums[part], first, second, scratch)
        done += 1
        if done == rounds or moved <= settled or _move(sums, points.on_sphere, centres, drift, steps) >= 0:
            return moved, done


@kernel
def _own_distances(
    points: Points, start: int, stop: int, centres: Floats, labels: Array, scratch: _Scratch, out: Floats
) -> None:
    _prepare(points, centres, scratch)
    for row in range(start, stop):
        centre, cells = centres[labels[row]], points.dense[row]
        total = _category_part(points, row, centre, scratch.lengths[labels[row]])
        for column in range(len(cells)):
            total += (cells[column] - centre[column]) ** 2
        out[row] = total


@kernel
def _all_distances(points: Points, centres: Floats, scratch: _Scratch, out: Floats) -> None:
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
