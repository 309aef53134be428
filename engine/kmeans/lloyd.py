"""Lloyd's algorithm: assign each row to its nearest centre, move each centre to its group's mean.

Each row keeps the margin by which its centre won, and is measured again only when the centres have
drifted far enough to have used that margin up (after Hamerly). On a large table, a float32 screen
first renews the margins of the rows that clearly stay.
"""

from collections.abc import Generator
from contextlib import closing

import numpy as np

from engine.compute import THREADS, Array, Floats, Ints, Progress, chunks, in_threads, kept_threads, quiet
from engine.kmeans import lloyd_kernels as kernels
from engine.kmeans.points import Points
from engine.kmeans.screen import Screen

_NO_FLOATS = np.empty(0)
_ITERATIONS_A_CALL = 50

# Each gives the rows that changed group in the last assignment, and the iterations done.
Assignments = Generator[tuple[int, int], None, None]


class Lloyd:
    """One run, which can be taken a step at a time."""

    def __init__(self, points: Points, centres: Floats) -> None:
        k = len(centres)
        self.points = points
        self.start = centres
        self.centres = np.array(centres, np.float64, order="C")
        self.labels = np.full(points.rows, -1, np.int32)
        self.averaged_labels = self.labels  # The assignment that the centres are the means of.
        self.iterations = 0
        self.reached_limit = False
        self._margins = np.full(points.rows, -np.inf)
        self._drift = np.zeros(k)
        self._steps = np.empty(k)
        # The parts depend on the table alone, so the sums come out the same on any number of threads.
        most_parts = min(8, 1 + points.rows // 25_000, 1 + 2_000_000 // self.centres.size)
        parts = 1 << (most_parts.bit_length() - 1)  # A power of two shares out evenly.
        self._rows = np.arange(points.rows)
        self._parts = chunks(points.rows, points.rows // parts + 1)
        self._sums = np.zeros((len(self._parts), k, points.width + 1))  # The last is the count.
        self._scratches = [kernels.new_scratch(points, k) for _ in self._parts]

    def assign(self, first: Floats = _NO_FLOATS, second: Floats = _NO_FLOATS) -> int:
        """Returns how many rows changed group. `first` and `second` get the two least squared distances."""

        def of_part(at: int) -> int:
            return self._advance(at, self._rows[self._parts[at]], first=first, second=second)[0]

        return sum(in_threads(of_part, range(len(self._parts))))

    def move(self) -> None:
        on_sphere = self.points.on_sphere
        while (empty := kernels.move_centres(self._sums, on_sphere, self.centres, self._drift, self._steps)) >= 0:
            self._refill(empty)

    def run(self, max_iter: int, settled: int = 0, progress: Progress = quiet) -> "Lloyd":
        """Until at most `settled` rows change group. It ends on an assignment, so labels match centres."""
        assignments = self._batched(max_iter, settled) if len(self._parts) == 1 else self._screened()
        with closing(assignments):
            while self.iterations < max_iter:
                moved, done = next(assignments)
                self.iterations += done
                if moved <= settled:
                    return self
                self.move()
                progress(self.iterations / (self.iterations + 30))
        self.reached_limit = True
        self.averaged_labels = self.labels.copy()
        self.assign()
        return self

    def squared_errors(self) -> Floats:
        """Each row's squared distance from its own centre."""
        out = np.empty(self.points.rows)

        def measure(at: int) -> None:
            part = self._parts[at]
            scratch = self._scratches[at]
            kernels.own_distances(self.points, part.start, part.stop, self.centres, self.labels, scratch, out)

        in_threads(measure, range(len(self._parts)))
        return out

    def _batched(self, max_iter: int, settled: int) -> Assignments:
        """On a small table an iteration is quicker than a call from Python, so many go in one."""
        while True:
            yield self._advance(0, self._rows, min(max_iter - self.iterations, _ITERATIONS_A_CALL), settled)

    def _screened(self) -> Assignments:
        """One iteration at a time. The screen starts with the second, when rows have groups to stay in."""
        yield self.assign(), 1
        screen = Screen.of(self.points, len(self.centres), self._parts)

        def assign_share(thread: int) -> int:
            moved = 0
            for at in range(thread, len(self._parts), THREADS):
                rows = self._rows[self._parts[at]]
                if screen:
                    rows = screen.doubtful_rows(at, self.labels, self._drift, self._margins)
                moved += self._advance(at, rows)[0]
            return moved

        with kept_threads() as team:
            while True:
                if screen:
                    screen.aim(self.centres)
                yield sum(team(assign_share, range(min(THREADS, len(self._parts))))), 1

    def _advance(
        self,
        at: int,
        rows: Ints,
        rounds: int = 1,
        settled: int = 0,
        first: Floats = _NO_FLOATS,
        second: Floats = _NO_FLOATS,
    ) -> tuple[int, int]:
        state = (self.centres, self._drift, self._steps, self.labels, self._margins, self._sums)
        return kernels.iterate(self.points, at, rows, rounds, settled, *state, first, second, self._scratches[at])

    def _refill(self, group: int) -> None:
        """An emptied group takes the row farthest from its centre, from a group that can spare it."""
        sizes = np.bincount(self.labels, minlength=len(self.centres))
        row = int(np.where(sizes[self.labels] > 1, self.squared_errors(), -1).argmax())
        sums = next(sums for part, sums in zip(self._parts, self._sums, strict=True) if row < part.stop)
        point = np.append(self.points.coordinates(np.array([row]))[0], 1)
        sums[self.labels[row]] -= point
        sums[group] += point
        self.labels[row] = group
        self._margins[row] = -np.inf


def nearest_two(points: Points, centres: Floats) -> tuple[Array, Floats, Floats]:
    """Each row's nearest centre, and its squared distance from that and from the next."""
    run = Lloyd(points, centres)
    first, second = np.empty((2, points.rows))
    run.assign(first, second)
    return run.labels, first, second


def squared_distances(points: Points, centres: Floats) -> Floats:
    """[centre, row]"""
    out = np.empty((len(centres), points.rows))
    kernels.all_distances(points, np.array(centres, order="C"), kernels.new_scratch(points, len(centres)), out)
    return out
