"""Principal components: the plane on which groups in many columns are drawn."""

import numpy as np

from engine.compute import Floats, chunks
from engine.kmeans.points import Points
from engine.ranking import top

_MOST_COORDINATES = 300  # Of the categories' coordinates, only the commonest are used.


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
        self._axes = np.zeros((len(self._kept), 2))
        self.shares = np.zeros(2)  # Of the variance, along each axis.
        for axis, at in enumerate(top(variances, 2)):
            direction = directions[:, at]
            self._axes[:, axis] = direction * np.sign(direction[np.abs(direction).argmax()])
            self.shares[axis] = variances[at] / max(variances.sum(), 1e-300)
        self.positions: Floats = centred @ self._axes

    def place(self, centres: Floats) -> Floats:
        return np.asarray((centres[:, self._kept] - self._middle) @ self._axes)
