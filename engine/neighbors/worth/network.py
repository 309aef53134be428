"""A neural network with one hidden layer, for smooth joint effects that neither lines nor trees can draw."""

from typing import NamedTuple

import numpy as np

from engine.compute import Array, Floats, Ints, chunks, compiled_kernel, inlined
from engine.neighbors.worth.design import Cells

_BLOCK = 2048
_SOFTNESS = np.float32(0.25)
_MOMENTUM = 0.9
_MEMORY = 0.99  # Of the squared gradients, and of the average of the weights.


class Network(NamedTuple):
    """In float32. Each unit is a rectifier with its corner rounded."""

    inner: Array  # [input, unit]; the last input is the bias.
    outer: Array  # [output, unit]; and so is the last unit.

    @classmethod
    def within(cls, flat: Array, inputs: int, units: int) -> "Network":
        """Views of one array."""
        return cls(flat[: inputs * units].reshape(inputs, units), flat[inputs * units :].reshape(-1, units + 1))

    def scores(self, cells: Cells) -> Floats:
        scores = np.empty((cells.rows, len(self.outer)))
        for part in chunks(cells.rows, _BLOCK):
            forward(self, cells, np.arange(part.start, part.stop), scores[part])
        return scores

    def add_effects(self, effects: Floats, cells: Cells, background: Cells, mix: Floats) -> None:
        """What each cell adds to a mix of the outputs, beyond what an average cell of its column would."""
        fed = self.inner[background.inputs] * background.sizes[:, :, None]
        outer = np.einsum("ou,o->u", self.outer[:, :-1], mix).astype(np.float32)
        scratch = np.empty((3, len(outer)), np.float32)
        _add_effects(cells.inputs, cells.sizes, self.inner, fed.mean(axis=1), outer, scratch, effects)


def forward(network: Network, cells: Cells, rows: Ints, scores: Floats) -> Array:
    """Fills `scores`, and returns each unit's output and slope, [2, row, unit]."""
    activity = np.empty((2, len(rows), network.inner.shape[1]), np.float32)
    _forward(cells.inputs, cells.sizes, rows, network.inner, network.outer, activity, scores)
    return activity


@inlined
def _feed(inputs: Array, sizes: Array, row: int, inner: Array, sums: Array) -> None:
    for unit in range(len(sums)):
        sums[unit] = inner[-1, unit]
    for column in range(len(inputs)):
        weights, size = inner[inputs[column, row]], sizes[column, row]
        for unit in range(len(sums)):
            sums[unit] += weights[unit] * size


@compiled_kernel
def _forward(
    inputs: Array, sizes: Array, rows: Ints, inner: Array, outer: Array, activity: Array, scores: Floats
) -> None:
    for at, row in enumerate(rows):
        outputs, slopes = activity[0, at], activity[1, at]
        _feed(inputs, sizes, row, inner, outputs)
        for unit in range(len(outputs)):
            root = np.sqrt(outputs[unit] * outputs[unit] + _SOFTNESS)
            outputs[unit] += root
            slopes[unit] = outputs[unit] / root
        for output in range(len(outer)):
            total = outer[output, -1]
            for unit in range(len(outputs)):
                total += outer[output, unit] * outputs[unit]
            scores[at, output] = total


@compiled_kernel
def backward(
    inputs: Array,
    sizes: Array,
    rows: Ints,
    outer: Array,
    activity: Array,
    slopes: Floats,
    gradient: Network,
    pull: Array,
) -> None:
    """Add the rows' gradients, given the slopes of their losses in the outputs."""
    for at, row in enumerate(rows):
        pull[:] = 0
        for output in range(len(outer)):
            slope = np.float32(slopes[at, output])
            gradient.outer[output, -1] += slope
            for unit in range(len(pull)):
                gradient.outer[output, unit] += slope * activity[0, at, unit]
            for unit in range(len(pull)):
                pull[unit] += slope * outer[output, unit] * activity[1, at, unit]
        for unit in range(len(pull)):
            gradient.inner[-1, unit] += pull[unit]
        for column in range(len(inputs)):
            weights, size = gradient.inner[inputs[column, row]], sizes[column, row]
            for unit in range(len(pull)):
                weights[unit] += pull[unit] * size


@compiled_kernel
def adam(state: Array, rate: float, decay: float, step: int) -> None:
    """One step of AdamW. `state` holds the weights, their gradient, its two moments, and the weights' average."""
    weights, gradient, momentum, energy, average = state[0], state[1], state[2], state[3], state[4]
    stride = np.float32(rate / (1 - _MOMENTUM**step))
    unbias = np.float32(1 / (1 - _MEMORY**step))
    kept = np.float32(1 - rate * decay)
    newest = np.float32(max(1 / step, 1 - _MEMORY))
    tiny = np.float32(1e-20)  # Keeps the moments of an idle weight from becoming subnormal, and slow.
    for at in range(len(weights)):
        momentum[at] += np.float32(1 - _MOMENTUM) * (gradient[at] - momentum[at] + tiny)
        energy[at] += np.float32(1 - _MEMORY) * (gradient[at] * gradient[at] - energy[at] + tiny)
        weights[at] = weights[at] * kept - stride * momentum[at] / (np.sqrt(energy[at] * unbias) + np.float32(1e-6))
        average[at] += newest * (weights[at] - average[at])
        gradient[at] = 0


@compiled_kernel
def _add_effects(
    inputs: Array, sizes: Array, inner: Array, usual: Array, outer: Array, scratch: Array, effects: Floats
) -> None:
    sums, outputs, changes = scratch[0], scratch[1], scratch[2]
    for row in range(inputs.shape[1]):
        _feed(inputs, sizes, row, inner, sums)
        for unit in range(len(sums)):
            outputs[unit] = sums[unit] + np.sqrt(sums[unit] * sums[unit] + _SOFTNESS)
        for column in range(len(inputs)):
            weights, size = inner[inputs[column, row]], sizes[column, row]
            for unit in range(len(sums)):
                without = sums[unit] - weights[unit] * size + usual[column, unit]
                changes[unit] = outer[unit] * (outputs[unit] - without - np.sqrt(without * without + _SOFTNESS))
            total = np.float32(0)
            for change in changes:
                total += change
            effects[column, row] += total
