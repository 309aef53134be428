"""The steps that led to a result, played again from its history and recorded for a few rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.compute import Array, Floats, Ints, Progress, quiet
from engine.kmeans.fitting import Groups
from engine.kmeans.history import Leg
from engine.kmeans.lloyd import Lloyd, nearest_two
from engine.kmeans.points import Points

_MOST_ITERATIONS = 60  # Recorded, over all the legs together.
_LAST_LEGS = 3  # Of a history with more legs than that, these and the first are recorded.


@dataclass(frozen=True, eq=False)
class Step:
    action: str  # start, assign, move, add or drop
    centres: Floats
    numbers: Ints  # Of each centre, rising: the group that it ends as, or k and up if it is later dropped.
    places: Ints  # Of each centre, in the order in which they were given, which settles a tie.
    labels: Array  # For each watched row, its centre's number; -1 while it has none.
    inertia: float  # NaN where centres were just placed, added or dropped.
    rows_moved: int
    iteration: int  # Since centres were last placed, added or dropped. A jump shows that some are left out.
    on_sample: bool  # If so, `rows_moved` counts the sample's rows, and `inertia` is scaled up to the table.


def replay(points: Points, groups: Groups, watched: Ints, progress: Progress = quiet) -> list[Step]:
    """Of a long run, the first iterations and the last are recorded."""
    legs = list(zip(groups.legs, _centre_numbers(groups), strict=True))
    if len(legs) > _MOST_ITERATIONS:
        legs = legs[: _MOST_ITERATIONS - _LAST_LEGS] + legs[-_LAST_LEGS:]
    allowance = _allowance([leg.iterations for leg, _ in legs])
    recorder = _Recorder(points, watched)
    steps: list[Step] = []
    for done, (leg, numbers) in enumerate(legs):
        for step in recorder.play(leg, numbers, allowance):
            steps.append(step)
            progress((done + min(step.iteration / leg.iterations, 1)) / len(legs))
    return steps


def _centre_numbers(groups: Groups) -> list[Ints]:
    """For each leg, a number for each of its centres that stays with that centre from leg to leg."""
    k = len(groups.centres)
    serials = np.arange(k)
    placed = k
    by_leg = []
    for leg in groups.legs:
        if leg.kept is not None:
            serials = serials[leg.kept]
        added = len(leg.centres) - len(serials)
        serials = np.append(serials, placed + np.arange(added))
        placed += added
        by_leg.append(serials)
    numbers = np.full(placed, -1)
    numbers[serials] = groups.numbers
    numbers[numbers < 0] = np.arange(k, placed)
    return [numbers[each] for each in by_leg]


def _allowance(lengths: Sequence[int]) -> int:
    """The most iterations that each leg may record."""
    fitting = (most for most in range(_MOST_ITERATIONS, 1, -1) if np.minimum(lengths, most).sum() <= _MOST_ITERATIONS)
    return next(fitting, 1)


class _Recorder:
    """Plays legs one after another, and remembers how the last one ended."""

    def __init__(self, points: Points, watched: Ints) -> None:
        self._points = points
        self._watched = watched
        self._numbers = np.empty(0, np.int64)
        self._assigned = np.full(points.rows, -1)  # Each row's centre's number.
        self._last: Step | None = None

    def play(self, leg: Leg, numbers: Ints, allowance: int) -> Iterator[Step]:
        rows = slice(None) if leg.sample is None else leg.sample
        run = Lloyd(self._points if leg.sample is None else self._points.take(leg.sample), leg.centres)
        self._numbers = numbers
        # A run that carries on from the last begins by repeating that one's last assignment.
        repeats = self._last is not None and not leg.change and bool((self._assigned[rows] >= 0).all())
        if self._last is None or leg.change:
            yield self._placed(leg.change or "start", run)
        elif repeats and not self._last.rows_moved and leg.iterations <= 2:
            return
        assignments = leg.iterations + leg.reached_limit
        for iteration in range(1, assignments + 1):
            moved = run.assign()
            if iteration == 1:
                moved = int(np.count_nonzero(numbers[run.labels] != self._assigned[rows]))
            is_last = iteration == assignments
            is_recorded = is_last or iteration < allowance or leg.iterations <= allowance
            if is_recorded and (is_last or iteration > 1 or not repeats):
                yield self._iterated("assign", run, rows, iteration, moved)
            if not is_last:
                run.move()
                if is_recorded:
                    yield self._iterated("move", run, rows, iteration, 0)
        self._assigned[rows] = numbers[run.labels]

    def _placed(self, action: str, run: Lloyd) -> Step:
        labels = np.full(len(self._watched), -1) if self._last is None else self._last.labels
        return self._step(action, run, np.where(np.isin(labels, self._numbers), labels, -1), np.nan, 0, 0)

    def _iterated(self, action: str, run: Lloyd, rows: Ints | slice, iteration: int, moved: int) -> Step:
        if run.points.rows == self._points.rows:
            everyone = np.empty_like(run.labels)
            everyone[rows] = run.labels
            labels = self._numbers[everyone[self._watched]]
        elif action == "move" and self._last is not None and self._last.iteration == iteration:
            labels = self._last.labels
        else:
            labels = self._numbers[nearest_two(self._points.take(self._watched), run.centres)[0]]
        inertia = run.points.inertia(run.squared_errors()) * (self._points.rows / run.points.rows)
        return self._step(action, run, labels, inertia, moved, iteration)

    def _step(self, action: str, run: Lloyd, labels: Array, inertia: float, moved: int, iteration: int) -> Step:
        order = np.argsort(self._numbers)
        on_sample = run.points.rows < self._points.rows
        self._last = Step(
            action, run.centres[order], self._numbers[order], order, labels, inertia, moved, iteration, on_sample
        )
        return self._last
