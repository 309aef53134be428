"""One lane's fitted function: the sum of an additive fit, some forests and a network."""

from typing import NamedTuple

import numpy as np

from engine.compute import Floats
from engine.neighbors.worth.additive import additive_effects, additive_scores
from engine.neighbors.worth.design import Cells
from engine.neighbors.worth.forest import Forest
from engine.neighbors.worth.network import Network

_MIXES = 3
_LARGEST_LEAF = float(np.finfo(np.float16).max)


class Fit(NamedTuple):
    coefficients: Floats  # [term, output]
    forests: tuple[Forest, ...] = ()
    networks: tuple[Network, ...] = ()

    def scores(self, cells: Cells) -> Floats:
        """[row, output]"""
        scores = additive_scores(cells, self.coefficients)
        for forest in self.forests:
            forest.add_to(scores, cells.bins)
        for network in self.networks:
            scores += network.scores(cells)
        return scores

    def effects(self, cells: Cells, background: Cells, mix: Floats) -> Floats:
        """[column, row]: what each cell adds to a mix of the outputs, beyond the average cell of `background`."""
        coefficients = np.einsum("to,o->t", self.coefficients, mix)
        effects = additive_effects(cells, coefficients)
        effects -= additive_effects(background, coefficients).mean(axis=1, keepdims=True)
        for forest in self.forests:
            forest.add_effects(effects, cells.bins, background.bins, mix)
        for network in self.networks:
            network.add_effects(effects, cells, background, mix)
        return effects

    def importance(self, cells: Cells) -> Floats:
        """For each column, the typical size of its effect in these rows."""
        outputs = self.coefficients.shape[1]
        mixes = np.random.default_rng(0).normal(size=(_MIXES, outputs)) if outputs > 1 else np.ones((1, 1))
        return np.asarray(np.sqrt(np.mean([self.effects(cells, cells, mix) ** 2 for mix in mixes], axis=(0, 2))))


def weighted_sum(fits: list[Fit], weights: Floats, offsets: Floats) -> Fit:
    """Rounded to the precision in which it is saved, so that a restored fit is this one exactly."""
    coefficients = np.einsum("fto,f->to", [fit.coefficients for fit in fits], weights)
    coefficients[-1] += offsets
    forests = []
    networks = []
    for fit, weight in zip(fits, weights.astype(np.float32), strict=True):
        for forest in fit.forests if weight else ():
            leaves = np.clip(forest.leaves * weight, -_LARGEST_LEAF, _LARGEST_LEAF)
            forests.append(forest._replace(leaves=leaves.astype(np.float16).astype(np.float32)))
        for network in fit.networks if weight else ():
            networks.append(network._replace(outer=network.outer * weight))
    return Fit(coefficients.astype(np.float32).astype(np.float64), tuple(forests), tuple(networks))
