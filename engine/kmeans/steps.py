"""Lloyd's steps, recorded for a sample of rows, and the plane that they are drawn on."""

from dataclasses import dataclass

import numpy as np

from engine.compute import Array, Floats, Ints, Progress, chunks, quiet
from engine.kmeans.lloyd import Lloyd, Points
from engine.ranking import top

_MOST_COORDINATES = 300


@dataclass(frozen=True, eq=False)
class Step:
    action: str  # start, assign or move
    labels: Array  # Of the sampled rows; -1 before the first assignment.
    centres: Floats
    inertia: float
    rows_moved: int


def record_steps(points: Points, start: Floats, rows: Ints, max_iter: int, progress: Progress = quiet) -> list[Step]:
    run = Lloyd(points, start)
    steps = [Step("start", run.labels[rows], run.centres.copy(), np.nan, 0)]

    def record(action: str, moved: int) -> None:
        steps.append(Step(action, run.labels[rows], run.centres.copy(), points.inertia(run.misses()), moved))

    for iteration in range(max_iter):
        progress(iteration / (iteration + 20))
        record("assign", run.assign())
        if not steps[-1].rows_moved:
            break
        run.move()
        record("move", 0)
    return steps


class PrincipalPlane:
    """The two directions in which the sampled rows vary most."""

    def __init__(self, sample: Points) -> None:
        measured = sample.dense.shape[1]
        uses = np.bincount(sample.slots.ravel(), minlength=sample.width)[measured:]
        self._kept = np.append(np.arange(measured), measured + top(uses, _MOST_COORDINATES))
        parts = [
            sample.coordinates(np.arange(part.start, part.stop))[:, self._kept] for part in chunks(sample.rows, 256)
        ]
        coordinates = np.vstack(parts)
        self._middle = coordinates.mean(axis=0)
        centred = coordinates - self._middle
        variances, directions = np.linalg.eigh(centred.T @ centred)
        self._axes, self.shares = np.zeros((len(self._kept), 2)), np.zeros(2)
        for axis, at in enumerate(top(variances, 2)):
            direction = directions[:, at]
            self._axes[:, axis] = direction * np.sign(direction[np.abs(direction).argmax()])
            self.shares[axis] = variances[at] / max(variances.sum(), 1e-300)
        self.positions: Floats = centred @ self._axes

    def place(self, centres: Floats) -> Floats:
        return np.asarray((centres[:, self._kept] - self._middle) @ self._axes)
