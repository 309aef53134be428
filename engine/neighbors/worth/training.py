"""Training a network in every lane in step, until the held-out rows stop gaining."""

from functools import partial

import numpy as np

from engine.compute import Floats, Progress, in_threads, quiet
from engine.neighbors.worth.design import Cells, Design
from engine.neighbors.worth.lanes import Lanes, best_for_each, has_stalled
from engine.neighbors.worth.loss import Loss
from engine.neighbors.worth.network import Network, adam, backward, forward

UNITS = 48
_RATE = 0.016
_DECAY = 0.05
_ROUND = (12, 150)  # The fewest and the most steps between looks at the held-out rows.
_PATIENCE = 8
_GAIN = 2.0


def train_networks(
    design: Design,
    cells: Cells,
    loss: Loss,
    lanes: Lanes,
    importance: list[Floats],
    most_steps: int,
    batch: int,
    progress: Progress = quiet,
) -> list[Network]:
    """A lane's inputs are scaled by their columns' `importance` to its other fits, which quiets idle ones."""
    trainers = [_Trainer(design, cells, loss, lanes, lane, importance[lane], batch) for lane in range(len(lanes))]
    losses: list[list[float]] = []
    networks = []
    done = 0
    while done < most_steps and not has_stalled(losses, _PATIENCE):
        steps = int(np.clip(done // 4, *_ROUND))
        losses.append(in_threads(partial(_Trainer.advance, steps=steps), trainers, worthwhile=batch > 200))
        networks.append([trainer.network() for trainer in trainers])
        done += steps
        progress(min(done / most_steps, 1))
    return [networks[best][lane] for lane, best in enumerate(best_for_each(np.array(losses)))]


class _Trainer:
    def __init__(
        self, design: Design, cells: Cells, loss: Loss, lanes: Lanes, lane: int, importance: Floats, batch: int
    ) -> None:
        self._random = np.random.default_rng(lane)
        self._loss = loss
        self._rows = lanes.trained[lane]
        self._batch = batch
        self._tested_cells, self._tested_loss = cells.take(lanes.held_out[lane]), loss.take(lanes.held_out[lane])
        gains = _GAIN * (importance / (np.sqrt((importance**2).mean()) or 1) + 0.05)
        self._cells = cells._replace(sizes=cells.sizes * gains[:, None].astype(np.float32))
        self._gains = np.append(np.repeat(gains, design.input_counts), 1).astype(np.float32)
        inputs = len(self._gains)
        self._state = np.zeros((5, inputs * UNITS + loss.outputs * (UNITS + 1)), np.float32)
        self._weights, self._gradient, *_, self._average = (Network.within(each, inputs, UNITS) for each in self._state)
        self._weights.inner[:] = self._random.normal(0, 0.5 / np.sqrt(len(gains)), (inputs, UNITS))
        self._weights.inner[-1] = self._random.normal(0, 0.5, UNITS)
        self._weights.outer[:, -1] = loss.take(self._rows).constant()
        self._steps = 0

    def network(self) -> Network:
        """The running average of the weights, for inputs that are not scaled."""
        return Network(self._average.inner * self._gains[:, None], self._average.outer.copy())

    def advance(self, steps: int) -> float:
        """Returns the held-out loss after these steps."""
        cells = self._cells
        scores = np.empty((self._batch, self._loss.outputs))
        pull = np.empty(UNITS, np.float32)
        for rows in self._random.choice(self._rows, (steps, self._batch)):
            activity = forward(self._weights, cells, rows, scores)
            slopes = self._loss.take(rows).at(scores[:, None])[1][:, 0]
            backward(cells.inputs, cells.sizes, rows, self._weights.outer, activity, slopes, self._gradient, pull)
            self._steps += 1
            adam(self._state, _RATE, _DECAY, self._steps)
        return self._tested_loss.total(self.network().scores(self._tested_cells))
