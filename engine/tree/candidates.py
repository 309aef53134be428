"""One column's split of one node, with the figures that a textbook gives for it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.compute import TIE, Floats


def entropy(counts: Floats) -> Floats:
    """In bits, of each row of class counts."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    surprises = -np.log2(np.where(shares > 0, shares, 1))
    return np.asarray((shares * surprises).sum(axis=-1) + 0.0)  # Adding 0 turns -0 into 0.


def purity(counts: Floats) -> Floats:
    """The sum of squared shares, which is 1 less the Gini impurity."""
    return np.asarray((counts**2).sum(axis=-1) / np.maximum(counts.sum(axis=-1), 1e-150) ** 2)


@dataclass(frozen=True, eq=False)
class Candidate:
    """One column's best split of a node, without its empty branches. Arrays are by branch."""

    labels: list[str]  # Of the first branches only, where there are very many.
    weights: Floats
    counts: Floats  # [branch, class]; no columns for a number.
    variances: Floats  # Empty for classes.

    @property
    def entropies(self) -> Floats:
        return entropy(self.counts)

    @property
    def purities(self) -> Floats:
        return purity(self.counts)

    def figures(self, whole: "Candidate") -> dict[str, float]:
        """Information gain, gain ratio and the rest. `whole` is the node as a single branch."""
        shares = self.weights / self.weights.sum()
        if len(self.variances):
            return self._gain_figures("variance", whole.variances[0], shares @ self.variances)
        purity_after = float(shares @ self.purities)
        return self._gain_figures("entropy", whole.entropies[0], shares @ self.entropies) | {
            "gini": 1 - purity_after,
            "purity": purity_after,
            "gini_gain": max(purity_after - whole.purities[0], 0.0),
        }

    def _gain_figures(self, impurity: str, before: Any, remainder: Any) -> dict[str, float]:
        gain = max(before - remainder, 0.0)
        split_information = float(entropy(self.weights))
        return {
            impurity: before,
            "remainder": remainder,
            "gain": gain,
            "split_info": split_information,
            "gain_ratio": gain / split_information if split_information else 0.0,
        }


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """The gain, by the tree's own criterion, at each threshold of one column."""

    thresholds: "pd.Index[Any]"
    gains: Floats

    @property
    def best(self) -> Any:
        """Of equal gains, the lowest threshold."""
        return self.thresholds[int(np.argmax(self.gains >= self.gains.max() * (1 - TIE)))]
