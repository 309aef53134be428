"""Weights for the fits, chosen on their held-out scores. For classes this is also the calibration."""

import numpy as np

from engine.compute import Floats
from engine.neighbors.worth.descent import minimise
from engine.neighbors.worth.loss import Loss

# How hard the weights are pulled towards one another, and their sum towards 1.
_EVENING = 20.0
_SUMMING = 3.0
_NEGLIGIBLE = 0.005


def blend(scores: Floats, loss: Loss) -> tuple[Floats, Floats]:
    """For scores [row, fit, output]: a weight for each fit, none below 0, and an offset for each output."""
    fits = scores.shape[1]
    even = np.full(fits, 1 / fits)
    if not len(scores):
        return even, np.zeros(loss.outputs)
    means = scores.mean(axis=0)
    centred = scores - means
    centre = means.mean(axis=0)
    losses, _, curvatures = loss.at(scores.mean(axis=1, keepdims=True))
    # So that a row counts for about as much against the pull towards even weights, whatever the noise.
    unit = 1.0 if loss.classes else max(2 * losses.mean(), 1e-12)

    def objective(point: Floats) -> tuple[float, Floats]:
        roots, shift = point[:fits], point[fits:]
        weights = roots**2
        losses, slopes, _ = loss.at((np.einsum("rfo,f->ro", centred, weights) + centre + shift)[:, None])
        uneven, excess = weights - weights.mean(), weights.sum() - 1
        value = losses.sum() / unit + (_EVENING * (uneven**2).sum() + _SUMMING * excess**2 + (shift**2).sum()) / 2
        by_weight = np.einsum("rfo,ro->f", centred, slopes[:, 0]) / unit + _EVENING * uneven + _SUMMING * excess
        return float(value), np.concatenate([2 * roots * by_weight, slopes[:, 0].sum(axis=0) / unit + shift])

    stiffness = np.concatenate([np.einsum("rfo,ro->f", centred**2, curvatures[:, 0]), curvatures[:, 0].sum(axis=0)])
    stiffness = stiffness / unit + 1
    start = np.concatenate([np.sqrt(even), np.zeros(loss.outputs)])
    found = minimise(objective, start, lambda gradient: gradient / stiffness, 25, 1e-6)
    weights = found[:fits] ** 2
    weights[weights < _NEGLIGIBLE] = 0
    return weights, centre + found[fits:] - np.einsum("fo,f->o", means, weights)
